"""Graphs, compilations, duplicates and verdicts."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import get_args

from vidmine_db import arguments
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import queries, scalar
from vidmine_db.db.connection import untimed_transaction
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.duplicates.disk import Stamped, still_true
from vidmine_db.pipeline.graphs.results import (
    CompilationPart,
    Duplicate,
    DuplicateGroup,
    Edge,
    Graph,
    GraphKind,
    ReusedSequence,
    Verdict,
    Vertex,
)


class GraphsApi(Session):
    """What follows from the links."""

    def graph(
        self,
        kind: GraphKind = "videos",
        videos: VideoRef | Iterable[VideoRef] | None = None,
        *,
        around: bool = False,
    ) -> Graph:
        """One of the three graphs, without the vertices that have no edge.

        Given `videos`, it is the part between them, with its own components; or, with `around`,
        the whole components that they are in.
        """
        arguments.choice("kind", kind, get_args(GraphKind))
        sql = queries("graphs_views")
        ids = None if videos is None else self._video_ids(arguments.several(videos))
        chosen = sql["edges_around" if around and ids is not None else "edges_between"]
        edges = self._rows(Edge, chosen.format(edges=sql[f"{kind}_edges"]), {"videos": ids})
        ends = list({end for edge in edges for end in (edge.source, edge.target)})
        lookup = sql["sequence_vertices" if kind == "sequences" else "video_vertices"]
        found = {vertex.id: vertex for vertex in self._rows(Vertex, lookup, [ends])}
        # A video may have been removed between the two queries.
        edges = [edge for edge in edges if edge.source in found and edge.target in found]
        components = Components((edge.source, edge.target) for edge in edges)
        vertices = [replace(vertex, component_id=components[id_]) for id_, vertex in found.items()]
        vertices.sort(key=lambda vertex: (vertex.component_id, vertex.id))
        return Graph(kind, tuple(vertices), tuple(edges))

    def compilations(self, video: VideoRef | None = None) -> list[CompilationPart]:
        """The parts of all compilations; or of those that a video is, or is a part of."""
        wanted = {"video": None if video is None else self.video_id(video)}
        return self._rows(CompilationPart, queries("graphs_views")["compilations"], wanted)

    def reused_sequences(
        self, max_results: int = 20, *, boilerplate: bool = False
    ) -> list[ReusedSequence]:
        """The footage that is in most videos; or with `boilerplate`, the openings and adverts."""
        query = queries("graphs_views")["reused_sequences"]
        return self._rows(
            ReusedSequence, query, [boilerplate, arguments.limit("max_results", max_results)]
        )

    def duplicates(self, groups: int | Iterable[int] | None = None) -> list[Duplicate]:
        """All groups or some, those that free most space first, each led by the video to keep.

        Files that this machine finds gone or changed since the last run are left out, and if a
        keeper is, so is its group.
        """
        if groups is not None:
            groups = [arguments.count("groups", it) for it in arguments.several(groups)]
        rows = self.conn.execute(queries("graphs_views")["duplicates"], {"groups": groups})
        stored = (Stamped(Duplicate(*row), location, ns) for *row, location, ns in rows)
        found = (still_true(list(group)) for _, group in groupby(stored, lambda m: m.row.group_id))
        ranked = sorted(filter(None, found), key=lambda group: (-_freed(group), group[0].path))
        return [row for group in ranked for row in group]

    def duplicate_groups(self) -> list[DuplicateGroup]:
        """The same advice as `duplicates`, a row a group."""
        found = []
        for group_id, rows in groupby(self.duplicates(), lambda row: row.group_id):
            group = list(rows)
            dated = [(row.published_at, row.video_id) for row in group if row.published_at]
            marked = [(row.published_at, row.video_id) for row in group if row.earliest]
            at, earliest = marked[0] if marked else min(dated, default=(None, None))
            found.append(
                DuplicateGroup(group_id, group[0].path, len(group), _freed(group), earliest, at)
            )
        return found

    def protected_folders(self) -> list[str]:
        """The folders whose files are always kept."""
        query = 'SELECT path FROM vidmine.protected_folders ORDER BY path COLLATE "C"'
        return [path for (path,) in self.conn.execute(query)]

    def protect(self, folder: str | Path, *, undo: bool = False) -> None:
        """Never advise dropping a file in this folder or below it; or `undo` that."""
        real = os.fsencode(os.path.realpath(arguments.path("folder", folder)))
        location, shown = os.path.join(real, b""), real.decode(errors="backslashreplace")
        sql = queries("graphs")
        with self._changing() as changed:
            changed += scalar(self.conn, sql["contents_in_folder"], {"folder": location})
            if undo:
                if not self.conn.execute(sql["unprotect"], [location]).rowcount:
                    raise UsageError(f"{shown} is not a protected folder.")
            elif changed or os.path.isdir(real):
                self.conn.execute(sql["protect"], [location, shown])
            else:
                raise UsageError(f"{shown} is no folder, and no known file lies under it.")

    def verdict(self, a: VideoRef, b: VideoRef, verdict: Verdict, *, wait: bool = True) -> None:
        """Overrule the miner on whether two videos show the same footage; or `undo` that.

        Links, graphs and duplicates follow at once. So do keywords and events, unless `wait` is
        false or files are still to be read, which leaves them to the workers.
        """
        from vidmine_db.workers import planner, supervisor

        arguments.choice("verdict", verdict, get_args(Verdict))
        videos = [self.video_id(a), self.video_id(b)]
        if videos[0] == videos[1]:
            raise UsageError("A verdict takes two videos, and these are one and the same.")
        conn, sql = self.conn, queries("graphs")
        with self._changing() as pair:
            contents: dict[int, int] = dict(conn.execute(sql["judged_contents"], videos).fetchall())
            for video in videos:
                if contents.get(video) is None:
                    raise UsageError(f"Video {video} has no file that has been read as it is now.")
            pair += sorted(contents.values())
            judged = {"a": pair[0], "b": pair[1], "same": verdict == "same"}
            conn.execute(sql["undo_verdict" if verdict == "undo" else "set_verdict"], judged)
        planner.plan(conn)
        if wait:
            supervisor.catch_up(self)

    @contextmanager
    def _changing(self) -> Iterator[list[int]]:
        """A transaction that ends by working out the contents that were put in the list."""
        from vidmine_db.pipeline.graphs.update import update

        contents: list[int] = []
        with untimed_transaction(self.conn):
            lock_until_commit(self.conn, Lock.GRAPHS)
            yield contents
            update(self.conn, contents)


def _freed(group: Iterable[Duplicate]) -> int:
    return sum(row.bytes for row in group if not row.keep)
