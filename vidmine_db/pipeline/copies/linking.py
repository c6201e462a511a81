"""The `link` stage: verify the candidates that the join left, and store their links."""

import numpy as np

from vidmine_db.algorithms.signatures.skimming import Hint
from vidmine_db.db import Connection, queries
from vidmine_db.db.bulk import write_rows
from vidmine_db.pipeline.copies.candidates import take_candidates, waiting_shards
from vidmine_db.pipeline.copies.contents import Contents
from vidmine_db.pipeline.copies.hints import take_hints
from vidmine_db.pipeline.copies.link_ids import take_over
from vidmine_db.pipeline.copies.recipe import Recipe, hold_recipe, recipes
from vidmine_db.pipeline.copies.verifying import Found, find_links, worth_verifying

_TIMES = ["start_a", "end_a", "start_b", "end_b"]
_SIMILARITIES = ["min_similarity", "mean_similarity", "max_similarity"]
_OWN_COLUMNS = {
    **dict.fromkeys([*_TIMES, "speed", "pitch", "angle", "shown_a", "shown_b"], "float4"),
    "mirrored": "bool",
    "turns": "int2",
    **dict.fromkeys(["box_a", "box_b"], "float4[]"),
}
_LINK_COLUMNS = {
    **dict.fromkeys(["id", "generation", "content_a", "content_b"], "int4"),
    **dict.fromkeys(["medium", "scheme", "kind"], "text"),
    **dict.fromkeys(_SIMILARITIES, "float4"),
    **_OWN_COLUMNS,
    "found_at": "timestamptz",
}
_PAIR_COLUMNS = {
    "link_id": "int4",
    **dict.fromkeys(["keyframes_a", "keyframes_b"], "int4[]"),
    **dict.fromkeys(["seconds_a", "seconds_b", "similarity"], "float4[]"),
}


def link_shards(conn: Connection, medium: str, part: int, parts: int) -> None:
    """Link this part's share of the candidates, unless a partition has more of them to come."""
    for shards in waiting_shards(conn, recipes(conn)[medium], part, parts):
        with conn.transaction():
            recipe = hold_recipe(conn, medium)
            contents, candidates = Contents(conn, recipe), take_candidates(conn, recipe, shards)
            candidates, hints = take_hints(contents, candidates)
            conn.cursor().executemany(queries("skims")["store_hint"], map(Hint._asdict, hints))
            owners = np.flatnonzero(np.bincount(candidates[:, 1]))
            where = [owners, medium, recipe.generation]
            spans = conn.execute(queries("copies")["linked_spans"], where).fetchall()
            linked = np.array(spans, np.int64).reshape(-1, 4)
            candidates = worth_verifying(contents, candidates, linked)
            _replace_links(conn, recipe, list(find_links(contents, candidates)))


def _replace_links(conn: Connection, recipe: Recipe, found: list[Found]) -> None:
    sql = queries("copies")
    named = {content for one in found for content in (one.content_a, one.content_b)}
    present = {id_ for (id_,) in conn.execute(sql["hold_contents"], [list(named)])}
    found = [one for one in found if {one.content_a, one.content_b} <= present]
    if not found:
        return
    links, pairs = [], []
    for (id_, found_at), one in zip(take_over(conn, recipe.medium, found), found, strict=True):
        key = id_, recipe.generation, one.content_a, one.content_b, recipe.medium, recipe.scheme
        own = [getattr(one.link, column) for column in _OWN_COLUMNS]
        own = [list(value) if isinstance(value, tuple) else value for value in own]
        links.append((*key, one.kind, *one.similarities, *own, found_at))
        keyframes = one.link.keyframes_a.tolist(), one.link.keyframes_b.tolist()
        pairs.append((id_, *keyframes, one.seconds_a, one.seconds_b, one.link.similarity.tolist()))
    write_rows(conn, "vidmine_data.links", _LINK_COLUMNS, links)
    write_rows(conn, "vidmine_data.keyframe_pairs", _PAIR_COLUMNS, pairs)
