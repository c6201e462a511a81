#!/usr/bin/env python3
"""Fit `STUFFING_WEIGHTS` of `algorithms/keywords/noise.py`, and print them.

    fit_noise.py FILE.jsonl[.xz]...

Each file counts as it is, and with the spam of `text_quality.py` planted by seeds 2 and 3. Seed 1
is left for measuring.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
from harness import mined
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from text_quality import Row, plant_spam, read_rows

from vidmine_db.algorithms.keywords.labels import Labels
from vidmine_db.algorithms.keywords.noise import find_suspects, stuffing_signs
from vidmine_db.algorithms.keywords.tag_fit import TagJudge
from vidmine_db.db import bulk
from vidmine_db.pipeline.keywords.loading import load_pool
from vidmine_db.pipeline.keywords.stages import STAGES

# Tags drawn from each collection, so that all weigh the same.
SAMPLE = 20_000


def examples(rows: list[Row], planted: set) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The names of the signs, their values for a sample of tags, and whether each was planted."""
    with mined(rows, STAGES[:2]) as collection:
        conn = collection.conn
        pool = load_pool(conn, bulk.read_ids(conn, "SELECT id FROM vidmine.videos", []))
        stored = conn.execute("SELECT id, external_id, tags FROM vidmine.videos")
        spam = {id_: [(name, tag) in planted for tag in tags] for id_, name, tags in stored}
    uses = Labels.of_tags(pool.corpus)
    suspects = find_suspects(pool.corpus, uses, pool.graph([]), TagJudge(pool.corpus))
    signs = stuffing_signs(suspects)
    drawn = np.random.default_rng(0).choice(len(suspects.rows), SAMPLE)
    truth = [spam[pool.video_ids[uses.rows[i]]][uses.places[i] - 1] for i in suspects.uses[drawn]]
    return list(signs), np.column_stack(list(signs.values()))[drawn], np.array(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    found = []
    for rows in map(read_rows, parser.parse_args().files):
        found.append(examples(rows, set()))
        found += [examples(*plant_spam(rows, random.Random(seed))[:2]) for seed in (2, 3)]
    (names, *_), signs, truths = zip(*found, strict=True)
    truth = np.concatenate(truths)
    model = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
    weights = dict(zip(names, model.fit(np.vstack(signs), truth).coef_[0], strict=True))
    weights["constant"] -= logit(truth.mean())
    print(json.dumps({name: round(weight, 2) for name, weight in weights.items()}, indent=4))


if __name__ == "__main__":
    main()
