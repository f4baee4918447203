"""What each sample of the strokes shows to a retina."""

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.engines.strokes.inking import AMOUNT, DARKNESS, WIDTH
from sigapp.engines.strokes.tracing import Trace

DIRECTIONS = 7
# Where each group of channels starts. A vector takes four: right, left, down and up.
_LIGHT, _HEAVY, _BEND, _END, _DARK, _WIDE, _SWELL = 0, 7, 14, 18, 22, 24, 26
_WOBBLE, _JUNCTION = 30, 31
CHANNELS = 32

_FLUENCY_SCALES = np.array([1, 4, 16, 64])  # smoothing passes along the stroke
FLUENCY_SIZE = 3 * (len(_FLUENCY_SCALES) - 1)
_CORNER = 0.7  # radians from one sample to the next


def channels(trace: Trace) -> Floats:
    """Each sample's length by direction and amount of ink; which way it bends, ends and swells;
    its darkness, width and wobble; and whether strokes meet there. None depends on which way
    along the stroke the pen went."""
    return _channels(trace.headings, trace.lengths, trace.ends, trace.joined, trace.inking)


def shape_channels(cues: Floats) -> Floats:
    """Direction and bend, whatever the ink; along the last axis."""
    directions = cues[..., _LIGHT:_HEAVY] + cues[..., _HEAVY:_BEND]
    return np.concatenate([directions, cues[..., _BEND:_END]], axis=-1)


@kernel
def _channels(
    headings: Floats, lengths: Floats, ends: Floats, joined: Bools, inking: Floats
) -> Floats:
    cues = np.zeros((len(headings), CHANNELS), np.float32)
    cos, sin = np.cos(headings), np.sin(headings)
    amount = _diffused(inking[:, AMOUNT].copy(), joined, 6)
    fine = _diffused(_turns(headings, joined).clip(-0.3, 0.3), joined, 2)
    wobble = np.abs(fine - _diffused(fine, joined, 24))
    for index in range(len(headings)):
        row, length, heavy = cues[index], lengths[index], inking[index, AMOUNT]
        direction = headings[index] * (DIRECTIONS / np.pi) + 16 * DIRECTIONS
        lower = int(direction)
        for side in range(2):
            share, way = length * (1 - abs(direction - lower - side)), (lower + side) % DIRECTIONS
            row[_LIGHT + way], row[_HEAVY + way] = share * (1 - heavy), share * heavy
        for start, value in ((_DARK, inking[index, DARKNESS]), (_WIDE, inking[index, WIDTH])):
            row[start], row[start + 1] = 0.7 * length * value**2, 0.7 * length * (1 - value) ** 2
        before, after = index - joined[index], index + joined[index + 1]
        _put(row, _BEND, 0.8, cos[after] - cos[before], sin[after] - sin[before])
        _put(row, _SWELL, 2 * (amount[after] - amount[before]), cos[index], sin[index])
        row[_WOBBLE] = 8 * wobble[index] * length
        row[_JUNCTION] = max(2 - (after - before) - ends[index], 0) / 2
        if before == after:  # a dot ends in every direction
            row[_END : _END + 4] = ends[index] / 3
        else:
            _put(row, _END, ends[index] * (1.5 if before < index else -1.5), cos[index], sin[index])
    return cues


@kernel
def _put(row: Floats, start: int, scale: float, x: float, y: float) -> None:
    row[start], row[start + 1] = max(scale * x, 0), max(-scale * x, 0)
    row[start + 2], row[start + 3] = max(scale * y, 0), max(-scale * y, 0)


def fluency(trace: Trace) -> Floats:
    """Line quality around each sample, scale by scale: curvature, its wobble, and reversals."""
    return _fluency(trace.headings, trace.joined, _FLUENCY_SCALES)


@kernel
def _fluency(headings: Floats, joined: Bools, scales: Ints) -> Floats:
    count, turns = len(headings), _turns(headings, joined)
    smooth = joined.copy()
    smooth[:-1] &= np.abs(turns) < _CORNER
    quality = np.empty((count, 3 * (len(scales) - 1)), np.float32)
    fine = _diffused(turns * smooth[:-1], smooth, scales[0])
    for level in range(len(scales) - 1):
        coarse = _diffused(fine, smooth, scales[level + 1] - scales[level])
        size = _diffused(np.abs(fine), smooth, 24)
        wobble = _diffused(np.abs(fine - coarse), smooth, 24)
        net = _diffused(fine, smooth, 24)
        for index in range(count):
            quality[index, 3 * level] = 8 * size[index]
            quality[index, 3 * level + 1] = 24 * wobble[index]
            quality[index, 3 * level + 2] = 24 * abs(size[index] - abs(net[index]))
        fine = coarse
    return quality


@kernel
def _turns(headings: Floats, joined: Bools) -> Floats:
    """Radians from the sample before."""
    turns = np.zeros(len(headings), np.float32)
    for index in range(1, len(headings)):
        turn = headings[index] - headings[index - 1]
        turns[index] = joined[index] * (turn - 2 * np.pi * np.rint(turn / (2 * np.pi)))
    return turns


@kernel
def _diffused(values: Floats, joined: Bools, passes: int) -> Floats:
    """Smoothed along the strokes. Nothing flows between samples that are not joined."""
    smooth, flow = values.copy(), np.zeros(len(joined), np.float32)
    rates = joined * np.float32(0.25)
    for _ in range(passes):
        for index in range(len(smooth) - 1):
            flow[index + 1] = rates[index + 1] * (smooth[index + 1] - smooth[index])
        for index in range(len(smooth)):
            smooth[index] += flow[index + 1] - flow[index]
    return smooth
