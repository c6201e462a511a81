"""Learn from the labelled videos in the database, and store the model with its predictions."""

from collections.abc import Callable
from functools import partial

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints, Lists
from vidmine_db.algorithms.classes import learning
from vidmine_db.algorithms.classes.familiarity import word_familiarity
from vidmine_db.algorithms.classes.models import Model
from vidmine_db.algorithms.keywords.vocabulary import with_pieces
from vidmine_db.algorithms.sparse import Matrix, packed, renumbered
from vidmine_db.db import Connection, bulk, scalar
from vidmine_db.db.connection import untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import VidmineError
from vidmine_db.pipeline.classes.labelling import BATCH, SQL, label, vectors_of
from vidmine_db.pipeline.keywords.loading import load_vocabulary
from vidmine_db.pipeline.keywords.settings import METHOD

MOST_CATEGORIES = 200
# Labelled videos that each method learns from; past it, an even sample. The RBF SVM's time and
# memory grow with the square.
MOST_LABELLED = {"linear": 60_000, "rbf": 4000, "knn": 30_000}
# Videos that show what words go together.
SAMPLE_VIDEOS = 60_000
# Neighbours that vote, by default and in the paper.
NEIGHBOURS, PAPER_NEIGHBOURS = 15, 1


def train(conn: Connection, method: str, neighbours: int | None) -> None:
    """Replace the stored model and all predictions."""
    paper = METHOD.get(conn) == "paper"
    neighbours = neighbours or (PAPER_NEIGHBOURS if paper else NEIGHBOURS)
    ids, names, labels, channels = _labelled(conn, MOST_LABELLED[method])
    sample = bulk.read_ids(conn, SQL["sample"], [0 if paper else SAMPLE_VIDEOS])
    everyone, words = load_vocabulary(conn, vectors_of(conn, np.r_[ids, sample], paper))
    vectors, background = everyone[: len(ids)], None
    if not vectors.nnz:
        raise VidmineError("No video that has a category has any keywords to learn from.")
    if not paper:
        background = learning.Background(everyone[len(ids) :], with_pieces(words))
        familiar = word_familiarity(vectors, background.vectors, background.features)
    learners: dict[str, Callable[[Matrix, Ints], Model]] = {
        "linear": partial(learning.linear_svm, background=background),
        "rbf": learning.rbf_svm,
        "knn": partial(learning.nearest_neighbours, neighbours=min(neighbours, len(ids))),
    }
    folds, lone = learning.folds_of(labels, channels)
    guesses, sharpness = learning.cross_validate(learners[method], vectors, labels, folds)
    model = learners[method](vectors, labels)

    with untimed_transaction(conn):
        lock_until_commit(conn, Lock.CLASSES)
        conn.execute(SQL["forget"])
        conn.execute(SQL["store_classifier"], [method, paper, model.neighbours, sharpness])
        _store_categories(conn, names, model, labels, guesses, lone)
        _store_weights(conn, model, ids, words.ids)
        if not paper:
            columns = {"keyword_id": words.ids.astype("i4"), "familiarity": familiar.astype("f4")}
            bulk.write(conn, "vidmine_data.familiar_keywords", columns)
        unlabelled = bulk.read_ids(conn, SQL["unlabelled"], {"videos": None})
        for start in range(0, len(unlabelled), BATCH):
            label(conn, unlabelled[start : start + BATCH])
    conn.execute("SELECT vidmine_data.refresh_statistics('predictions', 'categories')")


def _labelled(conn: Connection, most: int) -> tuple[Ints, list[str], Ints, Ints]:
    """The videos to learn from, the categories, and each video's category and channel."""
    count = scalar(conn, SQL["count_categories"])
    if count < 2:
        raise VidmineError(
            f"Classification needs videos of two categories or more, and there are {count}. "
            "Give some videos a `category` in a metadata file, and add that with `vidmine run`."
        )
    if count > MOST_CATEGORIES:
        raise VidmineError(
            f"There are {count:,} categories, and at most {MOST_CATEGORIES} can be learnt. "
            "Is the right column read as `category`?"
        )
    rows = conn.execute(SQL["labelled"], [most]).fetchall()
    names = list(dict.fromkeys(category for category, *_ in rows))
    numbers = {name: number for number, name in enumerate(names)}
    labels, ids, channels, totals = np.array([(numbers[name], *rest) for name, *rest in rows]).T
    places = np.arange(len(ids)) - np.searchsorted(labels, labels)
    # Each category keeps its share, and a small one enough to be learnt at all.
    kept = places < np.maximum(totals * most / totals[places == 0].sum(), 2 * learning.FOLDS)
    return ids[kept], names, labels[kept], channels[kept]


def _store_categories(
    conn: Connection, names: list[str], model: Model, labels: Ints, guesses: Ints, lone: Flags
) -> None:
    tallies = (labels, guesses, labels[labels == guesses])
    counts = [np.bincount(tally, minlength=len(names)).tolist() for tally in tallies]
    columns = {"number": "int2", "category": "text", "bias": "float4", "one_channel": "bool"}
    columns |= dict.fromkeys(("labelled", "guessed", "correct"), "int4")
    rows = zip(range(len(names)), names, model.bias.tolist(), lone.tolist(), *counts, strict=True)
    bulk.write_rows(conn, "vidmine_data.categories", columns, rows)


def _store_weights(conn: Connection, model: Model, video_ids: Ints, keyword_ids: Ints) -> None:
    used = model.weights.any(axis=1)
    rows = np.ascontiguousarray(model.weights[used], "<f4")
    weights = Lists(np.arange(len(rows) + 1) * rows.shape[1], rows.view("V4").ravel())
    if model.examples is None:
        columns: bulk.Columns = {"keyword_id": keyword_ids[used].astype("i4"), "weights": weights}
        bulk.write(conn, "vidmine_data.keyword_class_weights", columns)
        return
    examples = model.examples[used]
    vectors = packed(renumbered(examples, keyword_ids[examples.indices], keyword_ids.max() + 1))
    columns = {"video_id": video_ids[used].astype("i4"), "vector": vectors, "weights": weights}
    bulk.write(conn, "vidmine_data.class_examples", columns)
