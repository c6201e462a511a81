"""Store the additions that neighbours voted for, in the words that people will read."""

import numpy as np

from vidmine_db.algorithms.arrays import Ints, rows_of
from vidmine_db.algorithms.keywords.additions import Additions
from vidmine_db.algorithms.keywords.phrases import name_with
from vidmine_db.algorithms.keywords.words import LONGEST_WORD, stem_of
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.pipeline.keywords.loading import Pool, load_spellings, load_titles

SQL = queries("keywords")
COLUMNS = {
    "video_id": "int4",
    "stem": "text",
    "keyword": "text",
    "confidence": "float4",
    "keyword_ids": "int4[]",
    "source_ids": "int4[]",
}


def store_additions(conn: Connection, pool: Pool, rows: Ints, additions: Additions) -> None:
    """Add the additions of the videos `rows`, in the caller's transaction."""
    videos = pool.video_ids[rows[additions.videos]]
    keyword_ids = pool.corpus.vocabulary.ids[additions.words.indices]
    source_ids = pool.video_ids[additions.sources.values]
    nearest = source_ids[additions.sources.starts[:-1]]
    tags = conn.execute(SQL["tags_at"], [nearest, additions.places]).fetchall()
    spelled = load_spellings(conn, keyword_ids)
    untagged = additions.places == 0
    asked = np.union1d(videos[untagged], source_ids[untagged[rows_of(additions.sources.starts)]])
    titles = load_titles(conn, dict(conn.execute(SQL["titles"], [asked]).fetchall()))
    existing = set(bulk.read_ids(conn, SQL["existing"], [np.unique(videos)]).tolist())

    found: dict[tuple[int, str], tuple[object, ...]] = {}
    for video, confidence, words, sources, (tag,) in zip(
        videos.tolist(),
        additions.confidences.tolist(),
        np.split(keyword_ids, additions.words.indptr[1:]),
        np.split(source_ids, additions.sources.starts[1:]),
        tags,
        strict=False,
    ):
        if tag:
            # A tag of one word is shown by the commonest spelling, unless it is more, as Dota 2 is.
            keyword = spelled.get(words[0])
            if not keyword or stem_of(keyword) != stem_of(tag):
                keyword = _tidied(tag)
        else:
            known = [titles[source] for source in sources.tolist() if source in titles]
            name = name_with(words[0], titles[video], known) if video in titles else None
            keyword = name and _tidied(name)
        if video in existing and keyword and len(keyword) <= LONGEST_WORD:
            rest = keyword, confidence, words.tolist(), sources.tolist()
            found.setdefault((video, stem_of(keyword)), rest)
    new = ((*key, *rest) for key, rest in found.items())
    bulk.write_rows(conn, "vidmine_data.additions", COLUMNS, new)


def _tidied(tag: str) -> str:
    return " ".join(word.lstrip("#") for word in tag.lower().split())
