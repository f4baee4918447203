"""Notices the writer's strokes among other ink, which the separator took for theirs too."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.tracing import trace
from sigapp.imaging.ink import Ink
from sigapp.safeguards import likeness

_SCALES = 1.0, 1.2, 1.45  # other ink makes the signature itself seem smaller
_CELL = 3.6
_FOUND, _UNEXPLAINED = 0.82, 0.18


def lies_among_other_ink(questioned: Ink, references: Sequence[Ink]) -> bool:
    """Whether the references' strokes are all there, and much ink besides that matches none."""
    path, unmoved = trace(questioned), np.zeros(2, np.float32)
    tries = [likeness.sketch(path.moved(scale, unmoved), _CELL, 2) for scale in _SCALES]
    fits = []
    for reference in likeness.panel_of(references):
        there, back = min(_both_ways(_detail(reference), each) for each in tries)
        if back - there < _UNEXPLAINED / 2:  # as for most imitations, so spare the work
            return False
        fits.append((there, back))
    there, back = np.mean(fits, axis=0)
    return bool(there < _FOUND and back - there > _UNEXPLAINED)


@once_per_ink
def _detail(ink: Ink) -> Floats:
    return likeness.sketch(trace(ink), _CELL)


def _both_ways(known: Floats, questioned: Floats) -> tuple[float, float]:
    """The mean distance of each sketch from the other, at the shift that most strokes agree on."""
    shapes = likeness.costs(known[:, :-2], questioned[:, :-2])
    shifts = questioned[shapes.argmin(axis=1), -2:] - known[:, -2:]
    apart = likeness.costs(shifts, shifts)
    agreed = shifts[apart[np.exp(-apart / 0.06).sum(axis=1).argmax()] < 0.1].mean(axis=0)
    costs = shapes + 2 * likeness.costs(known[:, -2:] + agreed, questioned[:, -2:])
    return likeness.nearest_means(costs)
