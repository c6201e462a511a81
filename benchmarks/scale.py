#!/usr/bin/env python3
"""Mine synthetic signatures by the thousand hours, modelled on real ones.

Pictures are modelled on a collection from make_copies.py, and sound on one from make_sounds.py.
The two media share no work, so each is measured alone and their costs add up.
Decoding is left out. The stages run in one process. Prints a JSON line for each measurement.
"""

import argparse
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import synthetic
from harness import Cost, measured
from planting import Scratch, report, scratch
from real_footage import RealFootage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from synthetic import DefaultVideos, Videos
from synthetic_sound import SoundVideos

from vidmine_db.algorithms.signatures.default.stills.locating import locate
from vidmine_db.algorithms.signatures.registry import PICTURE, SCHEMES, SOUND, load_scheme
from vidmine_db.pipeline.copies import matching_stills
from vidmine_db.pipeline.copies.contents import Footage
from vidmine_db.pipeline.copies.matching import match_footage
from vidmine_db.pipeline.copies.recipe import stored_recipe
from vidmine_db.pipeline.graphs.update import update_changed

TABLES = ("signatures", "list_blocks", "links", "keyframe_pairs")
KEYFRAMES = "SELECT sum(length(glocal) / width) FROM vidmine_data.signatures"
POSTINGS = "SELECT sum(postings) FROM vidmine_data.list_partitions"
PARTITIONS = "SELECT count(*) FROM vidmine_data.list_partitions WHERE postings > 0"
STILLS = 20
CALLS = 10
ONLINE_HOURS, ONLINE_VIDEOS = 69, 1000
"""The paper's largest query."""


def at_size(place: Scratch, videos: Videos, hours: float, before: float) -> None:
    """Grow a collection from `before` hours, and then add one more hour and match a file."""
    # Sources of later arrivals: two for the hour that is added, and one for the file to match.
    later = {f"later-{hours:g}-{number}": videos.pair() for number in range(3)}
    with measured(place.home) as cost:
        place.plant(videos.collection(hours, before))
    report("making the signatures", cost.rounded())
    place.plant((name, source) for name, (source, _) in later.items())
    result = place.mine() | place.planted()
    size = "SELECT pg_total_relation_size('vidmine_data.{}')"
    result |= {
        "link_when_alone": videos.linking_alone(),
        "keyframes": place.count(KEYFRAMES),
        "postings": place.count(POSTINGS),
        "partitions": place.count(PARTITIONS),
        "kb_an_hour": {
            name: round(place.count(size.format(name)) / hours / 1e3) for name in TABLES
        },
    }
    report(f"{before:g} to {hours:g} hours of {place.medium}", result)

    *copies, (_, outsider) = ((f"{name}-copy", copy) for name, (_, copy) in later.items())
    filler = range(3600 // synthetic.VIDEO_S - 1)
    place.plant(copies + [(f"new-{hours:g}-{k}", videos.video()) for k in filler])
    report("one hour more", place.mine() | {"found": place.planted()["found"]["later"]})

    with measured(place.home) as cost:
        matched = match_footage(place.conn, stored_recipe(place.conn, place.medium), outsider)
    report("match", _hundredths(cost) | {"found": [row.path for row in matched]})


def match_stills(place: Scratch, real: RealFootage, collection: Path, names: list[str]) -> None:
    """Look for the middle frames of some real clips."""
    costs, found = [], 0
    for name in names:
        seek = ["ffmpeg", "-v", "error", "-ss", str(real.files[name].seconds / 2)]
        frame = ["-i", collection / "videos" / name, "-frames:v", "1", "-f", "apng", "-"]
        image = subprocess.check_output([*seek, *frame])
        with measured(place.home) as cost:
            found += f"/{name}" in [row.other_path for row in place.collection.match(image)]
        costs.append(cost)
    median = sorted(costs, key=lambda cost: cost.wall)[len(costs) // 2]
    report("match a still, the median", _hundredths(median) | {"found": [found, len(costs)]})


def _hundredths(cost: Cost) -> dict[str, float]:
    return {"wall_s": round(cost.wall, 2), "cpu_s": round(cost.cpu, 2)}


def grown(
    parent: Path | None, medium: str, videos: Videos, sizes: list[float]
) -> Iterator[Scratch]:
    """Grow one collection to each of these hours in turn, measure it there, and yield it."""
    with scratch(parent, medium=medium) as place:  # Loads the compiled kernels.
        place.plant(videos.collection(1))
        place.mine()
    with scratch(parent, medium=medium) as place:
        for before, hours in pairwise([0, *sizes]):
            at_size(place, videos, hours, before)
            yield place


def crowds(parent: Path | None, medium: str, name: str, make: Callable[[], Footage]) -> None:
    for count in (500, 2000):
        with scratch(parent, medium=medium) as place:
            place.plant((str(number), make()) for number in range(count))
            result = place.mine() | {"links": place.count(f"SELECT count(*) FROM {place.links}")}
            report(f"{count} {name}", result | _groups(place))


def _groups(place: Scratch) -> dict[str, list[int]]:
    update_changed(place.conn)
    query = "SELECT count(*) FROM vidmine.versions GROUP BY footage_id"
    return {"group_sizes": [size for (size,) in place.conn.execute(query)]}


def online(place: Scratch, videos: DefaultVideos) -> None:
    """Rerank 1,000 videos. A tenth are planted pairs, and 150 are in groups of 10 to 80 copies."""
    seconds = round(ONLINE_HOURS * 3600 / ONLINE_VIDEOS)
    group: list[str] = []
    for number, size in enumerate([80, 40, 20, 10, *[2] * 50, *[1] * 750]):
        clip = videos.any_source()
        copies = (videos.reencoded(clip).signature if size > 1 else None for _ in range(size))
        place.plant((f"{number}-{k}", videos.video(one, seconds)) for k, one in enumerate(copies))
        group += [str(number)] * size
    ids = place.video_ids()
    group_of = dict(zip(ids, group, strict=True))
    copied = sum(group.count(name) > 1 for name in group)
    place.collection.rerank(ids[:10])  # Loads the compiled kernels.
    for cap in (None, 16, 4):
        with measured(place.home) as cost:
            links = place.collection.rerank(ids, bucket_cap=cap).links
        true = [link for link in links if group_of[link.video_a] == group_of[link.video_b]]
        linked = {video for link in true for video in (link.video_a, link.video_b)}
        ends = np.searchsorted(ids, [(link.video_a, link.video_b) for link in true]).T
        pieces = connected_components(coo_array((np.ones(len(true)), ends), (len(ids),) * 2))[0]
        scores = {
            "groups_split": pieces - len(set(group)),
            "links": len(true),
            "false": len(links) - len(true),
            "copies_linked": round(len(linked) / copied, 3),
        }
        report(f"online, bucket cap {cap or 'unset'}", cost.rounded() | scores)
    place.mine()
    update_changed(place.conn)
    stored = place.collection.rerank(ids)
    assert stored.stored
    with measured(place.home) as cost:
        for _ in range(CALLS):
            place.collection.rerank(ids)
    each = {"wall_ms": round(1000 * cost.wall / CALLS), "cpu_ms": round(1000 * cost.cpu / CALLS)}
    report("rerank from stored links", each | {"links": len(stored.links)})


def pictures(args: argparse.Namespace) -> None:
    real, edits = (
        folder and RealFootage.read(folder, load_scheme("default-2"), args.cache)
        for folder in (args.collection, args.edits)
    )
    SCHEMES["default-2"] = SCHEMES["default-2"]._replace(source="synthetic:Planting")
    videos = DefaultVideos(real, edits, args.seed, args.bare)
    # An image is located without the scheme, which fills in bare filler for everything else.
    matching_stills.locate = lambda still, video, pairs: locate(still, videos.whole(video), pairs)
    report("real clips, and filler", asdict(videos.chance) | synthetic.check(real, videos))
    shown = [name for name, it in real.files.items() if any(it is one for one in real.sources)]
    for place in grown(args.scratch, PICTURE, videos, args.hours):
        if not place.count(f"SELECT count(*) FROM vidmine.videos WHERE title = '{shown[0]}'"):
            place.plant((name, real.files[name]) for name in shown[:STILLS])
            place.mine()
        match_stills(place, real, args.collection, shown[:STILLS])
    if args.hot:
        clip, logos = videos.any_source(), "unrelated clips under one logo"
        crowds(args.scratch, PICTURE, "copies of one clip", lambda: videos.reencoded(clip))
        crowds(args.scratch, PICTURE, logos, lambda: videos.under_a_logo(20))
    if args.online:
        with scratch(args.scratch) as place:
            online(place, videos)
        with scratch(args.scratch) as place:
            place.plant(real.files.items())
            place.recall_against_cap(args.collection)
            report("the real clips", place.mine() | {"links": len(place.collection.links())})


def sound(args: argparse.Namespace) -> None:
    videos = SoundVideos(args.sounds)
    report("real sound, and filler", videos.check())
    list(grown(args.scratch, SOUND, videos, args.hours))
    if args.hot:
        crowds(args.scratch, SOUND, "videos with one jingle", videos.with_a_jingle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, nargs="?", help="the OUT folder of make_copies.py")
    parser.add_argument("--sounds", type=Path, help="the OUT folder of make_sounds.py")
    parser.add_argument("--edits", type=Path, help="the OUT folder of make_edits.py")
    parser.add_argument(
        "--hours", type=float, nargs="*", default=[70, 700], help="the sizes to grow to, in turn"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bare", action="store_true", help="store only what the filler indexes")
    parser.add_argument("--hot", action="store_true", help="also crowds: copies, a logo, a jingle")
    parser.add_argument("--online", action="store_true", help="also rerank 1,000 videos")
    parser.add_argument("--cache", type=Path, help="a folder to keep the real signatures in")
    parser.add_argument(
        "--scratch", type=Path, help="a folder with 12 MB free an hour, or 6 if bare"
    )
    args = parser.parse_args()

    if not (args.collection or args.sounds):
        parser.error("name a collection, or --sounds, or both")
    if args.collection:
        pictures(args)
    if args.sounds:
        sound(args)


if __name__ == "__main__":
    main()
