"""Places small retinas along the strokes, and reads what each one sees around it."""

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.strokes.tracing import RADIUS, Trace

DIRECTIONS = 6
_CHANNELS = DIRECTIONS + 2  # and stroke ends, and bending
_REACH = 4 * RADIUS  # anything further from the centre is drawn at this distance
_SPACING = 3.5
_MOST_RETINAS = 400

# Acuity falls outwards, as in an eye: each ring is read from a coarser map than the one within.
_CELLS = (1.6, 3.2, 6.4, 12.8)
_RING_RADIUS = 1.6  # cells
_RING = np.exp(2j * np.pi * np.arange(8) / 8) * _RING_RADIUS
_RECEPTORS = np.column_stack([np.append(_RING.real, 0), np.append(_RING.imag, 0)])
VIEW_SIZE = len(_CELLS) * len(_RECEPTORS) * _CHANNELS


def place_retinas(trace: Trace, phase: float = 0.5) -> Ints:
    """The samples that carry a retina, evenly spaced along the strokes."""
    along = np.cumsum(trace.lengths)
    count = int(np.clip(along[-1] / _SPACING, 4, _MOST_RETINAS))
    stations = (np.arange(count) + phase) * along[-1] / count
    return np.minimum(np.searchsorted(along, stations), len(along) - 1)


def views(trace: Trace, centres: Floats) -> Floats:
    """One row of `VIEW_SIZE` values for a retina at each of `centres`."""
    marks = channels(trace)
    seen = np.empty((len(centres), len(_CELLS), len(_RECEPTORS), _CHANNELS), np.float32)
    places, centres = np.clip(trace.places, -_REACH, _REACH), np.clip(centres, -_REACH, _REACH)
    low, high = places.min(axis=0), places.max(axis=0)
    for level, cell in enumerate(_CELLS):
        corner = low - 4 * cell
        width, height = ((high - corner) / cell + 5).astype(int)
        grid = blurred_map((places - corner) / cell, marks / cell, height, width)
        _read(grid, (centres - corner) / cell, _RECEPTORS, seen, level)
    return np.sqrt(seen, out=seen).reshape(len(centres), VIEW_SIZE)


def channels(trace: Trace) -> Floats:
    """Each sample's length, shared between the two nearest directions; then its end and bend."""
    marks = np.zeros((len(trace.places), _CHANNELS), np.float32)
    direction = trace.headings * (DIRECTIONS / np.pi)
    lower = np.floor(direction)
    rows, share, bins = np.arange(len(marks)), direction - lower, lower.astype(int)
    marks[rows, bins % DIRECTIONS] = trace.lengths * (1 - share)
    marks[rows, (bins + 1) % DIRECTIONS] = trace.lengths * share
    marks[:, -2], marks[:, -1] = trace.ends, trace.bends
    return marks


@kernel
def _spline(fraction: float) -> tuple[float, float, float, float]:
    rest = 1 - fraction
    first, last = rest**3 / 6, fraction**3 / 6
    second = 2 / 3 - fraction**2 + 3 * last
    return first, second, 1 - first - second - last, last


@kernel
def blurred_map(places: Floats, marks: Floats, height: int, width: int) -> Floats:
    """Spread the marks over a grid with a cubic spline. Places must be two cells inside it."""
    grid = np.zeros((height, width, _CHANNELS), np.float32)
    for index in range(len(places)):
        left, top = int(places[index, 0]), int(places[index, 1])
        across, down = _spline(places[index, 0] - left), _spline(places[index, 1] - top)
        for row in range(4):
            for column in range(4):
                weight = np.float32(down[row] * across[column])
                y, x = np.uint32(top + row - 1), np.uint32(left + column - 1)
                for channel in range(_CHANNELS):
                    grid[y, x, channel] += weight * marks[index, channel]
    return grid


@kernel
def _read(grid: Floats, centres: Floats, receptors: Floats, seen: Floats, level: int) -> None:
    for index in range(len(centres)):
        for receptor in range(len(receptors)):
            x = centres[index, 0] + receptors[receptor, 0]
            y = centres[index, 1] + receptors[receptor, 1]
            left, top = np.uint32(x), np.uint32(y)
            right, bottom = np.uint32(left + 1), np.uint32(top + 1)
            dx, dy = np.float32(x - left), np.float32(y - top)
            for c in range(_CHANNELS):
                upper = grid[top, left, c] + dx * (grid[top, right, c] - grid[top, left, c])
                lower = grid[bottom, left, c] + dx * (
                    grid[bottom, right, c] - grid[bottom, left, c]
                )
                seen[index, level, receptor, c] = abs(upper + dy * (lower - upper))
