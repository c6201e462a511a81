import pytest

from tests.pipeline.graphs.planted import Planted


@pytest.fixture
def planted(collection):
    return Planted(collection)
