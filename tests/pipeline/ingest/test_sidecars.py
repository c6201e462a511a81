"""Subtitles, Google Photos' sidecars and the tags inside a file describe a video."""

import json
from datetime import UTC, datetime

import pytest

from tests.formats.metadata.samples import save, stored
from tests.support.ffmpeg import ffmpeg
from tests.support.settling import STAGES
from vidmine_db.formats import inner_tags
from vidmine_db.pipeline.ingest.inside import INSIDE

SRT = "1\n00:00:00,500 --> 00:00:01,500\n{}\n\n"


def lines(collection):
    query = "SELECT video_id, source, language, start_seconds, line FROM vidmine.subtitles"
    return collection.sql(f"{query} ORDER BY 1, 2, 4").rows


def test_subtitles_beside_videos(collection, tmp_path):
    for name in ("a.mp4", "a.part.mp4", "b 1.mkv"):
        save(tmp_path / name, name)
    chinese = "今天的新闻联播到此结束，感谢收看"
    save(tmp_path / "a.en.forced.srt", SRT.format("Hello").replace("\n", "\r\n").encode("utf-16"))
    save(tmp_path / "a.zh-Hans.SRT", SRT.format(chinese).encode("gbk"))
    save(tmp_path / "a.part.srt", SRT.format("Part"))
    save(tmp_path / "b 1.5.srt", SRT.format("Of another video"))
    added = collection.add(tmp_path)
    assert (added.subtitles, added.other_files, added.problems) == (3, {".srt": 1}, ())
    assert lines(collection) == [
        (1, ".en.forced.srt", "en", 0.5, "Hello"),
        (1, ".zh-Hans.SRT", "zh-Hans", 0.5, chinese),
        (2, ".srt", None, 0.5, "Part"),
    ]
    versions = "SELECT xmin::text FROM vidmine_data.subtitles ORDER BY ctid"
    before = collection.sql(versions)
    assert collection.add(tmp_path).subtitles == 0
    (tmp_path / "a.part.srt").touch()
    collection.add()
    assert collection.sql(versions) == before

    save(tmp_path / "a.en.forced.srt", SRT.format("Edited"))
    (tmp_path / "a.zh-Hans.SRT").unlink()
    (tmp_path / "away").mkdir()
    (tmp_path / "a.part.mp4").rename(tmp_path / "away" / "c.mp4")
    (tmp_path / "a.part.srt").unlink()
    collection.add(tmp_path)
    assert [it.line for video in (1, 2) for it in collection.subtitles(video)] == ["Edited", "Part"]


def test_bad_subtitles_are_listed_until_they_are_mended(collection, tmp_path):
    save(tmp_path / "a.mp4", "a")
    path = save(tmp_path / "a.srt", SRT.format("Café").encode("cp1252"))
    (problem,) = collection.add(tmp_path, encoding="utf-8").refused
    assert "line 3" in problem.cause
    assert len(collection.failures()) == 1
    collection.add(path, encoding="cp1252")
    assert (collection.failures(), collection.subtitles(1)[0].line) == ([], "Café")


def test_google_photos(collection, tmp_path):
    long = "A very long name that a phone gave to this video.mp4"
    sidecars = {
        "a.mp4": "a.mp4.json",
        "b.mp4": "b.mp4.supplemental-metadata.json",
        "b(1).mp4": "b.mp4.supplemental-metadata(1).json",
        "c.mp4": "c.mp4.supplemental-metada.json",
        long: f"{long[:46]}.json",
        "photo.jpg": "photo.jpg.supplemental-metadata.json",
    }
    for name, sidecar in sidecars.items():
        times = {
            "creationTime": {"timestamp": "1640000000"},
            "photoTakenTime": {"timestamp": "1625135700"},
        }
        page = f"https://photos.google.com/photo/{len(sidecar)}{name[0]}"
        save(tmp_path / name, name)
        save(
            tmp_path / sidecar,
            json.dumps({"title": name, "description": name, "url": page} | times),
        )
    collection.add(tmp_path / "c.mp4")
    assert stored(collection.conn, "description") == ["c.mp4"]
    collection.add(tmp_path)
    taken = datetime(2021, 7, 1, 10, 35, tzinfo=UTC)
    assert set(stored(collection.conn, "title, description, published_at")) == {
        (name[:-4], name, taken) for name in sidecars if name.endswith("mp4")
    }


def test_what_is_inside_a_file(collection, tmp_path):
    save(tmp_path / "source" / "words.srt", SRT.format("<i>Hello</i>\nthere"))
    picture = "-f lavfi -i testsrc=d=2:s=96x64:r=10"
    tags = "-metadata creation_time=2021-07-01T10:35:00Z -metadata:s:s:0 language=eng"
    for name, codec, title in [("a.mkv", "ass", "Kites"), ("b.mp4", "mov_text", "My Movie 2")]:
        words = f"-i source/words.srt -c:s {codec}"
        ffmpeg(tmp_path, f"{picture} {words} {tags} -metadata 'title={title}' {name}")
    save(tmp_path / "c.mkv", (tmp_path / "a.mkv").read_bytes())
    save(tmp_path / "c.info.json", '{"id": "c", "title": "c"}')

    def read():
        collection.add(tmp_path)
        for stage in (STAGES[0], INSIDE):
            for part in stage.pending(collection.conn):
                stage.advance(collection.conn, part)

    read()
    made = datetime(2021, 7, 1, 10, 35, tzinfo=UTC)
    assert stored(collection.conn, "title, published_at") == [
        ("Kites", made),
        ("b", made),
        ("c", None),
    ]
    assert lines(collection) == [(n, "track 1", "eng", 0.5, "Hello there") for n in (1, 2, 3)]
    ffmpeg(tmp_path, f"{picture} a.mkv")
    read()
    assert [line[0] for line in lines(collection)] == [2, 3]


@pytest.mark.parametrize(
    "title",
    [
        "Untitled Project",
        "VID_20210701_103500",
        "clip.mov",
        "www.films.example",
        "Packed by XCoder",
    ],
)
def test_tags_that_say_nothing(title):
    tags = {"title": title, "date": "2021", "creation_time": "1970-01-01T00:00:00.000000Z"}
    assert (inner_tags.title(tags), inner_tags.date(tags)) == (None, None)
