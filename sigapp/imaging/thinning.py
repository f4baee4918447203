"""Thins strokes to their centre line, visiting only ink pixels.

The result is that of `skimage.morphology.thin`, which takes some forty times as long.
"""

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, Pixels, kernel


def _guo_hall_table() -> Bools:
    """Whether a pixel may go, by half-pass and by its eight neighbours (Guo and Hall, 1989)."""
    # Bit 0 is east, and the others follow anticlockwise.
    x = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = x[0::2], x[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    crossings = (~sides & (corners | next_sides)).sum(axis=0)
    neighbours = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    simple = (crossings == 1) & (neighbours >= 2) & (neighbours <= 3)
    first, second = (x[1] | x[2] | ~x[7]) & x[0], (x[5] | x[6] | ~x[3]) & x[4]
    return np.stack([simple & ~first, simple & ~second])


_REMOVABLE = _guo_hall_table()


@kernel
def _peel(image: Pixels, ink: Ints, width: int, removable: Bools) -> Ints:
    around = (1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1)
    doomed = np.empty_like(ink)
    count, half, idle = len(ink), 0, 0
    while idle < 2:
        kept = lost = 0
        for index in range(count):
            at = ink[index]
            code = 0
            for bit in range(8):
                code |= image[at + around[bit]] << bit
            if removable[half, code]:
                doomed[lost] = at
                lost += 1
            else:
                ink[kept] = at
                kept += 1
        for index in range(lost):
            image[doomed[index]] = 0
        count, half, idle = kept, 1 - half, 0 if lost else idle + 1
    return ink[:count]


def centre_line(mask: Bools) -> Floats:
    """The (x, y) of the thinned mask's pixels in raster order, as float32."""
    height, width = mask.shape[0] + 2, mask.shape[1] + 2
    padded = np.zeros((height, width), np.bool_)
    padded[1:-1, 1:-1] = mask
    kept = _peel(padded.view(np.uint8).ravel(), np.flatnonzero(padded), width, _REMOVABLE)
    points = np.empty((len(kept), 2), np.float32)
    points[:, 1], points[:, 0] = np.divmod(kept - width - 1, width)
    return points
