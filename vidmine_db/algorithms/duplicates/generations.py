"""Which of two like pictures can be made from the other.

An encoder rounds weak detail away, and a scaler damps the finest. So a copy has less energy than
its source, by at least the energy of their difference. Block noise and ringing only add to that
difference, and cannot pass for detail. Sharpening can, but it also lifts the strongest edges,
which compression leaves as they are. Grain can too, and nothing tells whether it was added to one
picture or taken from the other.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.outcomes import Finding

BLOCK = 8
STRONGEST = 0.05
"""The share of the blocks that count as the strongest edges."""
EQUAL_ENERGY = 0.001
"""Pictures whose difference has less, in squared grey levels, are the same pictures."""
CLEAR_LEAD, CLEAR_FINE_LEAD = 0.5, 0.1
"""The least leads that tell a source from its copy. With lower ones, originals are dropped."""
NOISE_MARGIN, NOISE_LEAD = 0.4, 1.3
"""Added noise gives a lead of about 1, and little more in the middle band than in the fine one."""
GRAINIER, FAINT_GRAIN = 2.0, 0.15
"""A picture is grainier if it has this many times the other's energy of grain, plus this."""
FLATTEST = 0.25
"""The share of the blocks in which grain is measured."""
SHARPENED, SHARPENED_FINE = 0.033, 0.02
"""Strong edges that are stronger by these shares in both bands may have been sharpened."""
SHARP_LEAD, SHARP_BOOST = 2.5, 0.07
"""Past this lead or this share, the middle band is enough: compression seldom reaches them."""
SHARP_SHARE = 0.06
"""Even faint sharpening makes up more than this share of the difference on strong edges."""
SHARPENING_LEAD = 4.0
"""Sharpening gives leads about this many times as large as compression does."""
HOLLOW, HOLLOW_LEAD, HOLLOW_STEEP = 1.7, 1.4, 4.5
"""A picture that was once smaller has lost its fine band, where a sharpened one has only scaled it.
Its source has this many times the energy there, with a lead under this, and gains this many times
as much there as in the middle band."""
REAL_FINEST, REAL_STEEP, REAL_BOOST = 2.4, 8.5, 0.052
"""Enlarging halves the finest detail, and sharpening hardly makes up for that. A larger picture is
no enlargement if its edges have this many times the energy there, and this power of their ratio in
the middle band. If they are stronger there by over this share, it may still be sharpened."""
BLOCKIER, BLOCKIER_SCALED, BLOCK_STEP = 1.04, 1.08, 3
"""A picture whose grid of blocks stands out this many times more than the other's replaces nothing.
The second is for unequal sizes. Steps of more grey levels than this may be real edges, and count
no more."""
FINEST = np.array([[1, -6, 15, -20, 15, -6, 1]], np.float32) / 64

LESS_DETAIL = "has more detail than the kept file"
LESS_BLOCKY = "is less blocky than the kept file"
MORE_GRAIN = "has grain that the kept file lacks"
LESS_GRAIN = "is cleaner, and the kept file may be a copy with grain added"
UNDECIDED = "may be the original of the kept file"
MAY_BE_SHARPENED = "is softer, but the kept file may be a sharpened copy of it"


class Band(NamedTuple):
    """The energy of a, of b and of their difference in a band: in all, and on strong edges."""

    whole: NDArray[np.float64]
    edges: NDArray[np.float64]
    typical: NDArray[np.float64]
    """With little weight on blocks that differ much, as under a logo."""

    @classmethod
    def of(cls, a: Levels, b: Levels) -> Self:
        blocks = np.stack([_energies(it) for it in (a, b, a - b)])
        count = 1 + int(STRONGEST * blocks.shape[1])
        strong = np.argpartition(blocks[0] + blocks[1], -count)[-count:]
        weights = 1 / (blocks[2] + blocks[2].mean() / 3 + EQUAL_ENERGY)
        typical = (blocks @ weights / weights.sum()).astype(np.float64)
        return cls(blocks.mean(1, np.float64), blocks[:, strong].mean(1, np.float64), typical)

    def plus(self, other: "Band") -> "Band":
        return Band(*map(np.add, self, other))

    def reversed(self) -> "Band":
        return Band(*(energies[[1, 0, 2]] for energies in self))

    @property
    def lead(self) -> float:
        """How much more energy a has than b, in units of their difference."""
        a, b, apart = self.whole
        return float((a - b) / (apart + EQUAL_ENERGY))

    @property
    def ratio(self) -> float:
        """The energy of a over that of b."""
        return float(self.whole[0] / (self.whole[1] + EQUAL_ENERGY))

    @property
    def edge_ratio(self) -> float:
        """The same on strong edges."""
        return float(self.edges[0] / (self.edges[1] + EQUAL_ENERGY))

    @property
    def boost(self) -> float:
        """By what share a's strong edges exceed b's, beyond what compression explains."""
        a, b, apart = self.edges
        return float((a - b - apart) / (2 * b + EQUAL_ENERGY))


NOTHING = Band(*np.zeros((3, 3)))


@dataclass
class Generations:
    """Gathers the evidence from pairs of frames, in constant memory."""

    larger: int = 0
    """1 if a has more pixels, and -1 if b has."""
    fine: Band = NOTHING
    middle: Band = NOTHING
    finest: Band = NOTHING
    grids: NDArray[np.float64] = field(default_factory=lambda: np.full((2, 2), EQUAL_ENERGY))
    """For a and for b, the steps between pixels on the edges of blocks, and within them."""
    grains: NDArray[np.float64] = field(default_factory=lambda: np.zeros(2))
    """The energy of the grain in a and in b."""
    samples: int = 0
    most_apart: tuple[float, float] = (0.0, 0.0)
    """The greatest energy of the difference at any one time, and that time."""
    best_moments: list[tuple[float, float]] = field(default_factory=lambda: [(0.0, 0.0)] * 2)
    """For a and for b, its greatest advantage in energy at any one time, and that time."""

    def feed(self, seconds: float, a: Levels, b: Levels) -> None:
        """Take the same frame from both files, each at its own size."""
        self.grids += [_grid(a), _grid(b)]
        bands = [_bands(a), _bands(b)]
        self.grains += [_grain(*it) for it in bands]
        self.larger = int(np.sign(a.size - b.size))
        if a.shape != b.shape:
            large, small = (a, b) if self.larger > 0 else (b, a)
            # This filter damps nothing, so it takes no side.
            large = cast(
                Levels, cv2.resize(large, small.shape[::-1], None, 0, 0, cv2.INTER_LANCZOS4)
            )
            a, b = (large, small) if self.larger > 0 else (small, large)
            bands[self.larger < 0] = _bands(large)
        fine, middle = map(Band.of, *bands)
        self.fine, self.middle = self.fine.plus(fine), self.middle.plus(middle)
        if self.larger and (middle if self.larger > 0 else middle.reversed()).boost > SHARPENED / 2:
            self.finest = self.finest.plus(Band.of(_finest(a), _finest(b)))
        self.samples += 1
        self.most_apart = max(self.most_apart, (float(middle.whole[2]), seconds))
        if min(abs(middle.lead), abs(fine.lead)) > CLEAR_LEAD and middle.lead * fine.lead > 0:
            side = int(middle.lead < 0)
            self.best_moments[side] = max(
                self.best_moments[side], (float(middle.whole[2]), seconds)
            )

    def reversed(self) -> "Generations":
        return replace(
            self,
            larger=-self.larger,
            fine=self.fine.reversed(),
            middle=self.middle.reversed(),
            finest=self.finest.reversed(),
            grids=self.grids[::-1],
            grains=self.grains[::-1],
            best_moments=self.best_moments[::-1],
        )

    @property
    def equal(self) -> bool:
        apart = self.fine.whole[2] + self.middle.whole[2]
        return not self.larger and bool(apart < EQUAL_ENERGY * self.samples)

    @property
    def lead(self) -> float:
        """Above 0 if b seems to be made from a, whether by compressing or by sharpening."""
        if self._sharpened or self.reversed()._sharpened:
            return -self.middle.lead / SHARPENING_LEAD
        a, b, apart = (self.fine if self.larger else self.middle).typical
        blocks = self.reversed()._blockier - self._blockier
        return float((a - b) / (apart + EQUAL_ENERGY)) + blocks

    def a_lacks(self) -> Finding | None:
        """Why a is not shown to have all the quality of b."""
        if self.equal:
            return None
        if self._blockier:
            return Finding(LESS_BLOCKY, self.most_apart[1])
        if self._grainier:
            return Finding(LESS_GRAIN, self.most_apart[1])
        # Shrinking packs real detail as densely as grain.
        if self.larger <= 0 and self.reversed()._grainier:
            return Finding(MORE_GRAIN, self.most_apart[1])
        advantage, seconds = self.best_moments[1]
        if not self._leads:
            clear = self.reversed()._leads and not self.reversed()._sharpened
            return Finding(LESS_DETAIL if clear else UNDECIDED, self.most_apart[1])
        if self._sharpened:
            return Finding(MAY_BE_SHARPENED, self.most_apart[1])
        if advantage > self.middle.whole[2] / self.samples:
            return Finding(LESS_DETAIL, seconds)
        return None

    @property
    def _leads(self) -> bool:
        fine, middle = self.fine.lead, self.middle.lead
        if self.larger:
            return fine > CLEAR_FINE_LEAD and middle > CLEAR_LEAD
        return middle > max(CLEAR_LEAD, min(fine + NOISE_MARGIN, NOISE_LEAD))

    @property
    def _blockier(self) -> bool:
        a, b = self.grids[:, 0] / self.grids[:, 1]
        return bool(a > (BLOCKIER_SCALED if self.larger else BLOCKIER) * b)

    @property
    def _grainier(self) -> bool:
        a, b = self.grains
        return bool(a > GRAINIER * b + FAINT_GRAIN * self.samples)

    @property
    def _sharpened(self) -> bool:
        """Whether a may be b, sharpened."""
        fine, middle = self.fine, self.middle
        steep = fine.ratio - 1 > HOLLOW_STEEP * (middle.ratio - 1)
        if fine.ratio > HOLLOW and fine.lead < HOLLOW_LEAD and steep:
            return False
        real = self.finest.edge_ratio > max(REAL_FINEST, middle.edge_ratio**REAL_STEEP)
        if self.larger > 0 and real and middle.boost < REAL_BOOST:
            return False
        _, in_b, apart = middle.edges
        if middle.boost > 0 and middle.boost**2 * in_b > SHARP_SHARE * apart:
            return True
        # Shrinking hides in the fine band what sharpening adds.
        plain = middle.lead > SHARP_LEAD or middle.boost > SHARP_BOOST
        lifted = self.larger < 0 or plain or fine.boost > SHARPENED_FINE
        return middle.boost > SHARPENED and lifted


def _bands(picture: Levels) -> tuple[Levels, Levels]:
    """Its structure at about two to three pixels, and at about six to twelve."""
    smooth = cv2.GaussianBlur(picture, (5, 5), 0)
    fine = picture - cv2.GaussianBlur(picture, (3, 3), 0)
    return cast(Levels, fine), cast(Levels, smooth - cv2.blur(smooth, (7, 7)))


def _energies(band: Levels) -> Levels:
    """The mean energy of each block."""
    height, width = (max(1, side // BLOCK) for side in band.shape)
    squares = np.square(band[: height * BLOCK, : width * BLOCK])
    return cast(Levels, cv2.resize(squares, (width, height), None, 0, 0, cv2.INTER_AREA).ravel())


def _grain(fine: Levels, middle: Levels) -> float:
    """Where a picture is flattest, only grain has more energy in the fine band than the middle."""
    in_fine, in_middle = _energies(fine), _energies(middle)
    shown = in_middle[in_middle > EQUAL_ENERGY]  # Black bars are not a part of the picture.
    if not shown.size:
        return 0.0
    flat = (in_middle > EQUAL_ENERGY) & (in_middle <= np.quantile(shown, FLATTEST))
    return max(0.0, float((in_fine - in_middle)[flat].mean()))


def _finest(picture: Levels) -> Levels:
    """Its structure at two pixels, which is the finest that it can show."""
    return cast(Levels, cv2.filter2D(picture, -1, FINEST) + cv2.filter2D(picture, -1, FINEST.T))


def _grid(picture: Levels) -> tuple[float, float]:
    """The mean step between pixels at the strongest of a block's eight places, and at the weak."""
    steps = np.zeros(BLOCK)
    pairs = (picture[:, 1:], picture[:, :-1]), (picture[1:], picture[:-1])
    for axis, pair in enumerate(pairs if min(picture.shape) > BLOCK else ()):
        lines = np.minimum(cv2.absdiff(*pair), BLOCK_STEP).mean(axis)
        steps += np.sort(lines[: len(lines) // BLOCK * BLOCK].reshape(-1, BLOCK).mean(0))
    return float(steps[-1]), float(steps[:-2].mean())
