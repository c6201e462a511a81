"""What follows from the links, and what people say of them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "graph_changes",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("content_id", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("graph_changes_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("graph_changes_content_id_idx"), "graph_changes", ["content_id"], schema=SCHEMA
    )
    op.create_table(
        "protected_folders",
        sa.Column("location", sa.LargeBinary(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("location", name=op.f("protected_folders_pkey")),
        schema=SCHEMA,
    )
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
        "advice",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("content_id", sa.Integer(), nullable=False),
        sa.Column("keeper_id", sa.Integer(), nullable=False),
        sa.Column("keeper_content_id", sa.Integer(), nullable=False),
        sa.Column("keep", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("earliest", sa.Boolean(), nullable=False),
        sa.CheckConstraint("keep OR video_id <> keeper_id", name=op.f("advice_keeper")),
        sa.ForeignKeyConstraint(
            ["keeper_id"],
            ["vidmine_data.videos.id"],
            name=op.f("advice_keeper_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("advice_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("advice_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("advice_keeper_id_idx"), "advice", ["keeper_id"], schema=SCHEMA)
    op.create_table(
        "compilation_parts",
        sa.Column("compilation_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("end_seconds", sa.REAL(), nullable=False),
        sa.Column("part_start", sa.REAL(), nullable=False),
        sa.Column("part_end", sa.REAL(), nullable=False),
        sa.ForeignKeyConstraint(
            ["compilation_id"],
            ["vidmine_data.videos.id"],
            name=op.f("compilation_parts_compilation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("compilation_parts_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "compilation_id", "position", "video_id", name=op.f("compilation_parts_pkey")
        ),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("compilation_parts_video_id_idx"), "compilation_parts", ["video_id"], schema=SCHEMA
    )
    op.create_table(
        "containments",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("container_id", sa.Integer(), nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("end_seconds", sa.REAL(), nullable=False),
        sa.Column("mutual", sa.Boolean(), nullable=False),
        sa.Column("component_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["container_id"],
            ["vidmine_data.videos.id"],
            name=op.f("containments_container_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("containments_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", "container_id", name=op.f("containments_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("containments_component_id_idx"), "containments", ["component_id"], schema=SCHEMA
    )
    op.create_index(
        op.f("containments_container_id_idx"), "containments", ["container_id"], schema=SCHEMA
    )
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
    op.create_table(
        "occurrences",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("passage_id", sa.BigInteger(), nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("end_seconds", sa.REAL(), nullable=False),
        sa.Column("boilerplate", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("occurrences_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "video_id", "passage_id", "start_seconds", "end_seconds", name=op.f("occurrences_pkey")
        ),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("occurrences_passage_id_idx"), "occurrences", ["passage_id"], schema=SCHEMA
    )
    op.create_index(
        op.f("occurrences_video_id_idx"),
        "occurrences",
        ["video_id"],
        schema=SCHEMA,
        postgresql_where=sa.text("boilerplate"),
    )
    op.create_table(
        "passages",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("end_seconds", sa.REAL(), nullable=False),
        sa.Column("videos", sa.Integer(), nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("boilerplate", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("passages_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", "id", name=op.f("passages_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("passages_id_idx"), "passages", ["id"], schema=SCHEMA)
    op.create_index(op.f("passages_uses_videos_idx"), "passages", ["uses", "videos"], schema=SCHEMA)
    op.create_table(
        "sequence_edges",
        sa.Column("video_a", sa.Integer(), nullable=False),
        sa.Column("video_b", sa.Integer(), nullable=False),
        sa.Column("sequence_a", sa.BigInteger(), nullable=False),
        sa.Column("sequence_b", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.Column("similarity", sa.REAL(), nullable=True),
        sa.Column("boilerplate", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_a"],
            ["vidmine_data.videos.id"],
            name=op.f("sequence_edges_video_a_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_b"],
            ["vidmine_data.videos.id"],
            name=op.f("sequence_edges_video_b_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("sequence_a", "sequence_b", name=op.f("sequence_edges_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("sequence_edges_video_a_idx"), "sequence_edges", ["video_a"], schema=SCHEMA
    )
    op.create_index(
        op.f("sequence_edges_video_b_idx"), "sequence_edges", ["video_b"], schema=SCHEMA
    )
    op.create_table(
        "sequences",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("start_seconds", sa.REAL(), nullable=False),
        sa.Column("end_seconds", sa.REAL(), nullable=False),
        sa.Column("component_id", sa.BigInteger(), nullable=False),
        sa.Column("boilerplate", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("sequences_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("sequences_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("sequences_component_id_idx"), "sequences", ["component_id"], schema=SCHEMA
    )
    op.create_index(op.f("sequences_video_id_idx"), "sequences", ["video_id"], schema=SCHEMA)
    op.create_table(
        "video_edges",
        sa.Column("video_a", sa.Integer(), nullable=False),
        sa.Column("video_b", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.Column("share_a", sa.REAL(), nullable=False),
        sa.Column("share_b", sa.REAL(), nullable=False),
        sa.Column("component_id", sa.Integer(), nullable=False),
        sa.CheckConstraint("video_a < video_b", name=op.f("video_edges_ordered")),
        sa.ForeignKeyConstraint(
            ["video_a"],
            ["vidmine_data.videos.id"],
            name=op.f("video_edges_video_a_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_b"],
            ["vidmine_data.videos.id"],
            name=op.f("video_edges_video_b_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_a", "video_b", name=op.f("video_edges_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("video_edges_component_id_idx"), "video_edges", ["component_id"], schema=SCHEMA
    )
    op.create_index(op.f("video_edges_video_b_idx"), "video_edges", ["video_b"], schema=SCHEMA)
