import pytest

from vidmine_db.pipeline.copies.settings import METHOD
from vidmine_db.pipeline.stages import change_setting


@pytest.fixture
def conn(collection):
    """A collection under the paper method, whose signatures are simple to plant."""
    change_setting(collection.conn, METHOD, "paper")
    return collection.conn
