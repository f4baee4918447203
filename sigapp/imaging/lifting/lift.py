"""Lifts the ink of one signature off a page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.ink import Ink
from sigapp.imaging.lifting.cleaning import Cleaned, clean
from sigapp.imaging.lifting.edits import brushed
from sigapp.imaging.lifting.filters import quantiles, widened
from sigapp.imaging.lifting.leftovers import leftover
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.overprint import has_overprint
from sigapp.imaging.lifting.paper import remove_paper, widest_stroke
from sigapp.imaging.lifting.strays import strays
from sigapp.imaging.lifting.strokes import Strokes, trace
from sigapp.imaging.lifting.window import LONGEST, Window, chain, open_window, resampled, shift
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box, Edit
from sigapp.words import counted

_MARGIN = 4
_PALE = 45  # of 255: ink this faint must at least be shaped like strokes
_COARSE = 360  # a signature shorter than this is enlarged, so that it thins to a smooth line
_ENLARGED = 480
_MOST_ENLARGEMENT = 5


def lift(page: Page, box: Box | None = None, edits: Sequence[Edit] = ()) -> Ink:
    """The signature in the box, or on the whole page. Nothing outside the box is kept."""
    window = open_window(page, box)
    state = _separate(window, edits)
    if window.is_reduced and len(state.strokes.marks):
        found = state.strokes.marks.bounds
        if max(found[2:]) < 0.6 * LONGEST:  # small on a large page: look again, closer
            around = found.grown(max(found[2:]) // 8 + _MARGIN).within(window.inside)
            window = open_window(page, _on_page(around, window.to_page))
            state = _separate(window, edits)
    if cause := _why_no_signature(state):
        place = "" if box is None or box[2:] == page.pixels.shape[1::-1] else " in the box"
        raise InputError(f"{page.name} has no signature{place}: {cause}.")
    return _finish(state, window, page)


def _separate(window: Window, edits: Sequence[Edit]) -> Cleaned:
    paper = remove_paper(window)
    everything = trace(paper.dark, window.inside, paper.grain)
    state = clean(everything, paper.positive, widest_stroke(window))
    state = replace(state, steps=(*window.steps, *paper.steps, *state.steps))

    strokes = state.strokes
    if strokes.has_context:
        boxed = np.zeros_like(strokes.mask)
        boxed[window.inside.slices] = strokes.mask[window.inside.slices]
        state = replace(state, strokes=_with_mask(strokes, boxed))
    if not edits:
        return _remove_strays(state)

    erased, restored = brushed(edits, window)
    state = replace(state, strokes=_with_mask(state.strokes, state.strokes.mask & ~erased))
    state = _remove_strays(state)
    dark = np.where(restored, everything.dark, strokes.dark * ~erased)
    mask = state.strokes.mask | restored & everything.mask
    # Part of what is marked as clutter is the signature itself, which the user leaves.
    clutter = tuple(c for c in state.clutter if erased[c.where].mean() < 0.3)
    step = f"Applied {counted(len(edits), 'brush stroke')} made by hand."
    return replace(
        state.after(step, _with_mask(replace(strokes, dark=dark), mask)), clutter=clutter
    )


def _with_mask(strokes: Strokes, mask: Bools) -> Strokes:
    return replace(strokes, marks=Marks.of(mask, strokes.dark))


def _remove_strays(state: Cleaned) -> Cleaned:
    if not len(state.strokes.marks) or not (stray := strays(state.strokes)).any():
        return state
    step = f"Removed {counted(int(stray.sum()), 'stray mark')}."
    return state.after(step, state.strokes.keeping(~stray))


def _why_no_signature(state: Cleaned) -> str | None:
    strokes, marks = state.strokes, state.strokes.marks
    if not len(marks):
        removed = any(step.startswith(("Removed", "Applied")) for step in state.steps)
        return (
            "nothing is left once lines, print and marks are removed" if removed else "it is blank"
        )
    if marks.extent.max() < max(5 * strokes.pen, 10) or marks.length.sum() < 14 * strokes.pen:
        return "there are only specks and smudges"
    is_slender = marks.length**2 > 12 * marks.area
    if strokes.level < _PALE and marks.length[is_slender].sum() < 0.5 * marks.length.sum():
        return "there is only the paper's own pattern"
    bounds = marks.bounds
    sample = np.stack([marks.x, marks.y], axis=1)[:: len(marks.x) // 200 + 1].astype(np.float32)
    if min(cv2.minAreaRect(sample)[1]) < 2 * strokes.pen:
        return "there is only a straight line"
    if len(marks.x) > 0.6 * bounds.width * bounds.height:
        return "there is a solid shape, and no strokes"
    if marks.length.sum() > 45 * max(bounds[2:]) or len(marks) > 250:
        return "there is only print, a pattern or noise"
    return None


def _finish(state: Cleaned, window: Window, page: Page) -> Ink:
    strokes, steps = state.strokes, state.steps
    bounds = strokes.marks.bounds
    mask, dark = _cropped(strokes.mask, strokes.dark, bounds)
    to_page = chain(window.to_page, shift(bounds.x - _MARGIN, bounds.y - _MARGIN))

    if max(bounds[2:]) < _COARSE:
        factor = min(_ENLARGED / max(bounds[2:]), _MOST_ENLARGEMENT)
        large, to_small = resampled(dark, factor, factor)
        finer = trace(large, Box(0, 0, *large.shape[::-1]), strokes.grain)
        if len(finer.marks):
            bounds = finer.marks.bounds
            mask, dark = _cropped(finer.mask, large, bounds)
            to_small = chain(to_small, shift(bounds.x - _MARGIN, bounds.y - _MARGIN))
            to_page = chain(to_page, to_small)
            steps = (*steps, f"Enlarged the signature {factor:.1f} times.")

    typical = max(quantiles(dark[::2][mask[::2]], 0.8)[0], 1)
    density = cast(Pixels, cv2.convertScaleAbs(dark, alpha=255 / typical))
    dpi = float(page.dpi[0] / to_page[0, 0]) if page.dpi else None
    enlargement = page.enlargement(*to_page @ (mask.shape[1] / 2, mask.shape[0] / 2, 1))
    notes = _cautions(state, density, page.name)
    steps, flags = tuple(dict.fromkeys(steps)), frozenset(notes)
    return Ink(density, mask, to_page, dpi, steps, flags, tuple(notes.values()), enlargement)


def _cautions(state: Cleaned, density: Pixels, name: str) -> dict[Flag, str]:
    what = state.clutter[0].what if state.clutter else leftover(state.strokes)
    if what or has_overprint(density):
        what = what or "Print or a stamp"
        return {
            Flag.CLUTTER: f"{what} could not be told from the signature in {name}, which weakens "
            "the evidence. Erase what is foreign by hand, or use a cleaner copy."
        }
    if state.was_crossed:
        return {
            Flag.CROSSED: f"Print or a stamp crossed the signature in {name}. Removing it "
            "may have altered its strokes, so differences count for less."
        }
    return {}


def _cropped(mask: Bools, dark: Pixels, bounds: Box) -> tuple[Bools, Pixels]:
    """With a margin of clean paper, and no darkness but the strokes and their soft edges."""
    mask, dark = _with_margin(mask[bounds.slices]), _with_margin(dark[bounds.slices])
    return mask, dark * widened(mask, 1)


def _with_margin(image: NDArray[Any]) -> NDArray[Any]:
    padded = np.zeros(np.add(image.shape, 2 * _MARGIN), image.dtype)
    padded[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = image
    return padded


def _on_page(box: Box, to_page: Floats) -> Box:
    x, y = to_page @ (box.x - 0.5, box.y - 0.5, 1) + 0.5
    width, height = to_page.diagonal() * box[2:]
    return Box(round(x), round(y), round(width), round(height))
