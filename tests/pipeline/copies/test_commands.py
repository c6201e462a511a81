"""Real files, from decoding to what the commands print, under both methods."""

import json

import pytest

from tests.support.footage import scene, write
from tests.support.settling import settle
from vidmine_db.errors import UnreadableError, UsageError


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root = tmp_path_factory.mktemp("copies")
    (root / "videos").mkdir()
    write(root / "videos" / "source.mp4", scene(1, 14), rate=25)
    write(root / "videos" / "copy.mp4", scene(1, 14).graded(0.9), rate=25, crf=30)
    write(root / "videos" / "other.mp4", scene(2), rate=25)
    write(root / "outside.mp4", scene(3, 4).then(scene(1, 14).cut(3, 12)), rate=25)
    return root


@pytest.fixture(scope="module", params=["default", "paper"])
def mined(request, new_collection, files):
    with new_collection() as collection:
        collection.change_setting("copies.method", request.param)
        settle(collection, files / "videos")
        yield collection


def test_a_copy_is_linked_to_its_source_alone(mined):
    [link] = mined.links()
    assert {link.video_a, link.video_b} == {mined.video_id(n) for n in ("source.mp4", "copy.mp4")}
    assert link.kind == "whole"


def test_a_file_is_matched_without_being_added(mined, files):
    found = mined.match(files / "outside.mp4")
    assert sorted(row.other_path.rpartition("/")[2] for row in found) == ["copy.mp4", "source.mp4"]
    for row in found:
        times = row.start_seconds, row.end_seconds, row.other_start, row.other_end
        assert times == pytest.approx((4, 13, 3, 12), abs=2.5)
    assert mined.sql("SELECT count(*) FROM vidmine_data.contents").rows == [(3,)]


def test_the_commands_print_links_and_ranks(mined, files, vidmine):
    def run(*arguments, **options):
        return vidmine("--database", mined.url, *arguments, **options).stdout

    [_, line] = run("copies").splitlines()
    assert {"source.mp4", "copy.mp4", "whole", "0:00.0-0:14.0"} <= set(line.split())
    assert json.loads(run("copies", "other.mp4", "--format", "json")) == []
    ranked = json.loads(
        run("rerank", "-", "--format=json", input="other.mp4\ncopy.mp4\nsource.mp4")
    )
    assert [(row["old_rank"], row["versions"]) for row in ranked] == [(2, 2), (1, 1), (3, 2)]


def test_a_file_that_is_in_the_collection_matches_itself(collection, files, vidmine):
    settle(collection, files / "videos" / "other.mp4")
    done = vidmine("--database", collection.url, "match", files / "videos" / "other.mp4")
    assert done.stdout.splitlines()[1].split()[:4] == [
        "0:00.0-0:08.0",
        "identical",
        "1",
        "other.mp4",
    ]


def test_a_file_that_cannot_be_matched_says_why(collection, tmp_path):
    with pytest.raises(UsageError, match="is not there"):
        collection.match(tmp_path / "text.mp4")
    (tmp_path / "text.mp4").write_text("no video")
    with pytest.raises(UnreadableError, match=r"text\.mp4: not a video"):
        collection.match(tmp_path / "text.mp4")


def test_going_back_to_a_method_decodes_nothing(collection, files, tmp_path):
    for name in ("source.mp4", "copy.mp4"):
        (tmp_path / name).write_bytes((files / "videos" / name).read_bytes())
    settle(collection, tmp_path)
    [before] = collection.links()
    collection.change_setting("copies.method", "paper")
    settle(collection)
    assert collection.sql("SELECT DISTINCT scheme FROM vidmine.keyframes").rows == [("paper-1-h8",)]
    assert collection.links()[0].mean_similarity != before.mean_similarity

    for file in tmp_path.iterdir():
        file.unlink()
    collection.change_setting("copies.method", "default")
    settle(collection)
    assert [vars(link) | {"id": before.id} for link in collection.links()] == [vars(before)]
