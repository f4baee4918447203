"""Finds references that were given twice, or that do not belong with the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Arrays
from sigapp.engines.strokes.engine import StrokesEngine
from sigapp.imaging.ink import Signature
from sigapp.progress import Progress
from sigapp.safeguards.copies import COPY_GAP, fingerprint, gap, shortlist


@dataclass(frozen=True)
class ReferenceCheck:
    agreement: float | None  # with the others, from 0 to 1; None for a duplicate or a lone one
    duplicate_of: int | None  # the index of the earlier reference that this one repeats
    outlier: bool
    used: bool
    note: str


@dataclass(frozen=True, eq=False)
class ReferenceSet:
    references: tuple[Signature, ...]
    checks: tuple[ReferenceCheck, ...]
    used: tuple[Signature, ...]
    closest_repeat: float

    @classmethod
    def from_survey(cls, references: tuple[Signature, ...], survey: Arrays) -> "ReferenceSet":
        checks = []
        for reference, original, apart in zip(
            references, survey["originals"], survey["apart"], strict=True
        ):
            if original >= 0:
                note = f"{reference.name} repeats {references[original].name} and counts once."
                checks.append(ReferenceCheck(None, int(original), False, False, note))
            elif apart > 1.45:
                note = f"{reference.name} does not agree with the other references and is left out."
                checks.append(ReferenceCheck(0.1, None, True, False, note))
            else:
                agreement = None if np.isnan(apart) else float(np.clip(1.9 - apart, 0, 1))
                checks.append(ReferenceCheck(agreement, None, False, True, ""))
        used = tuple(each for each, check in zip(references, checks, strict=True) if check.used)
        return cls(references, tuple(checks), used, float(survey["closest_repeat"]))


def survey_references(
    references: Sequence[Signature], strokes: StrokesEngine, progress: Progress
) -> Arrays:
    prints = [fingerprint(each.ink) for each in references]
    originals, distinct, closest = np.full(len(prints), -1), [0], 3.0
    for index, one in enumerate(prints[1:], start=1):
        keys = np.array([prints[each].key for each in distinct])
        least, other = min(
            (gap(one, prints[distinct[i]]), distinct[i]) for i in shortlist(one.key, keys)
        )
        if least < COPY_GAP:
            originals[index] = other
        else:
            distinct.append(index)
            closest = min(closest, least)
    apart = np.full(len(prints), np.nan)
    if len(distinct) > 1:
        distances = strokes.train([references[i].ink for i in distinct], progress).distances
        typical = np.median(np.sort(distances, axis=1)[:, 1:], axis=1)
        apart[distinct] = typical / np.median(typical)
    return {"originals": originals, "apart": apart, "closest_repeat": np.array(closest)}
