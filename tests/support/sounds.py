"""Synthetic music for `footage.write`. A sound is a function of an array of times."""

import numpy as np

SCALE = 220 * 2 ** (np.array([0, 2, 4, 5, 7, 9, 11]) / 12 + np.arange(4)[:, None]).ravel()
BEAT_S = 0.25


def music(seed, start=0.0, *, tempo=1.0, semitones=0.0):
    """Three plucked voices. All pieces have one key and one beat, so they are easy to confuse."""
    rng = np.random.default_rng(seed)
    notes, volumes = rng.choice(SCALE, (3, 4096)), rng.uniform(0, 0.2, (3, 4096))

    def play(t):
        beats = (start + t * tempo) / BEAT_S + np.arange(3)[:, None] / 3
        beat, since = beats.astype(int), beats % 1
        hertz = np.take_along_axis(notes, beat, 1) * 2 ** (semitones / 12)
        loudness = np.take_along_axis(volumes, beat, 1) * np.sin(np.pi * np.sqrt(since)) ** 2
        return (loudness * np.sin(2 * np.pi * hertz * t)).sum(axis=0)

    return play


def melody(seed, start=0.0, *, rate=4, notes=7, partials=1):
    """One plucked voice, which plays `rate` a second of so many `notes`."""
    hertz = np.random.default_rng(seed).choice(SCALE[3 : 3 + notes], 4096)

    def play(t):
        beat, since = np.divmod((start + t) * rate, 1)
        loudness = 0.3 * np.exp(-4 * since) * np.minimum(50 * since, 1)
        phase = 2 * np.pi * hertz[beat.astype(int)] * since / rate
        return loudness * sum(np.sin(k * phase) / k for k in range(1, partials + 1))

    return play


def joined(first, seconds, second):
    """One sound for so many seconds, and then another."""
    return lambda t: np.where(t < seconds, first(t), second(np.maximum(t - seconds, 0)))


def silence(t):
    return np.zeros_like(t)
