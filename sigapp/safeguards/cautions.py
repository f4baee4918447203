"""Observes what should weaken one comparison, or what the examiner should know of it."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

from sigapp.engines.strokes.tracing import RADIUS, trace
from sigapp.flags import Flag
from sigapp.imaging.ink import Ink, Medium, Signature
from sigapp.notes import Code, Note, note
from sigapp.safeguards import likeness
from sigapp.safeguards.copies import COPY_GAP, fingerprint, nearest_gaps
from sigapp.safeguards.extra_ink import lies_among_other_ink
from sigapp.safeguards.missing_ink import lacks_an_end
from sigapp.safeguards.references import ReferenceSet
from sigapp.safeguards.tracings import is_tracing

_LEAST_LENGTH = 7.2  # of all the strokes, in radii of the signature; a circle has 6.3
_LEAST_RADIUS = 45.0  # in the file's own pixels; a signature some 160 px long


def cautions(questioned: Signature, known: ReferenceSet, used: Sequence[Signature]) -> list[Note]:
    return [*_copying(questioned, known), *_thin_evidence(questioned, used)]


def innocent_causes(questioned: Signature, used: Sequence[Signature]) -> Iterator[Note]:
    """Of a low score: the writer's own signature, with ink missing or added."""
    inks = [reference.ink for reference in used]
    if Flag.CUT not in questioned.ink.flags and lacks_an_end(questioned.ink, inks):
        yield note(Code.PARTIAL, name=questioned.name)
    elif lies_among_other_ink(questioned.ink, inks):
        yield note(Code.EXTRA_INK, name=questioned.name)


def _copying(questioned: Signature, known: ReferenceSet) -> Iterator[Note]:
    inks = [each.ink for each in known.distinct]
    (gap, nearest), *others = nearest_gaps(
        fingerprint(questioned.ink), list(map(fingerprint, inks))
    )
    repeat = min([known.closest_repeat, *(other for other, _ in others)])
    name = known.distinct[nearest].name
    if gap < COPY_GAP:
        yield note(Code.COPY_OF_REFERENCE, name=name)
    elif is_tracing(gap, repeat, len(inks), partial(likeness.lead, questioned.ink, inks, nearest)):
        yield note(Code.TRACING, name=name)


def _thin_evidence(questioned: Signature, used: Sequence[Signature]) -> Iterator[Note]:
    inks = [reference.ink for reference in used]
    # Judged by the references: a forger's bare scrawl must not earn a softer verdict.
    if median(float(trace(ink).lengths.sum()) / RADIUS for ink in inks) < _LEAST_LENGTH:
        yield note(Code.SIMPLE)
    if _scanned_radius(questioned.ink) < _LEAST_RADIUS:
        yield note(Code.COARSE)
    if median(map(_scanned_radius, inks)) < _LEAST_RADIUS:
        yield note(Code.COARSE_REFERENCES)
    if 2 * sum(reference.medium == questioned.medium for reference in used) < len(used):
        medium = "paper" if questioned.medium == Medium.PAPER else "a screen"
        yield note(Code.OTHER_MEDIUM, medium=medium)


def _scanned_radius(ink: Ink) -> float:
    """Along the axis that was scanned the more coarsely."""
    return float(RADIUS * trace(ink).to_ink[0, 0] * ink.to_page.diagonal().min() / ink.enlargement)
