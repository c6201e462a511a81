"""What one file holds besides its picture and sound, and another lacks."""

import re
from collections import Counter
from collections.abc import Iterator

import av

from vidmine_db.media.comparing.playback import Playback
from vidmine_db.media.facts import Inventory

SAME_RATE = 0.95
"""The least ratio of two frame rates that count as equal, as a phone's varying 30 and 30 do."""
CHAPTER_S = 0.2
"""How far a chapter may have moved."""
SOFTWARE_TAGS = re.compile(
    r"encod|software|writing|muxing|metadatacreator|^(has|can|last|total)[a-z]+$|size$|datarate$"
    r"|^service_(name|provider)$|^wm(fsdk|adrc)|^isvbr$|^deviceconformance"
)
"""These tell of the program that wrote the file. All other tags are somebody's information."""
EARLIEST_DATE = "1985"
"""An earlier time of creation is a clock that was never set."""
SIDE_DATA = {
    "A53_CC": "closed captions",
    "DOVI_METADATA": "Dolby Vision",
    "DYNAMIC_HDR_PLUS": "HDR10+",
    "SPHERICAL": "a spherical view",
    "STEREO3D": "a view in 3D",
}
TRACK_NAMES = {"subtitle": "subtitles", "cover": "cover art", "attachment": "an attachment"}


def lacking(kept: Playback, other: Playback) -> Iterator[str]:
    """Name what `other` has and `kept` has not."""
    has, needs = kept.inventory, other.inventory
    if needs.hdr and needs.hdr != has.hdr:
        yield "a high dynamic range"
    if needs.bit_depth > has.bit_depth:
        yield f"{needs.bit_depth} bits of depth"
    if len(other.sounds) > len(kept.sounds):
        yield "another sound track" if kept.sounds else "sound"
    if kept.rate < SAME_RATE * other.rate:
        yield f"{other.rate:.3g} frames a second"
    yield from sorted(_features(other.first[1]) - _features(kept.first[1]))
    for chapter in needs.chapters:
        times = (it["seconds"] for it in has.chapters if it["title"] == chapter["title"])
        if not any(abs(seconds - chapter["seconds"]) <= CHAPTER_S for seconds in times):
            yield "chapters"
    for kind, _ in _further_tracks(other) - _further_tracks(kept):
        yield TRACK_NAMES.get(kind, f"another {kind} track")
    yield from (f"the tag {name}" for name in _lacking_tags(has, needs))


def _further_tracks(file: Playback) -> Counter[tuple[str, str]]:
    return Counter(
        (track["kind"], track.get("digest") or file.digests[track["index"]].hexdigest())
        for track in file.inventory.tracks
        if track["index"] in file.digests
    )


def _lacking_tags(has: Inventory, needs: Inventory) -> Iterator[str]:
    for name, text in sorted(needs.tags.items()):
        own = has.tags.get(name, "")
        # A converter writes the time of converting there, and the earlier is the recording's.
        earlier = name == "creation_time" and EARLIEST_DATE < own < text
        if own != text and not earlier and not SOFTWARE_TAGS.search(name):
            yield name


def _features(frame: av.VideoFrame) -> set[str]:
    found = {SIDE_DATA[kind.name] for kind in frame.side_data if kind.name in SIDE_DATA}
    pixels = frame.format
    if any(part.is_alpha for part in pixels.components):
        found.add("transparency")
    if len(pixels.components) > 2 and pixels.chroma_height(2) == 2:
        found.add("finer colour")
    return found
