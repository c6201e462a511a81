"""Store the additions that neighbours voted for, in the words that people will read."""

import numpy as np

from vidmine_db.algorithms.arrays import Ints
from vidmine_db.algorithms.keywords.additions import Additions
from vidmine_db.algorithms.keywords.words import LONGEST_WORD, stem_of
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.pipeline.keywords.loading import Pool, load_spellings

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
    texts = conn.execute(SQL["texts_at"], [nearest, additions.places]).fetchall()
    phrases = np.append(pool.corpus.vocabulary.ids, 0)[additions.phrases]
    spelled = load_spellings(conn, np.append(keyword_ids, phrases))
    existing = set(bulk.read_ids(conn, SQL["existing"], [np.unique(videos)]).tolist())

    found: dict[tuple[int, str], tuple[object, ...]] = {}
    for video, confidence, words, sources, phrase, (text,) in zip(
        videos.tolist(),
        additions.confidences.tolist(),
        np.split(keyword_ids, additions.words.indptr[1:]),
        np.split(source_ids, additions.sources.starts[1:]),
        phrases.tolist(),
        texts,
        strict=False,
    ):
        keyword = text and _tidied(text)
        if keyword and len(words) == 1:
            keyword = _phrase_in(keyword, *map(spelled.get, phrase)) or spelled.get(words[0])
        if video in existing and keyword and len(keyword) <= LONGEST_WORD:
            rest = keyword, confidence, words.tolist(), sources.tolist()
            found.setdefault((video, stem_of(keyword)), rest)
    new = ((*key, *rest) for key, rest in found.items())
    bulk.write_rows(conn, "vidmine_data.additions", COLUMNS, new)


def _tidied(tag: str) -> str:
    return " ".join(word.lstrip("#") for word in tag.lower().split())


def _phrase_in(title: str, first: str | None, second: str | None) -> str | None:
    """Two words as they stand side by side in a title, if they do."""
    forms = [f"{first}{joint}{second}" for joint in ("", " ", "-")] if first and second else []
    return next((form for form in forms if form in title), None)
