import pytest

from tests.formats.metadata.samples import row_versions, save
from vidmine_db.pipeline.ingest.catalog import add


@pytest.fixture
def load(conn, tmp_path):
    """Add CSV or JSON Lines given by their text, and check that a repeat changes nothing."""

    def run(ids=None, **texts):
        paths = [
            save(tmp_path / f"{name}.{'jsonl' if text[0] == '{' else 'csv'}", text)
            for name, text in texts.items()
        ]
        added = add(conn, paths, ids=ids)
        before = row_versions(conn)
        again = add(conn, paths, ids=ids)
        assert (again.new, again.updated, row_versions(conn)) == (0, 0, before)
        return added

    return run
