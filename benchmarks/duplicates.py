#!/usr/bin/env python3
"""Try the advice of `vidmine duplicates` on real clips and full-length copies of them.

    duplicates.py SOURCES OUT [--clips N] [--seed N]

OUT is filled once, with the first seconds of N clips and copies of each. Plain copies should be
droppable for their original. Altered ones are encoded generously, to tempt the adviser, and
nothing may be droppable for them. Needs the ffmpeg program.
"""

import argparse
import random
import subprocess
from collections import Counter
from pathlib import Path

from harness import scratch_collection

import vidmine_db

SECONDS = 8
SMALLER = "scale=trunc(iw/4)*2:trunc(ih/4)*2"
LARGER = "scale=trunc(iw*.75)*2:trunc(ih*.75)*2"

# A kind of copy: its video filter, its quality, and any further options.
PLAIN = {
    "smaller": (SMALLER, 26, []),
    "a little smaller": ("scale=trunc(iw*.4)*2:trunc(ih*.4)*2", 23, []),
    "enlargement of smaller": (f"{SMALLER},scale=iw*3:ih*3", 23, []),
    "enlargement": (LARGER, 23, []),
    "re-encoded, crf 18": ("null", 18, []),
    "re-encoded, crf 25": ("null", 25, []),
    "re-encoded, crf 34": ("null", 34, []),
    "excerpt": ("null", 25, ["-ss", "1.7", "-t", "4.6"]),
}
ALTERED = {
    "logo": ("drawbox=iw*.85:ih*.06:iw*.1:ih*.1:red:fill", 18, []),
    "watermark": ("drawtext=text=clips.tv:fontsize=h*.07:fontcolor=white@.6:x=w*.7:y=h*.8", 18, []),
    "subtitle for 2 s": (
        "drawtext=text='What was that?':fontsize=h*.07:fontcolor=white:borderw=1"
        ":x=w*.3:y=h*.85:enable='between(t,3,5)'",
        18,
        [],
    ),
    "cropped by 4%": ("crop=trunc(iw*.48)*2:trunc(ih*.48)*2", 18, []),
    "mirrored": ("hflip", 18, []),
    "slowed by 5%": ("setpts=PTS*1.05", 18, ["-af", "atempo=0.952"]),
    "grey": ("hue=s=0", 18, []),
    "5 frames a second": ("fps=5", 18, []),
    "stretched": ("scale=trunc(iw*.6)*2:ih", 18, []),
}


def render(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-i"]
    original = folder / "original.mp4"
    subprocess.run([*ffmpeg, source, "-t", str(SECONDS), "-c", "copy", original], check=True)
    command = [*ffmpeg, original]
    for kind, (filters, crf, options) in (PLAIN | ALTERED).items():
        command += ["-vf", f"{filters},setsar=1", "-crf", str(crf), "-preset", "veryfast"]
        command += [*options, "-threads", "1", folder / f"{kind}.mp4"]
    subprocess.run(command, check=True)


def report(collection: vidmine_db.Collection, clips: int) -> None:
    rows = collection.duplicates()
    kinds = {row.video_id: Path(row.path).stem for row in rows}
    pairs = Counter((kinds[row.video_id], kinds[row.covered_by]) for row in rows if row.covered_by)
    print(f"Of {clips} clips, how often each kind of copy may be dropped, and for what:")
    for kind in ("original", *PLAIN, *ALTERED):
        keepers = {keeper: count for (it, keeper), count in pairs.most_common() if it == kind}
        listed = ", ".join(f"{keeper} {count}" for keeper, count in keepers.items())
        print(f"{kind:24}{sum(keepers.values()):4}  {listed}")
    wrong = sum(count for (_, keeper), count in pairs.items() if keeper in ALTERED)
    print(f"Droppable for an altered copy: {wrong}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="folder of distinct .mp4 clips, 8 s or longer")
    parser.add_argument("out", type=Path)
    parser.add_argument("--clips", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    if not args.out.exists():
        sources = sorted(args.sources.glob("*.mp4"))
        for source in random.Random(args.seed).sample(sources, args.clips):
            render(source, args.out / source.stem)
    with scratch_collection() as (_, collection):
        collection.run(args.out)
        report(collection, len(list(args.out.iterdir())))


if __name__ == "__main__":
    main()
