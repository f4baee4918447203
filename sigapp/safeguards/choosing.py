"""Chooses the references for one questioned signature: those of its form and of its time."""

from collections.abc import Sequence

from sigapp.imaging.ink import Signature
from sigapp.notes import Code, Note, note
from sigapp.safeguards import likeness
from sigapp.safeguards.references import ReferenceSet

NEAR_YEARS = 5
_ENOUGH_NEAR = 5  # with fewer, the older ones tell more than they mislead


def choose(
    questioned: Signature, known: ReferenceSet, fewest: int
) -> tuple[tuple[Signature, ...], list[Note]]:
    """`fewest` is what the engine needs; a form with fewer is joined by the other references."""
    if not known.forms:
        return known.used, [note(Code.DISCORDANT)]
    chosen, notes = _of_its_form(questioned, known)
    if len(chosen) < fewest:
        chosen = known.used
    notes += [check.remark for check in known.checks if check.remark]
    if not questioned.signed_on:
        return chosen, notes
    year = int(questioned.signed_on[:4])
    near = tuple(each for each in chosen if abs(_year(each, year) - year) <= NEAR_YEARS)
    if not near:
        return chosen, [*notes, note(Code.FAR_IN_DATE, years=NEAR_YEARS, year=year)]
    if _ENOUGH_NEAR <= len(near) < len(chosen):
        counts = {"count": len(near), "others": len(chosen) - len(near)}
        return near, [*notes, note(Code.NEAR_IN_DATE, years=NEAR_YEARS, **counts)]
    return chosen, notes


def _year(reference: Signature, otherwise: int) -> int:
    return int(reference.signed_on[:4]) if reference.signed_on else otherwise


def _of_its_form(
    questioned: Signature, known: ReferenceSet
) -> tuple[tuple[Signature, ...], list[Note]]:
    forms = [known.used_of(form) for form in known.forms]
    strays = [each for each in known.distinct if each not in known.used]
    if len(forms) == 1 and not strays:
        return forms[0], []

    def distance(references: Sequence[Signature]) -> float:
        return min(likeness.distance(questioned.ink, each.ink) for each in references)

    apart, number = min((distance(form), number) for number, form in enumerate(forms))
    notes = [note(Code.FORM, number=number + 1, forms=len(forms))] if len(forms) > 1 else []
    # A stray may be the writer's other form of signature, which must not accuse them.
    stray = min(strays, key=lambda each: distance([each]), default=None)
    if stray and distance([stray]) < min(apart, likeness.CLOSE):
        notes.append(note(Code.LIKE_A_STRAY, name=stray.name))
    return forms[number], notes
