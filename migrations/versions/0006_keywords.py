"""Keywords: the vocabulary, each video's words, neighbours and weights, and the search index."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0006"
down_revision = "0005"

SCHEMA = "vidmine_data"


def upgrade() -> None:
    op.create_table(
        "dictionary",
        sa.Column("entry", sa.Text(), nullable=False),
        sa.Column("stop", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("entry", name=op.f("dictionary_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "due_windows",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("time_window", sa.Integer(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.CheckConstraint(
            "step IN ('noise', 'neighbours', 'propagation')", name=op.f("due_windows_step")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("due_windows_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "letters",
        sa.Column("point", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("point", name=op.f("letters_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "posting_blocks",
        sa.Column("keyword_id", sa.Integer(), nullable=False),
        sa.Column("time_window", sa.Integer(), nullable=False),
        sa.Column("block", sa.Integer(), nullable=False),
        sa.Column("video_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("weights", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.PrimaryKeyConstraint(
            "keyword_id", "time_window", "block", name=op.f("posting_blocks_pkey")
        ),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("posting_blocks_time_window_idx"), "posting_blocks", ["time_window"], schema=SCHEMA
    )
    op.create_table(
        "time_windows",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("videos", sa.Integer(), nullable=False),
        sa.Column("collection_size", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("time_windows_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "unread_texts",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("unread_texts_pkey")),
        schema=SCHEMA,
    )
    op.create_index(op.f("unread_texts_video_id_idx"), "unread_texts", ["video_id"], schema=SCHEMA)
    op.create_table(
        "vocabulary",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("stem", sa.Text(), nullable=False),
        sa.Column("keyword", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("videos", sa.Integer(), nullable=False),
        sa.CheckConstraint(
            "kind IN ('word', 'person', 'place', 'organisation', 'modifier', 'code')",
            name=op.f("vocabulary_kind"),
        ),
        sa.CheckConstraint("videos >= 0", name=op.f("vocabulary_videos")),
        sa.PrimaryKeyConstraint("id", name=op.f("vocabulary_pkey")),
        sa.UniqueConstraint("stem", name=op.f("vocabulary_stem_key")),
        schema=SCHEMA,
    )
    op.create_table(
        "spellings",
        sa.Column("id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("keyword_id", sa.Integer(), nullable=False),
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("root", sa.Text(), nullable=True),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["keyword_id"],
            ["vidmine_data.vocabulary.id"],
            name=op.f("spellings_keyword_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("spellings_pkey")),
        sa.UniqueConstraint(
            "keyword_id", "spelling", name=op.f("spellings_keyword_id_spelling_key")
        ),
        schema=SCHEMA,
    )
    op.create_index(op.f("spellings_folded_idx"), "spellings", ["folded"], schema=SCHEMA)
    op.create_index(op.f("spellings_root_idx"), "spellings", ["root"], schema=SCHEMA)
    op.create_table(
        "keyword_weights",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("keyword_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("propagated", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("original", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("strengths", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("origins", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.CheckConstraint(
            "cardinality(propagated) = cardinality(keyword_ids) "
            "AND cardinality(original) <= cardinality(strengths) "
            "AND cardinality(strengths) <= cardinality(origins) "
            "AND cardinality(origins) <= cardinality(keyword_ids)",
            name=op.f("keyword_weights_lengths"),
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("keyword_weights_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("keyword_weights_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "neighbours",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("neighbour_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("similarities", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.CheckConstraint(
            "cardinality(neighbour_ids) = cardinality(similarities)",
            name=op.f("neighbours_lengths"),
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("neighbours_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("neighbours_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "noisy_tags",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("score", sa.REAL(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("noisy_tags_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", "place", name=op.f("noisy_tags_pkey")),
        schema=SCHEMA,
    )
    op.create_table(
        "video_words",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("time_window", sa.Integer(), nullable=False),
        sa.Column("day", sa.Double(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("spelling_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("fields", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.CheckConstraint(
            "cardinality(spelling_ids) = cardinality(fields)", name=op.f("video_words_lengths")
        ),
        sa.ForeignKeyConstraint(
            ["video_id"],
            ["vidmine_data.videos.id"],
            name=op.f("video_words_video_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("video_id", name=op.f("video_words_pkey")),
        schema=SCHEMA,
    )
    op.create_index(
        op.f("video_words_time_window_idx"), "video_words", ["time_window"], schema=SCHEMA
    )
    op.execute(
        "ALTER TABLE vidmine_data.posting_blocks "
        "ALTER video_ids SET STATISTICS 0, "
        "ALTER weights SET STATISTICS 0"
    )
    op.execute(
        "ALTER TABLE vidmine_data.keyword_weights "
        "ALTER keyword_ids SET STATISTICS 0, "
        "ALTER propagated SET STATISTICS 0, "
        "ALTER original SET STATISTICS 0, "
        "ALTER strengths SET STATISTICS 0, "
        "ALTER origins SET STATISTICS 0"
    )
    op.execute(
        "ALTER TABLE vidmine_data.neighbours "
        "ALTER neighbour_ids SET STATISTICS 0, "
        "ALTER similarities SET STATISTICS 0"
    )
    op.execute(
        "ALTER TABLE vidmine_data.video_words "
        "ALTER spelling_ids SET STATISTICS 0, "
        "ALTER fields SET STATISTICS 0"
    )
