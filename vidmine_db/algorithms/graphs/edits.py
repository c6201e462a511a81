"""How one showing of some footage differs from another, and the words for that."""

from math import remainder
from typing import NamedTuple

LEAST_ANGLE = 2.0
"""Degrees. A smaller angle is within the error of a link."""
CLEAR_SPEED, LEAST_SPEED, LEAST_GAIN_S = 0.05, 0.02, 0.8
"""A change of speed between the first two counts if it gains more time than a link may be off."""
REFRAMED = 0.85
"""A picture was cropped if less than this share of its area is left."""


class Edits(NamedTuple):
    """What was done to footage: a mirror first, and then a clockwise turn."""

    speed: float = 1.0
    mirrored: bool = False
    angle: float = 0.0
    area: float = 1.0
    """How much of the scene is in the frame: under 1 for a crop, and over 1 for a wider view."""

    def then(self, other: "Edits") -> "Edits":
        angle = remainder(other.angle + (-self.angle if other.mirrored else self.angle), 360)
        mirrored = self.mirrored != other.mirrored
        return Edits(self.speed * other.speed, mirrored, angle, self.area * other.area)

    def undone(self) -> "Edits":
        angle = self.angle if self.mirrored else -self.angle
        return Edits(1 / self.speed, self.mirrored, angle, 1 / self.area)

    def words(self, seconds: float) -> list[str]:
        """Name those that are beyond doubt in a sequence of this length."""
        change = abs(abs(self.speed) - 1)
        least_change = min(CLEAR_SPEED, max(LEAST_SPEED, LEAST_GAIN_S / max(seconds, 1)))
        named = {
            "mirrored": self.mirrored,
            f"turned {self.angle:.0f}°": abs(self.angle) >= LEAST_ANGLE,
            f"{abs(self.speed):.2f}× speed": change >= least_change,
            "backwards": self.speed < 0,
            "cropped": self.area < REFRAMED,
            "more in the frame": self.area > 1 / REFRAMED,
        }
        return [words for words, holds in named.items() if holds]
