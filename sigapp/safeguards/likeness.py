"""How alike two signatures look, by a plain measure of shape in which nothing is fitted.

It tells one signature from a different one. It does not tell an imitation from its model.
"""

from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.retinas import place_retinas, shapes
from sigapp.engines.strokes.tracing import RADIUS, Trace, trace
from sigapp.imaging.ink import Ink

CLOSE = 0.77
"""Signatures this close are of one form. Different people's are 0.85 to 1 apart, in any script."""

_PLACES, _CELL, _PLACE_WEIGHT = 96, 8.0, 1.0
_FINE_CELL = 2.2
_ASKEW = 0.15  # radians
_BETTER, _RECOGNISED, _PANEL = 0.07, 0.82, 3


def distance(one: Ink, other: Ink) -> float:
    """As they lie; or, if that makes them unlike, turned to fit each other."""
    one, other = sorted((one, other), key=lambda ink: ink.digest)
    apart = _apart(sketch_of(one), sketch_of(other))
    if apart > CLOSE:
        for angle in candidate_angles(trace(one), _outline(other)):
            if abs(angle) > _ASKEW:
                apart = min(apart, _apart(sketch(trace(one).turned(angle)), sketch_of(other)))
    return apart


def mean_distance(one: Floats, others: Iterable[Floats]) -> float:
    """Between sketches, as they lie."""
    return fmean(_apart(one, other) for other in others)


def is_plainly_closer(part: float, whole: float) -> bool:
    """Of two distances: one with a part of the ink left out, and one with all of it."""
    return part < min(whole - _BETTER, _RECOGNISED)


def panel_of(references: Iterable[Ink]) -> list[Ink]:
    """A few that stand for all, whatever their order."""
    return sorted(references, key=lambda ink: ink.digest)[:_PANEL]


def lead(questioned: Ink, references: Sequence[Ink], index: int) -> float:
    """The share of the signature whose fine detail is closest to this one of the references."""
    angle = candidate_angles(trace(questioned), _outline(references[index]))[0]
    asking = sketch(trace(questioned).turned(angle), _FINE_CELL)
    gaps = [costs(asking, sketch(trace(ink), _FINE_CELL, 3)).min(axis=1) for ink in references]
    return float(np.mean(np.argmin(gaps, axis=0) == index))


@once_per_ink
def sketch_of(ink: Ink) -> Floats:
    return sketch(trace(ink))


@once_per_ink
def _outline(ink: Ink) -> Floats:
    return outline([trace(ink)])


def sketch(path: Trace, cell: float = _CELL, density: int = 1) -> Floats:
    samples = place_retinas(path, _PLACES * density)
    shape = shapes(path, samples, cell)
    shape -= shape.mean(axis=1, keepdims=True)
    shape /= np.linalg.norm(shape, axis=1, keepdims=True) + 1e-9
    return np.hstack([shape, path.places[samples] * (_PLACE_WEIGHT / RADIUS)], dtype=np.float32)


def costs(one: Floats, other: Floats) -> Floats:
    table: Floats = one @ (-2 * other.T)
    table += np.vecdot(one, one)[:, None]
    table += np.vecdot(other, other)
    return np.abs(table, out=table)


def _apart(one: Floats, other: Floats) -> float:
    """Against what chance gives for such writing: the same strokes, each in the opposite place."""
    table = costs(one, other)
    scrambled = np.abs(table + 4 * one[:, -2:] @ other[:, -2:].T)
    return sum(nearest_means(table)) / (sum(nearest_means(scrambled)) + 1e-9)


def nearest_means(table: Floats) -> tuple[float, float]:
    """From `costs`, the mean distance to the nearest: of the rows, and of the columns."""
    return float(np.sqrt(table.min(axis=1)).mean()), float(np.sqrt(table.min(axis=0)).mean())
