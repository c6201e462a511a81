"""The stored classifier, as numbers, and its predictions."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "categories",
        sa.Column("number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("bias", sa.REAL(), nullable=False),
        sa.Column("labelled", sa.Integer(), nullable=False),
        sa.Column("guessed", sa.Integer(), nullable=False),
        sa.Column("correct", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("categories_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "classifiers",
        sa.Column("only_one", sa.Boolean(), server_default="true", nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("paper", sa.Boolean(), nullable=False),
        sa.Column("neighbours", sa.Integer(), nullable=False),
        sa.Column("sharpness", sa.REAL(), nullable=False),
        sa.Column(
            "trained_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.CheckConstraint("method IN ('linear', 'rbf', 'knn')", name=op.f("classifiers_method")),
        sa.CheckConstraint("only_one", name=op.f("classifiers_only_one")),
        sa.PrimaryKeyConstraint("only_one", name=op.f("classifiers_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "keyword_class_weights",
        sa.Column("keyword_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("weights", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("keyword_id", name=op.f("keyword_class_weights_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "unclassified_videos",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("unclassified_videos_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "class_examples",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("weights", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("class_examples_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("class_examples_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "predictions",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.SmallInteger(), nullable=False),
        sa.Column("confidence", sa.REAL(), nullable=False),
        sa.CheckConstraint("confidence BETWEEN 0 AND 1", name=op.f("predictions_confidence")),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("predictions_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("predictions_pkey")),
        schema=SCHEMA,
    )
