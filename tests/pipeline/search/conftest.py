import pytest

from tests.pipeline.keywords.videos import insert, work


@pytest.fixture(scope="session")
def holding(new_collection):
    """`yield from holding(titles)` in a fixture gives a collection of those titles."""

    def collection_of(titles):
        with new_collection() as collection:
            for title in titles:
                insert(collection.conn, title)
            work(collection.conn)
            yield collection

    return collection_of
