"""Where the engine finds a signature least like its references, for a person to look at."""

from collections.abc import Mapping

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.evidence import UNUSUAL, Alignment, StrokesEvidence
from sigapp.imaging.ink import Ink
from sigapp.library.worksheets import QUESTIONED, Mark, Points, Shape
from sigapp.workbench.measuring import on_page

_SPOT = 0.045  # a ring's radius, as a share of the signature's length
_MOST_OFFERED = 3
_CAPTION = "Pointed out by the computer as unusual for this writer"


def spot_radius(ink: Ink) -> float:
    return _SPOT * int(max(ink.density.shape))


def unusual_retinas(evidence: StrokesEvidence, ink: Ink) -> list[int]:
    """The worst retina of each unusual stretch, worst first."""
    points, left, found = evidence.points, evidence.mismatch.copy(), []
    while left.max() > UNUSUAL:
        found.append(int(left.argmax()))
        left[np.hypot(*(points - points[found[-1]]).T) < 2 * spot_radius(ink)] = 0
    return found


def same_place(
    evidence: StrokesEvidence, alignment: Alignment, retina: int, radius: float
) -> tuple[Floats, float]:
    """The retina's partner; or where the alignment puts it, if only a far stroke resembled it."""
    radius *= abs(float(np.linalg.det(alignment.affine[:, :2]))) ** 0.5
    aligned = alignment.affine @ (*evidence.points[retina], 1)
    partner = alignment.points[alignment.partners[retina]]
    return partner if np.hypot(*(partner - aligned)) < 1.5 * radius else aligned, radius


def offered_marks(evidence: StrokesEvidence, ink: Ink, used: Mapping[int, Ink]) -> list[Mark]:
    """`used` are the references' inks by number, in the order of the evidence."""

    def ring(on: Ink, centre: Floats, radius: float) -> Points:
        return on_page(on, centre + np.array([[0, 0], [1, -1]]) * radius / 2**0.5)

    marks, radius = [], 1.5 * spot_radius(ink)
    for retina in unusual_retinas(evidence, ink)[:_MOST_OFFERED]:
        places = {QUESTIONED: ring(ink, evidence.points[retina], radius)}
        for (number, known), alignment in zip(used.items(), evidence.alignments, strict=True):
            places[number] = ring(known, *same_place(evidence, alignment, retina, radius))
        marks.append(Mark(Shape.CIRCLE, _CAPTION, places))
    return marks
