"""Put the synthetic videos into a collection, and take them out again."""

import csv
from pathlib import Path

from vidmine_db import arguments
from vidmine_db.api.running import RunningApi, Summary, worker_count
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UsageError
from vidmine_db.workers.progress import OnProgress, shows_progress

FOLDER = "synthetic-demo"
METADATA = Path(__file__).parents[1] / "demo" / "metadata.csv"
FIRST_ID = b"synthetic-01"  # Tells the metadata of any release's demo from a user's own.
UNTITLED = "IMG_0042.mp4"  # The one file that the metadata does not name.


class DemoApi(RunningApi):
    """A small synthetic collection, to try vidmine on."""

    @shows_progress
    def demo(
        self,
        parent: str | Path,
        *,
        workers: int | None = None,
        on_progress: OnProgress = None,
    ) -> Summary:
        """Generate the videos in `parent`/synthetic-demo, unless they are there, and `run` them.

        A collection that holds any other video is refused.
        """
        from vidmine_db.demo import film

        folder, size = Path(arguments.path("parent", parent), FOLDER), worker_count(workers)
        others = "SELECT EXISTS (SELECT FROM vidmine.videos WHERE id <> ALL (%s::int[]))"
        if scalar(self.conn, others, [self.demo_videos()]):
            raise UsageError(
                "This collection holds videos of your own, and the demo would mix synthetic ones "
                "in. Give it a collection to itself: vidmine --home DIR demo"
            )
        metadata = folder / METADATA.name
        if metadata.exists() and FIRST_ID not in metadata.read_bytes():
            raise UsageError(f"{metadata} is not the demo's. Give the demo another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        film.write_missing(folder)
        if not metadata.exists() or metadata.read_bytes() != METADATA.read_bytes():
            metadata.write_bytes(METADATA.read_bytes())
        return self.run(folder, workers=size, on_progress=on_progress)

    def demo_videos(self) -> list[int]:
        """The ids of the demo's videos in this collection, as `remove` takes them."""
        with METADATA.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        made = {column: [row[column] for row in rows] for column in ("id", "title", "path")}
        names = {"folder": FOLDER, "untitled": UNTITLED}
        found = self.conn.execute(queries("demo")["demo_videos"], made | names)
        return [video_id for (video_id,) in found]
