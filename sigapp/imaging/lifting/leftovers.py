"""Signs that a box on a busy page has not given the signature whole and alone."""

import cv2
import numpy as np

from sigapp.arrays import Bools
from sigapp.imaging.lifting.strokes import Strokes

_THICK, _SOLID = 1.5, 3.2  # pen widths: a mark on average, and at its thickest
_RULED = 0.6  # of the signature's width
_TALL, _NEAR = 0.4, 0.15  # of its height, and of its length
_FAINT_ON_A_PATTERN = 4.5  # times the pattern's darkness


def leftover(strokes: Strokes) -> str | None:
    """What seems to be among the cleaned ink still, as the subject of a sentence."""
    if strokes.level < _FAINT_ON_A_PATTERN * strokes.grain:
        return "The paper's pattern"
    if not strokes.has_context:
        return None
    marks, pen = strokes.marks, strokes.pen
    thick = marks.only(marks.area > _THICK * pen * marks.length).drawn(strokes.mask.shape)
    if _holds(thick, _SOLID * pen, _SOLID * pen) or _holds(strokes.mask, *[2 * _SOLID * pen] * 2):
        return "A logo or a blot"
    return "A ruled line" if _holds(strokes.mask, 1, max(_RULED * marks.bounds.width, 60)) else None


def _holds(mask: Bools, height: float, width: float) -> bool:
    """Whether a block of that size fits into the ink."""
    block = np.ones((round(height), round(width)), np.uint8)
    return bool(cv2.erode(np.pad(mask, 1).view(np.uint8), block).any())


def writing_cut_off(strokes: Strokes, own: Bools, letters: Bools) -> Bools:
    """The pixels of tall marks in line with the signature, just beyond the sides of its box."""
    marks = strokes.marks
    x, y = marks.x[own], marks.y[own]
    left, top, right, bottom = marks.edges
    height, length = np.ptp(y), max(np.ptp(x), np.ptp(y))
    is_tall = np.minimum(bottom, y.max()) - np.maximum(top, y.min()) > _TALL * height
    is_near = np.maximum(x.min() - right, left - x.max()) < _NEAR * length
    beyond = (marks.x < strokes.inside.x) | (marks.x >= strokes.inside.x + strokes.inside.width)
    is_written = ~letters & (marks.area < 2 * strokes.pen * marks.length)
    return np.repeat(is_tall & is_near & is_written & (marks.share(beyond) > 0.3), marks.area)
