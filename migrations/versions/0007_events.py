"""The queue of events, the pool of topics, and the videos that wait to join them."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "event_recipes",
        sa.Column("recipe", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("recipe", name=op.f("event_recipes_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "topics",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("events", sa.Integer(), nullable=False),
        sa.Column("first_keyword", sa.Integer(), nullable=True),
        sa.Column("second_keyword", sa.Integer(), nullable=True),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("first_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("keyword_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.CheckConstraint("first_at <= last_at", name=op.f("topics_span")),
        sa.CheckConstraint("size > 0", name=op.f("topics_size")),
        sa.PrimaryKeyConstraint("id", name=op.f("topics_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("topics_first_keyword_size_id_idx"),
        "topics",
        ["first_keyword", "size", "id"],
        schema=SCHEMA,
    )
    op.create_index(
        "topics_latest_idx", "topics", [sa.literal_column("last_at DESC NULLS LAST")], schema=SCHEMA
    )
    op.create_index(
        op.f("topics_second_keyword_size_id_idx"),
        "topics",
        ["second_keyword", "size", "id"],
        schema=SCHEMA,
    )
    op.create_index(op.f("topics_size_idx"), "topics", ["size"], schema=SCHEMA)
    op.create_index(
        "topics_stale_idx",
        "topics",
        ["id"],
        schema=SCHEMA,
        postgresql_where=sa.text("vector IS NULL"),
    )
    op.create_table(
        "unplaced_videos",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("unplaced_videos_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("unplaced_videos_published_at_video_id_idx"),
        "unplaced_videos",
        ["published_at", "video_id"],
        schema=SCHEMA,
    )
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("topic_id", sa.Integer(), nullable=False),
        sa.Column("frozen", sa.Boolean(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("first_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("keyword_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.CheckConstraint("first_at <= last_at", name=op.f("events_span")),
        sa.CheckConstraint("size > 0", name=op.f("events_size")),
        sa.ForeignKeyConstraint(
            ["topic_id"], ["vidmine_data.topics.id"], name=op.f("events_topic_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("events_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        "events_latest_idx", "events", [sa.literal_column("last_at DESC NULLS LAST")], schema=SCHEMA
    )
    op.create_index(
        "events_queue_idx",
        "events",
        ["last_at"],
        schema=SCHEMA,
        postgresql_where=sa.text("NOT frozen"),
    )
    op.create_index(op.f("events_size_idx"), "events", ["size"], schema=SCHEMA)
    op.create_index(
        "events_stale_idx",
        "events",
        ["id"],
        schema=SCHEMA,
        postgresql_where=sa.text("vector IS NULL"),
    )
    op.create_index(op.f("events_topic_id_size_idx"), "events", ["topic_id", "size"], schema=SCHEMA)
    op.create_table(
        "event_videos",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("event_id", sa.Integer(), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("twins", sa.BigInteger(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        sa.Column("similarity", sa.REAL(), nullable=False),
        sa.Column("by_copy", sa.Boolean(), nullable=False),
        sa.CheckConstraint("NOT by_copy OR published_at IS NULL", name=op.f("event_videos_copy")),
        sa.ForeignKeyConstraint(
            ["event_id"],
            ["vidmine_data.events.id"],
            name=op.f("event_videos_event_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("event_videos_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("event_videos_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("event_videos_channel_published_at_idx"),
        "event_videos",
        ["channel", "published_at"],
        schema=SCHEMA,
        postgresql_where=sa.text("channel <> 0"),
    )
    op.create_index(
        op.f("event_videos_event_id_published_at_idx"),
        "event_videos",
        ["event_id", "published_at"],
        schema=SCHEMA,
    )
    op.create_index(
        op.f("event_videos_published_at_idx"),
        "event_videos",
        ["published_at"],
        schema=SCHEMA,
        postgresql_where=sa.text("published_at IS NOT NULL"),
    )
    op.create_index(op.f("event_videos_twins_idx"), "event_videos", ["twins"], schema=SCHEMA)
