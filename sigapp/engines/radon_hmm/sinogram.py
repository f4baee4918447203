"""From a retina's ink to its sequence of observations.

A sinogram has one row for each angle. At angle a the ink is projected on the direction
(cos a, -sin a), with y downwards: at 0 degrees the beams run vertically, as in scikit-image.
"""

from functools import cache

import numpy as np

from sigapp.arrays import Floats, kernel
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.zoning import Retina


@cache
def _pen_profile(width: int) -> Floats:
    """The projection of a round pen's dot; one unit of path leaves `width` units of ink."""
    reach = width // 2
    chords = np.sqrt((width / 2 + 0.25) ** 2 - np.arange(-reach, reach + 1) ** 2)
    return np.asarray(chords * width / chords.sum(), np.float32)


@kernel
def _project(points: Floats, lengths: Floats, pen: Floats, angles: int, reach: int) -> Floats:
    # The transform is linear, so the bare path is projected and the pen applied afterwards.
    bins = 2 * reach + 1
    sinogram = np.zeros((angles, bins), np.float32)
    path = np.empty(bins + len(pen), np.float32)
    xs, ys = points[:, 0].copy(), points[:, 1].copy()
    lower, upper_share = np.empty(len(xs), np.uint32), np.empty(len(xs), np.float32)
    origin = np.float32(reach + len(pen) // 2)
    for angle in range(angles):
        cos = np.float32(np.cos(np.pi * angle / angles))
        sin = np.float32(np.sin(np.pi * angle / angles))
        for index in range(len(xs)):
            position = xs[index] * cos - ys[index] * sin + origin
            whole = np.int32(position)
            lower[index] = whole
            upper_share[index] = (position - np.float32(whole)) * lengths[index]
        path[:] = 0
        for index in range(len(xs)):
            at = lower[index]
            path[at] += lengths[index] - upper_share[index]
            path[at + np.uint32(1)] += upper_share[index]
        row = sinogram[angle]
        for tap in range(len(pen)):
            weight, shifted = pen[tap], path[tap:]
            for place in range(bins):
                row[place] += weight * shifted[place]
    return sinogram


def radon(retina: Retina, settings: Settings) -> Floats:
    """The discrete Radon transform over half a turn. The middle bin is the retina's centre."""
    reach = int(retina.radius) + settings.pen_width // 2 + 2
    pen = _pen_profile(settings.pen_width)
    return _project(retina.points, retina.lengths, pen, settings.angles, reach)


@kernel
def decimate(sinogram: Floats, dimension: int) -> Floats:
    """Drop each projection's zeros, and stretch what is left to `dimension` values."""
    stretched = np.zeros((len(sinogram), dimension), np.float32)
    kept = np.zeros(sinogram.shape[1] + 1, np.float32)
    following, lower = kept[1:], np.empty(dimension, np.uint32)
    share, above = np.empty(dimension, np.float32), np.empty(dimension, np.float32)
    for angle in range(len(sinogram)):
        row, out = sinogram[angle], stretched[angle]
        count = np.uint64(0)
        for place in range(len(row)):
            kept[count] = row[place]
            count += np.uint64(row[place] > 0)
        if count == 0:
            continue
        step = np.float32((count - 1.0) / (dimension - 1))
        # Separate loops, so that all but the look-ups run on vectors.
        for place in range(dimension):
            position = np.float32(np.int32(place)) * step
            whole = np.int32(position)
            lower[place], share[place] = whole, position - np.float32(whole)
        for place in range(dimension):
            out[place], above[place] = kept[lower[place]], following[lower[place]]
        for place in range(dimension):
            out[place] += share[place] * (above[place] - out[place])
    return stretched


@kernel
def _variance(values: Floats) -> float:
    total = squares = 0.0
    for angle in range(len(values)):
        row, row_total, row_squares = values[angle], np.float32(0), np.float32(0)
        for place in range(len(row)):
            row_total += row[place]
            row_squares += row[place] * row[place]
        total += float(row_total)
        squares += float(row_squares)
    return max(squares / values.size - (total / values.size) ** 2, 0.0)


@kernel
def fold(rows: Floats, gain: float = 1.0) -> Floats:
    """Split each row into its even and odd part: (2, rows, half the length).

    Distances are unchanged, and reflecting a row only negates its odd part. So the second half
    turn of a sequence need never be stored or multiplied.
    """
    count, half = len(rows), rows.shape[1] // 2
    folded = np.empty((2, count, half), np.float32)
    factor = np.float32(gain * np.sqrt(0.5))
    for index in range(count):
        row, even, odd = rows[index], folded[0, index], folded[1, index]
        for place in range(half):
            near, far = row[place], row[np.uint64(2 * half - 1 - place)]
            even[place] = (near + far) * factor
            odd[place] = (near - far) * factor
    return folded


def whole_turn(folded: Floats) -> Floats:
    """Folded observations or state means, written out as the paper's periodic sequence."""
    even, odd = folded * 0.5**0.5
    half_turn = np.hstack([even + odd, (even - odd)[:, ::-1]])
    return np.vstack([half_turn, half_turn[:, ::-1]])


def observe(retina: Retina, settings: Settings) -> Floats:
    """The retina's normalised observations, folded. An empty retina gives zeros."""
    stretched = decimate(radon(retina, settings), retina.dimension)
    variance = _variance(stretched)
    divisor = variance if settings.normalise_by == "variance" else variance**0.5
    return fold(stretched, 1 / divisor if divisor else 0.0)
