"""What each release stored still opens, whole. Its backup is a part of the demo's collection."""

import zipfile
from pathlib import Path

import pytest

from tests.pipeline import settle
from tests.sample import all_rows, links

BACKUPS = sorted(Path(__file__).with_name("released").glob("*.zip"))


@pytest.fixture(params=BACKUPS, ids=lambda path: path.stem)
def backup(request):
    return request.param


def test_there_is_a_backup_to_try():
    assert BACKUPS


def test_it_opens_with_all_that_was_mined_and_all_that_people_said(collection, backup):
    collection.restore(backup)
    views = all_rows(collection.conn, "vidmine", "v")
    with zipfile.ZipFile(backup) as stored:
        assert views["videos"].total() == stored.read("videos.tsv").count(b"\n")
    for name in ("links", "keyframes", "duplicates", "keywords", "events", "predictions"):
        assert views[name], name
    assert "IMG_0042" in [hit.title for hit in collection.search("volcano")]
    assert collection.sql("SELECT FROM vidmine.verdicts").rows
    assert collection.links_of("balloons.mp4") == []
    assert collection.settings("decode.memory_mb")[0].value == 1500
    assert len(collection.dictionary()) == 1


def test_its_signatures_are_mined_again_without_the_files(collection, backup):
    collection.restore(backup)
    before = {link[:2] for link in links(collection)}
    collection.change_setting("copies.gap", 6)
    settle(collection)
    assert {link[:2] for link in links(collection)} == before
