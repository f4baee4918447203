"""Finds straight lines within a few degrees of level or upright, whoever drew them."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, Pixels, kernel
from sigapp.imaging.lifting.strokes import Strokes

_STEEPEST = 0.09  # five degrees
_NEAR = 1.5  # pixels from a line within which a point may belong to it
_SHORTEST = 40
_MOST_LINES = 40


@dataclass(frozen=True, eq=False)
class Line:
    """Coordinates run along the line and across it, so x and y swap for an upright one."""

    upright: bool
    start: int
    middle: Floats  # across, for each pixel along
    thickness: float
    wobble: float  # root mean square distance of the ink's middle from a straight line
    roughness: float  # and from a gentle curve, such as a photographed page gives
    cover: float  # the share of its length on which it is seen alone
    is_even: bool  # unbroken, or dotted throughout, as the headlines of separate words are not

    @property
    def length(self) -> int:
        return len(self.middle)

    @property
    def stop(self) -> int:
        return self.start + self.length

    @property
    def slope(self) -> float:
        return float(abs(self.middle[-1] - self.middle[0]) / self.length)


def straight_lines(strokes: Strokes, upright: bool, short_too: bool) -> list[Line]:
    """A short line matters only at the border, as the side of a box, or if it may run on."""
    marks, mask, dark = strokes.marks, strokes.mask, strokes.dark
    breadth, span = mask.shape[:: -1 if upright else 1]
    along, across = (marks.y, marks.x) if upright else (marks.x, marks.y)
    thickest = int(max(3 * strokes.pen, 0.015 * max(mask.shape)))
    points = np.empty((len(along), 3))
    points = points[: _run_middles(mask, dark, along, across, upright, thickest, points)]
    ink = min(marks.bounds[3 if upright else 2], strokes.inside[3 if upright else 2])
    shortest = max(0.35 * ink, _SHORTEST)

    lines: list[Line] = []
    misses = 0
    while misses < (6 if short_too else 2) and len(lines) < _MOST_LINES:
        votes, offset, slope = _most_voted(points, span, breadth)
        if votes < 0.22 * shortest:  # every second pixel votes, and strokes hide some
            break
        at_border = abs((offset + slope * span / 2) / breadth - 0.5) > 0.45
        fewest = 0.22 * shortest if short_too or lines else (0.3 if upright else 0.14) * ink
        if at_border and not short_too:
            fewest = 0.1 * span
        likely = votes > 0.3 * span or _is_sharp(points, offset, slope, max(fewest, 10))
        if not (likely or lines or short_too) and votes < 0.4 * shortest:
            break
        distance = np.abs(points[:, 1] - offset - slope * points[:, 0])
        line = (
            _fit(points[distance < 2 * _NEAR].T, offset, slope, upright, strokes)
            if likely
            else None
        )
        points = points[distance >= _NEAR]
        if line and line.length >= shortest and line.roughness < 0.45:
            lines.append(line)
        else:
            misses += 1
    return lines


def _fit(
    points: Floats, offset: float, slope: float, upright: bool, strokes: Strokes
) -> Line | None:
    along, across, thickness = points[:, points[0].argsort()]
    near = np.abs(across - offset - slope * along) < _NEAR
    usual = float(np.median(thickness[near]))
    # Where a stroke crosses or touches the line, the run is thicker and its middle is off.
    alone = np.abs(thickness - usual) <= max(1, 0.25 * usual)
    along, across = along[alone], across[alone]
    if len(along) < 10:
        return None
    # Chance points far along the line are no part of it.
    breaks = np.flatnonzero(np.diff(along) > max(0.25 * (along[-1] - along[0]), 20)) + 1
    piece = max(np.split(np.arange(len(along)), breaks), key=len)
    along, across = along[piece], across[piece]
    if len(along) < 10:
        return None

    centre, half = along.mean(), (along[-1] - along[0]) / 2 + 1
    powers = np.vander((along - centre) / half, 3)
    close = np.abs(across - offset - slope * along) < _NEAR
    for _ in range(2):
        if close.sum() < max(10, 0.6 * len(close)):
            return None
        curve = np.linalg.lstsq(powers[close], across[close])[0]
        close = np.abs(powers @ curve - across) < 1
    if close.sum() < max(10, 0.8 * len(close)):
        return None
    straight = np.linalg.lstsq(powers[close, 1:], across[close])[0]
    wobble = float(np.std(powers[close, 1:] @ straight - across[close]))
    roughness = float(np.std(powers[close] @ curve - across[close]))

    view, dark = (strokes.mask.T, strokes.dark.T) if upright else (strokes.mask, strokes.dark)
    everywhere = np.arange(view.shape[1])
    middle = np.polyval(curve if wobble > 0.33 else straight, (everywhere - centre) / half)
    on_line = np.clip(np.rint(middle), 0, len(view) - 1).astype(int), everywhere
    # The mask of a pale line has a gap beside each dark stroke that crosses it.
    inked = view[on_line] | (dark[on_line] > 0.7 * np.median(dark[on_line][along.astype(int)]))
    first, last = int(along[close][0]), int(along[close][-1])
    # Its ends may be hidden in a stroke or in a corner.
    start = first - int(np.argmin(np.append(inked[:first][::-1], False)))
    stop = last + 1 + int(np.argmin(np.append(inked[last + 1 :], False)))
    cover = 2 * int(close.sum()) / (stop - start)
    if cover < 0.25:
        return None
    breaks_in_ink = np.count_nonzero(np.diff(inked[start:stop])) // 2
    beside = np.rint(middle + np.c_[[-1, 1]] * (usual / 2 + 2.5)).astype(int)
    crowding = view[np.clip(beside, 0, len(view) - 1), everywhere][:, start:stop].mean(axis=1).max()
    # The serifs of a line of type are in line as well, but have letters on them.
    is_dotted = breaks_in_ink > 8 and crowding < 0.25
    is_even = bool(inked[start:stop].mean() > 0.96 or is_dotted)
    return Line(upright, start, middle[start:stop], usual, wobble, roughness, cover, is_even)


@kernel
def _run_middles(
    mask: Bools,
    dark: Pixels,
    along: Ints,
    across: Ints,
    upright: bool,
    thickest: int,
    points: Floats,
) -> int:
    """Position, middle and thickness of each thin run of ink across every second pixel."""
    height, width = mask.shape
    breadth, step, pitch = (width, 1, width) if upright else (height, width, 1)
    inked, values = mask.ravel(), dark.ravel()
    count = 0
    for index in range(len(along)):
        position, first = along[index], across[index]
        base = position * pitch
        if position % 2 or (first > 0 and inked[base + (first - 1) * step]):
            continue
        stop = first + 1
        while stop < breadth and stop - first <= thickest and inked[base + stop * step]:
            stop += 1
        if stop - first > thickest:
            continue
        total = moment = 1e-9
        for at in range(max(first - 1, 0), min(stop + 1, breadth)):
            total += values[base + at * step]
            moment += values[base + at * step] * at
        points[count, 0], points[count, 1], points[count, 2] = (
            position,
            moment / total,
            stop - first,
        )
        count += 1
    return count


@kernel
def _most_voted(points: Floats, span: int, breadth: int) -> tuple[int, float, float]:
    """Hough's transform for lines within a few degrees of the axis: votes, offset and slope."""
    turns = int(_STEEPEST * span / 3) + 1
    margin = int(_STEEPEST * span) + 2
    votes = np.empty(breadth + 2 * margin, np.int32)
    best, offset, slope = 0, 0.0, 0.0
    for turn in range(2 * turns + 1):
        trial = _STEEPEST * ((turn + 1) // 2) / turns * (1 if turn % 2 else -1)
        for at in range(len(votes)):
            votes[at] = 0
        for index in range(len(points)):
            votes[int(points[index, 1] - trial * points[index, 0] + margin)] += 1
        for at in range(len(votes) - 1):
            if votes[at] + votes[at + 1] > best:
                best, offset, slope = votes[at] + votes[at + 1], at + 1.0 - margin, trial
    return best, offset, slope


@kernel
def _is_sharp(points: Floats, offset: float, slope: float, fewest: float) -> bool:
    """Whether the points near a line crowd on to it, as they do not where strokes pass by chance.

    This spares nearly every clean signature the cost of a proper fit.
    """
    tight = near = 0
    for tolerance in (_NEAR, 0.9, 0.0):
        n = sx = sy = sxx = sxy = 0.0
        tight = near = 0
        for index in range(len(points)):
            x = points[index, 0]
            y = points[index, 1] - offset - slope * x
            tight, near = tight + (abs(y) < 0.55), near + (abs(y) < 2)
            if abs(y) < tolerance:
                n, sx, sy, sxx, sxy = n + 1, sx + x, sy + y, sxx + x * x, sxy + x * y
        if n * sxx > sx * sx:
            turn = (n * sxy - sx * sy) / (n * sxx - sx * sx)
            offset, slope = offset + (sy - turn * sx) / n, slope + turn
    return tight >= fewest and tight > 0.66 * near
