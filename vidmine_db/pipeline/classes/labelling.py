"""Label videos with the stored model."""

import numpy as np

from vidmine_db.algorithms.arrays import Ints, look_up, numbered
from vidmine_db.algorithms.classes.familiarity import LEAST_FAMILIARITY, familiarity
from vidmine_db.algorithms.classes.models import Model, blend, confidences
from vidmine_db.algorithms.keywords.vocabulary import inverse_frequency
from vidmine_db.algorithms.sparse import (
    Matrix,
    keep_entries,
    narrowed,
    renumbered,
    stacked,
    unpacked,
)
from vidmine_db.db import Connection, bulk, due, queries
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.keywords.loading import load_vectors, load_vocabulary

SQL = queries("classes")
BATCH = 50_000  # Videos labelled at once.
CHANNEL_VIDEOS = 10  # A channel's latest videos, which join those being labelled in its mean.


def vectors_of(conn: Connection, video_ids: Ints, paper: bool) -> Matrix:
    """The vectors by which videos are classified, with a column for each keyword id."""
    if paper:
        return load_vectors(conn, video_ids).propagated
    asked = {"videos": video_ids, "each": CHANNEL_VIDEOS}
    ids, channels = bulk.read(conn, SQL["with_channels"], asked, np.int32, np.int64)
    loaded = load_vectors(conn, ids)
    both, words = load_vocabulary(conn, stacked(loaded.original, loaded.propagated))
    # A name of several words is there by its parts too. Counted twice, it outweighs the subject.
    both = keep_entries(
        both, np.array([" " not in stem for stem in words.stems], bool)[both.indices]
    )
    idf = inverse_frequency(words.videos, words.total)
    blended = blend(both[: len(ids)], both[len(ids) :], idf, numbered(channels))
    blended = blended[np.searchsorted(ids, video_ids)]
    return renumbered(blended, words.ids[blended.indices], loaded.original.shape[1])


def label_due(conn: Connection) -> None:
    """Label some of the videos that are new or have changed."""
    with conn.transaction():
        lock_until_commit(conn, Lock.CLASSES)
        taken = due.take(conn, "classes", BATCH)
        if len(unlabelled := bulk.read_ids(conn, SQL["unlabelled"], {"videos": taken})):
            label(conn, unlabelled)


def label(conn: Connection, video_ids: Ints) -> None:
    """Store predictions for some videos, in the caller's transaction."""
    ((method, paper, neighbours, sharpness, bias, accuracy, labels),) = conn.execute(
        SQL["classifier"]
    )
    vectors = vectors_of(conn, video_ids, paper)
    reasons = [None] * len(video_ids) if paper else _reasons_for_no_class(conn, vectors)

    if method == "linear":
        vectors, used = narrowed(vectors)
        rows = conn.execute(SQL["keyword_weights"], [used], binary=True).fetchall()
        vectors, examples = vectors[:, np.searchsorted(used, [row[0] for row in rows])], None
    else:
        rows = conn.execute(SQL["examples"], binary=True).fetchall()
        examples = unpacked([row[0] for row in rows])
    weights = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(-1, len(bias))
    model = Model(method, examples, weights, np.array(bias), neighbours)
    scores = model.scores(vectors)
    predictions = (
        video_ids,
        scores.argmax(axis=1),
        confidences(sharpness * scores, accuracy, labels),
    )
    bulk.upsert(conn, "predictions", SQL["new_predictions"], [*predictions, reasons])


def _reasons_for_no_class(conn: Connection, vectors: Matrix) -> list[str | None]:
    vectors, used = narrowed(vectors)
    known, values = bulk.read_packed(conn, SQL["familiarity"], [used], "i4", "f4")
    unlike = familiarity(vectors, look_up(known, values, used)) < LEAST_FAMILIARITY
    return [
        "no keywords" if not words else "unlike the labelled videos" if is_unlike else None
        for words, is_unlike in zip(np.diff(vectors.indptr), unlike, strict=True)
    ]
