#!/usr/bin/env python3
"""Try the advice of `vidmine duplicates` on real clips with sound, and copies of them.

    duplicates.py SOURCES SOUNDS OUT [--clips N] [--seed N] [--alone]

OUT is filled once, with the first seconds of N clips and copies of each. Plain copies should be
dropped for their original. Altered ones are encoded generously, to tempt the adviser, and nothing
may be dropped for them. All files get one time of change, so that only their content can tell.
With --alone each copy is also compared with its original alone, which gives the cost of comparing.
Needs the ffmpeg program.
"""

import argparse
import os
import random
import subprocess
import time
from collections import Counter
from pathlib import Path

import av
from harness import scratch_collection

import vidmine_db
from vidmine_db.algorithms.duplicates.outcomes import shortfall
from vidmine_db.media.comparing import compare_files

SECONDS = 8
SMALLER = "scale=trunc(iw/4)*2:trunc(ih/4)*2"
LARGER = "scale=trunc(iw*.75)*2:trunc(ih*.75)*2"
EXCERPT_S = 1.7

# A kind of copy: its video filter, its quality, and any further options.
PLAIN = {
    "smaller": (SMALLER, 26, []),
    "a little smaller": ("scale=trunc(iw*.4)*2:trunc(ih*.4)*2", 23, []),
    "enlargement of smaller": (f"{SMALLER},scale=iw*3:ih*3", 23, []),
    "enlargement": (LARGER, 23, []),
    "re-encoded, crf 25": ("null", 25, []),
    "re-encoded, crf 34": ("null", 34, []),
    "excerpt": ("null", 25, ["-ss", str(EXCERPT_S), "-t", "4.6"]),
}
# As good as the original to the eye, so it may be kept or dropped, but never replace the original.
FAITHFUL = {"re-encoded, crf 18": ("null", 18, [])}
ALTERED = {
    "logo": ("drawbox=iw*.85:ih*.06:iw*.1:ih*.1:red:fill", 18, []),
    "watermark": ("drawtext=text=clips.tv:fontsize=h*.07:fontcolor=white@.6:x=w*.7:y=h*.8", 18, []),
    "subtitle for 2 s": (
        "drawtext=text='What was that?':fontsize=h*.07:fontcolor=white:borderw=1"
        ":x=w*.3:y=h*.85:enable='between(t,3,5)'",
        18,
        [],
    ),
    "burnt-in date": ("drawtext=text=14.07.15:fontsize=h*.04:fontcolor=orange:x=8:y=8", 18, []),
    "cropped by 4%": ("crop=trunc(iw*.48)*2:trunc(ih*.48)*2", 18, []),
    "mirrored": ("hflip", 18, []),
    "slowed by 5%": ("setpts=PTS*1.05", 18, ["-af", "atempo=0.952"]),
    "grey": ("hue=s=0", 18, []),
    "regraded": ("eq=contrast=1.06:saturation=1.15", 18, []),
    "5 frames a second": ("fps=5", 18, []),
    "stretched": ("scale=trunc(iw*.6)*2:ih", 18, []),
    "sharpened": ("unsharp=5:5:0.6", 18, []),
    "blocky": ("null", 30, ["-preset", "ultrafast"]),
    "combed": ("telecine", 18, []),
    "frozen for a second": ("select='not(between(t,4,5))'", 18, ["-vsync", "cfr"]),
    "telephone sound": ("null", 18, ["-ar", "8000", "-ac", "1", "-b:a", "12k"]),
}
KINDS = PLAIN | FAITHFUL | ALTERED


def render(source: Path, sound: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-threads", "1", "-i"]
    original = folder / "original.mp4"
    cut = ["-t", str(SECONDS), "-c", "copy", original]
    subprocess.run([*ffmpeg, source, "-i", sound, *cut], check=True)
    command = [*ffmpeg, original]
    for kind, (filters, crf, options) in KINDS.items():
        command += ["-vf", f"{filters},setsar=1", "-crf", str(crf), "-preset", "veryfast"]
        # Where the sound is not what is altered, a copy of it tempts most.
        command += ["-c:a", "copy"] if kind in ALTERED and not options else []
        command += [*options, "-threads", "1", folder / f"{kind}.mp4"]
    subprocess.run(command, check=True)
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))


def report(collection: vidmine_db.Collection, clips: int) -> None:
    rows = collection.duplicates()
    kinds = {row.video_id: Path(row.path).stem for row in rows}
    pairs = Counter((kinds[row.video_id], kinds[row.covered_by]) for row in rows if row.covered_by)
    dropped = Counter(kind for kind, _ in pairs.elements())
    print(f"Of {clips} clips, how often each kind of copy may be dropped, and for what:")
    for kind in ("original", *KINDS):
        keepers = (f"{keeper} {n}" for (it, keeper), n in pairs.most_common() if it == kind)
        print(f"{kind:24}{dropped[kind]:4}  {', '.join(keepers)}")
    wrong = sum(count for (_, keeper), count in pairs.items() if keeper in ALTERED)
    print(f"Originals dropped: {dropped['original']}. Dropped for an altered copy: {wrong}.")
    print(f"Plain copies dropped: {sum(dropped[kind] for kind in PLAIN)} of {clips * len(PLAIN)}")
    for row in rows:
        if row.advice == "review" and kinds[row.video_id] in PLAIN:
            print(f"  {row.path}: {row.reason} ({kinds[row.group_id]})")


def decode(path: Path) -> None:
    with av.open(path) as container:
        container.streams.video[0].thread_count = 1
        for _ in container.decode():
            pass


def report_alone(folders: list[Path]) -> None:
    """Pairs have no third file to help, so these are the comparison's own results."""
    comparing, decoding, wrong = Counter[bool](), Counter[bool](), []
    compare_files(folders[0] / "original.mp4", [(folders[0] / "smaller.mp4", 0.0)])  # Compiles.
    for folder in folders:
        original = folder / "original.mp4"
        for kind in KINDS:
            copy, began = folder / f"{kind}.mp4", time.process_time()
            (outcome,) = compare_files(original, [(copy, EXCERPT_S * (kind == "excerpt"))])
            compared = time.process_time()
            decode(original), decode(copy)
            comparing[outcome.alike] += compared - began
            decoding[outcome.alike] += time.process_time() - compared
            wrong += [] if shortfall(outcome.reversed()) else [copy]
    print(f"Copies that would replace their original, if alone with it: {len(wrong)}", *wrong)
    for alike, name in ((True, "alike"), (False, "different")):
        print(f"CPU for files that are {name}: {comparing[alike] / decoding[alike]:.2f} x decoding")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="folder of distinct .mp4 clips, 8 s or longer")
    parser.add_argument("sounds", type=Path, help="folder of their sound, as .m4a")
    parser.add_argument("out", type=Path)
    parser.add_argument("--clips", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--alone", action="store_true")
    args = parser.parse_args()

    if not args.out.exists():
        sounds = sorted(args.sounds.glob("*.m4a"))
        random.Random(args.seed).shuffle(sounds)
        for sound in sounds[: args.clips]:
            render(args.sources / f"{sound.stem}.mp4", sound, args.out / sound.stem)
    folders = sorted(args.out.iterdir())
    with scratch_collection() as (_, collection):
        collection.run(args.out)
        report(collection, len(folders))
    if args.alone:
        report_alone(folders)


if __name__ == "__main__":
    main()
