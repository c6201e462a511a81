import pytest

from tests.pipeline.events.streams import Feed


@pytest.fixture
def feed(collection, tmp_path):
    """An empty collection to give rows to. Whatever a test does, its totals must add up."""
    fed = Feed(collection, tmp_path)
    yield fed
    fed.check_totals()
