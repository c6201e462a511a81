"""Find the SQL and the migrations, which a wheel holds inside the package and a clone beside it."""

import hashlib
import re
from functools import cache
from pathlib import Path

from vidmine_db.db.locks import Lock

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent
SQL = _ROOT / "sql"
MIGRATIONS = _ROOT / "migrations"


@cache
def queries(name: str) -> dict[str, str]:
    """Read `sql/queries/NAME.sql`, in which each query follows a line `-- name: its_name`."""
    text = (SQL / "queries" / f"{name}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def definitions() -> list[str]:
    """The scripts that create the views, functions and triggers, in the order they are applied.

    That is the order of their names. Of two with one name, the internal one comes first.
    """
    paths = [path for folder in ("internal", "public") for path in (SQL / folder).glob("*.sql")]
    scripts = (path.read_text(encoding="utf-8") for path in sorted(paths, key=lambda p: p.name))
    return [re.sub(r"\bLock\.(\w+)", lambda name: str(Lock[name[1]]), text) for text in scripts]


@cache
def definitions_digest() -> str:
    """Tells whether a database holds this release's views and functions."""
    return hashlib.sha256("".join(definitions()).encode()).hexdigest()


def revisions() -> list[str]:
    """The Alembic revisions, oldest first. Each is the number that starts its file's name."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
