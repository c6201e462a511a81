"""Make the embedded home that a release leaves behind: python make_home.py ARCHIVE.tar.xz

Run it with that release installed, and its checkout on PYTHONPATH for the tests' footage.
The archive holds the stopped home, the videos, and `shown.json`: the rows of every view.
"""

import json
import os
import shutil
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import vidmine_db
from tests.support.footage import scene, write
from tests.support.sample import relations, write_sample
from vidmine_db.db.embedded import EmbeddedServer

ROOT = Path(f"/tmp/vidmine-{metadata.version('vidmine-db')}")
LIVE_VIEWS = ("stages", "workers")  # These show the present moment, not what is stored.
ANALYSTS_VIEW = """
    CREATE VIEW public.copies_of_launches AS
    SELECT s.video_id, s.title, l.other_id, l.other_path, l.start_seconds, l.kind
    FROM vidmine.search('rocket launch', 100) s, vidmine.links_of(s.video_id) l
"""


def film():
    videos = write_sample(ROOT / "videos")
    for folder in ("videos/originals", "drive", "later"):
        (ROOT / folder).mkdir()
    write(videos / "originals/storm, small.mp4", scene(3), size=(160, 90), crf=30)
    write(ROOT / "drive/final, archived.mp4", scene(2), crf=28)
    write(ROOT / "later/storm, mirrored.mp4", scene(3).mirrored())
    (videos / "broken.mp4").write_bytes(bytes(100))
    (ROOT / "later/rows.csv").write_text(
        "id,title,published_at\n"
        + "".join(f"late-{n},Glacier rescue day {n},2024-04-0{n}\n" for n in (1, 2, 3))
    )
    for path in ROOT.rglob("*.mp4"):
        os.utime(path, (1_700_000_000, 1_700_000_000))  # An archive keeps whole seconds exactly.


def use(collection):
    collection.add_to_dictionary(["神舟航天员"])
    collection.change_setting("decode.memory_mb", 1500)
    collection.protect(ROOT / "videos/originals")
    collection.run(ROOT / "videos", ROOT / "drive", workers=1)
    collection.verdict("final.mp4", "mirror.mp4", "different")
    collection.classify()
    collection.sql(ANALYSTS_VIEW)
    (ROOT / "drive").rename(ROOT / "unplugged")
    collection.run(workers=1)
    collection.add(ROOT / "later")


def snapshot(collection):
    views = [name for name in relations(collection.conn, "vidmine", "v") if name not in LIVE_VIEWS]
    return {
        view: [row for (row,) in collection.sql(f"SELECT to_jsonb(t) FROM {view} t").rows]
        for view in ["public.copies_of_launches", *(f"vidmine.{name}" for name in views)]
    }


def anonymous(member):
    """Leave out owners, logs and any copy of PostgreSQL's programs."""
    if Path(member.name).name.startswith(("programs-", "server.log", "postmaster.opts")):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(archive):
    ROOT.mkdir()
    film()
    server = EmbeddedServer(ROOT / "home")
    try:
        with vidmine_db.connect(home=server.home) as collection:
            use(collection)
            (ROOT / "shown.json").write_text(json.dumps(snapshot(collection)))
    finally:
        server.stop()
    # After a clean stop the write-ahead log is not needed, and it would be most of the archive.
    emptied = server._account.run([server._programs / "pg_resetwal", ROOT / "home/postgres/data"])
    emptied.check_returncode()
    with tarfile.open(archive, "w:xz", preset=9) as packed:
        packed.add(ROOT, ".", filter=anonymous)
    shutil.rmtree(ROOT)


if __name__ == "__main__":
    main(sys.argv[1])
