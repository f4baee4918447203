"""Finds typed and printed words: small marks that stand exactly on one line."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.imaging.lifting.strokes import Strokes

_FEWEST_LETTERS = 5
_BEYOND_A_HAND = 9
_MOST_MARKS = 400  # of a page full of print, the largest are enough to find its lines
_MOST_ROWS = 30


@dataclass(frozen=True, eq=False)
class Print:
    letters: Bools  # for each mark: it is print and nothing else
    tangled: Bools  # for each pixel of the marks: it lies in a row of print, in a larger mark


def find_print(strokes: Strokes) -> Print | None:
    marks = strokes.marks
    if len(marks) < _FEWEST_LETTERS:
        return None
    left, top, right, bottom = marks.edges
    height, width = bottom - top, right - left
    tallest = 0.45 * max(height.max(), 0.25 * strokes.inside.width)
    free = (height >= 5) & (height <= tallest) & (width <= 6 * height)
    free &= marks.length >= 1.2 * height * (width > 0.4 * height)
    free[np.argsort(-marks.area * free)[_MOST_MARKS:]] = False
    letters, tangled = np.zeros(len(marks), np.bool_), np.zeros(len(marks.x), np.bool_)

    for _ in range(_MOST_ROWS):
        if free.sum() < _FEWEST_LETTERS:
            break
        centre = (left + right) / 2
        members, offset, slope = _best_row(centre[free], bottom[free], height[free], width[free])
        row = np.flatnonzero(free)[members]
        if len(row) < _FEWEST_LETTERS:
            break
        size = float(height[row].max())
        # A neat hand can line up a few letters too, but those are as tall as the rest of it.
        if size > 0.33 * height.max() and len(row) < _BEYOND_A_HAND:
            free[row] = False
            continue
        rise = offset + slope * marks.x - marks.y
        in_band = (rise > -0.45 * size) & (rise < 1.3 * size + 1)
        if size < 1.15 * np.median(height[row]) and _holds_taller(height, bottom, row):
            in_band = (rise > -0.5 * size) & (rise < 1.65 * size)
        fits = marks.share(in_band) > 0.97
        start, stop = _reach(left, right, fits, int(left[row].min()), int(right[row].max()), size)
        fits &= (right > start) & (left < stop)
        fits[row] = True
        letters |= fits
        free &= ~fits
        tangled |= (
            (rise > -1) & (rise < size + 1) & (marks.x > start - size) & (marks.x < stop + size)
        )

    if not letters.any():
        return None
    return Print(letters, tangled & ~np.repeat(letters, marks.area))


def _holds_taller(height: Ints, bottom: Ints, row: Ints) -> bool:
    """Whether capitals stand on the same line, so that the row's letters are small ones."""
    size = height[row].max()
    on_line = (bottom >= bottom[row].min() - 1) & (bottom <= bottom[row].max() + 1)
    return bool((on_line & (height > 1.15 * size) & (height < 1.65 * size)).any())


def _reach(
    left: Ints, right: Ints, fits: Bools, start: int, stop: int, size: float
) -> tuple[int, int]:
    """Follow the row both ways for as long as marks of its height go on."""
    while True:
        near = fits & (right > start - 2.5 * size) & (left < stop + 2.5 * size)
        grown = int(left[near].min(initial=start)), int(right[near].max(initial=stop))
        if grown == (start, stop):
            return grown
        start, stop = grown


@kernel
def _best_row(
    centre: Floats, bottom: Ints, height: Ints, width: Ints
) -> tuple[Bools, float, float]:
    """The most marks that share a baseline and one of two heights, and that baseline."""
    count = len(centre)
    best, trial = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    most, offset, slope = 0, 0.0, 0.0
    for first in range(count):
        size = height[first]
        slack = 0.6 + 0.025 * size
        for second in range(count):
            run, fall = centre[second] - centre[first], bottom[second] - bottom[first]
            if not 2 * size < run < 25 * size or abs(fall) > 0.06 * run:
                continue
            if abs(height[second] - size) > slack:
                continue
            members = alike = 0
            covered, start, stop = 0.0, centre[first], centre[second]
            for other in range(count):
                along = centre[other] - centre[first]
                trial[other] = (
                    abs(bottom[other] - bottom[first] - fall / run * along) <= slack
                    and 0.6 * size < height[other] < 1.6 * size
                    and -10 * size < along < run + 10 * size
                )
                if trial[other]:
                    members += 1
                    alike += abs(height[other] - size) <= slack
                    covered += width[other]
                    start, stop = min(start, centre[other]), max(stop, centre[other])
            if members > most and alike >= 4 and covered > 0.2 * (stop - start):
                most, slope = members, fall / run
                offset = bottom[first] - slope * centre[first]
                best, trial = trial, best
    return best, offset, slope
