"""Notices a signature that lacks one end, as when a crop falls between two words."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.tracing import trace
from sigapp.imaging.ink import Ink
from sigapp.safeguards import likeness

_SHARES = 0.6, 0.78  # of a reference's length, from either end
_SHORTER = 0.9  # times as elongated as the references


def lacks_an_end(questioned: Ink, references: Sequence[Ink]) -> bool:
    """Whether it is plainly more like one end of the references than like the whole of them."""
    panel = likeness.panel_of(references)
    if _elongation(questioned) > _SHORTER * fmean(map(_elongation, panel)):
        return False
    own = likeness.sketch_of(questioned)
    whole = likeness.mean_distance(own, map(likeness.sketch_of, panel))
    ends = zip(*map(_ends, panel), strict=True)
    return likeness.is_plainly_closer(min(likeness.mean_distance(own, end) for end in ends), whole)


def _elongation(ink: Ink) -> float:
    wide, high = trace(ink).places.std(axis=0)
    return float(wide / (high + 1e-6))


@once_per_ink
def _ends(ink: Ink) -> list[Floats]:
    path = trace(ink)
    x = path.places[:, 0]
    sides = (each <= each.min() + share * np.ptp(x) for each in (x, -x) for share in _SHARES)
    return [likeness.sketch(path.only(side).centred()) for side in sides]
