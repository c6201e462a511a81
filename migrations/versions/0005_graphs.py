"""What follows from the links, and what people say of them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "verdicts",
        sa.Column("content_a", sa.Integer(), nullable=False),
        sa.Column("content_b", sa.Integer(), nullable=False),
        sa.Column("same", sa.Boolean(), nullable=False),
        sa.CheckConstraint("content_a <= content_b", name=op.f("verdicts_ordered")),
        sa.ForeignKeyConstraint(
            ["content_a"],
            ["vidmine_data.contents.id"],
            name=op.f("verdicts_content_a_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["content_b"],
            ["vidmine_data.contents.id"],
            name=op.f("verdicts_content_b_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("content_a", "content_b", name=op.f("verdicts_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("verdicts_content_b_idx"), "verdicts", ["content_b"], schema=SCHEMA)
    op.create_table(
        "copy_edges",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("share", sa.REAL(), nullable=False),
        sa.CheckConstraint("share > 0 AND share <= 1", name=op.f("copy_edges_share")),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["vidmine_data.videos.id"],
            name=op.f("copy_edges_source_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("copy_edges_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", "source_id", name=op.f("copy_edges_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("copy_edges_source_id_idx"), "copy_edges", ["source_id"], schema=SCHEMA)
    op.create_table(
        "footage_versions",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("footage_id", sa.Integer(), nullable=False),
        sa.Column("versions", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("footage_versions_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("footage_versions_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("footage_versions_footage_id_idx"), "footage_versions", ["footage_id"], schema=SCHEMA
    )
