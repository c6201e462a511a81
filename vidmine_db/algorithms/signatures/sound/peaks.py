"""From samples to keyframes: the peaks of the spectrum, which outlast noise and compression."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import ranges, run_bounds
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.algorithms.signatures.sound import layout

RATE = 8000
WINDOW, HOP = 512, 125
"""Samples in a spectrum, and between two spectra."""
BLOCK_S = 16
"""Sound is analysed this much at a time, with a second more on each side."""
LOWEST_HZ, HIGHEST_HZ = 200, 3600
"""About what a telephone or a small loudspeaker passes on."""
SMOOTHING = 3.0
"""The σ in spectra by which power is smoothed over time. With less, an echo moves the peaks."""
NEIGHBOURHOOD = 13, 13
"""A peak is the greatest of this many spectra by this many frequencies."""
SURROUNDINGS = 19, 41
"""A peak's strength is its level, less a share of the mean level in a box of this size."""
SURROUNDINGS_SHARE = 0.8
"""At 0 the loudest peaks win, which are all low notes. At 1 those in faint noise win too often."""
FAINTEST_DB = -35.0
"""Anything lower is silence. A tone at full scale reaches 42 dB."""
MASKED_DB = 45.0
"""A peak this far under the loudest frequency of its moment may be the codec's own noise."""
LEAST_RISE_DB = 0.6
"""A peak stands this far above its own frequency's mean. A hum or a test tone does not."""
FEWEST_PEAKS, FEWEST_NOTES = 9, 4
"""In a second and its two neighbours, and how many semitones they must lie on. Plainer sound, such
as beeps or a two-tone horn, could not be linked to its copy, and would be taken for other sound."""

Floats = NDArray[np.float32]
_TAPER = np.hanning(WINDOW).astype(np.float32)
_PEAK = np.dtype([("seconds", "f8"), ("octaves", "f4"), ("strength", "f4")])


class PeakListener:
    """Builds a sound signature, holding only one block of samples at a time."""

    rate = RATE

    def __init__(self) -> None:
        self._samples: Floats = np.zeros(RATE, np.float32)
        self._start = 0
        self._peaks = [np.zeros(0, _PEAK)]

    def feed(self, samples: Floats) -> None:
        self._samples = np.concatenate([self._samples, samples])
        while len(self._samples) >= (BLOCK_S + 2) * RATE:
            self._analyse(BLOCK_S)

    def finish(self) -> Signature:
        self.feed(np.zeros(RATE, np.float32))
        self._analyse(len(self._samples) / RATE - 2)
        return keyframes_of(np.concatenate(self._peaks))

    def _analyse(self, seconds: float) -> None:
        block = self._samples[: round((seconds + 2) * RATE)]
        if block.any():
            peaks = find_peaks(block)
            peaks = peaks[(peaks["seconds"] >= 1) & (peaks["seconds"] < seconds + 1)]
            peaks["seconds"] += self._start - 1
            self._peaks.append(_strongest(peaks))
        self._samples, self._start = self._samples[BLOCK_S * RATE :], self._start + BLOCK_S


def find_peaks(samples: Floats) -> NDArray[np.void]:
    """The local maxima of the spectrogram, placed more finely than its grid."""
    level = _spectrogram(samples)
    low, high = (round(hertz * WINDOW / RATE) for hertz in (LOWEST_HZ, HIGHEST_HZ))
    highest = level == cv2.dilate(level, np.ones(NEIGHBOURHOOD, np.uint8))
    floor = np.maximum(level.max(axis=1, keepdims=True) - MASKED_DB, FAINTEST_DB)
    highest &= level > np.maximum(floor, cv2.blur(level, (1, SURROUNDINGS[0])) + LEAST_RISE_DB)
    step, band = np.nonzero(highest[1:-1, low:high])
    step, band = step + 1, band + low

    top, peaks = level[step, band], np.empty(len(step), _PEAK)
    later = _vertex(level[step - 1, band], top, level[step + 1, band])
    higher = _vertex(level[step, band - 1], top, level[step, band + 1])
    peaks["seconds"] = ((step + later) * HOP + WINDOW / 2) / RATE
    peaks["octaves"] = np.log2((band + higher) * RATE / WINDOW)
    peaks["strength"] = top - SURROUNDINGS_SHARE * cv2.blur(level, SURROUNDINGS[::-1])[step, band]
    return peaks


def _spectrogram(samples: Floats) -> Floats:
    """Decibels, by time and then by frequency."""
    # OpenCV is several times as fast as numpy. Its rows hold real and imaginary parts in turn,
    # but for the first and the last frequency, which are real.
    windows = sliding_window_view(samples, WINDOW)[::HOP] * _TAPER
    squares = np.square(cv2.dft(windows, flags=cv2.DFT_ROWS), dtype=np.float32)
    power = np.hstack([squares[:, :1], squares[:, 1:-1:2] + squares[:, 2::2], squares[:, -1:]])
    smooth = cv2.GaussianBlur(power, (1, 0), sigmaX=0, sigmaY=SMOOTHING)
    level: Floats = 10 * np.log10(smooth + np.float32(1e-6))
    return level


def _vertex(before: Floats, top: Floats, after: Floats) -> Floats:
    """How far from the middle of three values the parabola through them is highest."""
    offset: Floats = (before - after) / (2 * np.minimum(before + after - 2 * top, -1e-6))
    return offset


def _strongest(peaks: NDArray[np.void]) -> NDArray[np.void]:
    """Keep as many peaks of each second as a keyframe has room for."""
    second = peaks["seconds"].astype(np.int64)
    order = np.lexsort((-peaks["strength"], second))
    return peaks[order[ranges(0, np.diff(run_bounds(second[order]))) < layout.PEAKS_A_SECOND]]


def keyframes_of(peaks: NDArray[np.void]) -> Signature:
    """Lay peaks out in rows. Each is in the row of its own second, and of the one before."""
    own = peaks["seconds"].astype(np.int64)
    counts = np.convolve(np.bincount(own, minlength=1), [1, 1, 1])[1:]
    notes = own << 8 | np.rint(peaks["octaves"] * 12).astype(np.int64)
    around = np.bincount(np.unique(notes[:, None] + [0, 1 << 8, 2 << 8]) >> 8)[1:]
    enough = (counts[own] >= FEWEST_PEAKS) & (around[own] >= FEWEST_NOTES)
    peaks, own = peaks[enough], own[enough]
    seconds = np.unique(own)
    follows = np.isin(own - 1, seconds)
    peaks, second = np.concatenate([peaks, peaks[follows]]), np.r_[own, own[follows] - 1]
    order = np.lexsort((-peaks["strength"], second))
    peaks, second = peaks[order], second[order]

    rows = np.zeros((len(seconds), layout.PEAKS, 2), np.int32)
    row, place = np.searchsorted(seconds, second), ranges(0, np.diff(run_bounds(second)))
    rows[row, place, layout.TIME] = (peaks["seconds"] - second) * layout.TICKS
    rows[row, place, layout.PITCH] = np.rint(peaks["octaves"] * layout.STEPS)
    return Signature(seconds.astype(np.float32), layout.glocal_of(rows))
