"""The videos, the contents of their files, and the inputs that were refused."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "contents",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("codec", sa.Text(), nullable=False),
        sa.Column("frame_rate", sa.REAL(), server_default="0", nullable=False),
        sa.Column("detail", sa.REAL(), nullable=False),
        sa.Column("sharpness", sa.LargeBinary(), nullable=False),
        sa.Column("miniatures", sa.LargeBinary(), server_default="", nullable=False),
        sa.Column("has_sound", sa.Boolean(), nullable=False),
        sa.Column("loudness", sa.LargeBinary(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.CheckConstraint(
            "seconds >= 0 AND width > 0 AND height > 0", name=op.f("contents_measures")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("contents_pkey")),
        sa.UniqueConstraint("digest", name=op.f("contents_digest_key")),
        schema=SCHEMA,
    )
    op.create_table(
        "problems",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=True),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("refused", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("problems_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "pictures",
        sa.Column("content_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.SmallInteger(), nullable=False),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["content_id"],
            ["vidmine_data.contents.id"],
            name=op.f("pictures_content_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("content_id", "position", name=op.f("pictures_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "videos",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("key", sa.Text(collation="C"), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("tags", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("path", sa.Text(), nullable=True),
        sa.Column("location", sa.LargeBinary(), nullable=True),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("modified_ns", sa.BigInteger(), nullable=True),
        sa.Column("content_id", sa.Integer(), nullable=True),
        sa.Column("status", sa.Text(), server_default="ready", nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("link", sa.LargeBinary(), nullable=True),
        sa.CheckConstraint(
            "status IN ('pending', 'ready', 'failed', 'missing')", name=op.f("videos_status")
        ),
        sa.CheckConstraint("(path IS NULL) = (location IS NULL)", name=op.f("videos_location")),
        sa.ForeignKeyConstraint(
            ["content_id"], ["vidmine_data.contents.id"], name=op.f("videos_content_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("videos_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("videos_content_id_idx"),
        "videos",
        ["content_id"],
        schema=SCHEMA,
        postgresql_where=sa.text("content_id IS NOT NULL"),
    )
    op.create_index(
        op.f("videos_external_id_idx"),
        "videos",
        ["external_id"],
        schema=SCHEMA,
        postgresql_where=sa.text("external_id IS NOT NULL"),
    )
    op.create_index(
        op.f("videos_key_idx"),
        "videos",
        ["key"],
        schema=SCHEMA,
        postgresql_where=sa.text("key IS NOT NULL"),
    )
    op.create_index(
        op.f("videos_location_idx"),
        "videos",
        ["location"],
        schema=SCHEMA,
        postgresql_where=sa.text("location IS NOT NULL"),
        postgresql_using="hash",
    )
    op.create_index(op.f("videos_published_at_idx"), "videos", ["published_at"], schema=SCHEMA)
    op.create_index(
        op.f("videos_status_idx"),
        "videos",
        ["status"],
        schema=SCHEMA,
        postgresql_where=sa.text("status <> 'ready'"),
    )
    op.create_table(
        "former_locations",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("location", sa.LargeBinary(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("former_locations_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("former_locations_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("former_locations_video_id_idx"), "former_locations", ["video_id"], schema=SCHEMA
    )
    op.create_table(
        "key_aliases",
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("key_aliases_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("key_aliases_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("key_aliases_video_id_idx"), "key_aliases", ["video_id"], schema=SCHEMA)
