#!/usr/bin/env python3
"""Put the original keywords, the paper's method and the default side by side.

    text_comparisons.py search|hidden-tags|spam FILE.jsonl... [--seed N]

The tasks, queries and labels are those of text_quality.py. `search` adds PostgreSQL's full-text
search, precision and recall at 20, keywords before and after, and the effect of alpha and of the
iterations. The other two tasks score the paper's method. Prints a JSON line a file.
"""

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
import text_quality
from harness import scratch_collection
from text_peers import FullText
from text_quality import DEPTH, Product, Row, Scores, average_precision, print_scores, read_rows

Question = tuple[str, set[str]]

KNOWN_ITEMS = 300  # The last so many queries of the search task.
SWEEPS = {"text.alpha": (0.2, 0.4, 0.6, 0.8, 0.9), "text.iterations": (1, 2, 3, 5)}


def search_task(rows: list[Row], seed: int) -> tuple[list[Row], list[Question]]:
    """Listen in on the search task for its videos, its queries and their answers."""
    with (
        patch.object(text_quality, "baseline_rankings", side_effect=lambda _, q: {"": q}) as posed,
        patch.object(text_quality, "average_precision", return_value=0) as judged,
    ):
        text_quality.search(rows, random.Random(seed), with_product=False)
    return posed.call_args.args[0], [call.args for call in judged.call_args_list]


def score(
    search: Callable[[str], list[str]], topical: list[Question], known: list[Question]
) -> Scores:
    answers = [(search(query), relevant) for query, relevant in topical]
    first = np.array([len(relevant.intersection(found[:20])) for found, relevant in answers])
    scores = {
        "map": np.mean([average_precision(*answer) for answer in answers]),
        "p20": first.mean() / 20,
        "r20": np.mean(first / [len(relevant) for _, relevant in answers]),
    }
    if known:
        scores["known"] = np.mean([average_precision(search(q), video) for q, video in known])
    return scores


def compare_search(rows: list[Row], seed: int) -> Scores:
    indexed, questions = search_task(rows, seed)
    topical, known = questions[:-KNOWN_ITEMS], questions[-KNOWN_ITEMS:]
    with scratch_collection() as (home, collection):

        def ranking(query: str, enriched: bool = True) -> list[str]:
            return [str(h.external_id) for h in collection.search(query, DEPTH, enriched=enriched)]

        def counts() -> Scores:
            query = """SELECT avg(own)::float, avg(added)::float, avg(weights)::float,
                              (SELECT count(*) FROM vidmine.keyword_weights
                               WHERE propagated = 0 AND keyword_id IN (
                                   SELECT id FROM vidmine.vocabulary WHERE kind <> 'code')
                              )::float / count(*)
                       FROM vidmine.keyword_counts"""
            (means,) = collection.conn.execute(query)
            return dict(zip(("own", "added", "weights", "removed"), means, strict=True))

        file = home.parent / "videos.jsonl"
        file.write_text("\n".join(json.dumps(row | {"event": None}) for row in indexed))
        collection.run(file)
        peer = FullText(collection.conn)
        scores = {
            "full text": score(lambda query: peer.search(query, DEPTH), topical, known),
            "original": score(lambda query: ranking(query, enriched=False), topical, known),
            "default": score(ranking, topical, known) | counts(),
        }
        for setting, values in SWEEPS.items():
            scores[setting] = {}
            for value in values:
                collection.change_setting(setting, value)
                collection.run()
                scores[setting][value] = score(ranking, topical[::4], [])["map"]
            collection.change_setting(setting, None)
        collection.change_setting("text.method", "paper")
        collection.run()
        return scores | {"paper": score(ranking, topical, known) | counts()}


class PaperProduct(Product):
    def command(self, *arguments: str) -> str:
        if arguments[0] == "run":
            super().command("settings", "text.method", "paper")
        return super().command(*arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("search", "hidden-tags", "spam"))
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for path in args.files:
        rows = read_rows(path)
        if args.task == "search":
            scores = compare_search(rows, args.seed)
        else:
            task = getattr(text_quality, args.task.replace("-", "_"))
            with patch.object(text_quality, "Product", PaperProduct):
                scores = {"paper": task(rows, random.Random(args.seed), True)["product"]}
        print_scores(path, scores)


if __name__ == "__main__":
    main()
