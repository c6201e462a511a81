#!/usr/bin/env python3
"""Try the advice of `vidmine duplicates` on real clips with sound, and copies of them.

    duplicates.py SOURCES SOUNDS OUT [--clips N] [--untuned] [--seed N] [--trials TRIAL...]

OUT is filled once, with the first 8 s of N clips and copies of each. The adviser was tuned on those
seconds, so `--untuned` takes later ones, and the clips that are too short for them.

Plain copies should be
dropped for their original. Altered ones are encoded generously, to tempt the adviser, and nothing
may be dropped for them. All files get one time of change, so that only their content can tell.
Needs the ffmpeg program. The trials are:

    advice   all the files in one collection
    pairs    each copy alone with its original
    absent   altered copies with plain ones, and no original
    cost     comparing against decoding, on every tenth clip
"""

import argparse
import os
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle, product, zip_longest
from pathlib import Path
from typing import NamedTuple

import av
from harness import scratch_collection

import vidmine_db
from vidmine_db.algorithms.duplicates.outcomes import shortfall
from vidmine_db.media.comparing import compare_files

SECONDS, FEWEST_SECONDS = 8, 6.3
"""With less time, some alterations would alter nothing."""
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
# Plain too, but these encoders put energy back or smooth more, which hides who is the source.
ENCODERS = {
    "default preset, crf 25": ("null", 25, ["-preset", "medium"]),
    "HEVC, crf 28": ("null", 28, ["-c:v", "libx265", "-x265-params", "log-level=none:pools=none"]),
}
# As good as the original to the eye, so they may be kept or dropped, but never replace it.
FAITHFUL = {
    "re-encoded, crf 18": ("null", 18, []),
    "tuned for film, crf 16": ("null", 16, ["-preset", "fast", "-tune", "film"]),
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
    "burnt-in date": ("drawtext=text=14.07.15:fontsize=h*.04:fontcolor=orange:x=8:y=8", 18, []),
    "cropped by 4%": ("crop=trunc(iw*.48)*2:trunc(ih*.48)*2", 18, []),
    "mirrored": ("hflip", 18, []),
    "slowed by 5%": ("setpts=PTS*1.05", 18, ["-af", "atempo=0.952"]),
    "grey": ("hue=s=0", 18, []),
    "regraded": ("eq=contrast=1.06:saturation=1.15", 18, []),
    "5 frames a second": ("fps=5", 18, []),
    "stretched": ("scale=trunc(iw*.6)*2:ih", 18, []),
    "sharpened": ("unsharp=5:5:0.6", 18, []),
    "faintly sharpened": ("unsharp=5:5:0.15", 18, []),
    "generous enlargement": (LARGER, 16, []),
    "denoised": ("hqdn3d", 18, []),
    "faint grain": ("noise=c0s=3:c0f=t", 18, []),
    "mark for 3 frames": (
        "drawbox=iw*.6:ih*.3:6:6:white:fill:enable='between(n,40,42)',"
        "drawbox=iw*.3:ih*.6:6:6:black:fill:enable='between(n,40,42)'",
        18,
        [],
    ),
    "blocky": ("null", 30, ["-preset", "ultrafast"]),
    "combed": ("telecine", 18, []),
    "frozen for a second": ("select='not(between(t,4,5))'", 18, ["-vsync", "cfr"]),
    "telephone sound": ("null", 18, ["-ar", "8000", "-ac", "1", "-b:a", "12k"]),
}
KINDS = PLAIN | ENCODERS | FAITHFUL | ALTERED
# Without the original: the altered copies that come nearest to it, and what they might replace.
TEMPTING = [
    *("watermark", "burnt-in date", "mark for 3 frames", "regraded", "blocky", "sharpened"),
    *("faintly sharpened", "generous enlargement", "denoised", "faint grain"),
]
POORER = ["re-encoded, crf 25", "smaller"]


class Clip(NamedTuple):
    source: Path
    start: float
    sound: Path


def render(clip: Clip, folder: Path) -> None:
    folder.mkdir(parents=True)
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-threads", "1"]
    original = folder / "original.mp4"
    inputs = ["-ss", f"{clip.start + 1e-6:.6f}", "-i", clip.source, "-i", clip.sound]
    cut = ["-t", str(min(SECONDS, length(clip.source) - clip.start)), "-c", "copy", original]
    subprocess.run([*ffmpeg, *inputs, *cut], check=True)
    command = [*ffmpeg, "-i", original]
    for kind, (filters, crf, options) in KINDS.items():
        command += ["-vf", f"{filters},setsar=1", "-crf", str(crf), "-preset", "veryfast"]
        # Where the sound is not what is altered, a copy of it tempts most.
        command += ["-c:a", "copy"] if kind in ALTERED and not options else []
        command += [*options, "-threads", "1", folder / f"{kind}.mp4"]
    subprocess.run(command, check=True)
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))


def clips(sources: Path, sounds: Path, seed: int, untuned: bool) -> list[Clip]:
    """A clip without a sound of its own borrows one. None comes twice before all have come once."""
    paths, spare = sorted(sources.glob("*.mp4")), sorted(filter(is_long, sounds.glob("*.m4a")))
    random.Random(seed).shuffle(paths)
    turns = []
    for path, borrowed in zip(paths, cycle(spare)):
        own = sounds / f"{path.stem}.m4a"
        starts = [it for it in stretches(path) if untuned == (it >= SECONDS or not is_long(path))]
        turns.append(
            [Clip(path, it, own if own in spare and it < 1 else borrowed) for it in starts]
        )
    return [clip for turn in zip_longest(*turns) for clip in turn if clip]


def length(path: Path) -> float:
    with av.open(path) as container:
        return container.duration / av.time_base


def is_long(path: Path) -> bool:
    return length(path) >= SECONDS


def stretches(path: Path) -> Iterator[float]:
    """The I-frames at which stretches start that do not overlap, if there are frames enough."""
    with av.open(path) as container:
        video, free = container.streams.video[0], 0.0
        last = length(path) - FEWEST_SECONDS
        for packet in container.demux(video) if video.average_rate > 7 else ():
            if packet.is_keyframe and free <= (at := float(packet.pts * video.time_base)) <= last:
                yield at
                free = at + SECONDS


def report_advice(collection: vidmine_db.Collection, clips: int) -> None:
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
    print(
        "Comparisons:", collection.sql("SELECT count(*) FROM vidmine_data.comparisons").rows[0][0]
    )
    for row in rows:
        if row.advice == "review" and kinds[row.video_id] in PLAIN:
            print(f"  {row.path}: {row.reason} ({kinds[row.group_id]})")


def decode(path: Path) -> None:
    with av.open(path) as container:
        container.streams.video[0].thread_count = 1
        for _ in container.decode():
            pass


def others(folder: Path, kinds: Iterable[str]) -> list[tuple[Path, float]]:
    return [(folder / f"{kind}.mp4", EXCERPT_S * (kind == "excerpt")) for kind in kinds]


def report_cost(folders: list[Path]) -> None:
    """Each copy is compared with its original alone, so that no decoding is shared."""
    comparing, decoding = Counter[str](), Counter[str]()
    compare_files(folders[0] / "original.mp4", others(folders[0], ["smaller"]))  # Compiles.
    for folder in folders:
        original = folder / "original.mp4"
        for copy, offset in others(folder, KINDS):
            began = time.process_time()
            (outcome,) = compare_files(original, [(copy, offset)])
            compared = time.process_time()
            decode(original), decode(copy)
            decoded = time.process_time()
            for name in ["alike" if outcome.alike else "different"] + ["plain"] * (
                copy.stem in PLAIN
            ):
                comparing[name] += compared - began
                decoding[name] += decoded - compared
    for name in comparing:
        print(f"CPU for copies that are {name}: {comparing[name] / decoding[name]:.2f} x decoding")


def error(folder: Path, kind: str) -> float:
    """How far a copy is from its original: the mean squared difference at the original's size."""
    command = ["ffmpeg", "-nostdin", "-threads", "1", "-i", folder / f"{kind}.mp4", "-threads", "1"]
    command += ["-i", folder / "original.mp4", "-filter_complex_threads", "1", "-lavfi"]
    command += ["[0]setpts=PTS-STARTPTS[a];[1]setpts=PTS-STARTPTS[b];[a][b]scale2ref,psnr"]
    log = subprocess.run(
        [*command, "-an", "-f", "null", "-"], capture_output=True, text=True
    ).stderr
    return 10 ** (-float(log.split("PSNR y:")[1].split()[0]) / 10)


def report_absent(folders: list[Path]) -> None:
    """Each altered copy is compared with each poorer plain one, as if the original were lost."""
    dropped, worse = Counter[tuple[str, str]](), []
    measured = cache(error)
    for folder, keeper in product(folders, TEMPTING):
        outcomes = compare_files(folder / f"{keeper}.mp4", others(folder, POORER))
        for kind, outcome in zip(POORER, outcomes, strict=True):
            if not shortfall(outcome):
                dropped[keeper, kind] += 1
                if measured(folder, keeper) > measured(folder, kind):
                    worse.append(f"{folder.name}: {kind} for {keeper}")
    print(f"Of {len(folders)} clips, drops without the original, of: {'; '.join(POORER)}")
    for keeper in TEMPTING:
        print(f"for {keeper:24}", *(f"{dropped[keeper, kind]:4}" for kind in POORER))
    print(f"The kept file is the further from the original in {len(worse)}", *worse, sep="\n  ")


def report_pairs(folders: list[Path]) -> None:
    """No third file helps, so these are the comparison's own results."""
    held, wrong = Counter[str](), []
    for folder in folders:
        outcomes = compare_files(folder / "original.mp4", others(folder, KINDS))
        for kind, outcome in zip(KINDS, outcomes, strict=True):
            held[kind] += not shortfall(outcome)
            wrong += [] if shortfall(outcome.reversed()) else [folder / f"{kind}.mp4"]
    print(
        "Plain copies that their original holds:", {kind: held[kind] for kind in PLAIN | ENCODERS}
    )
    print(f"Copies that would replace their original, if alone with it: {len(wrong)}", *wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="folder of distinct .mp4 clips")
    parser.add_argument("sounds", type=Path, help="folder of their sound, as .m4a")
    parser.add_argument("out", type=Path)
    parser.add_argument("--clips", type=int, default=60)
    parser.add_argument("--untuned", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    trials = ["advice", "pairs", "absent", "cost"]
    parser.add_argument("--trials", nargs="+", choices=trials, default=trials)
    args = parser.parse_args()

    if not args.out.exists():
        for clip in clips(args.sources, args.sounds, args.seed, args.untuned)[: args.clips]:
            render(clip, args.out / f"{clip.source.stem}-{clip.start:.0f}")
    folders = sorted(args.out.iterdir())
    if "advice" in args.trials:
        with scratch_collection() as (_, collection):
            collection.run(args.out)
            report_advice(collection, len(folders))
    if "pairs" in args.trials:
        report_pairs(folders)
    if "absent" in args.trials:
        report_absent(folders)
    if "cost" in args.trials:
        report_cost(folders[::10])


if __name__ == "__main__":
    main()
