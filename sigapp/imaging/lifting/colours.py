"""Splits ink of several colours into layers, so that a stamp can be told from the pen."""

import cv2
import numpy as np

from sigapp.arrays import Floats, Ints, Pixels, kernel
from sigapp.imaging.lifting.filters import closed, quantiles
from sigapp.imaging.lifting.paper import on_uneven_paper
from sigapp.imaging.lifting.strokes import Strokes

# A hue is the ink's optical density in red, green and blue, as shares of their sum. Densities
# add where inks overlap, so a mixture lies on the line between its two hues.
_DENSITY = -np.log(1 - np.minimum(np.arange(256), 235) / 255).astype(np.float32)
_APART = 0.13  # one pen's hues lie closer together than this
_LEAST_SHARE = 0.06
_MOST_HUES = 3


def colour_layers(
    strokes: Strokes, pixels: Pixels, reach: int
) -> tuple[list[Floats], list[Strokes]]:
    """The hues and the ink of each, or nothing if there is only one."""
    if pixels.ndim == 2 or not strokes.is_inside.any():
        return [], []
    x, y = strokes.marks.x[strokes.is_inside], strokes.marks.y[strokes.is_inside]
    # A first look takes the paper for one tone, which is enough to pass a single pen.
    paper = [max(quantiles(pixels[::8, ::8, channel], 0.7)[0], 1) for channel in range(3)]
    tables = _DENSITY[np.clip(255 - np.arange(256) * 255 // np.c_[paper], 0, 255)]
    cell = max(round(2.5 * strokes.pen), 6)
    if len(_hues(_cell_densities(pixels.copy(), tables, x, y, cell))) < 2:
        return [], []
    dark = on_uneven_paper(pixels, reach)
    hues = _hues(_cell_densities(dark, np.tile(_DENSITY, (3, 1)), x, y, cell))
    if len(hues) < 2:
        return [], []

    # JPEG keeps colour at half the resolution, so hue is judged over a small neighbourhood.
    density = cv2.GaussianBlur(_DENSITY[dark], (0, 0), max(0.3 * strokes.pen, 0.8))
    hue = (density + 1e-4) / (density + 1e-4).sum(axis=2, keepdims=True)
    return hues, [_layer(strokes, hue, own, [h for h in hues if h is not own]) for own in hues]


def _layer(strokes: Strokes, hue: Floats, own: Floats, others: list[Floats]) -> Strokes:
    shares = [(hue - other) @ (own - other) / np.sum((own - other) ** 2) for other in others]
    weight = np.clip((np.min(shares, axis=0) - 0.3) / 0.3, 0, 1)
    dark = (strokes.dark * weight).astype(np.uint8)
    # Under a much darker ink this one's hue is lost, so close the gaps that crossings leave.
    mended = np.minimum(closed(dark, strokes.pen), strokes.dark)
    return strokes.retraced(np.where(strokes.dark > 0.6 * strokes.level, mended, dark))


def _hues(cells: Floats) -> list[Floats]:
    """The distinct hues that each make up a fair part of the ink, the commonest first."""
    totals = cells.sum(axis=1)
    solid = totals > 0.4 * np.median(totals)
    hues = cells[solid] / totals[solid, None]
    if len(hues) < 10 or hues.var(axis=0).sum() < _LEAST_SHARE * _APART**2:
        return []
    hues = hues[:: len(hues) // 300 + 1]
    distance = np.linalg.norm(hues[:, None] - hues, axis=2)
    near = distance < _APART / 3
    support = near.mean(axis=1)
    found: list[Floats] = []
    while len(found) < _MOST_HUES and support.max() >= _LEAST_SHARE:
        commonest = support.argmax()
        found.append(hues[near[commonest]].mean(axis=0))
        support[distance[commonest] < _APART] = 0
    if len(found) == _MOST_HUES:
        found = [hue for index, hue in enumerate(found) if not _is_mixture(found, index)]
    return found


def _is_mixture(hues: list[Floats], index: int) -> bool:
    first, second = (np.linalg.norm(hues[index] - hues[index - step]) for step in (1, 2))
    return bool(first + second < 1.1 * np.linalg.norm(hues[index - 1] - hues[index - 2]))


@kernel
def _cell_densities(pixels: Pixels, tables: Floats, xs: Ints, ys: Ints, cell: int) -> Floats:
    """The sum of the ink's densities in each square cell that holds any."""
    columns = pixels.shape[1] // cell + 1
    rows = np.full((pixels.shape[0] // cell + 1) * columns, -1)
    sums = np.zeros((min(len(rows), len(xs)), 3), np.float32)
    count = 0
    for index in range(len(xs)):
        x, y = xs[index], ys[index]
        at = y // cell * columns + x // cell
        if rows[at] < 0:
            rows[at], count = count, count + 1
        for channel in range(3):
            sums[rows[at], channel] += tables[channel, pixels[y, x, channel]]
    return sums[:count]
