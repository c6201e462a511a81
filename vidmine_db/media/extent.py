"""How long a file is and what reading it will cost, as its header tells. This serves progress."""

from collections.abc import Callable

from vidmine_db.media.container import (
    MAX_SECONDS,
    Path,
    declared_seconds,
    frame_rate,
    moving_pictures,
    open_container,
)

# About the CPU seconds for each of these. Only their proportions matter.
A_FILE, A_SECOND, A_FRAME, A_PIXEL, A_BYTE = 0.01, 0.002, 5e-5, 3.5e-10, 4e-8
SKIMMED_SHARE = 0.06
"""Of the cost of decoding."""
CODEC_COSTS = {"hevc": 1.6, "vp9": 1.8, "av1": 2.5}
"""As multiples of H.264's."""


def measure_extent(
    path: Path, light: bool, on_progress: Callable[[], None] | None = None
) -> tuple[float, float] | None:
    """A file's seconds and its cost, or None if it declares no likely length.

    `light` says that few of its frames will be decoded.
    """
    with open_container(path) as container:
        video, seconds = moving_pictures(container), declared_seconds(container)
        if not 0 < seconds <= MAX_SECONDS:
            return None
        codec, frames = video.codec_context, seconds * frame_rate(container, video)
        decoding = frames * (A_FRAME + A_PIXEL * codec.width * codec.height)
        decoding += A_BYTE * (container.size or 0)
        decoding *= CODEC_COSTS.get(codec.codec.canonical_name, 1) * (SKIMMED_SHARE if light else 1)
        return seconds, A_FILE + A_SECOND * seconds + decoding
