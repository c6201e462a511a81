"""Comparing two files: what is proved, and what is found."""

import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.ffmpeg import ffmpeg
from tests.support.footage import Clip, scene, still, tune, write
from tests.support.screens import screen
from vidmine_db.algorithms.duplicates import generations
from vidmine_db.algorithms.duplicates.outcomes import Finding, Outcome, shortfall
from vidmine_db.algorithms.duplicates.scaling import halved
from vidmine_db.algorithms.duplicates.traces import Traces
from vidmine_db.media.comparing import compare_files


def during(start, end):
    return rf"'between(t\,{start}\,{end})'"


GENEROUS = "-crf 16 -c:a copy"
PLAIN = {
    "smaller": "-vf scale=160:90 -crf 23",
    "enlarged": "-vf scale=384:216 -crf 23",
    "compressed": "-crf 28",
    "default preset": "-preset medium -crf 27",
    "HEVC": "-c:v libx265 -x265-params log-level=none:pools=none -crf 28",
    "fewer frames": "-vf fps=10 -crf 26",
    "full range": "-pix_fmt yuvj420p -crf 26",
    "quieter": "-af volume=0.5 -crf 26",
    "excerpt": "-ss 0.8 -t 1.5 -crf 26",
    "telephone": "-crf 26 -ar 8000",
}
DIFFERENT = {
    "a brief mark": (f"-vf drawbox=40:40:6:6:white:fill:enable={during(2, 2.2)}", 2),
    "one flash": (f"-vf drawbox=0:0:256:144:white:fill:enable={during(1.49, 1.51)}", 1.5),
    "a freeze": (f"-vf select=1-{during(1, 1.6)} -vsync cfr", 1.2),
    "slowed": ("-vf setpts=PTS*1.08 -vsync cfr", None),
    "cropped a little": ("-vf crop=248:140,scale=256:144", None),
    "regraded": ("-vf eq=gamma=1.08", None),
    "tinted": ("-vf lutyuv=u=val+6", None),
    "muted for a moment": (f"-af volume=0:enable={during(1, 1.5)} -c:a aac", 1.1),
    "silent": ("-an", None),
}
UNPROVEN = {
    "sharpened": "-vf unsharp=5:5:0.6",
    "denoised and faintly sharpened": "-vf hqdn3d=6:4:8:6,unsharp=5:5:0.15",
    "barely sharpened": "-vf unsharp=5:5:0.05",
    "enlarged and sharpened": "-vf scale=320:180,unsharp=5:5:0.8",
    "blocky": "-preset ultrafast -crf 30",
    "grainy": "-vf noise=c0s=10:c0f=t",
    "combed": "-vf telecine",
    "cut short": "-t 2.6",
    "faithful": "",
    "tuned for film": "-preset slow -tune film -crf 14",
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """The outcome of an original, as a, against each of its copies, all in one pass."""
    folder, noise = tmp_path_factory.mktemp("copies"), np.random.default_rng(1)

    def sound(times):
        return tune(1)(times) + noise.normal(0, 0.01, len(times))

    original = write(folder / "original.mp4", scene(1, 3), rate=20, crf=20, sound=sound)
    options = PLAIN | {name: f"{GENEROUS} {it}" for name, it in UNPROVEN.items()}
    options |= {name: f"{GENEROUS} {it}" for name, (it, _) in DIFFERENT.items()}
    outputs = (f"-preset veryfast {it} '{name}.mp4'" for name, it in options.items())
    ffmpeg(folder, "-i original.mp4 " + " ".join(outputs))
    others = [(folder / f"{name}.mp4", 0.87 * (name == "excerpt")) for name in options]
    return dict(zip(options, compare_files(original, others), strict=True))


@pytest.mark.parametrize("name", PLAIN)
def test_an_original_holds_a_plain_copy_and_not_the_reverse(compared, name):
    assert shortfall(compared[name]) is None
    assert shortfall(compared[name].reversed())
    assert compared[name].offset == pytest.approx(0.8 * (name == "excerpt"), abs=0.06)


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_found_and_timed(compared, name):
    assert compared[name].difference
    if seconds := DIFFERENT[name][1]:
        assert compared[name].difference.seconds == pytest.approx(seconds, abs=0.35)


@pytest.mark.parametrize("name", UNPROVEN)
def test_a_generous_copy_does_not_replace_its_original(compared, name):
    assert shortfall(compared[name].reversed())


@pytest.mark.parametrize("name", ["sharpened", "grainy", "blocky", "faithful", "tuned for film"])
def test_an_original_is_seen_to_be_the_source_of_a_generous_copy(compared, name):
    assert compared[name].lead >= 1


def test_one_other_digit_on_a_screen_is_found_even_in_a_compressed_copy(tmp_path):
    first = write(tmp_path / "a.mp4", still(screen("4821 9930"), 1), crf=20)
    same = write(tmp_path / "b.mp4", still(screen("4821 9930"), 1), crf=30)
    other = write(tmp_path / "c.mp4", still(screen("4821 9980"), 1), crf=30)
    outcomes = compare_files(first, [(same, 0), (other, 0)])
    assert [outcome.alike for outcome in outcomes] == [True, False]


def test_one_other_digit_is_found_in_the_corner_of_much_compressed_footage(tmp_path):
    def dated(text, crf):
        def stamp(picture):
            return cv2.putText(picture // 2, text, (210, 138), 0, 0.4, 255, 1, cv2.LINE_AA)

        return write(tmp_path / f"{text} {crf}.mp4", scene(1, 1).map(stamp), crf=crf)

    others = [(dated(text, 32), 0) for text in ("20193", "20198")]
    assert [outcome.alike for outcome in compare_files(dated("20193", 18), others)] == [True, False]


def test_a_faint_mark_that_lasts_is_found_beside_a_much_compressed_copy(tmp_path):
    write(tmp_path / "a.mp4", scene(1, 3), crf=16)
    mark = "-vf drawbox=200:110:12:4:white@.14:fill -crf 16 marked.mp4"
    ffmpeg(tmp_path, f"-i a.mp4 -preset veryfast -crf 30 poor.mp4 -preset veryfast {mark}")
    others = [(tmp_path / name, 0) for name in ("a.mp4", "marked.mp4")]
    assert [it.alike for it in compare_files(tmp_path / "poor.mp4", others)] == [True, False]


def test_slides_without_sound_are_seen_to_run_at_another_pace(tmp_path):
    def slides(each_s):
        clip = Clip(lambda t: scene(int(t / each_s) + 1).draw(0), 4 * each_s)
        return write(tmp_path / f"{each_s}.mp4", clip)

    (outcome,) = compare_files(slides(2), [(slides(2.1), 0)])
    assert outcome.difference.what == "runs at another pace"


def test_a_fine_texture_is_not_taken_for_another_that_differs_everywhere(tmp_path):
    def texture(seed):
        blobs = np.random.default_rng(seed).integers(40, 216, (72, 128), np.uint8)
        picture = blobs.repeat(2, 0).repeat(2, 1)
        return write(tmp_path / f"{seed}.mp4", still(picture, 1), crf=20)

    assert compare_files(texture(1), [(texture(2), 0)])[0].difference


def test_a_copy_with_grain_added_does_not_replace_a_clean_copy(tmp_path):
    write(tmp_path / "a.mp4", scene(1, 1), crf=16)
    ffmpeg(tmp_path, "-i a.mp4 -crf 30 clean.mp4 -vf noise=c0s=8:c0f=t -crf 18 grainy.mp4")
    (outcome,) = compare_files(tmp_path / "grainy.mp4", [(tmp_path / "clean.mp4", 0)])
    assert "grain added" in shortfall(outcome).what
    assert shortfall(outcome.reversed())


ALTERED = {
    "sharpened": "-vf unsharp=5:5:0.6",
    "enlarged": "-vf scale=384:216",
    "blocky": "-preset ultrafast -crf 30",
}


def test_without_their_original_an_altered_copy_does_not_replace_a_plain_one(tmp_path):
    write(tmp_path / "a.mp4", scene(1, 2), crf=18)
    outputs = (f"-preset veryfast -crf 16 {it} {name}.mp4" for name, it in ALTERED.items())
    ffmpeg(tmp_path, f"-i a.mp4 {' '.join(outputs)} -crf 27 same.mp4 -s 128x72 half.mp4")
    for name, plain in [*((it, "same") for it in ALTERED), ("sharpened", "half")]:
        (outcome,) = compare_files(tmp_path / f"{name}.mp4", [(tmp_path / f"{plain}.mp4", 0)])
        assert shortfall(outcome), (name, plain)


def test_a_file_of_ten_bits_does_not_seem_grainy(tmp_path):
    write(tmp_path / "a.mp4", scene(1, 1), crf=10)
    flat_sky = "format=yuv420p10le,geq='if(lt(Y,48),401+X/8,p(X,Y))':512:512"
    ffmpeg(tmp_path, f'-i a.mp4 -vf "{flat_sky}" -preset veryfast -crf 12 deep.mp4')
    ffmpeg(tmp_path, "-i deep.mp4 -pix_fmt yuv420p -preset veryfast -crf 28 plain.mp4")
    (outcome,) = compare_files(tmp_path / "deep.mp4", [(tmp_path / "plain.mp4", 0)])
    assert shortfall(outcome) is None


def test_what_a_file_has_besides_its_picture_is_never_given_up(tmp_path):
    write(tmp_path / "a.mp4", scene(1, 1), crf=18, sound=tune(1))
    (tmp_path / "a.srt").write_text("1\n00:00:00,100 --> 00:00:00,900\nGood morning\n")
    chapter = ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=9\ntitle=One\n"
    (tmp_path / "a.txt").write_text(chapter)
    extras = {
        "subtitles": "-map 1 -c:a copy",
        "another sound track": "-map 0:a -c:a copy",
        "chapters": "-map_chapters 2 -c:a copy",
        "an attachment": "-attach a.srt -metadata:s:t mimetype=text/plain -c:a copy",
        "the tag location": "-metadata location=+48+002/ -c:a copy",
        "10 bits": "-pix_fmt yuv420p10le -c:a copy",
        "a high dynamic range": "-color_trc arib-std-b67 -c:a copy",
        "finer colour": "-pix_fmt yuv444p -c:a copy",
        "lossless sound": "-c:a flac",
    }
    outputs = (f"-map 0 -map_chapters -1 -crf 27 {it} '{name}.mkv'" for name, it in extras.items())
    ffmpeg(tmp_path, "-i a.mp4 -i a.srt -i a.txt " + " ".join(outputs))
    others = [(tmp_path / f"{name}.mkv", 0) for name in extras]
    for name, outcome in zip(extras, compare_files(tmp_path / "a.mp4", others), strict=True):
        assert name in shortfall(outcome).what


def test_memory_does_not_grow_with_length(tmp_path):
    def most_held(seconds):
        path, held = tmp_path / f"{seconds}.mp4", [0]
        sources = "-f lavfi -i testsrc2=64x36:5 -f lavfi -i sine=r=8000"
        ffmpeg(tmp_path, f"{sources} -t {seconds} -preset ultrafast -aac_coder fast {path.name}")

        def note():
            held[0] = max(held[0], tracemalloc.get_traced_memory()[0])

        tracemalloc.start()
        try:
            assert compare_files(path, [(path, 0)], note)[0].alike
        finally:
            tracemalloc.stop()
        return held[0]

    assert 1.1 * most_held(28) > most_held(60)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(1, 40), st.integers(1, 40), st.booleans())
def test_exchanging_two_pictures_of_any_size_reverses_their_traces(height, width, halve):
    a, b = np.random.default_rng(height).uniform(16, 235, (2, height, width)).astype(np.float32)
    b = halved(b) if halve else b
    forth, back = Traces(), Traces()
    forth.feed(0, a, b, (4, None))
    back.feed(0, b, a, (None, 4))
    np.testing.assert_allclose(forth.reversed().measures(), back.measures(), atol=1e-3, rtol=1e-3)
    assert np.isfinite(forth.measures()).all()
    assert generations.lead(forth.reversed()) == -generations.lead(forth)


times = st.none() | st.integers(0, 99)
findings = st.none() | st.builds(Finding, st.just("x"), times, peak=times)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.builds(Outcome, st.integers(-9, 9), findings, findings, findings, st.integers(-3, 3)))
def test_reversing_an_outcome_twice_changes_nothing(outcome):
    assert outcome.reversed().reversed() == outcome
