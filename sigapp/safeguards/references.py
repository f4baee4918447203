"""Finds references that were given twice, or that do not belong with the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.imaging.ink import Signature
from sigapp.safeguards.copies import COPY_GAP, fingerprint, nearest_gaps

SURVEY_VERSION = 2
"""Raised when `survey_references` changes, so that cached surveys are made again."""

# Distances are those of the strokes engine, from one signature to one other.
_OUTLIER_RATIO = 1.3  # times the distance that is usual among the others
CLOSE = 0.66  # however regular the writer, this close is no outlier
_STRANGER = 0.73  # different people's signatures are nearly always further apart than this
_ISOLATION, _ENOUGH_FOR_NEIGHBOURS = 1.2, 5  # times the usual distance to the nearest other
_ALIKE = 0.42  # as close as the most regular writers come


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
    closest_repeat: float  # the least gap between two references that were written separately
    discordant: bool  # the references disagree, and no majority says which are the writer's

    @cached_property
    def distinct(self) -> tuple[Signature, ...]:
        """Without the repeats, but with the outliers."""
        pairs = zip(self.references, self.checks, strict=True)
        return tuple(each for each, check in pairs if check.duplicate_of is None)

    @classmethod
    def from_survey(cls, references: tuple[Signature, ...], survey: Arrays) -> ReferenceSet:
        originals, apart = survey["originals"], survey["apart"]
        measured = apart[~np.isnan(apart)]
        usual = float(np.median(measured)) if len(measured) else 0.0
        discordant = usual > _STRANGER
        limit = float(np.clip(_OUTLIER_RATIO * usual, CLOSE, max(_STRANGER, 1.15 * usual)))
        checks = []
        rows = zip(references, originals, apart, survey["isolated"], strict=True)
        for reference, original, distance, is_isolated in rows:
            agreement = None if np.isnan(distance) else _agreement(distance, usual, limit)
            if original >= 0:
                note = f"{reference.name} repeats {references[original].name} and counts once."
                checks.append(ReferenceCheck(None, int(original), False, False, note))
            elif discordant:
                note = f"{reference.name} is unlike the other references; check whose it is."
                checks.append(ReferenceCheck(0.0, None, True, True, note))
            elif distance > limit or is_isolated:
                note = (
                    f"{reference.name} is unlike the other references and is left out: it may be "
                    "another person's, a bad scan, or another form of the signature."
                )
                checks.append(ReferenceCheck(min(agreement or 0, 0.45), None, True, False, note))
            else:
                checks.append(ReferenceCheck(agreement, None, False, True, ""))
        used = tuple(each for each, check in zip(references, checks, strict=True) if check.used)
        return cls(references, tuple(checks), used, float(survey["closest_repeat"]), discordant)


def _agreement(distance: float, usual: float, limit: float) -> float:
    """A half at the limit for being left out."""
    return float(np.interp(distance, [min(_ALIKE, usual), limit, 1.3 * limit], [1, 0.5, 0]))


def survey_references(
    references: Sequence[Signature], distances_among: Callable[[Sequence[Signature]], Floats]
) -> Arrays:
    """What `ReferenceSet` needs to know, in a form that can be cached."""
    prints = [fingerprint(each.ink) for each in references]
    originals, distinct, closest = np.full(len(prints), -1), [0], np.inf
    for index in range(1, len(prints)):
        gap, nearest = nearest_gaps(prints[index], [prints[each] for each in distinct])[0]
        if gap < COPY_GAP:
            originals[index] = distinct[nearest]
        else:
            distinct.append(index)
            closest = min(closest, gap)
    apart, isolated = np.full(len(prints), np.nan), np.zeros(len(prints), bool)
    if len(distinct) > 1:
        distances = np.sort(distances_among([references[index] for index in distinct]), axis=1)
        # The lower median: one stranger cannot raise it, nor can a few vouch for each other.
        apart[distinct] = distances[:, (distances.shape[1] - 2) // 2]
        if len(distinct) >= _ENOUGH_FOR_NEIGHBOURS:
            # However much a writer varies, each of their signatures is close to some other.
            nearest_other = distances[:, 0]
            usual = float(np.median(nearest_other))
            isolated[distinct] = nearest_other > max(CLOSE, _ISOLATION * usual)
    return {
        "originals": originals,
        "apart": apart,
        "isolated": isolated,
        "closest_repeat": np.array(closest),
    }
