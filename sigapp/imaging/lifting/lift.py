"""Lifts the ink of one signature off a page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.errors import InputError
from sigapp.imaging.ink import Ink
from sigapp.imaging.lifting.drop_out import dropped_out
from sigapp.imaging.lifting.edits import brushed
from sigapp.imaging.lifting.faults import is_cut_by_box, is_cut_by_edge, why_no_signature
from sigapp.imaging.lifting.filters import local_maximum, quantiles, widened
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.paper import grain_of, remove_paper
from sigapp.imaging.lifting.separator import Separation, separate
from sigapp.imaging.lifting.shades import sharpen
from sigapp.imaging.lifting.strokes import Strokes, find_strokes
from sigapp.imaging.lifting.window import LONGEST, Window, chain, open_window, resampled, shift
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box, Edit
from sigapp.notes import Code, Note, note
from sigapp.words import counted

_MARGIN = 4
_INKED = 50  # of 255
_COARSE = 360  # a signature shorter than this is enlarged, so that it thins to a smooth line
_ENLARGED = 480
_MOST_ENLARGEMENT = 5

# The separator's chances, of 255.
_LIKELY, _POSSIBLE, _SURE = 128, 24, 215
_NEEDED = np.arange(256).clip(_POSSIBLE, _LIKELY).astype(np.uint8)  # of its own, by the foreign
# Shares of the signature's ink.
_WORTH_TELLING, _CROSSED, _CLUTTERED = 0.02, 0.05, 0.2


@dataclass(frozen=True, eq=False)
class _Lifted:
    strokes: Strokes
    as_scanned: Pixels
    grain: float
    unsure: Bools  # for each pixel of the marks
    cleaning: list[Note]
    cautions: list[Note]


def lift(page: Page, box: Box | None = None, edits: Sequence[Edit] = ()) -> Ink:
    """The signature in the box, or on the whole page. Nothing outside the box is kept."""
    window = open_window(page, box)
    lifted = _lift(window, edits, page.name)
    if window.is_reduced and len(lifted.strokes.marks):
        found = lifted.strokes.marks.bounds
        if max(found[2:]) < 0.6 * LONGEST:  # small on a large page: look again, closer
            around = found.grown(max(found[2:]) // 8 + _MARGIN).within(window.inside)
            window = open_window(page, _on_page(around, window.to_page))
            lifted = _lift(window, edits, page.name)
    cause: str | None = "it is blank"
    if len(lifted.strokes.marks):
        cause = why_no_signature(lifted.strokes, lifted.as_scanned)
    elif {Code.SEPARATED, Code.BRUSHED} & {step.code for step in lifted.cleaning}:
        cause = "nothing is left once lines, print and marks are removed"
    if cause:
        place = "" if box is None or box[2:] == page.pixels.shape[1::-1] else " in the box"
        raise InputError(f"{page.name} has no signature{place}: {cause}.")
    return _finish(lifted, window, page)


def _lift(window: Window, edits: Sequence[Edit], name: str) -> _Lifted:
    paper = remove_paper(window)
    chances, cleaning = separate(paper.positive), [*window.steps, *paper.steps]
    as_scanned = paper.dark
    if (filtered := dropped_out(paper.positive, paper.dark, chances)) is not None:
        paper = remove_paper(replace(window, pixels=filtered))
        first, chances = chances.own, separate(paper.positive)
        # A trace of that ink may remain, but paler than the strokes that come back.
        (pen,) = quantiles(paper.dark[(first > _SURE) & (paper.dark > _INKED)], 0.5)
        np.minimum(first, chances.own, out=chances.own, where=paper.dark < 0.8 * pen)
    sharpen(chances.own, paper.positive, paper.dark)
    _spare_a_clean_scan(chances, as_scanned)
    if edits:
        erased, restored = brushed(edits, window)
        chances.own[erased], chances.own[restored], chances.foreign[restored] = 0, 255, 0
        paper.dark[restored] = as_scanned[restored]  # also what the colour filter took
    dark = _own_darkness(paper.dark, chances)
    grain = grain_of(paper.dark[window.inside.slices])
    sure = dark[::3, ::3][chances.own[::3, ::3] > _SURE]
    # A pattern on the paper counts as grain, but is gone now, and must not drown a pale pen.
    (top,) = quantiles(sure[sure > grain], 0.9)
    grain = min(grain, top / 4) if top > 2 * grain else grain
    strokes = find_strokes(dark, grain)

    cautions = []
    if len(strokes.marks) and window.inside[2:] != dark.shape[::-1]:
        if is_cut_by_box(strokes.marks, window.inside):
            cautions.append(note(Code.CUT_BY_BOX, name=name))
        boxed = np.zeros_like(strokes.mask)
        boxed[window.inside.slices] = strokes.mask[window.inside.slices]
        strokes = Strokes(dark, strokes.level, strokes.pen, Marks.of(boxed, dark))
    if len(strokes.marks) and not cautions and is_cut_by_edge(strokes):
        cautions.append(note(Code.CUT_BY_EDGE, name=name))

    inked = max(min(strokes.level / 2, 60), 2 * grain)
    before, after = (
        np.count_nonzero(each[window.inside.slices][::2] > inked) for each in (as_scanned, dark)
    )
    if before - after > _WORTH_TELLING * before:
        cleaning.append(note(Code.SEPARATED, share=1 - after / before))
    if edits:
        cleaning.append(note(Code.BRUSHED, strokes=counted(len(edits), "stroke")))

    at = strokes.marks.y, strokes.marks.x
    doubtful = chances.own[at] < _SURE
    hidden = local_maximum(chances.foreign, strokes.pen / 2)[at] > _LIKELY
    # Doubt alone is common on clean scans. Beside removed ink it points to what was left.
    unsure = hidden | doubtful if before - after > _WORTH_TELLING * before else hidden
    if np.count_nonzero(doubtful) > _CLUTTERED * len(doubtful):
        cautions.append(note(Code.CLUTTER, name=name))
    elif np.count_nonzero(unsure) > _CROSSED * len(unsure):
        cautions.append(note(Code.CROSSED, name=name, share=float(unsure.mean())))
    hidden |= chances.own[at] < _LIKELY
    return _Lifted(strokes, as_scanned, grain, hidden, cleaning, cautions)


def _spare_a_clean_scan(chances: Separation, dark: Pixels) -> None:
    """Where next to nothing is foreign, a dot among the strokes is the writer's and no speck."""
    own, inked = chances.own[::2, ::2], dark[::2, ::2] > _INKED
    kept = inked & (own > _LIKELY)
    if np.count_nonzero(kept) > (1 - _WORTH_TELLING) * np.count_nonzero(inked):
        x, y, width, height = cv2.boundingRect(kept.view(np.uint8))
        among = Box(2 * x, 2 * y, 2 * width, 2 * height).slices
        chances.own[among], chances.foreign[among] = 255, 0


def _own_darkness(dark: Pixels, chances: Separation) -> Pixels:
    """The scan's own pixels, wherever they are likelier the signature's than anything else's."""
    is_own = chances.own > cv2.LUT(chances.foreign, _NEEDED)
    own: Pixels = dark * is_own
    is_shared = is_own & (chances.foreign > 2 * _POSSIBLE)
    if is_shared.any():
        # Black print across a grey stroke must not pass for pressure, or outshine the stroke.
        alone = own[::3][(is_own & ~is_shared)[::3]]
        (top,) = quantiles(alone, 0.995)
        (pen,) = quantiles(alone[alone > top // 2], 0.6)
        own[is_shared] = np.minimum(own[is_shared], pen or 255)
    return own


def _finish(lifted: _Lifted, window: Window, page: Page) -> Ink:
    strokes, cleaning, bounds = lifted.strokes, lifted.cleaning, lifted.strokes.marks.bounds
    unsure = np.zeros(strokes.dark.shape, np.uint8)
    unsure[strokes.marks.y, strokes.marks.x] = lifted.unsure
    mask, dark, unsure = _cropped(strokes, unsure)
    to_page = chain(window.to_page, shift(bounds.x - _MARGIN, bounds.y - _MARGIN))

    if max(bounds[2:]) < _COARSE:
        factor = min(_ENLARGED / max(bounds[2:]), _MOST_ENLARGEMENT)
        large, to_small = resampled(dark, factor, factor)
        finer = find_strokes(large, lifted.grain)
        if len(finer.marks):
            bounds = finer.marks.bounds
            mask, dark, unsure = _cropped(finer, cv2.resize(unsure, large.shape[::-1]))
            to_small = chain(to_small, shift(bounds.x - _MARGIN, bounds.y - _MARGIN))
            to_page = chain(to_page, to_small)
            cleaning = [*cleaning, note(Code.ENLARGED, factor=factor)]

    typical = max(quantiles(dark[::2][mask[::2]], 0.8)[0], 1)
    density = cast(Pixels, cv2.convertScaleAbs(dark, alpha=255 / typical))
    dpi = float(page.dpi[0] / to_page[0, 0]) if page.dpi else None
    hidden = mask & unsure.view(np.bool_)
    notes = tuple(cleaning), tuple(lifted.cautions)
    return Ink(density, mask, to_page, dpi, *notes, unsure=hidden if hidden.any() else None)


def _cropped(strokes: Strokes, unsure: NDArray[Any]) -> tuple[Bools, Pixels, Pixels]:
    """With a margin of clean paper, and no darkness but the strokes and their soft edges."""
    layers = strokes.mask, strokes.dark, unsure
    mask, dark, unsure = (_with_margin(each[strokes.marks.bounds.slices]) for each in layers)
    return mask, dark * widened(mask, 1), unsure


def _with_margin(image: NDArray[Any]) -> NDArray[Any]:
    padded = np.zeros(np.add(image.shape, 2 * _MARGIN), image.dtype)
    padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = image
    return padded


def _on_page(box: Box, to_page: Floats) -> Box:
    x, y = to_page @ (box.x - 0.5, box.y - 0.5, 1) + 0.5
    width, height = to_page.diagonal() * box[2:]
    return Box(round(x), round(y), round(width), round(height))
