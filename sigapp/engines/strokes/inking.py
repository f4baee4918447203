"""Reads the grey of the ink along its centre line: where its middle is, and how heavy it lies."""

import numpy as np

from sigapp.arrays import Floats, Ints, Pixels, kernel
from sigapp.imaging.ink import Ink

AMOUNT, DARKNESS, WIDTH = range(3)
"""The columns of `inking`."""

_PULL, _FURTHEST_PULL = 1.4, 0.7  # a window lessens the offset; thinning errs by under a pixel


def on_the_ridge(ink: Ink) -> Floats:
    """The centre line between the pixels, whose grid would otherwise pass for tremor."""
    pixels = ink.centre_line
    moments = _moments(ink.density, pixels.astype(np.int64), max(0.5 * ink.pen_width, 1.0))
    offsets = _PULL * moments[:, 1:] / (moments[:, :1] + 1e-6)
    return np.asarray(pixels + offsets.clip(-_FURTHEST_PULL, _FURTHEST_PULL))


def inking(ink: Ink, places: Floats) -> Floats:
    """The amount of ink across the stroke, its darkness in the middle, and its width.

    Each runs from 0 to 1 against the rest of the same signature. Their level and their spread
    belong to the pen, and are divided out. Only the pattern is the hand's.
    """
    spots = np.rint(places).astype(np.int64)
    amount, darkness, around = (
        _moments(ink.density, spots, max(share * ink.pen_width, least))[:, 0]
        for share, least in ((0.45, 0.7), (0.18, 0.6), (0.7, 1.0))
    )
    values = np.stack([amount, darkness, 200 * around / (darkness + 20)])
    low, middle, high = np.sort(values)[:, len(spots) * np.array([1, 2, 3]) // 4].T[..., None]
    pattern = (1 + np.tanh((values - middle) / (0.8 * (high - low) + 0.05 * middle + 1))) / 2
    return np.ascontiguousarray(pattern.T)


@kernel
def _moments(image: Pixels, spots: Ints, sigma: float) -> Floats:
    """A Gaussian blur of the image at these few pixels only, and its moments in x and y."""
    reach = int(2.5 * sigma + 0.5)
    taps, levers = np.empty((2, 2 * reach + 1), np.float32)
    for index in range(len(taps)):
        taps[index] = np.exp(-0.5 * ((index - reach) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
        levers[index] = taps[index] * (index - reach)
    moments = np.empty((len(spots), 3), np.float32)
    for index in range(len(spots)):
        left, top = spots[index, 0] - reach, spots[index, 1] - reach
        first, last = max(left, 0), min(left + len(taps), image.shape[1])
        total = across = down = np.float32(0)
        for y in range(max(top, 0), min(top + len(taps), len(image))):
            row = leverage = np.float32(0)
            for x in range(np.uint64(first), np.uint64(last)):
                value, tap = np.float32(image[np.uint64(y), x]), np.uint64(np.int64(x) - left)
                row += taps[tap] * value
                leverage += levers[tap] * value
            total += taps[y - top] * row
            across += taps[y - top] * leverage
            down += levers[y - top] * row
        moments[index, 0], moments[index, 1], moments[index, 2] = total, across, down
    return moments
