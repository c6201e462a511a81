"""Whether two sound tracks carry the same sound, and whether one lacks a part of it."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from vidmine_db.algorithms.duplicates.outcomes import Finding

Samples = NDArray[np.float32]
"""A row for each channel."""

FRAME, FRAMES_A_CELL = 1024, 8
"""Spectra are taken of so many samples, and compared in cells of about a fifth of a second."""
CELL = FRAME * FRAMES_A_CELL
TAPER = np.minimum(1, np.sin(np.linspace(0, np.pi, FRAME)) * 2).astype(np.float32) ** 2
BANDS_HZ = np.array([50, 400, 900, 1800, 3400, 5500, 8000, 11000, 14000, 16000])
LOW_BANDS = 4
"""Every codec keeps these bands, and roughly their waveform."""
SILENT = 1e-7
"""The power, of full scale, under which nothing is heard: -70 dB."""
OTHER_WAVE = 0.3
"""The share of a cell's power by which its waveform may differ. At 0.3 a poor codec passes."""
LACKING, MASKED, MASKED_HIGHS = 10.0, 1e-2, 1e-5
"""A band with so many times less power is lacking, unless it is under this share of the sound."""
FAINTLY_LACKING = 100.0
"""The same for a faint band, which a codec's own noise can lift."""
SURE_LAG = 0.03
"""A lag that leaves under this share of the power as their difference is the right one."""
EQUAL = 1e-6
FAITHFUL = 10**-2.4
"""A generous encoding differs from its source by less than this share of the power."""


class SoundJudge:
    """Takes the two tracks a stretch at a time. Volume does not matter, if it stays the same."""

    def __init__(self, rate: int, reach: int) -> None:
        """b may be up to `reach` samples earlier or later than it is said to be."""
        self._rate, self._reach, self._lag = rate, reach, reach
        self._bins = np.round(BANDS_HZ * FRAME / rate).astype(int)
        self._power = np.zeros(3)
        self._locked = False
        self.difference: Finding | None = None
        self.lacks: list[Finding | None] = [None, None]

    @property
    def faithful(self) -> bool:
        """Whether they agree so closely that the leaner encoding must be the other's source."""
        return bool(self._power[2] <= FAITHFUL * self._power[0] + SILENT)

    @property
    def equal(self) -> bool:
        """Whether they differ by no more than rounding."""
        return bool(self._power[2] <= EQUAL * self._power[0] + SILENT)

    def feed(self, seconds: float, around: Samples, b: Samples) -> None:
        """b is whole cells long. `around` is a's sound there, and `reach` more on both sides."""
        if self.difference:
            return
        heard = self._spectra(b)
        if not self._locked:
            self._lag = _best_lag(around[:, : CELL + 2 * self._reach].mean(0), b[:, :CELL].mean(0))
        other, bands = self._compare(around[:, self._lag :][:, : b.shape[1]], heard)
        # One cell is quickly searched, but a steady tone fits in many places.
        a_power, _, apart = bands[:, 0].sum((1, 2))
        if other is not None or not (self._locked or apart < SURE_LAG * a_power):
            self._lag = _best_lag(around.mean(0), b.mean(0))
            other, bands = self._compare(around[:, self._lag :][:, : b.shape[1]], heard)
        if other is not None:
            self.difference = Finding("sounds different", seconds + other * CELL / self._rate)
            return
        self._power += bands[:, 0, :, :LOW_BANDS].sum((1, 2))
        self._locked = self._power[0] > SILENT
        overall = bands[:2].mean(2) * np.array([1, self._gain(bands)])[:, None, None]
        floor = max(SILENT / 10, MASKED_HIGHS * overall.sum((1, 2)).max())
        for side, (own, theirs) in enumerate((overall, overall[::-1])):
            faint = np.minimum(MASKED / 10 * theirs.sum(), FAINTLY_LACKING * own)
            lacking = theirs > LACKING * own + faint + floor
            if not self.lacks[side] and lacking[0].any():
                self.lacks[side] = Finding("has higher tones than the kept file", seconds)
            spread = theirs[1:] > LACKING * own[1:] + max(SILENT, MASKED / 10 * theirs.sum())
            if not self.lacks[side] and spread.any():
                self.lacks[side] = Finding("has sound channels that the kept file lacks", seconds)

    def _spectra(self, samples: Samples) -> NDArray[np.complex64]:
        """Of the channels' mean, and then of what sets each further channel apart from it."""
        if len(samples) > 1:
            mean = samples.mean(0)
            samples = np.vstack([mean, samples[1:] - mean])
        frames = samples.reshape(len(samples), -1, FRAMES_A_CELL, FRAME) * TAPER
        return np.asarray(fft.rfft(frames, norm="forward")[..., : self._bins[-1]])

    def _gain(self, bands: NDArray[np.float32]) -> float:
        """What the power of b is multiplied by to equal that of a."""
        a, b = self._power[:2] + bands[:2, 0, :, :LOW_BANDS].sum((1, 2))
        return float(np.clip((a + SILENT) / (b + SILENT), 0.01, 100))

    def _compare(
        self, samples: Samples, b: NDArray[np.complex64]
    ) -> tuple[int | None, NDArray[np.float32]]:
        """The first cell that differs, and the power of a, b and a - b by row, cell and band."""
        a = self._spectra(samples)
        shared = min(len(a), len(b))
        bands = np.zeros((3, max(len(a), len(b)), a.shape[1], len(BANDS_HZ) - 1), np.float32)
        bands[0, : len(a)], bands[1, : len(b)] = self._banded(a), self._banded(b)
        gain = self._gain(bands)
        bands[2, :shared] = self._banded(a[:shared] - np.float32(gain**0.5) * b[:shared])
        in_a, in_b, apart = bands[:, :shared, :, :LOW_BANDS]
        louder, softer = np.maximum(in_a, gain * in_b), np.minimum(in_a, gain * in_b)
        level = louder.sum((0, 2))
        # Codecs smear a loud sound into the quiet beside it.
        floor = 10 * SILENT + MASKED / 10 * level.max()
        other_wave = apart.sum((0, 2)) > OTHER_WAVE * level + floor
        other_band = (louder - LACKING * softer)[0].max(1) > MASKED * level + floor
        cells = np.flatnonzero(other_wave | other_band)
        return int(cells[0]) if len(cells) else None, bands

    def _banded(self, spectra: NDArray[np.complex64]) -> NDArray[np.float32]:
        power = np.square(np.abs(spectra)).mean(2)
        return np.asarray(2 * np.add.reduceat(power, self._bins[:-1], axis=2))


def _best_lag(around: Samples, b: Samples) -> int:
    """Where in `around` the shorter b fits best. Silence is taken to be in the middle."""
    size, places = fft.next_fast_len(len(around), real=True), len(around) - len(b) + 1
    match = fft.irfft(fft.rfft(around, size) * fft.rfft(b, size).conj(), size)[:places]
    energy = np.cumsum(np.r_[0, np.square(around)], dtype=np.float64)
    fit = match / np.sqrt(energy[len(b) :] - energy[:places] + SILENT)
    return int(fit.argmax()) if fit.max() > 0 else places // 2
