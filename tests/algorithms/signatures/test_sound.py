"""The scheme for sound, on samples in memory."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sounds import joined, melody, music, silence
from vidmine_db.algorithms.signatures.sound.peaks import RATE
from vidmine_db.algorithms.signatures.sound.scheme import SoundScheme

SCHEME = SoundScheme()


def samples(sound, seconds):
    return sound(np.arange(round(seconds * RATE)) / RATE).astype(np.float32)


def sign(*pieces):
    listener = SCHEME.extractor()
    for piece in pieces:
        listener.feed(piece)
    return listener.finish()


def links(a, b):
    ours, theirs = SCHEME.postings(a), SCHEME.postings(b)
    in_a, in_b = np.nonzero(ours.sentence[:, None] == theirs.sentence)
    return SCHEME.link(a, b, np.c_[ours.keyframe[in_a], theirs.keyframe[in_b]], SCHEME.thresholds)


def times(link):
    return link.start_a, link.end_a, link.start_b, link.end_b


@cache
def piece(seed):
    return sign(samples(music(seed), 40))


@settings(max_examples=20, derandomize=True, deadline=None)
@given(start=st.floats(0, 20), tempo=st.floats(0.8, 1.3), semitones=st.floats(-3, 3))
def test_a_link_gives_the_times_speed_and_pitch_of_any_excerpt(start, tempo, semitones):
    copy = sign(samples(music(1, start, tempo=tempo, semitones=semitones), 12))
    (link,) = links(piece(1), copy)
    assert times(link) == pytest.approx((start, start + 12 * tempo, 0, 12), abs=1)
    assert link.speed == pytest.approx(tempo, abs=0.005)
    assert link.pitch == pytest.approx(semitones, abs=0.05)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(cuts=st.lists(st.integers(0, 40 * RATE), max_size=6))
def test_the_signature_does_not_depend_on_how_the_samples_arrive(cuts):
    again = sign(*np.split(samples(music(1), 40), sorted(cuts)))
    assert np.array_equal(again.glocal, piece(1).glocal)


def test_quiet_music_is_found_under_noise_and_other_music():
    noise = np.random.default_rng(0).normal(0, 0.05, 12 * RATE).astype(np.float32)
    mixed = sign(0.1 * (samples(music(1, 5), 12) + samples(music(2, 20), 12) + noise))
    for seed, start in (1, 5), (2, 20):
        (link,) = links(piece(seed), mixed)
        assert times(link) == pytest.approx((start, start + 12, 0, 12), abs=1)


def test_other_music_with_the_same_key_beat_and_voices_is_not_linked():
    assert [link for seed in range(2, 8) for link in links(piece(1), piece(seed))] == []


def test_a_cut_gives_two_links_and_a_shared_silence_gives_one():
    cut = sign(samples(joined(music(1), 8, music(1, 25)), 16))
    expected = [(0, 8, 0, 8), (25, 33, 8, 16)]
    assert list(map(times, links(piece(1), cut))) == [pytest.approx(it, abs=1) for it in expected]
    paused = samples(joined(music(1), 5, joined(silence, 20, music(2))), 30)
    (link,) = links(sign(paused), sign(paused[RATE // 3 :] / 2))
    assert times(link) == pytest.approx((0.3, 30, 0, 29.7), abs=0.5)


def test_a_loop_gives_one_link_and_few_postings():
    loop = np.tile(samples(music(1), 4), 30)
    whole = sign(loop)
    (link,) = links(whole, sign(loop / 2))
    assert times(link) == pytest.approx((0, 120, 0, 120), abs=0.5)
    assert len(SCHEME.postings(whole).sentence) < len(SCHEME.postings(piece(1)).sentence)


@pytest.mark.parametrize("hertz", [[], [1000], [50, 100, 150, 250, 350, 450]])
def test_silence_a_test_tone_and_hum_give_next_to_nothing_to_index(hertz):
    def steady(t):
        return sum((0.1 * np.sin(2 * np.pi * it * t) for it in hertz), silence(t))

    signature = sign(samples(steady, 60))
    assert len(signature.seconds) <= 2
    assert links(signature, signature) == []


def test_sparse_beeps_are_no_keyframes():
    def beeps(t):
        return np.sin(2 * np.pi * (400 + 90 * (t // 1)) * t) * np.sin(np.pi * t) ** 8 / 4

    assert not len(sign(samples(beeps, 10)).seconds)


@pytest.mark.parametrize(("rate", "notes"), [(4, 12), (4, 7), (6, 5)])
def test_a_short_thin_tune_is_linked_to_its_copy_alone(rate, notes):
    tunes = [sign(samples(melody(seed, rate=rate, notes=notes), 7)) for seed in range(6)]
    copy = sign(samples(melody(0, 0.13, rate=rate, notes=notes), 7) / 2)
    assert [len(links(tune, copy)) for tune in tunes] == [1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(("rate", "notes", "partials"), [(3, 7, 3), (2, 5, 2)])
def test_other_tunes_on_one_instrument_and_beat_are_not_linked(rate, notes, partials):
    voices = (melody(seed, rate=rate, notes=notes, partials=partials) for seed in range(5))
    tunes = [sign(samples(voice, 60)) for voice in voices]
    assert [link for a, b in combinations(tunes, 2) for link in links(a, b)] == []


def test_a_two_tone_horn_is_no_keyframes():
    assert len(sign(samples(melody(1, notes=2), 20)).seconds) <= 2
