"""Copies of real clips by random recipes, for `fit_generations.py` to learn from."""

import json
import random
import subprocess
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

SECONDS, COPIES = 3.2, 10
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-threads", "1", "-i"]

# Most clips were compressed for the web. Shrunk, and with noise, they are more like a camera's.
SHRUNK = "-vf scale=trunc(iw*.35)*2:trunc(ih*.35)*2,setsar=1"
ORIGINALS = {"-c copy": 76, f"{SHRUNK} -crf 17": 12, f"{SHRUNK},noise=c0s=4:c0f=t -crf 15": 12}
# Older cameras, recorders and discs have no loop filter, and newer ones other codecs.
RECORDED = {
    f"{SHRUNK},{noise} -c:v {codec}": 1
    for noise in ("null", "noise=c0s=4:c0f=t")
    for codec in (
        *("mpeg4 -q:v 2", "mpeg4 -q:v 5", "mpeg2video -q:v 3 -strict -1", "mjpeg -q:v 4"),
        *("libx264 -preset ultrafast -qp 22", "libx264 -preset superfast -qp 24 -bf 0"),
        *("libx265 -crf 19 -x265-params log-level=none", "libvpx-vp9 -cpu-used 5 -b:v 0 -crf 22"),
    )
}
# Slides, scrolling and animation have no noise, and may move by whole pixels.
PANNED = "loop=-1:1,fps={},scale=-2:{},crop=trunc(iw*.4)*2:trunc(ih*.4)*2:t*iw*.06:t*ih*.03"
DRAWN = {
    f"-vf {PANNED.format(rate, height)},{look},setsar=1 -preset {preset} -crf {crf}": 1
    for rate, height, look, preset, crf in product(
        (10, 20, 25),
        (180, 240, 360),
        ("null", "gblur=1.2", "lutyuv=y=trunc(val/24)*24", "rotate=t/30"),
        ("superfast", "medium"),
        (12, 17, 20),
    )
}
KINDS = {"plain": 56, "tuned": 14, "sharpened": 15, "denoised": 8, "grainy": 8, "blocky": 7}
FILTERS = {
    "sharpened": [
        *(f"unsharp={n}:{n}:{it}" for n in (3, 5, 5, 7) for it in (0.1, 0.15, 0.25, 0.4, 0.6, 1)),
        *("cas=0", "cas=0.3", "cas=0.6", "hqdn3d,unsharp=5:5:0.15", "hqdn3d,unsharp=5:5:0.4"),
    ],
    "denoised": [
        *("hqdn3d", "hqdn3d", "hqdn3d=6:4:8:6", "atadenoise", "removegrain=2"),
        *("smartblur=1:0.8:6", "gblur=0.5"),
    ],
    "grainy": [f"noise=c0s={n}:c0f={it}" for n in (2, 3, 5, 8, 12) for it in ("t", "t", "t+u")],
}
# The sizes that a picture goes through, against the original's.
SIZES = {(1,): 46, (0.4,): 3, (0.5,): 10, (0.667,): 8, (0.8,): 8, (0.9,): 2, (1.25,): 5}
SIZES |= {(1.5,): 9, (2,): 1, (0.5, 1): 3, (0.5, 1.5): 3, (0.667, 1): 2}
SCALERS = {"bicubic": 58, "lanczos": 15, "bilinear": 13, "area": 7, "spline": 7}
PRESETS = {"superfast": 6, "veryfast": 34, "faster": 12, "fast": 13, "medium": 32, "slow": 3}
TUNINGS = {"": 72, "-tune film": 14, "-tune grain": 7, "-tune animation": 7}
ENCODERS = {"x264": 73, "x265": 11, "vp9": 7, "mpeg4": 7, "mjpeg": 2}


class Copy(NamedTuple):
    kind: str
    size: float
    skipped: int
    """How many of the original's first frames it lacks."""
    filters: str
    options: str


def random_copy(chance: random.Random) -> Copy:
    def one(odds: dict[Any, int]) -> Any:
        return chance.choices(list(odds), list(odds.values()))[0]

    kind, sizes, encoder = one(KINDS), one(SIZES), one(ENCODERS)
    preset, crf = f"{one(PRESETS)} {one(TUNINGS)}", chance.randint(14, 26)
    if kind == "plain":
        crf = chance.randint(*one({(2, 13): 6, (14, 22): 34, (23, 28): 38, (29, 36): 22}))
    elif kind == "tuned":  # It leads its original, and so is the hardest to tell from it.
        kind, sizes, encoder, crf = "plain", (1,), "x264", chance.randint(12, 19)
        preset = f"{chance.choice(['fast', 'medium', 'slow'])} -tune film"
    elif kind == "blocky":
        sizes, encoder, preset = (1,), one({"x264": 3, "mpeg4": 1}), "ultrafast"
        crf = chance.randint(24, 34)
    quantiser = max(2, round(2 ** ((crf - 14) / 6))) + 2 * (kind == "blocky")
    options = {
        "x264": f"libx264 -preset {preset} -crf {crf}",
        "x265": f"libx265 -preset veryfast -crf {crf} -x265-params log-level=none:pools=none",
        "vp9": f"libvpx-vp9 -cpu-used 5 -b:v 0 -crf {max(0, round(crf * 1.6 - 4))}",
        "mpeg4": f"mpeg4 -q:v {quantiser}",
        "mjpeg": f"mjpeg -q:v {quantiser}",
    }[encoder]
    skipped, scaler = chance.choice([0, 0, 0, 3, 7]), one(SCALERS)
    filters = [f"trim=start_frame={skipped}"] + [
        f"scale=trunc(iw*{new / old}/2)*2:trunc(ih*{new / old}/2)*2:flags={scaler}"
        for old, new in zip((1, *sizes), sizes, strict=False)
    ]
    filters += [chance.choice(FILTERS.get(kind, ["null"])), "setsar=1"]
    return Copy(kind, sizes[-1], skipped, ",".join(filters), f"-c:v {options}")


def rendered(source: Path, folder: Path, originals: dict[str, int]) -> dict[Path, Copy | None]:
    """A clip's original and its copies. They are made once."""
    original, recipes = folder / "original.mp4", folder / "recipes.json"
    if not recipes.exists():
        folder.mkdir(parents=True, exist_ok=True)
        chance = random.Random(folder.name)
        (how,) = chance.choices(list(originals), list(originals.values()))
        cut = f"-an -t {SECONDS} -preset veryfast {how}".split()
        subprocess.run([*FFMPEG, source, *cut, original], check=True)
        copies, command = [random_copy(chance) for _ in range(COPIES)], [*FFMPEG, original]
        for number, copy in enumerate(copies):
            command += ["-vf", copy.filters, *copy.options.split(), "-vsync", "passthrough"]
            command += ["-threads", "1", folder / f"{number}.mkv"]
        subprocess.run(command, check=True)
        recipes.write_text(json.dumps(copies))
    copies = [Copy(*it) for it in json.loads(recipes.read_text())]
    return {original: None} | {folder / f"{number}.mkv": it for number, it in enumerate(copies)}
