"""Finds ruled lines and the sides of boxes.

A hand cannot keep within a third of a pixel of a straight line for long. That, and running on
past the signature, tells a rule from an underline or from the headline of Hindi and Bengali.
"""

import numpy as np

from sigapp.imaging.lifting.lines import Line, straight_lines
from sigapp.imaging.lifting.strokes import Strokes
from sigapp.imaging.region import Box


def find_rules(strokes: Strokes) -> list[Line]:
    if not len(strokes.marks):
        return []
    lines = straight_lines(strokes, upright=False, short_too=strokes.has_context)
    lines += straight_lines(strokes, upright=True, short_too=strokes.has_context or bool(lines))
    if not lines:
        return []
    writing = _bounds_without(lines, strokes)
    rules = [line for line in lines if _is_printed(line, strokes, writing)]
    sides = [line for line in lines if line not in rules and _joins(line, rules, strokes.pen)]
    return [rule for rule in rules + sides if _enters(rule, strokes.inside.grown(8))]


def _range(box: Box, down: bool) -> tuple[int, int]:
    return (box.y, box.height) if down else (box.x, box.width)


def _enters(rule: Line, box: Box) -> bool:
    first, breadth = _range(box, not rule.upright)
    return bool(rule.middle.max() >= first and rule.middle.min() < first + breadth)


def _bounds_without(lines: list[Line], strokes: Strokes) -> Box:
    """Of the ink in the box that lies on none of the lines."""
    x, y = strokes.marks.x[::5], strokes.marks.y[::5]
    free = strokes.is_inside[::5].copy()
    for line in lines:
        along, across = (y, x) if line.upright else (x, y)
        middle = line.middle.take(along - line.start, mode="clip")
        free &= np.abs(across - middle) > line.thickness / 2 + 2
    if not free.any():
        return strokes.inside
    x, y = x[free], y[free]
    return Box(int(x.min()), int(y.min()), int(np.ptp(x)), int(np.ptp(y)))


def _is_printed(line: Line, strokes: Strokes, writing: Box) -> bool:
    breadth, span = strokes.dark.shape[:: -1 if line.upright else 1]
    first, side = _range(strokes.inside, line.upright)
    slender = line.length / max(line.thickness, 2)

    overhang = max(first - line.start, line.stop - first - side)
    if overhang > 0.05 * max(strokes.inside[2:]) and slender > 25 and line.roughness < 0.44:
        is_whole = line.is_even and line.cover > (0.55 if line.upright else 0.3)
        is_whole |= line.cover > 0.8 and not line.upright  # a fax breaks its lines
        return is_whole and (line.wobble < (0.33 if line.upright else 0.45) or line.length > side)
    from_border = min(line.middle.mean(), breadth - 1 - line.middle.mean())
    if line.slope < 0.03 and line.cover > 0.5:
        if from_border < 0.5 * line.thickness + 0.5 and line.length > 0.4 * span:
            return line.wobble < 0.4 and slender > 25
        if from_border < 0.05 * breadth and line.length > 0.9 * span:
            return line.wobble < 0.45

    begin, extent = _range(writing, line.upright)
    passing = min(begin - line.start, line.stop - begin - extent)
    if passing > 0.02 * extent and slender > 40 and line.roughness < 0.36:
        return line.is_even and (line.wobble < 0.36 or line.length > 0.97 * span)
    is_long = line.length > (0.95 if line.upright else 0.6) * extent
    is_long &= slender > (25 if line.wobble < 0.12 and not line.upright else 50)
    is_level = line.slope < (0.05 if line.cover > 0.75 else 0.035)
    # Over few pixels a hand is straight too.
    is_straight = line.wobble < min(0.33, 0.0007 * line.length + 0.02)
    return is_long and line.is_even and is_level and line.cover > 0.4 and is_straight


def _joins(line: Line, rules: list[Line], pen: float) -> bool:
    """Whether it makes a corner with a rule, or runs from one rule to another."""
    if line.wobble > 0.33 or line.cover < 0.6 or not line.is_even:
        return False
    meetings = 0
    for along, across in ((line.start, line.middle[0]), (line.stop, line.middle[-1])):
        for rule in rules:
            slack = pen + rule.thickness + 4
            if abs(line.slope - rule.slope) > 0.015:
                continue
            if rule.upright == line.upright or not rule.start - slack < across < rule.stop + slack:
                continue
            meeting = rule.middle.take(int(across - rule.start), mode="clip")
            if abs(meeting - along) < slack:
                at_end = min(abs(across - rule.start), abs(across - rule.stop)) < slack
                meetings += 2 if at_end else 1
                break
    return meetings >= 2
