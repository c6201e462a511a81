"""Work out the advice on duplicates, for the graphs stage to store with a component's rows."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any

from vidmine_db.algorithms.duplicates.candidates import Candidates, Content, PlainCopy, ReadyFile
from vidmine_db.algorithms.duplicates.keeping import Adviser, Choices, Pair
from vidmine_db.algorithms.duplicates.outcomes import CAMERA_TAGS, Finding, Outcome
from vidmine_db.algorithms.duplicates.places import place_of
from vidmine_db.algorithms.duplicates.wording import Advice
from vidmine_db.db import Connection, queries
from vidmine_db.media.access import here
from vidmine_db.pipeline.duplicates.disk import Disk

PLAIN = {"speed": 0.06, "shown": 0.8, "edge": 0.03, "angle": 3}
"""A link may be a plain copy if its speed is this close to 1, it shows this share of both pictures
or its boxes lie this close together, and it is turned by fewer degrees. Links err by about that
much, so the comparison decides."""


def advise(
    conn: Connection,
    content_of: Mapping[int, int],
    joined: Container[Pair],
    different: Iterable[Pair],
    compilations: Container[int],
) -> list[Advice]:
    """Advise on the videos of whole components. The last three arguments name contents.

    `joined` pairs share more than boilerplate, and a verdict has told `different` ones apart.
    """
    sql, ids = queries("duplicates"), list(content_of.values())
    rows = conn.execute(sql["contents"], [list(CAMERA_TAGS), ids])
    contents = {row[0]: Content(*row) for row in rows}
    asked = {"contents": list(contents), **PLAIN}
    copies, linked, plain = [], set(), set()
    for a, b, offset, is_plain, is_whole in conn.execute(sql["alignments"], asked):
        linked.add((a, b))
        if is_plain:
            plain.add((a, b))
            if is_whole or (a, b) in joined or (b, a) in joined:
                copies.append(PlainCopy(a, b, offset))
    chosen = conn.execute(sql["choices"], asked).fetchall()
    choices = Choices(
        {(a, b) for a, b, both in chosen if not both},
        _both_ways((a, b) for a, b, both in chosen if both),
        _both_ways(different),
    )
    candidates = Candidates(contents, copies, {*(linked - plain), *choices.different}, compilations)

    files = [ReadyFile(*row) for row in conn.execute(sql["files"], [list(content_of), ids])]
    counts, disk = Counter(file.content_id for file in files), Disk(here.mounts)
    placed = [
        _placed(file, disk)
        for file in files
        if counts[file.content_id] > 1 or file.content_id in candidates
    ]
    outcomes = {(a, b): _outcome(*row) for a, b, *row in conn.execute(sql["comparisons"], asked)}
    return list(Adviser(contents, placed, candidates, outcomes, choices).advise())


def _placed(file: ReadyFile, disk: Disk) -> ReadyFile:
    """Add what its path and its folder say."""
    place = place_of(file.location)
    return file._replace(
        spared=file.spared or place.spared,
        unsafe="set aside" if disk.is_set_aside(file.location) else place.unsafe,
        passing=place.passing,
        companions=disk.companions(file.location),
    )


def _outcome(offset: float, findings: list[Any], lead: float) -> Outcome:
    difference, a_lacks, b_lacks = (it and Finding(*it) for it in findings)
    return Outcome(offset, difference, a_lacks, b_lacks, lead)


def _both_ways(pairs: Iterable[Pair]) -> Collection[Pair]:
    return {pair for a, b in pairs for pair in ((a, b), (b, a))}
