"""The synthetic collection."""

import pytest

from tests.support.explorer import serving
from vidmine_db.api.demo import FOLDER
from vidmine_db.demo import film
from vidmine_db.errors import UsageError


@pytest.fixture(scope="module")
def demo(new_collection, vidmine, tmp_path_factory):
    parent = tmp_path_factory.mktemp("demo")
    with new_collection() as collection:
        done = vidmine("--database", collection.url, "demo", "--under", parent, "--workers", "1")
        assert "synthetic" in done.stdout
        yield collection, parent


def test_every_copy_is_linked_and_nothing_else(demo):
    collection, _ = demo
    edits = film.EDITS | {name: film.EDITS[source] for name, source in film.REUPLOADS.items()}
    scenes = {name: {(cut.scene, cut.take) for cut in edit.cuts} for name, edit in edits.items()}
    paths = collection.sql("SELECT path_a, path_b FROM vidmine.links").rows
    pairs = [[path.rpartition("/")[2] for path in pair] for pair in paths]
    assert all(scenes[a] & scenes[b] for a, b in pairs)
    alone = set(edits) - {name for pair in pairs for name in pair}
    assert {name for name in alone if "-clip-" not in name} == {"regatta.mp4"}


def test_the_compilation_has_one_link_to_each_video_that_it_shares_footage_with(demo):
    others = [link.other_id for link in demo[0].links_of("month-in-pictures.mp4")]
    assert len(others) == len(set(others)) > 4


def test_footage_that_repeats_itself_gets_one_whole_link_to_its_copy(demo):
    links = demo[0].links_of("fireworks-old.avi")
    assert [link.kind for link in links if link.other_path.endswith("fireworks.mp4")] == ["whole"]


def test_the_text_side_has_something_to_show(demo):
    collection, _ = demo
    assert "IMG_0042" in [hit.title for hit in collection.search("volcano")]
    assert collection.search("火箭发射")
    assert collection.sql("SELECT FROM vidmine.topics WHERE events > 1").rows
    ((spammed, tag), *_) = collection.sql("SELECT video_id, tag FROM vidmine.noisy_tags").rows
    with serving(collection.url) as client:
        assert f'<s class="chip noise"><bdi>{tag}<' in client.get(f"/videos/{spammed}").text


def test_a_file_is_drawn_the_same_each_time_and_a_second_demo_does_nothing(demo):
    collection, parent = demo
    path = parent / FOLDER / "balloons-144p.mp4"
    before = path.read_bytes()
    path.unlink()
    collection.demo(parent)
    assert path.read_bytes() == before

    stamps = {file: file.stat().st_mtime_ns for file in path.parent.iterdir()}
    added = collection.demo(parent).added
    assert (added.new, added.updated) == (0, 0)
    assert stamps == {file: file.stat().st_mtime_ns for file in path.parent.iterdir()}


def test_it_stays_apart_from_a_users_own_videos(demo, collection, vidmine, tmp_path):
    (tmp_path / "own.csv").write_text("id,title\n1,My own video\n")
    collection.add(tmp_path / "own.csv")
    with pytest.raises(UsageError, match="--home"):
        collection.demo(tmp_path)
    assert not (tmp_path / FOLDER).exists()

    collection.add(demo[1] / FOLDER)
    vidmine("--database", collection.url, "demo", "--remove")
    assert collection.sql("SELECT title FROM vidmine.videos").rows == [("My own video",)]
