"""Make the backup that a release leaves behind: python make_backup.py ARCHIVE.zip

Run it with that release installed. It holds the demo, and one of each thing that a person enters.
"""

import shutil
import sys
from importlib import metadata
from pathlib import Path

import vidmine_db
from vidmine_db.db.embedded import EmbeddedServer

ROOT = Path(f"/tmp/vidmine-{metadata.version('vidmine-db')}")


def use(collection):
    collection.add_to_dictionary(["神舟航天员"])
    collection.add_synonyms(["lava", "magma"])
    collection.change_setting("decode.memory_mb", 1500)
    collection.demo(ROOT, workers=1)
    collection.verdict("balloons.mp4", "balloons-144p.mp4", "different")
    collection.duplicates(workers=1)
    collection.choose("launch.mp4", "launch-144p.mp4", "both")
    collection.judge_keyword("reef.mp4", "snorkel", "accept")
    collection.rename_topic(collection.topics()[0].id, "The story of the month")
    collection.take_out("launch-mirrored.mp4")
    collection.classify()


def main(archive):
    ROOT.mkdir()
    try:
        with vidmine_db.connect(home=ROOT / "home") as collection:
            use(collection)
            collection.backup(archive)
    finally:
        EmbeddedServer(ROOT / "home").stop()
        shutil.rmtree(ROOT)


if __name__ == "__main__":
    main(sys.argv[1])
