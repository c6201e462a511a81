"""What workers share besides procrastinate's own tables, which are in schema `vidmine_jobs`."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "finished_jobs",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column(
            "finished_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("finished_jobs_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("finished_jobs_finished_at_idx"), "finished_jobs", ["finished_at"], schema=SCHEMA
    )
    op.create_table(
        "job_troubles",
        sa.Column("job_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("errors", sa.Integer(), server_default="0", nullable=False),
        sa.Column("deaths", sa.Integer(), server_default="0", nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("job_id", name=op.f("job_troubles_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("settings_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "stage_backlogs",
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("position", sa.SmallInteger(), nullable=False),
        sa.Column("unqueued", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("stage", name=op.f("stage_backlogs_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "unseen_files",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("unseen_files_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("unseen_files_pkey")),
        schema=SCHEMA,
    )
