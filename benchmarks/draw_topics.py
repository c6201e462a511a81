#!/usr/bin/env python3
"""Draw some of the largest topics at random, for a reader to judge.

    draw_topics.py FILE.jsonl[.xz]... [--seed N] > topics.tsv

Each file is mined alone, with default settings. The draw is from the largest topics of every file
together. A row has a topic's name and the titles of some of its videos, also drawn at random.
"""

import argparse
import csv
import random
import sys
from pathlib import Path

from event_comparisons import Trial
from text_quality import read_rows

LARGEST, DRAWN, TITLES = 20, 30, 8
TITLES_OF_TOPIC = """SELECT v.title FROM vidmine.events e
                     JOIN vidmine.event_videos m ON m.event_id = e.id
                     JOIN vidmine.videos v ON v.id = m.video_id
                     WHERE e.topic_id = %s ORDER BY v.external_id"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", type=Path, nargs="+")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()
rng, topics = random.Random(args.seed), []

for path in args.files:
    with Trial.holding(read_rows(path)) as trial:
        trial.work()
        for topic in trial.collection.topics(min_size=TITLES, limit=LARGEST):
            titles = [title for (title,) in trial.conn.execute(TITLES_OF_TOPIC, [topic.id])]
            texts = [" ".join(text.split()) for text in (topic.name, *rng.sample(titles, TITLES))]
            topics.append([path.name.split(".")[0], topic.size, *texts])

table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
table.writerow(["data", "videos", "name", *(f"title {n + 1}" for n in range(TITLES))])
table.writerows(rng.sample(topics, min(DRAWN, len(topics))))
