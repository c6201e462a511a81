"""Footage that fools similar tools."""

import struct
from fractions import Fraction
from itertools import combinations

import cv2
import numpy as np
import pytest

from tests.support.footage import HEIGHT, WIDTH, Clip, scene, still, studio, texture, tune, write
from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme
from vidmine_db.media.reader import read_video


def spans(links):
    return np.array([(link.start_a, link.end_a, link.start_b, link.end_b) for link in links])


def flat(grey, seed):
    noise = np.random.default_rng(seed)
    return Clip(lambda t: (grey + noise.integers(0, 4, (HEIGHT, WIDTH))).astype(np.uint8), 5)


def card(caption):
    picture = np.repeat(np.linspace(235, 30, 8), WIDTH // 8).astype(np.uint8) * np.ones(
        (HEIGHT, 1), np.uint8
    )
    picture[100:] = picture[100:, ::-1]
    cv2.circle(picture, (128, 72), 50, 255, 2)
    cv2.putText(picture, caption, (70, 80), 0, 0.8, 0, 2)
    return still(picture, 5)


def slide(seed):
    """One template, with other lines of text on it."""
    picture = np.full((HEIGHT, WIDTH), 240, np.uint8)
    picture[:32], picture[-20:] = texture(5)[:32, :WIDTH], texture(5)[-20:, :WIDTH]
    letters = np.random.default_rng(seed)
    for line in range(4):
        text = "".join(letters.choice(list("abcdefghijklmnopqrstuvwxyz    "), 24))
        cv2.putText(picture, text, (12, 52 + 20 * line), 0, 0.5, 20, 1)
    return still(picture, 5)


UNRELATED = {
    "dark": [scene(seed, 5).graded(gain=0.08) for seed in (1, 2, 3)],
    "flat": [flat(0, 1), flat(0, 2), flat(128, 3), flat(128, 4)],
    "test cards": [card("BBC ONE"), card("NHK 4K"), card("")],
    "slides": [slide(seed) for seed in (1, 2, 3)],
    "branded stills": [still(scene(seed).draw(0), 5).branded() for seed in (1, 2, 3)],
    "one fixed camera": [studio(1, 60).cut(start, start + 8) for start in (0, 20, 40)],
}


@pytest.mark.parametrize("name", UNRELATED)
def test_no_link(sign, any_links, name):
    for a, b in combinations([sign(clip) for clip in UNRELATED[name]], 2):
        assert not any_links(a, b)


@pytest.mark.parametrize(
    "dress",
    [
        lambda clip: clip.padded(x=156),
        lambda clip: clip.branded(),
        lambda clip: clip.over(still(texture(8)[:, :160]), 0.6),
    ],
    ids=["padded to 16:9", "under one logo and caption", "in one frame"],
)
def test_dressed_alike_but_each_with_its_own_source(sign, links, any_links, dress):
    clips = [scene(seed, 6).turned() for seed in (1, 2)]
    copies = [sign(dress(clip)) for clip in clips]
    assert not any_links(*copies)
    assert all(len(links(sign(clip), copy)) == 1 for clip, copy in zip(clips, copies, strict=True))


def test_a_dark_clip_and_a_still_link_to_their_own_copies(sign, links):
    for clip in (scene(1, 6).graded(gain=0.15), still(scene(1).draw(0), 6)):
        found = links(sign(clip), sign(clip, size=(224, 126)))
        assert spans(found) == pytest.approx(np.array([(0, 6, 0, 6)]), abs=0.1)


def test_episodes_share_only_their_opening(sign, links):
    episodes = [sign(scene(1, 6).then(studio(2, 90).cut(t, t + 14))) for t in (0, 30, 60)]
    for a, b in combinations(episodes, 2):
        assert spans(links(a, b)) == pytest.approx(np.array([(0, 6, 0, 6)]), abs=0.5)


def test_an_excerpt_of_a_fixed_camera_is_placed_at_its_own_moment(sign, links):
    camera = studio(1, 60)
    found = links(sign(camera), sign(camera.cut(41, 49)))
    assert spans(found) == pytest.approx(np.array([(41, 49, 0, 8)]), abs=0.3)


def test_a_link_does_not_run_on_through_other_still_moments_of_a_fixed_camera(sign, links):
    camera = studio(1, 60)
    a, b = (camera.cut(0, 6).then(still(camera.draw(t), 8)) for t in (25, 45))
    assert spans(links(sign(a), sign(b))) == pytest.approx(np.array([(0, 6, 0, 6)]), abs=0.8)


def test_compilation(sign, links, any_links):
    a, b = scene(1, 6), scene(2, 7)
    first, second, both = sign(a), sign(b), sign(a.then(b))
    assert spans(links(first, both)) == pytest.approx(np.array([(0, 6, 0, 6)]), abs=0.3)
    assert spans(links(second, both)) == pytest.approx(np.array([(0, 7, 6, 13)]), abs=0.3)
    assert not any_links(first, second)


def test_a_replay_is_a_second_link(sign, links):
    goal = scene(1, 5)
    found = links(sign(goal), sign(goal.then(scene(2, 3)).then(goal)))
    assert spans(found) == pytest.approx(np.array([(0, 5, 0, 5), (0, 5, 8, 13)]), abs=0.3)


def test_ten_minutes_cut_into_reordered_pieces(sign, links):
    film = scene(1, 600)
    pieces = [(410, 500), (33, 41), (120, 200), (590, 600), (44, 70), (300, 305)]
    recut, due = film.cut(0, 0), []
    for start, end in pieces:
        due.append((start, end, recut.seconds, recut.seconds + end - start))
        recut = recut.then(film.cut(start, end))
    found = links(sign(film, rate=4, size=(192, 108)), sign(recut, rate=5, size=(192, 108)))
    assert spans(found) == pytest.approx(np.array(sorted(due)), abs=0.5)


def test_a_display_matrix_and_the_same_turn_in_pixels(tmp_path, sign, links):
    clip = scene(1, 5)
    path = write(tmp_path / "a.mp4", clip)
    content = path.read_bytes()
    at = content.rindex(b"tkhd") + 44
    path.write_bytes(
        content[:at] + struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0) + content[at + 20 :]
    )
    [link] = links(read_video(path, DefaultScheme().extractor())[0], sign(clip.turned()))
    assert (link.turns, link.mirrored) == (0, False)


def widen(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(16, 9)


@pytest.mark.parametrize(
    "options",
    [
        {"first_stamp": 10},
        {"times": np.r_[0:2:0.04, 2:6.01:0.2]},
        {"container": "matroska", "options": {"live": "1"}},
        {"size": (144, 144), "prepare": widen},
        {"sound": tune(1)},
    ],
    ids=["late start", "variable rate", "no duration", "wide pixels", "other sound"],
)
def test_time_codes_are_a_players(sign, links, options):
    film = scene(1, 10)
    found = links(sign(film), sign(film.cut(3, 9), **options))
    assert spans(found) == pytest.approx(np.array([(3, 9, 0, 6)]), abs=0.3)
