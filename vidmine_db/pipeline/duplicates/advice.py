"""Work out the advice on duplicates, for the graphs stage to store with a component's rows."""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache

from vidmine_db.algorithms.duplicates.covering import Content, Traces, TracesOf
from vidmine_db.algorithms.duplicates.keeping import Advice, Adviser, PlainCopy, ReadyFile
from vidmine_db.algorithms.graphs import pictures
from vidmine_db.db import Connection, queries

CACHED_TRACES = 64
PLAIN_SPEED = 0.04
"""A link whose speed is this close to 1 may be a plain copy; the pictures then decide."""
PLAIN_SHOWN = 0.96
"""And so may one that shows this share of both pictures."""


def trace_reader(conn: Connection) -> TracesOf:
    """A function that fetches a content's traces, and remembers the last few."""

    @lru_cache(CACHED_TRACES)
    def traces(content: int) -> Traces:
        row = conn.execute(queries("duplicates")["traces"], [content], binary=True).fetchone()
        trace, *rest = row or (b"", b"", b"", [])
        return Traces(pictures.miniatures(trace), *rest)

    return traces


def advise(
    conn: Connection,
    content_of: Mapping[int, int],
    traces: TracesOf,
    joined: Container[tuple[int, int]],
    different: Iterable[tuple[int, int]],
    compilations: Container[int],
) -> list[Advice]:
    """Advise on the videos of whole components. The last three arguments name contents.

    `joined` pairs share more than boilerplate, and a verdict has told `different` ones apart.
    """
    sql = queries("duplicates")
    ids = list(content_of.values())
    files = [ReadyFile(*row) for row in conn.execute(sql["files"], [list(content_of), ids])]
    rows = conn.execute(sql["contents"], [ids])
    contents = {row[0]: Content(*row) for row in rows}
    asked = {"contents": list(contents), "speed": PLAIN_SPEED, "shown": PLAIN_SHOWN}
    alignments, linked, plain = [], set(), set()
    for a, b, offset, vouched, is_plain in conn.execute(sql["alignments"], asked):
        linked.add((a, b))
        if is_plain:
            plain.add((a, b))
            if (a, b) in joined or (b, a) in joined:
                alignments.append(PlainCopy(a, b, offset, vouched))
    adviser = Adviser(
        contents,
        files,
        alignments,
        traces,
        different=different,
        altered=linked - plain,
        compilations=compilations,
    )
    return list(adviser.advise())
