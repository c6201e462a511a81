#!/usr/bin/env python3
"""How many videos get a confident class from the labels of quite another collection?

unlike_labels.py LABELLED.jsonl[.xz] OTHER.jsonl[.xz]
"""

import argparse
import json
from pathlib import Path

from harness import mined
from text_quality import read_rows

from vidmine_db.pipeline.keywords.stages import STAGES

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("labelled", type=Path)
parser.add_argument("other", type=Path)
args = parser.parse_args()
others = [row | {"category": None} for row in read_rows(args.other)]
labelled = [row for row in read_rows(args.labelled) if row.get("category")]

with mined(labelled + others, STAGES) as collection:
    trained = collection.classify()
    confident = sum(it.confidence > 0.5 for it in collection.predictions())
scores = {"videos": len(others), "confident": confident, "accuracy": round(trained.accuracy, 3)}
print(json.dumps(scores | trained.unclassified))
