"""Everything about one comparison that should weaken it, or that the examiner should know."""

from collections.abc import Callable, Iterator
from statistics import median

from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.engines.strokes.tracing import RADIUS, trace
from sigapp.flags import Flag
from sigapp.imaging.ink import Ink, Medium, Signature
from sigapp.safeguards.copies import COPY_GAP, fingerprint, nearest_gaps
from sigapp.safeguards.references import CLOSE, ReferenceSet
from sigapp.safeguards.tracings import is_tracing

Caution = tuple[Flag, str]

_LEAST_LENGTH = 7.2  # of all the strokes, in radii of the signature; a circle has 6.3
_LEAST_RADIUS = 45.0  # in the file's own pixels; a signature some 160 px long


def cautions(
    questioned: Signature, known: ReferenceSet, against_distinct: Callable[[], StrokesEvidence]
) -> list[Caution]:
    """`against_distinct` compares with the outliers too, and is called only where needed."""
    return [
        *_copying(questioned, known, against_distinct),
        *_thin_evidence(questioned, known),
        *_doubtful_references(known),
        *_like_an_outlier(known, against_distinct),
    ]


def _copying(
    questioned: Signature, known: ReferenceSet, against_distinct: Callable[[], StrokesEvidence]
) -> Iterator[Caution]:
    distinct = known.distinct
    prints = [fingerprint(each.ink) for each in distinct]
    (gap, nearest), *others = nearest_gaps(fingerprint(questioned.ink), prints)
    repeat = min([known.closest_repeat, *(other for other, _ in others)])
    name = distinct[nearest].name
    if gap < COPY_GAP:
        finding = f"is a copy or an exact tracing of the reference {name}"
    elif is_tracing(
        gap, repeat, len(distinct), lambda: against_distinct().alignments[nearest].lead
    ):
        finding = (
            f"lies on the reference {name} more closely than people repeat their own signature, "
            "as a tracing or a copy would"
        )
    else:
        return
    yield Flag.COPY, f"This signature {finding}, so its likeness proves nothing."


def _thin_evidence(questioned: Signature, known: ReferenceSet) -> Iterator[Caution]:
    inks = [reference.ink for reference in known.used]
    # Judged by the references: a forger's bare scrawl must not earn a softer verdict.
    if median(float(trace(ink).lengths.sum()) / RADIUS for ink in inks) < _LEAST_LENGTH:
        note = "This writer's signature is simple and easy to imitate, so the ratio is weakened."
        yield Flag.SIMPLE, note
    for what, radius in (
        ("The questioned signature is", _scanned_radius(questioned.ink)),
        ("The references are", median(map(_scanned_radius, inks))),
    ):
        if radius < _LEAST_RADIUS:
            note = f"{what} scanned too coarsely to show fine detail, so the ratio is weakened."
            yield Flag.LOW_RESOLUTION, f"{note} Scan at 300 dpi or more."
    alike = sum(reference.medium == questioned.medium for reference in known.used)
    if 2 * alike < len(known.used):
        places = ["on paper", "on a screen"][:: 1 if questioned.medium == Medium.PAPER else -1]
        note = (
            f"This signature was written {places[0]} and the references {places[1]}. The "
            "calibration does not cover that, so the ratio is weakened."
        )
        yield Flag.UNCALIBRATED, note


def _scanned_radius(ink: Ink) -> float:
    """Along the axis that was scanned the more coarsely."""
    return float(RADIUS * trace(ink).to_ink[0, 0] * ink.to_page.diagonal().min() / ink.enlargement)


def _doubtful_references(known: ReferenceSet) -> Iterator[Caution]:
    if known.discordant:
        note = (
            "The references are too unlike each other to be taken for one signature, so they "
            "support no verdict. Check whose they are, or add more."
        )
        yield Flag.DISCORDANT_REFERENCES, note
        return
    for check in known.checks:
        if not check.used:
            yield Flag.OUTLIER_REFERENCE if check.outlier else Flag.DUPLICATE_REFERENCE, check.note


def _like_an_outlier(
    known: ReferenceSet, against_distinct: Callable[[], StrokesEvidence]
) -> Iterator[Caution]:
    """What was left out may be the writer's other form of signature, which must not accuse them."""
    if len(known.used) == len(known.distinct):
        return
    evidence = against_distinct()
    closest = known.distinct[evidence.closest]
    if closest not in known.used and evidence.alignments[evidence.closest].distance < CLOSE:
        note = (
            f"This signature is most like {closest.name}, which was left out of the references. "
            "No verdict is possible until it is known whose that is."
        )
        yield Flag.DISCORDANT_REFERENCES, note
