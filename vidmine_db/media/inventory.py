"""What a file holds besides its frames: tracks, chapters and tags. Nothing is decoded for this."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from av.container import InputContainer

from vidmine_db.media.container import STILLS, Path, moving_pictures, open_container
from vidmine_db.media.facts import Chapter, Inventory, Track

HDR_CURVES = {16: "PQ", 18: "HLG"}
"""By FFmpeg's numbers for transfer characteristics."""
WRAPPING_TAGS = {
    *("major_brand", "minor_version", "compatible_brands", "handler_name", "vendor_id"),
    *("duration", "bps", "number_of_frames", "number_of_bytes", "language", "variant_bitrate"),
}
"""These describe the container or a track's size. Every program that writes a file sets them."""


def read_inventory(path: Path, on_progress: Callable[[], None] | None = None) -> Inventory:
    """Read a file's headers. Raises `UnreadableError` if it holds no moving pictures."""
    with open_container(path) as container:
        return inventory_of(container)


def inventory_of(container: InputContainer) -> Inventory:
    """The inventory of an open file, before any of it is decoded."""
    video = moving_pictures(container)
    pixels = video.codec_context.format
    others = [stream for stream in container.streams if stream.index != video.index]
    return Inventory(
        bit_depth=max(part.bits for part in pixels.components) if pixels else 8,
        hdr=HDR_CURVES.get(video.codec_context.color_trc),
        tracks=[_track(stream) for stream in (video, *others)],
        chapters=[
            Chapter(
                seconds=round(float(chapter["start"] * (chapter["time_base"] or 0)), 3),
                title=_tags(chapter["metadata"]).get("title", ""),
            )
            for chapter in container.chapters()
        ],
        # A track's title names the track and not the video.
        tags={name: text for name, text in _tags(video.metadata).items() if name != "title"}
        | _tags(container.metadata),
    )


def _track(stream: Any) -> Track:
    codec, tags = stream.codec_context, _tags(stream.metadata)
    kind = "cover" if stream.type == "video" and stream.disposition & STILLS else stream.type
    track = Track(index=stream.index, kind=kind, codec=codec and codec.codec.canonical_name)
    if stream.language and stream.language != "und":
        track["language"] = _text(stream.language)
    if title := tags.get("title") or tags.get("filename"):
        track["title"] = title
    if start := round(float((stream.start_time or 0) * (stream.time_base or 0)), 1):
        track["first_stamp"] = start
    if kind == "attachment":
        track["digest"] = hashlib.sha256(stream.data).hexdigest()
    if codec and kind == "video":
        track["width"], track["height"] = codec.width, codec.height
    if codec and kind == "audio":
        track["channels"], track["sample_rate"] = codec.channels, codec.sample_rate
    if codec and codec.bit_rate:
        track["bit_rate"] = codec.bit_rate
    return track


def _tags(metadata: Mapping[str, str]) -> dict[str, str]:
    """Containers differ in the case of names, and Matroska adds a language, as in `BPS-eng`."""
    tags = {_text(name).lower().removesuffix("-eng"): _text(it) for name, it in metadata.items()}
    return {
        name: text
        for name, text in tags.items()
        if text and name not in WRAPPING_TAGS and not name.startswith("_statistics")
    }


def _text(raw: str) -> str:
    """PostgreSQL stores no null character, and nothing that is not Unicode."""
    return raw.encode(errors="replace").decode().replace("\0", "").strip()
