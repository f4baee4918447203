"""The function from score to likelihood ratio."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sigapp.arrays import Floats


@dataclass(frozen=True)
class Curve:
    """Smooth and rising: a slope on each side of the neutral score, levelling off at the caps."""

    centre: float  # the score that supports neither proposition
    rise: float  # log10 ratio per unit of score, above the centre
    fall: float  # and below it
    bend: float  # the stretch of scores over which one slope turns into the other
    floor: float  # the cap against a genuine signature; negative
    ceiling: float  # the cap for one

    def __post_init__(self) -> None:
        if not all(
            value > 0 for value in (self.rise, self.fall, self.bend, -self.floor, self.ceiling)
        ):
            raise ValueError("a curve must rise from a negative cap to a positive one")

    def __call__(self, scores: ArrayLike) -> Floats:
        offset = np.asarray(scores, dtype=np.float64) - self.centre
        distance = np.hypot(offset, self.bend) - self.bend
        uncapped = (self.rise * (offset + distance) + self.fall * (offset - distance)) / 2
        cap = np.where(offset > 0, self.ceiling, -self.floor)
        # Straight for most of the way: a rounder shoulder would overstate the middling ratios.
        return np.asarray(uncapped / np.sqrt(np.hypot(1, np.square(uncapped / cap))))
