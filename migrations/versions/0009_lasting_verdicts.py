"""Verdicts keyed by the files' digests, and settings' numbers in plain digits."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "lasting_verdicts",
        sa.Column("digest_a", sa.LargeBinary(), nullable=False),
        sa.Column("digest_b", sa.LargeBinary(), nullable=False),
        sa.Column("same", sa.Boolean(), nullable=False),
        sa.CheckConstraint("digest_a <= digest_b", name=op.f("lasting_verdicts_ordered")),
        sa.PrimaryKeyConstraint("digest_a", "digest_b", name=op.f("lasting_verdicts_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("lasting_verdicts_digest_b_idx"), "lasting_verdicts", ["digest_b"], schema=SCHEMA
    )
    op.execute("""
        INSERT INTO vidmine_data.lasting_verdicts
        SELECT least(a.digest, b.digest), greatest(a.digest, b.digest), v.same
        FROM vidmine_data.verdicts v
        JOIN vidmine_data.contents a ON a.id = v.content_a
        JOIN vidmine_data.contents b ON b.id = v.content_b""")

    # Settings were stored as typed. Python reads digits of any script, spaces and underscores in
    # a number, and SQL does not.
    digits = "".join(filter(str.isdecimal, map(chr, range(0x20000))))
    plain = "".join(str(unicodedata.decimal(digit)) for digit in digits)
    op.execute(f"""
        UPDATE vidmine_data.settings
        SET value = regexp_replace(
            translate(value, '{digits}', '{plain}') COLLATE "C", '[^0-9A-Za-z.+-]', '', 'g')""")
