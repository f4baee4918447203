"""Sorts references out: repeats, the forms of the signature, and strays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from sigapp.arrays import Arrays
from sigapp.imaging.ink import Signature
from sigapp.notes import Code, Note, note
from sigapp.safeguards import forms, likeness
from sigapp.safeguards.copies import COPY_GAP, fingerprint, nearest_gaps

_ALIKE = 0.52  # as close as the most regular writers come


@dataclass(frozen=True)
class ReferenceCheck:
    agreement: float | None  # with its form, from 0 to 1; None for a duplicate or a lone one
    duplicate_of: int | None  # the index of the reference that this one repeats
    outlier: bool
    used: bool
    remark: Note | None = None

    @property
    def note(self) -> str:
        return str(self.remark or "")


@dataclass(frozen=True, eq=False)
class ReferenceSet:
    references: tuple[Signature, ...]
    checks: tuple[ReferenceCheck, ...]
    forms: list[list[int]]  # largest first, with the repeats; none if the references all disagree
    closest_repeat: float  # the least gap between two references that were written separately

    @cached_property
    def used(self) -> tuple[Signature, ...]:
        return self.used_of(range(len(self.references)))

    @cached_property
    def distinct(self) -> tuple[Signature, ...]:
        """Without the repeats, but with the strays."""
        pairs = zip(self.references, self.checks, strict=True)
        return tuple(each for each, check in pairs if check.duplicate_of is None)

    def used_of(self, indexes: Sequence[int]) -> tuple[Signature, ...]:
        return tuple(self.references[index] for index in indexes if self.checks[index].used)

    @classmethod
    def from_survey(cls, references: tuple[Signature, ...], survey: Arrays) -> ReferenceSet:
        checks, form_of = [], survey["form"]
        rows = zip(references, survey["original"], form_of, survey["agreement"], strict=True)
        for reference, original, form, measured in rows:
            name, agreement = reference.name, None if np.isnan(measured) else float(measured)
            if original >= 0:
                remark = note(Code.REPEATED, name=name, original=references[original].name)
                checks.append(ReferenceCheck(None, int(original), False, False, remark))
            elif form >= 0:
                checks.append(ReferenceCheck(agreement, None, False, True))
            elif form_of.max() < 0:
                checks.append(ReferenceCheck(0.0, None, True, True, note(Code.UNLIKE, name=name)))
            else:
                remark = note(Code.STRAY, name=name)
                checks.append(ReferenceCheck(min(agreement or 0, 0.45), None, True, False, remark))
        found = [np.flatnonzero(form_of == form).tolist() for form in range(form_of.max() + 1)]
        found.sort(key=len, reverse=True)
        return cls(references, tuple(checks), found, float(survey["closest_repeat"]))


def survey_references(references: Sequence[Signature]) -> Arrays:
    """What `ReferenceSet` needs to know, in a form that can be cached."""
    inks, count = [each.ink for each in references], len(references)
    # Of two scans of one signature the better counts, whichever was given first.
    worth = [
        (len(ink.cautions), -ink.mask.size * ink.to_page[0, 0] ** 2, ink.digest) for ink in inks
    ]
    first, *rest = sorted(range(count), key=worth.__getitem__)
    original, distinct, closest = np.full(count, -1), [first], np.inf
    for index in rest:
        known = [fingerprint(inks[each]) for each in distinct]
        gap, nearest = nearest_gaps(fingerprint(inks[index]), known)[0]
        if gap < COPY_GAP:
            original[index] = distinct[nearest]
        else:
            distinct.append(index)
            closest = min(closest, gap)

    distances = np.full((len(distinct),) * 2, np.nan)
    for one, other in combinations(range(len(distinct)), 2):
        apart = likeness.distance(inks[distinct[one]], inks[distinct[other]])
        distances[one, other] = distances[other, one] = apart
    groups, form, agreement = forms.group(distances), np.full(count, -1), np.full(count, np.nan)
    for number, members in enumerate(groups):
        form[np.take(distinct, members)] = number
    if groups and len(distinct) > 1:
        limit = forms.limit_of(distances)
        means = np.min([np.nanmean(distances[:, members], axis=1) for members in groups], axis=0)
        agreement[distinct] = np.interp(means, [_ALIKE, limit, 1.3 * limit], [1, 0.5, 0])
    return {
        "original": original,
        "form": np.where(original >= 0, form[original], form),
        "agreement": agreement,
        "closest_repeat": np.array(closest),
    }
