#!/usr/bin/env python3
"""Measure the cost of reading an hour at each size, and a worker's memory on large videos.

OUT is filled once, with H.264 videos cut from the clips in SOURCES. Decoding alone is PyAV on one
thread, once in full and once with the short cuts that vidmine takes. Needs the ffmpeg program.
"""

import argparse
import json
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import av
import psutil
from harness import VIDMINE, scratch_home, timings

from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.media.reader import read_video

CLIP_S, RATE = 5, 30
CLIPS = {360: 24, 720: 12, 1080: 8, 2160: 2}
"""How many clips go into the video of each height."""
LONG_S = 3 * 3600


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], check=True)


def make(sources: Path, out: Path) -> None:
    out.mkdir()
    clips = sorted(sources.glob("*.mp4"))
    for height, count in CLIPS.items():
        chosen = clips[:: len(clips) // count][:count]
        inputs = [word for clip in chosen for word in ("-t", CLIP_S, "-i", clip)]
        fit = f"scale={height * 16 // 9}:{height},setsar=1,fps={RATE}"
        graph = "".join(f"[{n}:v]{fit}[v{n}];" for n in range(count))
        graph += "".join(f"[v{n}]" for n in range(count)) + f"concat=n={count}"
        ffmpeg(*inputs, "-filter_complex", graph, "-preset", "faster", out / f"{height}p.mp4")
    ffmpeg("-stream_loop", -1, "-i", out / "360p.mp4", "-t", LONG_S, "-c", "copy", out / "long.mp4")


def decode(path: Path, hasty: bool) -> None:
    with av.open(path) as container:
        decoder = container.streams.video[0].codec_context
        decoder.thread_count = 1
        if hasty:
            decoder.skip_frame, decoder.options = "NONREF", {"skip_loop_filter": "all"}
        for _ in container.decode(video=0):
            pass


def read(path: Path) -> None:
    read_video(path, DefaultScheme().extractor())


def peak_memory(path: Path) -> dict[str, int]:
    """The most resident megabytes of a worker and its decoder: each, and both at one moment."""
    peaks: dict[str, int] = {}
    with scratch_home() as home:
        run = psutil.Popen([*VIDMINE, "--home", home, "run", "--workers=1", path], stdout=2)
        while run.poll() is None:
            with suppress(psutil.Error):
                held = {
                    name: child.memory_full_info()
                    for child in run.children(recursive=True)
                    for name in ("worker", "decoder")
                    if f"vidmine_db.workers.{name}_child" in child.cmdline()
                }
                # Libraries that both have mapped count once.
                sizes = {name: info.rss for name, info in held.items()}
                sizes["both"] = sum(info.pss for info in held.values())
                for name, size in sizes.items():
                    peaks[name] = max(peaks.get(name, 0), size // 10**6)
            time.sleep(0.03)
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="folder of distinct .mp4 clips, 5 s or longer")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    if not args.out.exists():
        make(args.sources, args.out)
    for height in (360, 720, 1080):
        path, hours = args.out / f"{height}p.mp4", CLIPS[height] * CLIP_S / 3600
        ways = {
            "vidmine": partial(read, path),
            "decoding": partial(decode, path, hasty=False),
            "decoding with short cuts": partial(decode, path, hasty=True),
        }
        costs = {
            name: round(min(timings(work, 3, time.process_time)) / hours, 1)
            for name, work in ways.items()
        }
        print(json.dumps({"video": path.name, "cpu_s_an_hour": costs}), flush=True)
    for name in ("2160p.mp4", "long.mp4"):
        print(json.dumps({"video": name, "peak_mb": peak_memory(args.out / name)}), flush=True)


if __name__ == "__main__":
    main()
