"""Videos put straight into the catalogue, and the text stages run on them."""

from datetime import UTC, datetime, timedelta

from vidmine_db.db import scalar
from vidmine_db.pipeline.keywords import stages as keywords
from vidmine_db.pipeline.search import stages as search
from vidmine_db.pipeline.stages import ADOPT

STAGES = [*keywords.STAGES, *search.STAGES]
START = datetime(2024, 1, 1, tzinfo=UTC)


def on(day):
    return None if day is None else START + timedelta(days=day)


def insert(conn, title, tags=(), day=None, channel=None):
    statement = """INSERT INTO vidmine_data.videos (title, tags, published_at, channel)
                   VALUES (%s, %s, %s, %s) RETURNING id"""
    return scalar(conn, statement, [title, list(tags), on(day), channel])


def copy_of(conn, video, source, share=1.0):
    conn.execute("INSERT INTO vidmine_data.copy_edges VALUES (%s, %s, %s)", [video, source, share])


def work(conn):
    """Run the text stages until nothing is due, and give the jobs that were done."""
    done = []
    while due := next(((s, parts) for s in (ADOPT, *STAGES) if (parts := s.pending(conn))), None):
        for part in due[1]:
            due[0].run(conn, part)
            done.append((due[0].name, part))
        assert len(done) < 200
    return done


def added(collection, video):
    found = collection.keywords(video)
    return {k.keyword: k.origin for k in found if k.origin not in ("title", "tag")}


def titles(hits):
    return [hit.title for hit in hits]
