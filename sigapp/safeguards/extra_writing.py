"""Leaves out writing beside a signature, such as a date, which only the references can tell."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.tracing import trace
from sigapp.imaging.ink import Ink, Signature
from sigapp.notes import Code, note
from sigapp.safeguards import likeness
from sigapp.safeguards.references import ReferenceSet

_PLAINLY_WHOLE = 0.7  # a signature this close to a reference has nothing beside it
_LEAST_GAP, _MOST_GAPS = 0.025, 3  # the former of the ink's width
_LEFT_OUT = 0.06, 0.55  # shares of the ink


def without_extra_writing(questioned: Signature, known: ReferenceSet) -> Signature:
    """The signature itself, or the part of it that is plainly more like the references."""
    ink = questioned.ink
    panels = [likeness.panel_of(each.ink for each in known.used_of(form)) for form in known.forms]
    spans = list(_spans(ink))
    if not (spans and panels):
        return questioned

    def distance(sketch: Floats) -> float:
        """To whichever form is nearest, lest a full signature be cut down to the short one."""
        return min(likeness.mean_distance(sketch, map(likeness.sketch_of, each)) for each in panels)

    if (whole := distance(likeness.sketch_of(ink))) < _PLAINLY_WHOLE:
        return questioned
    path = trace(ink)
    x = path.places @ path.to_ink[0, :2] + path.to_ink[0, 2]
    sides = [(x >= span.start) & (x < span.stop) for span in spans]
    apart = [distance(likeness.sketch(path.only(s).centred())) if s.any() else whole for s in sides]
    if not likeness.is_plainly_closer(min(apart), whole):
        return questioned
    return replace(questioned, ink=_part(ink, spans[np.argmin(apart)]))


def _spans(ink: Ink) -> Iterator[slice]:
    """The columns on either side of each wide gap, where they hold most of the ink."""
    columns = np.count_nonzero(ink.mask, axis=0)
    inked, before = np.flatnonzero(columns), np.cumsum(columns) / columns.sum()
    gaps = np.diff(inked)
    for gap in np.argsort(-gaps, kind="stable")[:_MOST_GAPS]:
        if gaps[gap] > _LEAST_GAP * len(columns):
            middle = int(inked[gap] + gaps[gap] // 2)
            if _LEFT_OUT[0] < 1 - before[middle] < _LEFT_OUT[1]:
                yield slice(0, middle)
            if _LEFT_OUT[0] < before[middle] < _LEFT_OUT[1]:
                yield slice(middle, len(columns))


def _part(ink: Ink, columns: slice) -> Ink:
    return replace(
        ink,
        density=ink.density[:, columns].copy(),
        mask=ink.mask[:, columns].copy(),
        unsure=None if ink.unsure is None else ink.unsure[:, columns],
        to_page=ink.to_page + np.outer(ink.to_page[:, 0], (0, 0, columns.start)),
        cleaning=(*ink.cleaning, note(Code.TRIMMED)),
    )
