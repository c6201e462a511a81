"""Put the synthetic videos into a collection, and take them out again."""

import csv
from collections.abc import Callable
from pathlib import Path

from vidmine_db.db import scalar
from vidmine_db.errors import UsageError
from vidmine_db.jobs.api import JobsApi
from vidmine_db.jobs.progress import Progress
from vidmine_db.jobs.report import Summary

FOLDER = "synthetic-demo"
METADATA = Path(__file__).with_name("metadata.csv")
UNTITLED = "IMG_0042.mp4"  # The one file that the metadata does not name.


class DemoApi(JobsApi):
    """A small synthetic collection, to try vidmine on."""

    def demo(
        self,
        parent: str | Path,
        *,
        workers: int | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Summary:
        """Generate the videos in `parent`/synthetic-demo, unless they are there, and `run` them.

        A collection that holds any other video is refused.
        """
        from vidmine_db.demo import film

        others = "SELECT EXISTS (SELECT FROM vidmine.videos WHERE id <> ALL (%s::int[]))"
        if scalar(self.conn, others, [self.demo_videos()]):
            raise UsageError(
                "This collection holds videos of your own, and the demo would mix synthetic ones "
                "in. Give it a collection to itself: vidmine --home DIR demo"
            )
        folder = Path(parent, FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        film.write_missing(folder)
        metadata = folder / METADATA.name
        if not metadata.exists() or metadata.read_bytes() != METADATA.read_bytes():
            metadata.write_bytes(METADATA.read_bytes())
        return self.run(folder, workers=workers, on_progress=on_progress)

    def demo_videos(self) -> list[int]:
        """The ids of the demo's videos in this collection, as `remove` takes them."""
        with METADATA.open(encoding="utf-8") as file:
            external_ids = [row["id"] for row in csv.DictReader(file)]
        found = self.conn.execute(
            "SELECT id FROM vidmine.videos WHERE external_id = ANY (%s) OR path LIKE %s",
            [external_ids, f"%/{FOLDER}/{UNTITLED}"],
        )
        return [video_id for (video_id,) in found]
