"""Places small retinas along the strokes, and reads what each one sees around it."""

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.strokes.cues import CHANNELS, FLUENCY_SIZE, channels, fluency, shape_channels
from sigapp.engines.strokes.tracing import RADIUS, Trace

_REACH = 4 * RADIUS  # anything further from the centre is drawn at this distance
_SPACING = 3.5
_MOST_RETINAS = 224
_LEAST_TRUST, _DOUBT_REACH = 0.15, 7  # the latter in samples along the stroke

# Acuity falls outwards, as in an eye: the outer ring is read from a coarser map. Any wider, and
# the network learns its writers' signatures by heart.
_CELLS = (1.5, 3.6)
_RING_RADIUS = 1.6  # cells
_RING = np.exp(2j * np.pi * np.arange(8) / 8) * _RING_RADIUS
_RECEPTORS = np.column_stack([np.append(_RING.real, 0), np.append(_RING.imag, 0)])
VIEW_SIZE = len(_CELLS) * len(_RECEPTORS) * CHANNELS + FLUENCY_SIZE


def place_retinas(trace: Trace, count: int | None = None, phase: float = 0.5) -> Ints:
    """The samples that carry a retina, evenly spaced along the strokes."""
    along = np.cumsum(trace.lengths)
    count = count or int(np.clip(along[-1] / _SPACING, 4, _MOST_RETINAS))
    stations = (np.arange(count) + phase) * along[-1] / count
    return np.asarray(np.minimum(np.searchsorted(along, stations), len(along) - 1))


def trust_of(trace: Trace, samples: Ints) -> Floats:
    """From 1 down: a retina that foreign ink reaches into says less about the hand."""
    nearby = np.convolve(np.pad(trace.unsure, _DOUBT_REACH), np.ones(2 * _DOUBT_REACH + 1), "valid")
    doubt = (nearby[samples] / _DOUBT_REACH).clip(0, 1)
    return np.asarray(1 - (1 - _LEAST_TRUST) * doubt, np.float32)


def views(trace: Trace, samples: Ints) -> Floats:
    """One row of `VIEW_SIZE` values for a retina on each of the samples."""
    seen = np.empty((len(samples), VIEW_SIZE), np.float32)
    _look(trace, samples, _CELLS, seen)
    seen[:, -FLUENCY_SIZE:] = fluency(trace)[samples]
    return np.sqrt(seen, out=seen)


def shapes(trace: Trace, samples: Ints, cell: float) -> Floats:
    """Only which way the strokes run and bend round each sample, at one acuity."""
    seen = np.empty((len(samples), len(_RECEPTORS), CHANNELS), np.float32)
    _look(trace, samples, (cell,), seen.reshape(len(samples), -1))
    return np.asarray(np.sqrt(shape_channels(seen)).reshape(len(samples), -1))


def _look(trace: Trace, samples: Ints, cells: tuple[float, ...], seen: Floats) -> None:
    marks, places = channels(trace), np.clip(trace.places, -_REACH, _REACH)
    centres = places[samples]
    low = np.array([places[:, 0].min(), places[:, 1].min()])
    high = np.array([places[:, 0].max(), places[:, 1].max()])
    for level, cell in enumerate(cells):
        corner = low - 4 * cell
        width, height = ((high - corner) / cell + 5).astype(int)
        grid = blurred_map((places - corner) / cell, marks / cell, height, width)
        _read(grid, (centres - corner) / cell, _RECEPTORS, seen, level)


@kernel
def _spline(fraction: float) -> tuple[float, float, float, float]:
    rest = 1 - fraction
    first, last = rest**3 / 6, fraction**3 / 6
    second = 2 / 3 - fraction**2 + 3 * last
    return first, second, 1 - first - second - last, last


@kernel
def blurred_map(places: Floats, marks: Floats, height: int, width: int) -> Floats:
    """Spread the marks over a grid with a cubic spline. Places must be two cells inside it."""
    depth = CHANNELS  # a constant, which the loops are compiled for
    grid = np.zeros(height * width * depth, np.float32)
    patch = np.empty(4 * depth, np.float32)
    for index in range(len(places)):
        left, top = int(places[index, 0]), int(places[index, 1])
        across, down = _spline(places[index, 0] - left), _spline(places[index, 1] - top)
        for column in range(4):
            for channel in range(CHANNELS):
                patch[column * CHANNELS + channel] = (
                    np.float32(across[column]) * marks[index, channel]
                )
        # Flat runs and unsigned indices let these loops compile to vector code.
        for row in range(4):
            start, weight = (
                np.uint64(((top + row - 1) * width + left - 1) * depth),
                np.float32(down[row]),
            )
            for offset in range(np.uint64(4 * depth)):
                grid[start + offset] += weight * patch[offset]
    return grid.reshape(height, width, depth)


@kernel
def _read(grid: Floats, centres: Floats, receptors: Floats, seen: Floats, level: int) -> None:
    flat, out = grid.reshape(-1), seen.reshape(-1)
    stride, depth = np.uint64(grid.shape[1] * CHANNELS), np.uint64(CHANNELS)
    for index in range(len(centres)):
        for receptor in range(len(receptors)):
            x = centres[index, 0] + receptors[receptor, 0]
            y = centres[index, 1] + receptors[receptor, 1]
            dx, dy = np.float32(x - int(x)), np.float32(y - int(y))
            above = np.uint64(y) * stride + np.uint64(x) * depth
            below = above + stride
            to = np.uint64(index * seen.shape[1] + (level * len(receptors) + receptor) * CHANNELS)
            for c in range(depth):
                upper = flat[above + c] + dx * (flat[above + depth + c] - flat[above + c])
                lower = flat[below + c] + dx * (flat[below + depth + c] - flat[below + c])
                out[to + c] = abs(upper + dy * (lower - upper))
