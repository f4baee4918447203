"""Decides whether a page is one signature or a document, and searches a document at each scale."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.lifting.separator import separate
from sigapp.imaging.locating.completion import completed, with_loose_ends
from sigapp.imaging.locating.crop import Overview, chance_of_one_signature, overview_of
from sigapp.imaging.locating.darkness import darkness, halved, resized
from sigapp.imaging.locating.detector import Find, area, detect, length
from sigapp.imaging.locating.selection import (
    across_scales,
    believed,
    confirmed,
    in_one_row,
    is_mostly_print,
    joined,
    looked_at_again,
    without_dates,
)
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box

_PAGE_SIDE, _NARROWEST, _LONGEST, _SMALLEST_VIEW = 896, 360, 2700, 200  # pixels of a view
_TOO_LONG_FOR_A_FINER_VIEW = 140
_SURE, _CONFIDENT, _LIKELY, _PLAUSIBLE, _POSSIBLE, _CONCEIVABLE = 0.9, 0.7, 0.5, 0.08, 0.03, 0.005
_CROP_PIXELS, _CROP_SHARE, _CROP_HEIGHT = 600_000, 0.15, 0.2
_MARKED_CROP_PIXELS, _SURELY_INK = 2_000_000, 190
_LONGEST_SIGNATURE = 1000  # pixels: 85 mm at 300 dpi
_MOST_PIECES = 16  # few signatures are in more, and few printed pages in less
_FEW_PIECES = 6  # too few for two signatures, or for most printed words


def search(page: Page) -> list[tuple[Box, float]]:
    """The box of each signature, and the confidence in it, best first."""
    height, width = page.pixels.shape[:2]
    pixel_height = page.dpi[0] / page.dpi[1] if page.dpi else 1.0
    seen = overview_of(page.pixels, pixel_height)
    chance = chance_of_one_signature(seen) if seen else 0.0
    plainly_one = seen is not None and _is_plainly_one(seen, chance, page)
    finds = [] if plainly_one else _search_document(page.pixels, pixel_height)
    if seen and (plainly_one or _is_one_after_all(seen, chance, page, finds)):
        confidence = max([chance, *(find.confidence for find in finds)])
        # A crop goes on whole, since lifting is the better judge of its faintest strokes.
        if width * height < _CROP_PIXELS or area(seen.corners) > _CROP_SHARE * width * height:
            return [(Box(0, 0, width, height), confidence)]
        finds = [Find(seen.corners, confidence)]
    found = []
    for find in finds:
        box = _with_margin(find.corners, width, height)
        if (whole := with_loose_ends(box, page.pixels)) or find.confidence > _SURE:
            found.append(((whole or box).within(page.box), find.confidence))
    are_pieces = len(found) > 1 and all(min(box.within(found[0][0])[2:]) for box, _ in found)
    if (are_pieces or not found) and width * height < _MARKED_CROP_PIXELS:
        chance = _chance_once_separated(page.pixels, pixel_height)
        if chance > _CONFIDENT:
            return [(page.box, chance)]
    return found


def _chance_once_separated(pixels: Pixels, pixel_height: float) -> float:
    """Rules, stamps or a dirty copy can hide or split what the separator sees whole."""
    grey = halved(pixels, max(pixels.shape))
    alone = np.where(separate(pixels).own > _SURELY_INK, ~darkness(grey), np.uint8(255))
    seen = overview_of(alone, pixel_height)
    is_large = seen and length(seen.corners) > _CROP_SHARE * max(grey.shape)  # unlike a logo
    return chance_of_one_signature(seen) if seen and is_large else 0.0


def _is_plainly_one(seen: Overview, chance: float, page: Page) -> bool:
    if seen.pieces > _MOST_PIECES:
        return chance > _SURE and not _is_crowded(seen)
    if length(seen.corners) > _LONGEST_SIGNATURE:
        return chance > (_LIKELY if _may_be_a_crop(seen, page) else _CONFIDENT)
    return chance > (_LIKELY if seen.has_rows else _PLAUSIBLE)  # no search would overrule these


def _may_be_a_crop(seen: Overview, page: Page) -> bool:
    """A fine scan makes any signature long. But then it fills much of a wide image."""
    height, width = page.pixels.shape[:2]
    is_filled = np.ptp(seen.corners[1::2]) > _CROP_HEIGHT * height
    return bool(is_filled and width > height and seen.pieces <= _MOST_PIECES)


def _is_crowded(seen: Overview) -> bool:
    """As a page of print is. At a glance, one bold stroke across it can pass for a signature."""
    return bool(seen.pieces > _MOST_PIECES and area(seen.corners) > _CROP_PIXELS / 2)


def _is_one_after_all(seen: Overview, chance: float, page: Page, finds: list[Find]) -> bool:
    """The search may take each word of a widely spaced name for a signature, or miss them all."""
    if _is_crowded(seen):
        covered = sum(area(find.corners) for find in finds) / area(seen.corners)
        return bool(chance > _SURE and covered > 0.25)
    if length(seen.corners) > _LONGEST_SIGNATURE:
        return _may_be_a_crop(seen, page) and len(finds) < 2 and chance > _POSSIBLE
    if seen.pieces == 1:  # such as a plain oval, which the networks doubt
        return chance > _CONCEIVABLE / 2
    if seen.has_rows and len(finds) > 1:
        return False
    on_two_lines = len(finds) > 1 and not in_one_row(finds)  # with no blank paper between
    if seen.pieces <= _FEW_PIECES and (on_two_lines or chance > 2 * _CONCEIVABLE):
        return True
    if not finds:
        return chance > _POSSIBLE and seen.pieces <= _MOST_PIECES
    if len(finds) == 1 and finds[0].confidence < _SURE and seen.pieces <= _MOST_PIECES:
        return True  # a doubtful find is no ground for leaving the other marks out
    spanned = np.ptp([find.corners[1::2] for find in finds]) / np.ptp(seen.corners[1::2])
    # A lone find may be one stroke of a large character, and a fragment would look forged.
    fill_one_row = (spanned > 0.5 or len(finds) == 1) and not seen.has_rows
    return chance > (_CONCEIVABLE if fill_one_row else _PLAUSIBLE)


def _search_document(pixels: Pixels, pixel_height: float) -> list[Find]:
    found: list[Find] = []
    for level, grey in enumerate(_views(pixels, pixel_height)):
        dark = darkness(grey)
        candidates, ink_chance = detect(dark)
        if not level:
            is_printed = is_mostly_print(dark, ink_chance)
        to_page = np.tile(np.divide(pixels.shape[1::-1], grey.shape[::-1]), 2)
        finds = believed(
            candidates, dark, is_printed, level > 0, partial(looked_at_again, pixels, to_page)
        )
        if level:
            finds = [
                find
                for find in finds
                if length(find.corners) > _TOO_LONG_FOR_A_FINER_VIEW
                or (not found and find.confidence > _SURE)
            ]
        if finds:
            boxes = completed(np.array([find.corners for find in finds]), dark, ink_chance)
            whole = [Find(b * to_page, f.confidence) for b, f in zip(boxes, finds, strict=True)]
            found = across_scales(confirmed(whole, pixels, pixel_height), found)
    found = without_dates(joined(found, pixels, pixel_height), pixels)
    return sorted(found, key=lambda find: -find.confidence)


def _views(pixels: Pixels, pixel_height: float) -> Iterator[Pixels]:
    """The page in square pixels, as the network knows pages, and then halved again and again."""
    width, height = pixels.shape[1], pixels.shape[0] * pixel_height
    longer, shorter = max(width, height), min(width, height)
    scale = min(max(_PAGE_SIDE / longer, _NARROWEST / shorter), _LONGEST / longer, 1.5)
    view = resized(pixels, width * scale, height * scale)
    yield view
    while max(view.shape) >= 2 * _SMALLEST_VIEW:
        view = resized(view, view.shape[1] / 2, view.shape[0] / 2)
        yield view


def _with_margin(corners: Floats, width: int, height: int) -> Box:
    margin = 0.025 * (corners[2:] - corners[:2]).sum() + 2
    widened = (corners + margin * np.array([-1, -1, 1, 1])).clip(0, (width, height) * 2)
    left, top, right, bottom = (round(side) for side in widened.tolist())
    return Box(left, top, right - left, bottom - top)
