#!/usr/bin/env python3
"""Fit the trees that tell a source from its copy, and write them into the package.

    fit_generations.py CLIPS WORK [--usual OUT] [--folds N]

WORK is filled once, with copies by random recipes of three originals from each clip.
OUT was filled by duplicates.py, and adds the commonest recipes. With `--folds`, nothing is written:
each clip is judged by trees that have not seen it. Needs the ffmpeg program.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from duplicates import is_long
from random_copies import DRAWN, ORIGINALS, RECORDED, Copy, rendered
from sklearn.ensemble import HistGradientBoostingClassifier

from vidmine_db.algorithms.duplicates.generations import LIKELY_FIT, SURE_LEAD, TREES, Trees
from vidmine_db.algorithms.duplicates.traces import Traces
from vidmine_db.media.comparing.pictures import SAMPLED_CHANGES
from vidmine_db.media.comparing.playback import Playback, Shown
from vidmine_db.media.container import open_container

DEPTH, SIBLINGS = 5, 22
BOOSTING = {"max_iter": 300, "learning_rate": 0.09, "max_features": 0.2, "min_samples_leaf": 40}
ORIGINAL_WEIGHT, AREA_WEIGHT = 6, 4
"""Giving up an original counts as so many other mistakes. Pairs count the second if b is shrunk by
area, as phones and graphics cards do far more often than the recipes."""
USUAL = {
    ("plain", 0.5): ["smaller"],
    ("plain", 0.8): ["a little smaller"],
    ("plain", 1.5): ["enlargement", "enlargement of smaller", "generous enlargement"],
    ("plain", 1): [
        *(f"re-encoded, crf {it}" for it in (18, 25, 34)),
        *("default preset, crf 25", "HEVC, crf 28", "tuned for film, crf 16"),
    ],
    ("sharpened", 1): ["sharpened", "faintly sharpened"],
    ("denoised", 1): ["denoised"],
    ("grainy", 1): ["faint grain"],
    ("blocky", 1): ["blocky"],
}

Copies = Mapping[Any, Copy | None]
"""A clip's files. The original is first, and has no recipe."""


class Example(NamedTuple):
    """Examples come in twos: a pair, and the same reversed."""

    measures: np.ndarray
    clip: str
    role: str
    """What a is to b: its `original`, its `copy`, or a `better`, `worse` or `unclear` sibling."""
    weight: int


def traced(a: dict[int, Shown], b: dict[int, Shown], picks: list[int]) -> list[Traces]:
    """Without their first frame, as in long files, and with it, as in short ones."""
    traces, shared = Traces(), sorted(a.keys() & b.keys())
    for now in shared[SAMPLED_CHANGES - 1 :: SAMPLED_CHANGES]:
        apart = (a[it].cells - b[it].cells for it in (now, now - 1))
        traces.feed_change(a[now].cells - a[now - 1].cells, *apart)
    both = []
    for frames in (picks, shared[:1]):
        for pair in ((a[it], b[it]) for it in frames if it in shared):
            traces.feed(0, *(it.levels(it.luma) for it in pair), [it.step() for it in pair])
        both.append(deepcopy(traces))
    return both


def pairs_of(copies: Copies, chance: random.Random) -> dict[tuple[Any, Any], list[Traces]]:
    """The original with each copy, and some copies with each other."""
    frames = {}
    for path, copy in copies.items():
        with open_container(path) as container:
            shown = Playback(container, lambda: None).frames
            frames[path] = dict(enumerate(shown, copy.skipped if copy else 0))
    original, *others = copies
    if len(frames[original]) < 20:
        return {}
    picks = chance.sample(range(8, len(frames[original]) - 2), 4)
    pairs = [(original, it) for it in others] + chance.sample([*combinations(others, 2)], SIBLINGS)
    return {(a, b): traced(frames[a], frames[b], picks) for a, b in pairs}


def role(a: Copy | None, b: Copy | None, times_the_error: float) -> str:
    """Of two copies, b is so many times as far from their original as a."""
    if not a or not b:
        return "copy" if a else "original"
    # A faint change cannot be seen beside a far poorer file, and is no loss there.
    if a.kind != "plain" or a.size > 1:
        return "worse" if times_the_error < (3 if a.kind == "plain" else 6) else "unclear"
    return "better" if times_the_error > 2 else "worse" if times_the_error < 1.2 else "unclear"


def examples(
    clip: str, copies: Copies, pairs: Mapping[tuple[Any, Any], list[Traces]]
) -> Iterator[Example]:
    chance, errors = random.Random(clip), dict.fromkeys(copies, 1e-6)
    for (a, b), (_, traces) in pairs.items():
        if not copies[a]:
            error = traces.beyond if traces.scale > 1 else traces.bands.apart(slice(None))
            errors[b] += error / traces.samples
    for (a, b), both in pairs.items():
        # Other codecs do not tell their step, and other frame rates show no delay.
        blind = [
            replace(it, misfits=np.full(2, np.nan), changes=it.changes * chance.randint(0, 1))
            for it in both
            if chance.random() < 0.25
        ]
        for traces in (it for it in both + blind if it.samples and not it.equal):
            for x, y, it in ((a, b, traces), (b, a, traces.reversed())):
                ratio = errors[y] / errors[x]
                by_area = it.scale > 1 and copies[y] and "flags=area" in copies[y].filters
                weight = ORIGINAL_WEIGHT if not copies[y] else AREA_WEIGHT if by_area else 1
                yield Example(it.measures(), clip, role(copies[x], copies[y], ratio), weight)


def boosted(measures: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None) -> Trees:
    model = HistGradientBoostingClassifier(
        **BOOSTING, max_depth=DEPTH, l2_regularization=5, early_stopping=False, random_state=1
    ).fit(measures, truth, weights)
    inner, rows = 2**DEPTH - 1, []
    for (tree,) in model._predictors:
        # A leaf that comes early stands for both of its children.
        nodes = [tree.nodes[0]]
        for place in range(inner):
            it = nodes[place]
            nodes += [it if it["is_leaf"] else tree.nodes[it[side]] for side in ("left", "right")]
        rows.append(nodes)
    table = np.array(rows)
    leaves = table["value"][:, inner:] + model._baseline_prediction.item() / len(table)
    asked, limits = table["feature_idx"][:, :inner], table["num_threshold"][:, :inner]
    return Trees(asked.astype(np.uint8), limits.astype(np.float32), leaves.astype(np.float16))


def fit(found: list[Example]) -> dict[str, Trees]:
    measures, _, roles, weights = map(np.array, zip(*found, strict=True))
    direct, clear = np.isin(roles, ["original", "copy"]), roles != "unclear"
    good = np.isin(roles, ["original", "better"])
    return {
        "source": boosted(measures[direct], good[direct]),
        "fit": boosted(measures[clear], good[clear], weights[clear]),
    }


def cross_validate(found: list[Example], folds: int) -> None:
    clips, asked, replaced = sorted({it.clip for it in found}), Counter[str](), Counter[str]()
    for unseen in (set(clips[fold::folds]) for fold in range(folds)):
        trees = fit([it for it in found if it.clip not in unseen])
        tested = [it for it in found if it.clip in unseen]
        source = [trees["source"].log_odds(it.measures) for it in tested]
        for place, it in enumerate(tested):
            asked[it.role] += 1
            if (source[place] - source[place ^ 1]) / 4 >= SURE_LEAD:
                replaced[it.role] += trees["fit"].log_odds(it.measures) >= LIKELY_FIT
    for name in asked:
        print(f"A file that is the {name} replaces the other: {replaced[name]} of {asked[name]}")


def save(fitted: Mapping[str, Trees]) -> None:
    parts = {f"{name}_{k}": v for name, it in fitted.items() for k, v in it._asdict().items()}
    np.savez_compressed(TREES, **parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="folder of distinct .mp4 clips")
    parser.add_argument("work", type=Path)
    parser.add_argument("--usual", type=Path, help="a folder that duplicates.py has filled")
    parser.add_argument("--folds", type=int)
    args = parser.parse_args()

    sets = [
        (source.stem, rendered(source, args.work / f"{source.stem}{ending}", originals))
        for source in filter(is_long, sorted(args.clips.glob("*.mp4")))
        for ending, originals in (("", ORIGINALS), ("-recorded", RECORDED), ("-drawn", DRAWN))
    ]
    for folder in sorted(args.usual.iterdir()) if args.usual else ():
        copies: dict[Path, Copy | None] = {folder / "original.mp4": None}
        for recipe, names in USUAL.items():
            copies |= {folder / f"{it}.mp4": Copy(*recipe, 0, "", "") for it in names}
        sets.append((folder.name.rsplit("-", 1)[0], copies))
    found = []
    for clip, files in sets:
        found += examples(clip, files, pairs_of(files, random.Random(clip)))
    if args.folds:
        cross_validate(found, args.folds)
    else:
        save(fit(found))


if __name__ == "__main__":
    main()
