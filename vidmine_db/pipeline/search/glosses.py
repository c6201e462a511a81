"""The `glosses` stage: give each new keyword the words that find it from the other language."""

from vidmine_db.algorithms.keywords.vocabulary import is_chinese
from vidmine_db.algorithms.search.glosses import chinese_for, english_for
from vidmine_db.db import Connection, bulk, due, queries
from vidmine_db.db.locks import Lock, lock_until_commit

KEYWORDS_A_JOB = 100_000


def gloss_keywords(conn: Connection) -> None:
    """Store the glosses of the earliest keywords that are due."""
    with conn.transaction():
        # No keyword may go while its glosses are written.
        lock_until_commit(conn, Lock.VOCABULARY)
        marked = due.take(conn, "glosses", KEYWORDS_A_JOB)
        ids: dict[str, int] = dict(conn.execute(queries("search")["stems"], [marked]).fetchall())
        rows = [
            (english, ids[word], weight)
            for word in filter(is_chinese, ids)
            for english, weight in english_for(word).items()
        ]
        if stems := set(filter(str.isascii, ids)):
            rows += [(chinese, ids[stem], weight) for chinese, stem, weight in chinese_for(stems)]
        conn.execute(queries("search")["forget_glosses"], [marked])
        bulk.append_rows(conn, "vidmine_data.glosses", rows)
