"""Places small retinas along the strokes, and reads what each one sees around it."""

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.strokes.tracing import RADIUS, Trace

DIRECTIONS = 7
_CHANNELS = 2 * DIRECTIONS + 2  # each light and heavy; then stroke ends, and bending
_REACH = 4 * RADIUS  # anything further from the centre is drawn at this distance
_SPACING = 3.5
_MOST_RETINAS = 400

# Acuity falls outwards, as in an eye: each ring is read from a coarser map than the one within.
_CELLS = (1.7, 3.6, 7.6, 16.0)
_RING_RADIUS = 1.6  # cells
_RING = np.exp(2j * np.pi * np.arange(8) / 8) * _RING_RADIUS
_RECEPTORS = np.column_stack([np.append(_RING.real, 0), np.append(_RING.imag, 0)])
_FLUENCY_SCALES = np.array([1, 4, 16, 64])  # smoothing passes along the stroke
VIEW_SIZE = len(_CELLS) * len(_RECEPTORS) * _CHANNELS + 3 * (len(_FLUENCY_SCALES) - 1)


def place_retinas(trace: Trace, count: int | None = None, phase: float = 0.5) -> Ints:
    """The samples that carry a retina, evenly spaced along the strokes."""
    along = np.cumsum(trace.lengths)
    count = count or int(np.clip(along[-1] / _SPACING, 4, _MOST_RETINAS))
    stations = (np.arange(count) + phase) * along[-1] / count
    return np.asarray(np.minimum(np.searchsorted(along, stations), len(along) - 1))


def views(trace: Trace, samples: Ints) -> Floats:
    """One row of `VIEW_SIZE` values for a retina on each of the samples."""
    marks = channels(trace)
    seen = np.empty((len(samples), len(_CELLS), len(_RECEPTORS), _CHANNELS), np.float32)
    places = np.clip(trace.places, -_REACH, _REACH)
    centres = places[samples]
    low = np.array([places[:, 0].min(), places[:, 1].min()])
    high = np.array([places[:, 0].max(), places[:, 1].max()])
    for level, cell in enumerate(_CELLS):
        corner = low - 4 * cell
        width, height = ((high - corner) / cell + 5).astype(int)
        grid = blurred_map((places - corner) / cell, marks / cell, height, width)
        _read(grid, (centres - corner) / cell, _RECEPTORS, seen, level)
    fluency = _fluency(trace.places, trace.headings, _FLUENCY_SCALES)[samples]
    return np.sqrt(np.hstack([seen.reshape(len(samples), -1), fluency]))


@kernel
def _fluency(places: Floats, headings: Floats, scales: Ints) -> Floats:
    """Line quality around each sample, scale by scale: curvature, its wobble, and reversals."""
    count = len(headings)
    turns, joined = np.zeros(count, np.float32), np.zeros(count + 1, np.float32)
    for index in range(1, count):
        dx, dy = places[index, 0] - places[index - 1, 0], places[index, 1] - places[index - 1, 1]
        turn = (headings[index] - headings[index - 1] + np.pi) % (2 * np.pi) - np.pi
        if dx * dx + dy * dy < 2.5 and abs(turn) < 0.7:  # not a corner, nor the next stroke
            turns[index], joined[index] = turn, 0.25
    quality = np.empty((count, 3 * (len(scales) - 1)), np.float32)
    fine = _diffused(turns, joined, scales[0])
    for level in range(len(scales) - 1):
        coarse = _diffused(fine, joined, scales[level + 1] - scales[level])
        size = _diffused(np.abs(fine), joined, 24)
        wobble = _diffused(np.abs(fine - coarse), joined, 24)
        net = _diffused(fine, joined, 24)
        for index in range(count):
            quality[index, 3 * level] = 8 * size[index]
            quality[index, 3 * level + 1] = 24 * wobble[index]
            quality[index, 3 * level + 2] = 24 * abs(size[index] - abs(net[index]))
        fine = coarse
    return quality


@kernel
def _diffused(values: Floats, joined: Floats, passes: int) -> Floats:
    """Smoothed along the strokes. Nothing flows between samples that are not joined."""
    smooth, flow = values.copy(), np.zeros(len(values) + 1, np.float32)
    for _ in range(passes):
        for index in range(len(smooth) - 1):
            flow[index + 1] = joined[index + 1] * (smooth[index + 1] - smooth[index])
        for index in range(len(smooth)):
            smooth[index] += flow[index + 1] - flow[index]
    return smooth


def channels(trace: Trace) -> Floats:
    """Each sample's length, shared out by direction and pressure; then its end and its bend."""
    return _channels(trace.headings, trace.lengths, trace.pressure, trace.ends, trace.bends)


@kernel
def _channels(
    headings: Floats, lengths: Floats, pressure: Floats, ends: Floats, bends: Floats
) -> Floats:
    marks = np.zeros((len(headings), _CHANNELS), np.float32)
    for index in range(len(headings)):
        direction = headings[index] * (DIRECTIONS / np.pi) + 16 * DIRECTIONS
        lower = int(direction)
        for side in range(2):
            length = lengths[index] * (1 - abs(direction - lower - side))
            light = (lower + side) % DIRECTIONS
            marks[index, light] = length * (1 - pressure[index])
            marks[index, light + DIRECTIONS] = length * pressure[index]
        marks[index, -2], marks[index, -1] = ends[index], bends[index]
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
    depth = marks.shape[1]
    grid = np.zeros(height * width * depth, np.float32)
    patch = np.empty(4 * depth, np.float32)
    for index in range(len(places)):
        left, top = int(places[index, 0]), int(places[index, 1])
        across, down = _spline(places[index, 0] - left), _spline(places[index, 1] - top)
        for column in range(4):
            for channel in range(_CHANNELS):
                patch[column * _CHANNELS + channel] = (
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
    stride, depth = np.uint64(grid.shape[1] * _CHANNELS), np.uint64(_CHANNELS)
    for index in range(len(centres)):
        for receptor in range(len(receptors)):
            x = centres[index, 0] + receptors[receptor, 0]
            y = centres[index, 1] + receptors[receptor, 1]
            dx, dy = np.float32(x - int(x)), np.float32(y - int(y))
            above = np.uint64(y) * stride + np.uint64(x) * depth
            below = above + stride
            to = np.uint64(
                ((index * seen.shape[1] + level) * len(receptors) + receptor) * _CHANNELS
            )
            for c in range(depth):
                upper = flat[above + c] + dx * (flat[above + depth + c] - flat[above + c])
                lower = flat[below + c] + dx * (flat[below + depth + c] - flat[below + c])
                out[to + c] = abs(upper + dy * (lower - upper))
