"""procrastinate's tables and functions, in a schema of their own.

They come from the installed package, whose version is capped. A test pins their text.
"""

from procrastinate.schema import SchemaManager

from vidmine_db.db.migrate import run_script

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    run_script("CREATE SCHEMA vidmine_jobs; SET LOCAL search_path = vidmine_jobs;")
    run_script(SchemaManager.get_schema())
    run_script("SET LOCAL search_path TO DEFAULT;")
