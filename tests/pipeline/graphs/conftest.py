import pytest

from tests.graphs.planted import Planted


@pytest.fixture
def planted(collection):
    return Planted(collection)
