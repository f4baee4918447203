"""Every kind of mark, with how often and how dark it is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from training.marks import lettering, ornaments, ruling, wear
from training.marks.place import Place


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Place], np.ndarray]
    odds: float
    faintest: float  # of full ink
    darkest: float


KINDS = (
    Kind(ruling.rules, 12, 0.12, 1),
    Kind(ruling.grid, 6, 0.1, 0.9),
    Kind(ruling.baseline, 11, 0.3, 1),
    Kind(ruling.box, 11, 0.3, 1),
    Kind(ruling.cells, 2, 0.3, 1),
    Kind(ruling.table, 3, 0.3, 1),
    Kind(ruling.ticks, 2, 0.3, 1),
    Kind(lettering.captions, 19, 0.5, 1),
    Kind(lettering.paragraph, 5, 0.15, 1),
    Kind(lettering.watermark, 3, 0.08, 0.55),
    Kind(lettering.stamp, 24, 0.4, 1),
    Kind(lettering.code, 2, 0.7, 1),
    Kind(lettering.dotted_word, 2, 0.4, 1),
    Kind(ornaments.pattern, 7, 0.08, 0.5),
    Kind(ornaments.picture, 4, 0.7, 1),
    Kind(ornaments.emblems, 12, 0.15, 1),
    Kind(ornaments.border, 5, 0.2, 1),
    Kind(wear.fold, 9, 0.15, 0.9),
    Kind(wear.streaks, 3, 0.15, 1),
    Kind(wear.specks, 10, 0.4, 1),
    Kind(wear.stain, 5, 0.2, 0.9),
    Kind(wear.fastener, 3, 0.5, 1),
    Kind(wear.band, 3, 0.15, 0.7),
    Kind(wear.crumples, 3, 0.15, 0.6),
    Kind(wear.fibres, 2, 0.15, 0.7),
    Kind(wear.halftone, 3, 0.4, 1),
    Kind(wear.desk, 3, 0.3, 1),
)
_ODDS = np.array([kind.odds for kind in KINDS]) / sum(kind.odds for kind in KINDS)


def some_marks(at: Place, count: int) -> Iterator[tuple[np.ndarray, float]]:
    """Layers of kinds drawn at random, each with the strength of its ink."""
    for index in at.rng.choice(len(KINDS), count, p=_ODDS):
        kind = KINDS[index]
        strength = min(at.rng.uniform(kind.faintest, kind.darkest * 1.15), kind.darkest)
        yield kind.draw(at), strength
