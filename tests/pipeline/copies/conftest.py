import pytest

from vidmine_db.pipeline.copies.settings import METHOD


@pytest.fixture
def conn(collection):
    """A collection under the paper method, whose signatures are simple to plant."""
    METHOD.change(collection.conn, "paper")
    return collection.conn
