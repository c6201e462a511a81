#!/usr/bin/env python3
"""Measure the cost of reading an hour of each kind, and a worker's memory on large videos.

OUT is filled once, with silent videos cut from the clips in SOURCES. Decoding alone is PyAV on one
thread, with every frame in full. Needs the ffmpeg program.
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
from vidmine_db.algorithms.signatures.skimming import Skimmer
from vidmine_db.media.reader import read_video

CLIPS = 4
H264 = "-c:v libx264 -preset faster"
HEVC = "-c:v libx265 -preset veryfast -x265-params log-level=0"
VIDEOS = {
    "360p": (5, 360, 30, f"{H264} -b:v 600k"),
    "720p": (2.5, 720, 30, f"{H264} -b:v 2M"),
    "720p-veryfast": (2.5, 720, 30, "-c:v libx264 -preset veryfast -b:v 2M"),
    "1080p": (2.5, 1080, 30, f"{H264} -b:v 4M"),
    "720p60": (2.5, 720, 60, f"{H264} -b:v 3M"),
    "2160p": (1.25, 2160, 30, f"{H264} -b:v 16M"),
    "720p-hevc": (2.5, 720, 30, f"{HEVC} -b:v 1200k"),
    "720p-vp9": (2.5, 720, 30, "-c:v libvpx-vp9 -cpu-used 5 -b:v 1200k"),
}
"""The seconds that each takes of a clip, its height, its frames a second, and how it is encoded."""
GROUP_S = 5
LONG_S = 3 * 3600
CHILDREN = {"worker": "vidmine_db.workers.worker", "decoder": "vidmine_db.media.decoder_child"}


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], check=True)


def make(sources: Path, out: Path) -> None:
    out.mkdir()
    clips = sorted(sources.glob("*.mp4"))
    chosen = clips[:: len(clips) // CLIPS][:CLIPS]
    for name, (seconds, height, rate, encoding) in VIDEOS.items():
        inputs = [word for clip in chosen for word in ("-t", seconds, "-i", clip)]
        fit = f"scale={height * 16 // 9}:{height},setsar=1,framerate={rate}"
        graph = "".join(f"[{n}:v]{fit}[v{n}];" for n in range(CLIPS))
        graph += "".join(f"[v{n}]" for n in range(CLIPS)) + f"concat=n={CLIPS}"
        options = [*encoding.split(), "-g", GROUP_S * rate, "-r", rate, "-an"]
        ffmpeg(*inputs, "-filter_complex", graph, *options, out / f"{name}.mp4")
    ffmpeg("-stream_loop", -1, "-i", out / "360p.mp4", "-t", LONG_S, "-c", "copy", out / "long.mp4")


def decode(path: Path) -> None:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def read(path: Path, skim: bool) -> float:
    return read_video(path, Skimmer() if skim else DefaultScheme().extractor())[1].seconds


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
                    for name, module in CHILDREN.items()
                    if module in child.cmdline()
                    # The command has a decoder of its own for a moment, which reads only headers.
                    and (name == "worker" or child.ppid() != run.pid)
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
    for name in VIDEOS:
        hours = read(path := args.out / f"{name}.mp4", skim=True) / 3600
        ways = {
            "decoding": partial(decode, path),
            "reading": partial(read, path, skim=False),
            "skimming": partial(read, path, skim=True),
        }
        costs = {way: min(timings(ways[way], 3, time.process_time)) / hours for way in ways}
        ratios = {way: round(costs[way] / costs["decoding"], 2) for way in ("reading", "skimming")}
        rounded = {way: round(cost, 1) for way, cost in costs.items()}
        print(json.dumps({"video": name, "cpu_s_an_hour": rounded, "ratios": ratios}), flush=True)
    for name in ("2160p.mp4", "long.mp4"):
        print(json.dumps({"video": name, "peak_mb": peak_memory(args.out / name)}), flush=True)


if __name__ == "__main__":
    main()
