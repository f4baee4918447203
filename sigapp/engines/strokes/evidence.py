"""What the strokes engine saw. Points are (x, y) in the pixels of the `Ink` they lie on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints

UNUSUAL = 0.5
"""Mismatch runs from 0, as close as the writer repeats a stroke, to 1. Above this is unusual."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """How the questioned signature lies on one reference."""

    points: Floats  # the reference's retinas
    missing: Floats  # the mismatch of each: high where the questioned signature lacks the stroke
    partners: Ints  # for each questioned retina, the index in `points` that it matched
    affine: Floats  # 2 x 3, from the questioned ink onto the reference's
    distance: float  # lower is closer; for ranking the references
    lead: float  # the share of the questioned retinas that no other reference matches better


@dataclass(frozen=True, eq=False)
class StrokesEvidence:
    points: Floats  # the questioned signature's retinas
    mismatch: Floats  # at each of them
    alignments: tuple[Alignment, ...]  # in the order of the references that were used
    rotation: float  # degrees by which the questioned signature lay anticlockwise of them
    reference_scores: Floats  # each reference scored against the others; empty with just one
    weights: Floats  # of the retinas; they sum to 1
    contributions: Floats  # what each added to the score, against the writer's own level
    cues: dict[str, Floats]  # what was measured at each, by name
    score_without: Callable[[Bools], float]  # had these retinas not been looked at

    @property
    def closest(self) -> int:
        return int(np.argmin([alignment.distance for alignment in self.alignments]))
