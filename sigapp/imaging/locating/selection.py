"""Decides which of the network's candidates to believe, from the page that they are on."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.lifting.separator import separate
from sigapp.imaging.locating.crop import chance_of_one_signature, overview_of
from sigapp.imaging.locating.darkness import MARK, darkness, halved, resized
from sigapp.imaging.locating.detector import (
    CELL,
    Find,
    area,
    detect,
    enclosing,
    length,
    shared_area,
)

# The confidence that a find needs, by its place.
_AMONG_SPECIMENS, _USUAL, _SURE = 0.3, 0.5, 0.82
_IN_PRINT, _ALONE_AT_HEAD, _UNLIKELY_IN_PRINT = 0.62, 0.7, 0.985
_WORTH_ANOTHER_LOOK = 0.45
_SURROUNDINGS = np.array([-110, -90, 110, 90])  # pixels of a view
_TOO_SHORT_TO_REDUCE, _LONG = 65, 190
_LETTERHEAD = 0.25  # of an upright page's height
_FEWEST_SPECIMENS = 4
_LEAST_WRITTEN = 0.4
_BEYOND_DOUBT = 0.97
_SURELY_INK, _DOUBTED = 215, 0.3  # of 255; a share of the ink
_WORD_GAP = 0.5  # of the longer word


def is_mostly_print(dark: Pixels, ink_chance: Floats) -> bool:
    y, x = np.nonzero(dark > MARK)
    return bool(np.count_nonzero(ink_chance[y // CELL, x // CELL] > 0.3) < _LEAST_WRITTEN * len(x))


def believed(
    candidates: list[Find],
    dark: Pixels,
    is_printed: bool,
    is_coarse: bool,
    look_again: Callable[[Find], Find],
) -> list[Find]:
    """Among print, logos and pencilled notes abound; among signatures, another one is likely."""
    finds = apart([find for find in candidates if find.confidence > _AMONG_SPECIMENS])
    sure = [find for find in finds if find.confidence > _SURE]
    is_sheet = len(sure) >= _FEWEST_SPECIMENS
    if is_printed and not is_sheet:
        finds = [look_again(find) for find in finds if find.confidence > _WORTH_ANOTHER_LOOK]
        finds.sort(key=lambda find: -find.confidence)

    def needed(find: Find) -> float:
        height, width = dark.shape
        at_head = height > width and find.corners[3] < _LETTERHEAD * height
        if is_sheet:
            relative = length(find.corners) / np.median([length(s.corners) for s in sure])
            if 0.5 < relative < 2:
                return _USUAL if at_head else _AMONG_SPECIMENS
        if not is_printed:
            return _USUAL
        if is_coarse and height > width:  # a note across the page
            return _UNLIKELY_IN_PRINT
        if at_head:  # a logo or a note, unless the page is signed nowhere else
            is_alone = all(each is find or each.confidence < _IN_PRINT for each in finds)
            return _ALONE_AT_HEAD if is_alone else _UNLIKELY_IN_PRINT
        # A cheque is nearly always signed, and its pattern costs the signature confidence.
        return _USUAL if width > height and finds[0].confidence <= _IN_PRINT else _IN_PRINT

    return [find for find in finds if find.confidence > needed(find)]


def looked_at_again(pixels: Pixels, to_page: Floats, find: Find) -> Find:
    """With its mean confidence at three scales: a signature holds up, and a chance find fades."""
    around = (find.corners + _SURROUNDINGS).clip(0)
    part, confidences = _cut(pixels, around * to_page), [find.confidence]
    size = length(find.corners)
    for scale in (0.8 if size > _TOO_SHORT_TO_REDUCE else 1.5, 0.65 if size > _LONG else 1.25):
        view = resized(part, *(part.shape[1::-1] / to_page[:2] * scale))
        there = Find((find.corners - np.tile(around[:2], 2)) * scale, find.confidence)
        same = [each for each in detect(darkness(view))[0] if _mostly_shared(each, there)]
        confidences.append(same[0].confidence if same else 0.0)
    return Find(find.corners, float(np.mean(confidences)))


def confirmed(finds: list[Find], pixels: Pixels, pixel_height: float) -> list[Find]:
    """Drop the doubtful finds that a closer look shows to be print."""
    return [
        find
        for find in finds
        if find.confidence > _BEYOND_DOUBT
        or _second_opinion(find.corners, pixels, pixel_height) > 0.1
    ]


def across_scales(coarse: list[Find], fine: list[Find]) -> list[Find]:
    """A fine view sees a long signature as its words, and a coarse one may see two rows as one."""

    def spans_rows(find: Find) -> bool:
        parts = [part for part in fine if _mostly_shared(find, part)]
        return len(parts) > 1 and not in_one_row(parts)

    return apart([find for find in coarse if not spans_rows(find)] + fine)


def joined(finds: list[Find], pixels: Pixels, pixel_height: float) -> list[Find]:
    """Join close neighbours that together look like one signature."""
    for first, second in combinations(finds, 2):
        pair = np.array([first.corners, second.corners])
        are_words = in_one_row([first, second]) and _gap(pair) < _WORD_GAP
        is_doubtful = min(first.confidence, second.confidence) < _BEYOND_DOUBT
        if are_words or (is_doubtful and shared_area(first.corners, second.corners) > 0):
            both = enclosing(pair)
            if _second_opinion(both, pixels, pixel_height) > 0.8:
                whole = Find(both, max(first.confidence, second.confidence))
                rest = [find for find in finds if find not in (first, second)]
                return joined([whole, *rest], pixels, pixel_height)
    return finds


def without_dates(finds: list[Find], pixels: Pixels) -> list[Find]:
    """Of two neighbours in a row, drop one that the separator takes for other writing."""
    if len(finds) != 2 or not in_one_row(finds):
        return finds
    pair = np.array([find.corners for find in finds])
    if _gap(pair) > 1:
        return finds
    both = enclosing(pair)
    around = (both + 0.06 * length(both) * np.array([-1, -1, 1, 1])).clip(0)
    part = _cut(pixels, around)
    inked, own = darkness(halved(part, max(part.shape))) > 2 * MARK, separate(part).own
    doubts = []
    for corners in pair - np.tile(around[:2], 2):
        chances = _cut(own, corners)[_cut(inked.view(np.uint8), corners) > 0]
        doubts.append(np.count_nonzero(chances < _SURELY_INK) / max(len(chances), 1))
    return [finds[np.argmin(doubts)]] if max(doubts) > _DOUBTED > 3 * min(doubts) else finds


def apart(finds: list[Find]) -> list[Find]:
    """Drop each find that mostly overlaps an earlier one."""
    kept: list[Find] = []
    for find in finds:
        if not any(_mostly_shared(find, other) for other in kept):
            kept.append(find)
    return kept


def in_one_row(finds: list[Find]) -> bool:
    tops, bottoms = np.array([find.corners[1::2] for find in finds]).T
    return bool(bottoms.min() - tops.max() > 0.3 * (bottoms - tops).min())


def _gap(pair: Floats) -> float:
    """Between two boxes side by side, as a share of the longer."""
    return float((pair[:, 0].max() - pair[:, 2].min()) / max(map(length, pair)))


def _second_opinion(corners: Floats, pixels: Pixels, pixel_height: float) -> float:
    seen = overview_of(_cut(pixels, corners), pixel_height)
    return chance_of_one_signature(seen) if seen else 0.0


def _mostly_shared(first: Find, second: Find) -> bool:
    smaller = min(float(area(first.corners)), float(area(second.corners)))
    return bool(shared_area(first.corners, second.corners) > 0.5 * smaller)


def _cut(pixels: Pixels, corners: Floats) -> Pixels:
    height, width = pixels.shape[:2]
    left, top = corners[:2].clip(0, (width - 1, height - 1)).astype(int)
    right, bottom = corners[2:].clip(0).astype(int) + 1
    return pixels[top:bottom, left:right]
