"""Finds typed and printed words, by the feet and heads of their letters.

In type, the lowest points of the outlines stand exactly on one line and the highest on another,
and they still do where a signature runs through the letters and joins them up.
"""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.strokes import Strokes

_CERTAIN = 24.0
_SURE = 15.0  # a row with this score is removed
_PROBABLE = 13.0  # handwriting all but never reaches it: such a row is reported
_LIKELY = 8.5  # enough where the letters are separate, and small beside the signature
_STEEPEST = 0.5
_LOWEST, _TALL, _TALLEST = 5, 30, 60  # of letters, in pixels
_MOST_TIPS = 1200
_MOST_ROWS = 30


@dataclass(frozen=True, eq=False)
class Print:
    letters: Bools  # for each mark: it is print and nothing else
    tangled: Bools  # for each pixel of the marks: it lies in a row of print, in a larger mark


def find_print(strokes: Strokes) -> Print | None:
    marks = strokes.marks
    feet, heads = _tips_of(strokes, 1), _tips_of(strokes, -1)
    letters, tangled = np.zeros(len(marks), np.bool_), np.zeros(len(marks.x), np.bool_)
    found, tallest = False, _TALLEST
    for _ in range(_MOST_ROWS if len(feet) < _MOST_TIPS else 0):  # more are noise, or a whole page
        score, start, stop, offset, slope, size = _best_row(feet, heads, tallest)
        if score < _LIKELY:
            break
        row = start, stop, offset, slope
        if _is_strokes(strokes.mask, *row, size):
            if size > _TALL and strokes.has_context:  # the heads may be those of the row before
                tallest = _TALL - 1
            else:
                feet = _outside(feet, *row, 0)
            continue
        feet, heads = _outside(feet, *row, size), _outside(heads, *row, size)
        score -= max(size - _TALL, 0) / 5  # tall rows arise more easily by chance
        rise = offset + slope * marks.x - marks.y
        # The row's height may be that of small letters, so leave room for capitals and tails.
        fits = marks.share((rise > -0.5 * size - 1) & (rise < 1.6 * size + 1)) > 0.97
        fits &= marks.extent < 12 * size
        start, stop = _reach(marks, fits, start, stop, size)
        fits &= (marks.edges[2] > start) & (marks.edges[0] < stop)
        in_row = (rise > -1) & (rise < size + 1) & (marks.x > start) & (marks.x < stop)
        # Scanned coarsely, a level hand is in line too; but then the row is most of what there is.
        if score < _CERTAIN and in_row[strokes.is_inside].mean() > 0.45:
            continue
        if score >= _SURE or (abs(slope) < 0.04 and _stands_apart(marks, fits, in_row, size)):
            letters |= fits
        elif score < _PROBABLE:
            continue
        tangled |= in_row
        found = True
    return Print(letters, tangled & ~np.repeat(letters, marks.area)) if found else None


def _outside(
    tips: Floats, start: float, stop: float, offset: float, slope: float, size: float
) -> Floats:
    x, y = tips.T
    rest: Floats = tips[
        (np.abs(offset + slope * x - y - size / 2) > size / 2 + 2) | (x < start) | (x > stop)
    ]
    return rest


def _is_strokes(
    mask: Bools, start: float, stop: float, offset: float, slope: float, size: float
) -> bool:
    """The ragged edges of long strokes have tips in line too, but no letters between them."""
    x = np.arange(int(start), int(stop))
    rises = np.c_[[0, 1, 2, size / 2, size - 3, size - 2, size - 1]]
    rows = mask[np.clip(np.rint(offset + slope * x - rises).astype(int), 0, len(mask) - 1), x]
    foot, waist, head = rows[:3].any(axis=0), rows[3], rows[4:].any(axis=0)
    if waist.mean() < 0.18 or max(foot.mean(), head.mean()) > 0.93:
        return True
    return bool(np.count_nonzero(np.diff(waist)) / 2 < max(6, 0.62 * len(x) / size))


def _stands_apart(marks: Marks, fits: Bools, in_row: Bools, size: float) -> bool:
    """A neat hand lines up a few letters too, but those are as tall as the rest of it."""
    _, top, _, bottom = marks.edges
    if fits.sum() < 4 or size > 0.3 * (bottom - top).max():
        return False
    are_letters = np.median(marks.extent[fits]) < 1.5 * size
    return bool(are_letters and np.repeat(fits, marks.area)[in_row].mean() > 0.6)


def _reach(
    marks: Marks, fits: Bools, start: float, stop: float, size: float
) -> tuple[float, float]:
    """Follow the row both ways for as long as marks of its height go on."""
    left, _, right, _ = marks.edges
    while True:
        near = fits & (right > start - 2.5 * size) & (left < stop + 2.5 * size)
        grown = float(min([start, *left[near]])), float(max([stop, *right[near]]))
        if grown == (start, stop):
            return grown
        start, stop = grown


def _tips_of(strokes: Strokes, towards: int) -> Floats:
    """The (x, y) of each point where an outline turns back, downwards or up, from left to right."""
    tips = np.empty((_MOST_TIPS, 2))
    tips = tips[: _tips(strokes.mask, strokes.marks.x, strokes.marks.y, towards, tips)]
    return tips[tips[:, 0].argsort()]


@kernel
def _tips(mask: Bools, xs: Ints, ys: Ints, towards: int, tips: Floats) -> int:
    height, width = mask.shape
    count = 0
    for index in range(len(xs)):
        first, y = xs[index], ys[index]
        beyond = y + towards
        if first == 0 or not 0 <= beyond < height or count == len(tips):
            continue
        if mask[y, first - 1] | mask[beyond, first] | mask[beyond, first - 1]:
            continue
        x = first
        while x < width - 1 and mask[y, x] and not mask[beyond, x + 1]:
            x += 1
        if not mask[y, x]:
            tips[count, 0], tips[count, 1] = (first + x - 1) / 2, y
            count += 1
    return count


@kernel
def _best_row(
    feet: Floats, heads: Floats, tallest: int
) -> tuple[float, float, float, float, float, float]:
    """Score, first and last x, baseline (offset and slope) and height of the likeliest row.

    The score counts the feet and the heads in line, less those that chance would put there.
    """
    best = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    rises = np.empty(_TALLEST + 3, np.int64)
    stride = 1 + len(feet) // 250  # among many feet, a sample of the pairs finds the rows
    for first in range(0, len(feet), stride):
        start, base = feet[first, 0], feet[first, 1]
        for last in range(first + 4, len(feet), stride):
            stop = feet[last, 0]
            if stop - start > 500:
                break
            slope = (feet[last, 1] - base) / max(stop - start, 1.0)
            if abs(slope) > (_STEEPEST if len(feet) < 200 else 0.04):
                continue
            offset = base - slope * start
            standing = astray = 0
            for other in range(first, last + 1):
                miss = abs(offset + slope * feet[other, 0] - feet[other, 1])
                standing, astray = standing + (miss <= 1), astray + (1 < miss <= 5)
            if standing < 5 or 2 * standing <= best[0]:
                continue
            for rise in range(len(rises)):
                rises[rise] = 0
            for other in range(len(heads)):
                rise = int(offset + slope * heads[other, 0] - heads[other, 1] + 0.5)
                if 0 <= rise < len(rises) and start - 8 <= heads[other, 0] <= stop + 8:
                    rises[rise] += 1
            nearest = 0
            for size in range(_LOWEST, tallest):
                level = rises[size] + rises[size + 1]
                # Heads far above a good many others are those of the row before.
                if size // 2 >= _LOWEST:
                    nearest = max(nearest, rises[size // 2] + rises[size // 2 + 1])
                if level < 4 or (size > _TALL and level < 2 * nearest):
                    continue
                chance = astray + rises[size - 2] + rises[size - 3] + rises[size + 3]
                sparse = (stop - start) / size
                score = standing + min(level, standing) - 0.5 * chance - 0.12 * sparse
                if score > best[0] and 2.5 < sparse < 2.5 * standing:
                    best = (score, start, stop, offset, slope, size + 1.0)
    return best
