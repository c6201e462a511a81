"""Decoding a still image, such as a screenshot."""

from io import BytesIO

import av
import numpy as np

from vidmine_db.errors import UnreadableError
from vidmine_db.media.container import ANY_TAGS, MAX_PIXELS, OPTIONS
from vidmine_db.media.frames import Display, Image

FORMATS = "apng,bmp_pipe,gif,jpeg_pipe,mov,png_pipe,tiff_pipe,webp_pipe"
"""FFmpeg's names. AVIF is in a `mov` container."""
MOST_PIXELS = 2 * MAX_PIXELS
"""About 71 million, which is more than a phone's photograph has."""
NARROWEST_PX = 16
REFUSAL = (
    "not a JPEG, PNG, WebP, AVIF, GIF, BMP or TIFF image, or one that is damaged or has over "
    f"{MOST_PIXELS // 10**6} million pixels"
)


def read_image(data: bytes) -> Image:
    """The upright brightness of an image, whose kind is told by its bytes and not by its name."""
    if data[4:11] == b"ftyphei":  # FFmpeg would give one tile of it.
        raise UnreadableError("HEIC images cannot be read: save it as JPEG or PNG")
    limits = {"max_pixels": str(MOST_PIXELS)}
    allowed = OPTIONS | {"format_whitelist": FORMATS}
    try:
        with av.open(
            BytesIO(data), "r", container_options=allowed, options=limits, **ANY_TAGS
        ) as file:
            stream = file.streams.video[0]
            stream.codec_context.options = limits
            frame = next(file.decode(stream))
            luma = np.ascontiguousarray(frame.to_ndarray(format="gray"), np.uint8)
            luma = Display.of(stream, frame).upright(luma)
    except (av.FFmpegError, IndexError, StopIteration):
        raise UnreadableError(REFUSAL) from None
    if min(luma.shape) < NARROWEST_PX:
        raise UnreadableError(f"the image is under {NARROWEST_PX} pixels wide or high")
    return luma
