#!/usr/bin/env python3
"""Draw additions and noise flags at random, for a reader who sees only each video's own text.

    draw_for_judging.py FOLDER FILE.jsonl[.xz]... [--seed N]

Each file is mined alone, as it is. The files take turns to give a row, until they have none left,
so that the largest does not decide. Writes additions.tsv and flags.tsv into FOLDER, shuffled, and
prints how many each file had and gave.
"""

import argparse
import csv
import json
import random
from itertools import chain, islice, zip_longest
from pathlib import Path

from harness import mined
from text_quality import read_rows

from vidmine_db.pipeline.keywords.stages import STAGES

# For each sheet: how many rows, the heading of what is judged, and the query that gives it.
SHEETS = {
    "additions": (100, "keyword", "vidmine.keywords WHERE origin IN ('neighbour', 'copy')"),
    "flags": (50, "tag", "vidmine.noisy_tags"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    found: dict[str, dict[str, list[tuple[str, ...]]]] = {sheet: {} for sheet in SHEETS}
    for path in args.files:
        name = path.name.split(".")[0]
        with mined(read_rows(path), STAGES) as collection:
            for sheet, (_, column, source) in SHEETS.items():
                rows = collection.sql(f"""
                    SELECT title, array_to_string(tags, ' | ') AS tags, {column}
                    FROM (SELECT * FROM {source}) t JOIN vidmine.videos v ON v.id = t.video_id
                    ORDER BY v.external_id, {column}""").rows
                found[sheet][name] = [(name, *row) for row in rng.sample(rows, len(rows))]

    args.folder.mkdir(parents=True, exist_ok=True)
    for sheet, (count, column, _) in SHEETS.items():
        turns = filter(None, chain.from_iterable(zip_longest(*found[sheet].values())))
        drawn = list(islice(turns, count))
        rng.shuffle(drawn)
        with (args.folder / f"{sheet}.tsv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, delimiter="\t", lineterminator="\n")
            table.writerows([("title", "tags", column), *(row[1:] for row in drawn)])
        names = [row[0] for row in drawn]
        had = {name: [len(rows), names.count(name)] for name, rows in found[sheet].items()}
        print(json.dumps({"sheet": sheet, "had and gave": had}))


if __name__ == "__main__":
    main()
