"""Look a still image up in the collection: which videos show it, and when."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.copies.partners import by_pair, in_order
from vidmine_db.algorithms.signatures.default.stills.describing import Still, describe_image
from vidmine_db.algorithms.signatures.default.stills.locating import Sighting, locate
from vidmine_db.algorithms.signatures.registry import SCHEMES
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow, Signature
from vidmine_db.db import Connection, queries
from vidmine_db.errors import UnreadableError, UsageError
from vidmine_db.media.access import here
from vidmine_db.media.decoder import Decoder, Limits
from vidmine_db.media.finding import FIND_FRAME, Search
from vidmine_db.media.images import read_image
from vidmine_db.pipeline.copies.contents import Contents, Footage
from vidmine_db.pipeline.copies.matching import (
    OUTSIDER,
    Among,
    FileMatch,
    match_footage,
    searched_recipe,
)
from vidmine_db.pipeline.copies.verifying import Found

SCREENED, KEYFRAMES = 500, 6
"""Of the contents that share most sentences, so many are judged by so many keyframes each."""
LEEWAY = 4
"""Further bits in which two checks may differ, since an image is up to half a second off."""
MOST_CONTENTS = 50
"""So many of the best are then fetched whole. It bounds the time, and the list of matches."""
DECODING_S = 0.5
"""About the most CPU seconds that an image spends on the stored files' own frames."""
UNSURE = 3
"""If no video surely shows the image, the frames of so many that might are looked at."""


def match_image(
    conn: Connection, decoder: Decoder, data: bytes, limits: Limits, among: Among = None
) -> list[FileMatch]:
    """Find the videos that show an image, each at the one moment that fits it best."""
    still, recipe = describe_image(read_image(data)), searched_recipe(conn)
    if SCHEMES[recipe.scheme].method != "default":
        raise UsageError("Images can be matched only while the setting copies.method is default.")
    files = _Files(conn, decoder, limits, still)

    def verify(contents: Contents, _footage: Footage, candidates: Candidates) -> Iterator[Found]:
        seen = list(_sightings(still, contents, candidates))
        for other, sighting in [it for it in seen if it[1].sure] or seen[:UNSURE]:
            if (settled := files.settle(other, sighting)).sure:
                yield Found(OUTSIDER, other, settled.link(), "a_in_b", [0.0], [settled.seconds])

    footage = Footage(still.signature, 0.0)
    return match_footage(conn, recipe, footage, among=among, verify=verify, leeway=LEEWAY)


@dataclass
class _Files:
    """Settles doubts about an image by the stored files' frames, while the budget lasts."""

    conn: Connection
    decoder: Decoder
    limits: Limits
    still: Still
    budget: float = DECODING_S

    def settle(self, content: int, sighting: Sighting) -> Sighting:
        """The sighting stands as it is if no file of the content can be read."""
        if not sighting.doubt or self.budget < DECODING_S / 10:
            return sighting
        search = Search(self.still.image, sighting.to_image, sighting.seconds, *sighting.doubt)
        stamps = self.conn.execute(queries("copies")["file_stamps"], [content])
        if path := next(filter(None, starmap(here.unchanged_path, stamps)), None):
            with suppress(OSError, UnreadableError):
                cost, found = self.decoder.call(FIND_FRAME, path, self.limits, search, self.budget)
                self.budget -= cost
                return sighting.settled_by(*found) if found else sighting
        return sighting


def _sightings(
    still: Still, contents: Contents, candidates: Candidates
) -> Iterator[tuple[int, Sighting]]:
    """Each with its content, the likeliest first."""
    pairs = sorted(by_pair(in_order(candidates)), key=lambda pair: -len(pair[2]))[:SCREENED]
    agreeing = _agreeing(contents, still.signature, {other: it for other, _, it in pairs})
    kept = sorted(pairs, key=lambda pair: -agreeing[pair[0]])[:MOST_CONTENTS]
    for (other, _, keyframes), (video,) in contents.in_batches(kept, [it[:1] for it in kept]):
        if sighting := locate(still, video.signature, keyframes[:, ::-1]):
            yield other, sighting


def _agreeing(
    contents: Contents, still: Signature, by_content: dict[int, Candidates]
) -> Counter[int]:
    """For each content, the most points on which a candidate keyframe agrees with its part."""
    tried = [
        (other, keyframe, part)
        for other, keyframes in by_content.items()
        for (keyframe, part), _ in Counter(map(tuple, keyframes.tolist())).most_common(KEYFRAMES)
    ]
    rows = contents.keyframe_rows(np.array(tried, np.int32).reshape(-1, 3)[:, :2])
    most: Counter[int] = Counter()
    for (other, _, part), row in zip(tried, rows, strict=True):
        own = KeyframeRow(still.glocal[part].tobytes(), still.trace[:HEAD_BYTES])
        most[other] = max(most[other], contents.scheme.plausible(own, row) if row else 0)
    return most
