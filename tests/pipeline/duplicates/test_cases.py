"""Files that a duplicate finder is apt to lose, from decoding through comparing to advice."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from tests.support.ffmpeg import ffmpeg
from tests.support.footage import scene, still, tune, write
from tests.support.screens import screen
from tests.support.settling import compared, settle

TAGGED = "-c copy -metadata location=+48.8+002.2/ -metadata creation_time=2015-07-14T10:00:00Z"
BOX = r"drawbox=40:40:{0}:{0}:white:fill:enable='between(t\,{1}\,{2})'"
# For each case: what makes the original from a master, and the tempting copy from that master.
CASES = {
    "fast-encode": ("-c copy", "-vf scale=192:108 -preset ultrafast -crf 30"),
    "telecine": ("-c copy", "-vf telecine -crf 16"),
    "frozen": ("-vf scale=192:108", r"-vf 'select=1-between(t\,2\,3)' -vsync cfr -crf 16"),
    "more-tracks": ("-map 0 -map 0:a -vf scale=192:108 -c:a copy", "-c copy"),
    "better-sound": ("-vf scale=192:108 -c:a copy", "-c:v copy -ar 8000 -b:a 12k"),
    "hdr": ("-pix_fmt yuv420p10le -color_trc arib-std-b67 -crf 26", "-c copy"),
    "camera-tags": (TAGGED, "-c:v copy -b:a 128k"),
    "raw-clip-in-edit": (f"-t 4.5 {TAGGED}", "-c copy"),
    "marks": ("-c copy", f"-vf {BOX.format(8, 1, 1.4)},{BOX.format(22, 4, 5)}"),
}
CROWD = {
    "sharpened": "-vf unsharp=5:5:0.6 -crf 18",
    "blocky": "-preset ultrafast -crf 27",
    "smaller": "-vf scale=128:72 -crf 26",
    "compressed": "-crf 32",
}


@pytest.fixture(scope="module")
def advice(new_collection, tmp_path_factory):
    masters, root = tmp_path_factory.mktemp("masters"), tmp_path_factory.mktemp("cases")
    noise = np.random.default_rng(1).normal(0, 0.01, 10**5)
    commands = []
    for seed, (case, options) in enumerate(CASES.items()):
        sound = lambda t, seed=seed: tune(seed)(t) + noise[: len(t)]  # noqa: E731
        master = write(masters / f"{case}.mp4", scene(seed, 6), crf=18, sound=sound)
        (root / case).mkdir()
        outputs = zip(options, ("original", "copy"), strict=True)
        outputs = (f"-preset veryfast {it} {case}/{name}.mov" for it, name in outputs)
        commands.append(f"-i {master} {' '.join(outputs)}")
    (root / "crowd").mkdir()
    crowd = (f"-preset veryfast {it} crowd/{name}.mp4" for name, it in CROWD.items())
    commands.append(f"-i {write(root / 'crowd' / 'original.mp4', scene(20, 6))} {' '.join(crowd)}")
    for command in commands:
        ffmpeg(root, command)
    (root / "other-text").mkdir()
    for name, codes in (("original", "4821 9930"), ("copy", "1593 2047")):
        write(root / "other-text" / f"{name}.mp4", still(screen(codes), 6), rate=5, crf=20)
    with new_collection() as collection:
        settle(collection, root)
        assert {row.advice for row in collection.duplicates(compare=False)} == {"review"}
        rows = compared(collection)
        assert not collection.request_comparisons()
        yield {(Path(row.path).parent.name, Path(row.path).stem): row for row in rows}


@pytest.mark.parametrize("case", [*CASES, "other-text"])
def test_the_original_stays(advice, case):
    original, copy = advice[case, "original"], advice[case, "copy"]
    assert (original.advice, copy.advice) in {("keep", "drop"), ("review", "review")}


@pytest.mark.parametrize("case", ["better-sound", "frozen", "more-tracks"])
def test_of_two_files_to_review_the_one_with_more_to_lose_is_the_keeper(advice, case):
    assert advice[case, "copy"].group_id == advice[case, "original"].video_id


def test_copies_are_dropped_for_their_original_and_not_for_one_that_measures_sharper(advice):
    covers = {row.covered_by for (case, _), row in advice.items() if case == "crowd"}
    assert covers == {None, advice["crowd", "original"].video_id}


def test_a_review_names_the_difference_and_its_time(advice):
    (frozen,) = (row for (case, _), row in advice.items() if case == "frozen" and row.differs_at)
    assert frozen.reason.startswith("shows something else, at 0:02")
    assert advice["other-text", "copy"].keep


def test_a_review_stops_where_the_files_differ_most(advice):
    (marked,) = (row for (case, _), row in advice.items() if case == "marks" and row.differs_at)
    assert re.match(r"shows something else, at 0:01\.\d and most at 0:04", marked.reason)
    assert 4 < marked.differs_at < 5


def test_a_file_that_was_out_of_reach_is_compared_at_the_next_request(collection, tmp_path):
    good = write(tmp_path / "good.mp4", scene(1, 6), crf=18)
    write(tmp_path / "poor.mp4", scene(1, 6), size=(160, 90))
    settle(collection, tmp_path)
    whole, was = good.read_bytes(), good.stat()
    for content, expected in ((whole[:-1] + b"?", "could not be compared"), (whole, "smaller")):
        good.write_bytes(content)
        os.utime(good, ns=(was.st_atime_ns, was.st_mtime_ns))
        assert compared(collection)[1].reason.startswith(expected)
