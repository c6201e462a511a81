"""Signatures, inverted lists, keyframe pairs and links."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "arrivals",
        sa.Column("partition", sa.SmallInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("leaving", sa.Boolean(), nullable=False),
        sa.Column("postings", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("partition", "id", name=op.f("arrivals_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "candidates",
        sa.Column("shard", sa.SmallInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("pairs", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("shard", "id", name=op.f("candidates_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "list_blocks",
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("sentences", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("bounds", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("postings", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("block", "round", name=op.f("list_blocks_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "list_partitions",
        sa.Column("partition", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("depth", sa.SmallInteger(), server_default="0", nullable=False),
        sa.Column("round", sa.Integer(), server_default="0", nullable=False),
        sa.Column("rows", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("postings", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("partition", name=op.f("list_partitions_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "mining_recipe",
        sa.Column("singleton", sa.Boolean(), server_default="true", nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("sentence_length", sa.Integer(), nullable=True),
        sa.Column("similarity", sa.Double(), nullable=True),
        sa.Column("gap", sa.Double(), nullable=True),
        sa.Column("jitter", sa.Double(), nullable=True),
        sa.Column("length", sa.Integer(), nullable=True),
        sa.Column("bucket_cap", sa.Integer(), nullable=True),
        sa.CheckConstraint("singleton", name=op.f("mining_recipe_singleton")),
        sa.PrimaryKeyConstraint("singleton", name=op.f("mining_recipe_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "retired_signatures",
        sa.Column("content_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("seconds", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("glocal", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("content_id", name=op.f("retired_signatures_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "links",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("content_a", sa.Integer(), nullable=False),
        sa.Column("content_b", sa.Integer(), nullable=False),
        sa.Column("start_a", sa.REAL(), nullable=False),
        sa.Column("end_a", sa.REAL(), nullable=False),
        sa.Column("start_b", sa.REAL(), nullable=False),
        sa.Column("end_b", sa.REAL(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("speed", sa.REAL(), server_default="1", nullable=False),
        sa.Column("mirrored", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("turns", sa.SmallInteger(), server_default="0", nullable=False),
        sa.Column("shown_a", sa.REAL(), server_default="1", nullable=False),
        sa.Column("shown_b", sa.REAL(), server_default="1", nullable=False),
        sa.Column("min_similarity", sa.REAL(), nullable=False),
        sa.Column("mean_similarity", sa.REAL(), nullable=False),
        sa.Column("max_similarity", sa.REAL(), nullable=False),
        sa.Column("generation", sa.Integer(), server_default="1", nullable=False),
        sa.CheckConstraint(
            "kind IN ('whole', 'a_in_b', 'b_in_a', 'partial')", name=op.f("links_kind")
        ),
        sa.CheckConstraint("content_a <> content_b", name=op.f("links_sides")),
        sa.CheckConstraint("speed > 0 AND turns BETWEEN 0 AND 3", name=op.f("links_transform")),
        sa.CheckConstraint("start_a <= end_a AND start_b <= end_b", name=op.f("links_times")),
        sa.ForeignKeyConstraint(
            ["content_a"],
            ["vidmine_data.contents.id"],
            name=op.f("links_content_a_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["content_b"],
            ["vidmine_data.contents.id"],
            name=op.f("links_content_b_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("links_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("links_content_a_idx"), "links", ["content_a"], schema=SCHEMA)
    op.create_index(op.f("links_content_b_idx"), "links", ["content_b"], schema=SCHEMA)
    op.create_index(op.f("links_generation_idx"), "links", ["generation"], schema=SCHEMA)
    op.create_table(
        "signatures",
        sa.Column("content_id", sa.Integer(), nullable=False),
        sa.Column("scheme", sa.Text(), nullable=False),
        sa.Column("indexed", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("seconds", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("glocal", sa.LargeBinary(), nullable=False),
        sa.Column("trace", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["content_id"],
            ["vidmine_data.contents.id"],
            name=op.f("signatures_content_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("content_id", "scheme", name=op.f("signatures_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("signatures_scheme_content_id_idx"),
        "signatures",
        ["scheme", "content_id"],
        schema=SCHEMA,
        postgresql_where=sa.text("NOT indexed"),
    )
    op.create_table(
        "keyframe_pairs",
        sa.Column("link_id", sa.Integer(), nullable=False),
        sa.Column("keyframes_a", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("keyframes_b", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("seconds_a", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("seconds_b", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("similarity", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(
            ["link_id"],
            ["vidmine_data.links.id"],
            name=op.f("keyframe_pairs_link_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("link_id", name=op.f("keyframe_pairs_pkey")),
        schema=SCHEMA,
    )
    op.execute(
        "ALTER TABLE vidmine_data.arrivals "
        "ALTER postings SET STORAGE EXTERNAL, "
        "SET (toast_tuple_target = 8160)"
    )
    op.execute(
        "ALTER TABLE vidmine_data.candidates "
        "ALTER pairs SET STORAGE EXTERNAL, "
        "SET (toast_tuple_target = 8160)"
    )
    op.execute(
        "ALTER TABLE vidmine_data.list_blocks "
        "ALTER sentences SET STORAGE EXTERNAL, "
        "ALTER bounds SET STORAGE EXTERNAL, "
        "ALTER postings SET STORAGE EXTERNAL, "
        "SET (toast_tuple_target = 8160)"
    )
    op.execute(
        "ALTER TABLE vidmine_data.signatures "
        "ALTER seconds SET STORAGE EXTERNAL, "
        "ALTER glocal SET STORAGE EXTERNAL, "
        "ALTER trace SET STORAGE EXTERNAL, "
        "SET (toast_tuple_target = 8160)"
    )
