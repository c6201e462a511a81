"""The calls on shared sound: stored links, and a file from outside."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from vidmine_db import arguments
from vidmine_db.api.copies import (
    KIND_FROM_A,
    LINK_ORDER,
    SIDE_ORDER,
    CopiesApi,
    Link,
    LinkKind,
    SharedSequence,
    existing_file,
    reading_signatures,
)
from vidmine_db.api.session import VideoRef
from vidmine_db.db import queries, scalar
from vidmine_db.errors import UsageError
from vidmine_db.waiting import waiting

if TYPE_CHECKING:
    from vidmine_db.pipeline.copies.matching_sound import FileSound
    from vidmine_db.pipeline.copies.verifying import Found

ENOUGH_KEYFRAMES, ENOUGH_THIN = 4, 10
"""With fewer seconds of sound, or of thin sound, the lack of a link proves nothing."""
MANY_VIDEOS = 5000
"""The links of more videos than this are found by one scan, and not video by video."""
CROWD = 4
"""A sound in very many videos is matched to only this many, so it may be in others too."""


@dataclass(frozen=True)
class SoundLink:
    """A stretch of sound that two videos share: a row of `vidmine.sound_links`."""

    id: int
    video_a: int
    video_b: int
    path_a: str | None
    path_b: str | None
    start_a: float
    end_a: float
    start_b: float
    end_b: float
    kind: str
    """whole, a_in_b, b_in_a or partial."""
    speed: float
    pitch: float
    """The semitones by which b sounds higher than a."""
    min_similarity: float
    mean_similarity: float
    max_similarity: float
    pictures: str | None
    """What the two show meanwhile: same, partly or other. None if that is not known."""
    found_at: datetime


@dataclass(frozen=True)
class SharedSound:
    """A sound link as seen from one video or file: a row of `vidmine.sound_link_sides`."""

    link_id: int | None
    """None for a file that was only matched."""
    other_id: int
    other_path: str | None
    start_seconds: float
    end_seconds: float
    other_start: float
    other_end: float
    kind: str
    """whole, inside (this one lies in the other), contains or partial."""
    speed: float
    """This and `pitch` say how the other video plays the sound."""
    pitch: float
    mean_similarity: float
    pictures: str | None


@dataclass(frozen=True)
class SoundMatch:
    """What a file's sound shares with the collection."""

    shared: list[SharedSound]
    link_sounds: list[str | None]
    """For each match of its pictures that was passed in, what `Collection.link_sounds` says."""
    unheard: int
    """How many videos could not be found, since their sound is not mined yet."""


class SoundApi(CopiesApi):
    """Which videos share sound, and where."""

    def sound_links(
        self, *, kind: str | None = None, limit: int | None = None, alone: bool = False
    ) -> list[SoundLink]:
        """The stored links of sound, by path. `alone` leaves out those with the same pictures."""
        if kind is not None:
            arguments.choice("kind", kind, get_args(LinkKind))
        only = "AND pictures IS DISTINCT FROM 'same'" if alone else ""
        query = f"vidmine.sound_links WHERE kind = coalesce(%s, kind) {only} {LINK_ORDER} LIMIT %s"
        return self._select(SoundLink, query, [kind, arguments.limit("limit", limit)])

    def sound_links_of(self, video: VideoRef) -> list[SharedSound]:
        """One video's links of sound, seen from its side and in order of time."""
        query = f"vidmine.sound_link_sides WHERE video_id = %s {SIDE_ORDER}"
        return self._select(SharedSound, query, [self.video_id(video)])

    @waiting()
    def link_sounds(self, links: Iterable[Link | SharedSequence]) -> list[str | None]:
        """What is heard with each of some stored links of pictures.

        That is same, partly, other, muted (only one has sound), silent, or None if not known.
        """
        keys = [
            (it.id, it.video_a) if isinstance(it, Link) else (it.link_id, it.other_id)
            for it in _rows("links", links, Link, SharedSequence)
        ]
        wanted = {"links": [id_ for id_, _ in keys], "videos": list({video for _, video in keys})}
        query = "many_link_sounds" if len(wanted["videos"]) > MANY_VIDEOS else "link_sounds"
        rows = self.conn.execute(queries("sound")[query], wanted)
        sounds: dict[int | None, str | None] = dict(rows.fetchall())
        return [sounds.get(id_) for id_, _ in keys]

    @waiting()
    def match_sound(self, file: str | Path, pictures: Sequence[SharedSequence] = ()) -> SoundMatch:
        """What the sound of a video or a recording shares with the collection. It is not added.

        Given what `match` found for the file, it also tells where sound and pictures agree.
        """
        pictures = _rows("pictures", pictures, SharedSequence)
        path = existing_file(file)
        with reading_signatures("Matching a file"):
            from vidmine_db.pipeline.copies import matching_sound
            from vidmine_db.pipeline.read.settings import limits

            heard = matching_sound.match_sound(self.conn, self._decoder, path, limits(self.conn))
            theirs = [matching_sound.seconds_heard(self.conn, it.other_id) for it in pictures]
            unheard = scalar(self.conn, queries("sound")["unheard"]) if len(heard.seconds) else 0
        shared = [_shared(it.video_id, it.path, it.found) for it in heard.matches if it.found]
        shared = [replace(row, pictures=_agreement(row, pictures)) for row in shared]
        shared.sort(key=lambda row: (row.start_seconds, row.end_seconds, row.other_id))
        sounds = [
            _sound_with(row, shared, heard, it) for row, it in zip(pictures, theirs, strict=True)
        ]
        return SoundMatch(shared, sounds, unheard)


Side = SharedSound | SharedSequence


def _rows(name: str, given: object, *kinds: type) -> list[Any]:
    """Check that an argument is one or more rows that another call returned."""
    rows = arguments.several(given)
    if not all(isinstance(row, kinds) for row in rows):
        raise UsageError(f"{name} must be rows of the type {kinds[0].__name__}.")
    return rows


def _shared(video_id: int, path: str | None, found: "Found") -> SharedSound:
    link, kind = found.link, KIND_FROM_A.get(found.kind, found.kind)
    times = link.start_a, link.end_a, link.start_b, link.end_b
    measures = link.speed, link.pitch, found.similarities[1]
    return SharedSound(None, video_id, path, *times, kind, *measures, None)


def _overlap(one: Side, other: Side) -> float:
    start, end = (
        max(one.start_seconds, other.start_seconds),
        min(one.end_seconds, other.end_seconds),
    )
    return max(0.0, end - start)


def _agreement(row: Side, others: Sequence[Side]) -> str | None:
    """Whether a file's match is borne out in the other medium, by the stored links' rule."""
    seconds = sum(
        _overlap(row, it)
        for it in others
        if it.other_id == row.other_id
        and it.other_start < row.other_end
        and it.other_end > row.other_start
    )
    if seconds and seconds >= (row.end_seconds - row.start_seconds) / 2:
        return "same"
    return "partly" if seconds >= 1 else None


def _sound_with(
    row: SharedSequence, shared: list[SharedSound], heard: "FileSound", theirs: list[float] | None
) -> str | None:
    """What is heard with a match of pictures, given the seconds of sound on both sides."""
    if theirs is None:
        return None
    if not (len(heard.seconds) and theirs):
        return "muted" if len(heard.seconds) or theirs else None
    thin = heard.thin[(row.start_seconds < heard.seconds) & (heard.seconds <= row.end_seconds)]
    fewest = min(len(thin), sum(row.other_start < second <= row.other_end for second in theirs))
    enough = fewest >= (ENOUGH_THIN if 2 * thin.sum() > len(thin) else ENOUGH_KEYFRAMES)
    crowded = sum(_overlap(row, it) > 0 for it in shared) >= CROWD
    return _agreement(row, shared) or ("other" if enough and not crowded else None)
