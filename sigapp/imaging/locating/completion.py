"""Widens the network's boxes to hold every word, dot and flourish of their signatures."""

import cv2
import numpy as np

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.imaging.lifting.filters import closed
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.separator import separate
from sigapp.imaging.locating.darkness import MARK, halved
from sigapp.imaging.locating.detector import CELL, area, enclosing, length, shared_area
from sigapp.imaging.region import Box

_RULE_LENGTH = 61  # pixels
_WORD_GAP = 0.22  # this and the next are shares of the signature's length
_LONGEST_REACH = 0.6
_LOOSE_END, _LEAST_WRITING = 0.2, 0.4
_DOT = 6  # pixels
_LIKELY_INK = 0.3


def completed(boxes: Floats, dark: Pixels, ink_chance: Floats) -> Floats:
    """Give each mark that belongs to a signature to the nearest box, and fit the box round them."""
    marks = Marks.of(_without_rules(dark > MARK, ink_chance), dark)
    if not len(marks):
        return boxes
    written = _written(marks, ink_chance)
    bounds, is_dot = marks.edges.T.astype(float), marks.extent <= _DOT
    nearest = np.argmin([_gaps(box, bounds) - _inside(box, bounds) for box in boxes], axis=0)

    results = []
    for index, box in enumerate(boxes):
        overhang = np.maximum(box[:2] - bounds[:, :2], bounds[:, 2:] - box[2:]).max(axis=1)
        mine = (nearest == index) & (overhang < _LONGEST_REACH * length(box))
        strokes = mine & (_inside(box, bounds) > 0.5) & (written > 0.3)
        grown = _around(bounds[strokes], box)
        for _ in range(2):
            gaps = _gaps(grown, bounds)
            words = ~is_dot & (written > 0.7) & (gaps < _WORD_GAP * length(box))
            dots = is_dot & (written > 0.3) & (gaps < CELL)
            grown = _around(bounds[mine & (words | dots)], grown)
        results.append(grown)
    return np.array(results)


def with_loose_ends(box: Box, pixels: Pixels) -> Box | None:
    """Grown over the signature's strokes that run out of it, as they do from under a stamp.

    None if the separator sees no signature there.
    """
    around = box.grown(round(_LOOSE_END * max(box[2:]))).within(Box(0, 0, *pixels.shape[1::-1]))
    own = halved(separate(pixels[around.slices]).own, 200)
    own = closed(own, 2)  # across the lines that a stroke passes under
    marks, scale = Marks.of(own > 170, own), np.divide(around[2:], own.shape[::-1])
    if not len(marks):
        return None
    corners = np.reshape(box, (2, 2)).cumsum(axis=0).ravel().astype(float)
    bounds = marks.edges.T * np.tile(scale, 2) + np.tile(around[:2], 2)
    held = _inside(corners, bounds) > 0.3
    if marks.extent[held].sum() * scale.max() < _LEAST_WRITING * max(box[2:]):
        return None
    return Box.between(_around(bounds[held], corners).reshape(2, 2))


def _without_rules(marks: Bools, ink_chance: Floats) -> Bools:
    """Cut the long straight lines that would tie a signature to its form, but no headline."""
    image, kept = marks.view(np.uint8), marks
    for shape in ((1, _RULE_LENGTH), (_RULE_LENGTH, 1)):
        rules = cv2.morphologyEx(image, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        lines = Marks.of(rules.view(np.bool_), image)
        if len(lines):
            ruled = (lines.extent > 2 * _RULE_LENGTH) & (_written(lines, ink_chance) < 0.8)
            kept = kept & ~lines.only(ruled).drawn(marks.shape)
    return kept


def _written(marks: Marks, ink_chance: Floats) -> Floats:
    """The share of each mark that the network takes for a signature's ink."""
    return marks.share(ink_chance[marks.y // CELL, marks.x // CELL] > _LIKELY_INK)


def _inside(box: Floats, bounds: Floats) -> Floats:
    return shared_area(box, bounds) / np.maximum(area(bounds), 1)


def _gaps(box: Floats, bounds: Floats) -> Floats:
    gaps: Floats = np.maximum(box[:2] - bounds[:, 2:], bounds[:, :2] - box[2:]).clip(0).max(axis=1)
    return gaps


def _around(bounds: Floats, box: Floats) -> Floats:
    return enclosing(np.vstack([bounds, box]))
