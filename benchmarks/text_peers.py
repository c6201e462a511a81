"""PostgreSQL's own full-text search over a collection, as a peer for the text benchmarks."""

from functools import cache

import jieba
from text_quality import RUNS

from vidmine_db.db import Connection
from vidmine_db.db.bulk import write_rows

jieba.setLogLevel("ERROR")


@cache
def full_text_words(text: str) -> str:
    """PostgreSQL cannot segment Chinese, so it gets the words with spaces between them."""
    return " ".join(" ".join(jieba.cut(han)) or other for han, other in RUNS.findall(text))


class FullText:
    """A stored `tsvector` with a GIN index. Any of the words matches, and `ts_rank` orders."""

    def __init__(self, conn: Connection) -> None:
        self.conn = conn
        videos = conn.execute(
            "SELECT external_id, title || ' ' || array_to_string(tags, ' ') FROM vidmine.videos"
        ).fetchall()
        conn.execute("CREATE TEMP TABLE texts (id text, words text)")
        segmented = ((id_, full_text_words(text)) for id_, text in videos)
        write_rows(conn, "texts", {"id": "text", "words": "text"}, segmented)
        conn.execute("""
            CREATE TABLE public.full_text AS SELECT id, to_tsvector('english', words) v FROM texts;
            CREATE INDEX ON public.full_text USING gin (v)""")
        conn.execute("VACUUM ANALYZE public.full_text")

    def search(self, query: str, limit: int) -> list[str]:
        found = self.conn.execute(
            """SELECT id FROM public.full_text,
                    CAST(replace(plainto_tsquery('english', %s)::text, '&', '|') AS tsquery) q
               WHERE v @@ q ORDER BY ts_rank(v, q, 1) DESC LIMIT %s""",
            [full_text_words(query), limit],
        )
        return [id_ for (id_,) in found]

    def drop(self) -> None:
        self.conn.execute("DROP TABLE public.full_text, texts")
