"""Removes what is not the signature, in order, and keeps a record of it."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.imaging.lifting.colours import colour_layers
from sigapp.imaging.lifting.filters import widened
from sigapp.imaging.lifting.leftovers import writing_cut_off
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.mending import without_rules
from sigapp.imaging.lifting.printing import find_print
from sigapp.imaging.lifting.rules import find_rules
from sigapp.imaging.lifting.stamps import find_stamp
from sigapp.imaging.lifting.strays import intruders
from sigapp.imaging.lifting.strokes import Strokes
from sigapp.words import counted

_TOLERABLE = 0.045  # of the signature's ink may lie in a row of print before it is clutter
_RIVAL = 0.6  # writing in a second colour, as a share of the first, that leaves the choice open
_RIVAL_OF_PRINT = 0.25  # where the first colour has print in it too, as a stamp has
_TOUCHING = 0.01  # of the signature's ink may lie beside another colour without harm
_PRINT_REMOVED = "Removed printed text."


@dataclass(frozen=True, eq=False)
class Clutter:
    """Foreign marks that are still among the ink."""

    what: str  # as the subject of a sentence
    where: Bools


@dataclass(frozen=True, eq=False)
class Cleaned:
    strokes: Strokes
    steps: tuple[str, ...] = ()
    clutter: tuple[Clutter, ...] = ()
    was_crossed: bool = False  # by a row of print or another colour, of which little is left

    def after(self, step: str, strokes: Strokes) -> Self:
        return replace(self, strokes=strokes, steps=(*self.steps, step))

    def troubled_by(self, what: str, pixels: Bools) -> Self:
        """Note clutter on these pixels of the marks."""
        marks = self.strokes.marks
        where = np.zeros(self.strokes.dark.shape, np.bool_)
        where[marks.y[pixels], marks.x[pixels]] = True
        return replace(self, clutter=(*self.clutter, Clutter(what, where)))


def clean(strokes: Strokes, pixels: Pixels, reach: int) -> Cleaned:
    """`pixels` are the window's own, for their colour."""
    state = _remove_rules(Cleaned(strokes))
    hues, layers = colour_layers(state.strokes, pixels, reach)
    if not layers:
        if state.steps and (stamped := _under_an_upright_stamp(strokes)) is not None:
            state = replace(state, clutter=Cleaned(strokes).troubled_by("A stamp", stamped).clutter)
        return _remove_print(state)

    step = "Removed a stamp, print or pattern of another colour."
    options = [_remove_print(_remove_rules(state.after(step, layer))) for layer in layers]
    amounts = [
        _handwriting(option) * _pen_odds(hue) for option, hue in zip(options, hues, strict=True)
    ]
    *_, second, first = sorted(range(len(amounts)), key=amounts.__getitem__)
    chosen = options[first]
    if _stays_near(state.strokes, layers[first], 2.5 * state.strokes.pen):
        return _remove_print(state)
    rival = _RIVAL_OF_PRINT if _PRINT_REMOVED in chosen.steps else _RIVAL
    may_be_one_pen = _stays_near(state.strokes, layers[first], 0.03 * max(state.strokes.inside[2:]))
    if may_be_one_pen or amounts[second] > rival * amounts[first]:
        return chosen.troubled_by("Marks in a second colour", chosen.strokes.is_inside)
    if _is_crossed(chosen.strokes, [layer for layer in layers if layer is not layers[first]]):
        return replace(chosen, was_crossed=True)
    return chosen


def _is_crossed(own: Strokes, others: list[Strokes]) -> bool:
    beside = widened(np.any([other.mask for other in others], axis=0), own.pen)
    return bool(beside[own.marks.y, own.marks.x].sum() > _TOUCHING * len(own.marks.x))


def _remove_rules(state: Cleaned) -> Cleaned:
    rules = find_rules(state.strokes)
    if not rules:
        return state
    step = f"Removed {counted(len(rules), 'ruled line')}, and mended any strokes across."
    return state.after(step, without_rules(state.strokes, rules))


def _under_an_upright_stamp(strokes: Strokes) -> Bools | None:
    """Its border goes with the ruled lines. A form's box would hold nearly all the ink, or none."""
    depth = find_stamp(strokes) if strokes.is_inside.any() else None
    if depth is None:
        return None
    ink = strokes.is_inside & (np.abs(depth) > 2 * strokes.pen)
    stamped: Bools = ink & (depth > 0)
    return stamped if 0.25 * ink.sum() < stamped.sum() < 0.75 * ink.sum() else None


def _remove_print(state: Cleaned) -> Cleaned:
    strokes = state.strokes
    if not strokes.is_inside.any():
        return state
    marks = strokes.marks
    found = find_print(strokes)
    depth = find_stamp(strokes)
    if not found and depth is None and not strokes.has_context:
        return state
    foreign = intruders(strokes) if strokes.has_context else np.zeros(len(marks), np.bool_)
    step = "Removed marks that reach in from outside the box."
    if found:
        if np.repeat(found.letters, marks.area)[strokes.is_inside].any():
            step = _PRINT_REMOVED
        foreign |= found.letters
    own = strokes.is_inside & ~np.repeat(foreign, marks.area)
    if depth is not None:
        stamped = depth > -2 * strokes.pen
        border = marks.share(stamped & (depth < 2 * strokes.pen)) > 0.95
        rest = own & ~np.repeat(border, marks.area)
        if border.any() and (rest & stamped).sum() < _TOLERABLE * rest.sum():
            foreign, own, step = foreign | border, rest, "Removed a stamp beside the signature."
        elif (own & stamped).any():
            state = state.troubled_by("A stamp", own & stamped)
    if found and (tangled := found.tangled & own).any():
        is_much = tangled.sum() > _TOLERABLE * own.sum()
        if is_much or _encloses(marks, own, found.letters):
            state = state.troubled_by("Printed text", tangled)
        state = replace(state, was_crossed=True)

    if strokes.has_context and own.any():
        letters = found.letters if found else np.zeros_like(foreign)
        if (cut_off := writing_cut_off(strokes, own, letters)).any():
            state = state.troubled_by("Writing just outside the box", cut_off)

    if own.sum() == strokes.is_inside.sum():
        return state
    return state.after(step, strokes.erasing(marks.only(foreign).drawn(strokes.dark.shape)))


def _stays_near(whole: Strokes, layer: Strokes, reach: float) -> bool:
    """Ink changes hue where it lies thick, but such patches never leave the pen's own strokes."""
    away = ~widened(layer.mask, reach)[whole.marks.y, whole.marks.x]
    return bool(away[whole.is_inside].mean() < 0.03)


def _encloses(marks: Marks, own: Bools, letters: Bools) -> bool:
    """Whether the print lies amid the rest of the ink, which then may hold a stamp's border."""
    hull = cv2.convexHull(np.stack([marks.x[own], marks.y[own]], axis=1).astype(np.int32))
    left, top, right, bottom = marks.edges[:, letters]
    centres = zip((left + right) / 2, (top + bottom) / 2, strict=True)
    inside = [cv2.pointPolygonTest(hull, centre, False) > 0 for centre in centres]
    return sum(inside) > 0.9 * len(inside)


def _handwriting(state: Cleaned) -> float:
    """How much of a layer looks written: long strokes in large marks, clear of any stamp."""
    strokes, marks = state.strokes, state.strokes.marks
    if not len(marks):
        return 0
    free = strokes.is_inside.copy()
    for clutter in state.clutter:
        free &= ~clutter.where[marks.y, marks.x]
    weight = 0.1 * marks.share(strokes.is_inside) + 0.9 * marks.share(free)
    written = float((weight * marks.length * np.sqrt(marks.extent)).sum())
    # What is left of a pattern is faint, and what is left of a stamp has print in it.
    return written * min(strokes.level / 70, 1) ** 2 * (0.5 if state.clutter else 1)


def _pen_odds(hue: Floats) -> float:
    """People sign in black or blue, which both take away red light; stamps are often red."""
    return 0.3 if hue[0] < 0.2 else 1
