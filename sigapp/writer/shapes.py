"""A signature's overall shape as one vector, in which nothing is fitted. Alike ones point alike."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.tracing import RADIUS, Trace, trace
from sigapp.imaging.ink import Ink

SHAPE_VERSION = 2

# A grid over the signature, in radii. Each cell sums the strokes by direction and by bend.
_COLUMNS, _ROWS = np.linspace(-1.9, 1.9, 10), np.linspace(-1, 1, 6)
_DIRECTIONS = np.arange(6) * np.pi / 6
SIZE = len(_COLUMNS) * len(_ROWS) * (len(_DIRECTIONS) + 4)

_USUAL_SPREAD = np.array([0.9, 0.43])  # across and down; a signature is stretched towards it
_TURNS = np.radians(np.arange(-180, 180, 10))
_ASKEW, _COST_OF_ASKEW = np.radians(25), 0.97  # few signatures lie further turned than this


def shape_of(inks: Sequence[Ink]) -> Floats:
    """Of one form of a signature, as its references lie."""
    return _unit(np.sum([_upright(ink) for ink in inks], axis=0))


def agreement(questioned: Ink, shapes: Floats) -> Floats:
    """With each row of `shapes`, up to 1, at whichever angle suits that row."""
    return np.asarray((shapes @ _at_every_angle(questioned).T).max(axis=1))


@once_per_ink
def _upright(ink: Ink) -> Floats:
    return _vector(trace(ink))


@once_per_ink
def _at_every_angle(ink: Ink) -> Floats:
    vectors = np.array([_vector(trace(ink).turned(angle)) for angle in _TURNS])
    vectors[np.abs(_TURNS) > _ASKEW] *= _COST_OF_ASKEW
    return vectors


def _vector(path: Trace) -> Floats:
    lengths, places, headings = path.lengths, path.places / RADIUS, path.headings
    spread = np.sqrt(lengths @ places**2 / (lengths.sum() + 1e-9)) + 1e-3
    places = places * (_USUAL_SPREAD / spread) ** 0.7
    across, down = _nearness(places[:, 0], _COLUMNS), _nearness(places[:, 1], _ROWS)
    cells = (across[:, :, None] * down[:, None]).reshape(len(places), -1)
    running = np.exp(4 * (np.cos(2 * (headings[:, None] - _DIRECTIONS)) - 1))
    bends = [
        np.convolve((np.diff(way, prepend=0) * path.joined[:-1]).clip(-0.4, 0.4), np.ones(5))[2:-2]
        for way in (np.cos(headings), np.sin(headings))
    ]
    bending = 1.5 * np.maximum(np.column_stack([*bends, *np.negative(bends)]), 0)
    # The root keeps one dense knot of ink from outvoting the rest.
    sums = np.sqrt(cells.T @ (np.hstack([running, bending]) * lengths[:, None]))
    return _unit((sums - 0.7 * sums.mean(axis=1, keepdims=True)).ravel())


def _nearness(values: Floats, centres: Floats) -> Floats:
    gaps = (values.clip(centres[0], centres[-1])[:, None] - centres) / (centres[1] - centres[0])
    return np.asarray(np.exp(-0.5 * (gaps / 0.6) ** 2))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)
