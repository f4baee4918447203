"""Whose signature is this meant to be? A search is no verdict: a good imitation is found too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.imaging.document import Source
from sigapp.imaging.ink import Signature
from sigapp.imaging.reading import read_signature
from sigapp.imaging.region import Box
from sigapp.progress import Progress, in_parallel, silent
from sigapp.writer.shapes import SIZE, agreement, shape_of
from sigapp.writer.thresholds import Thresholds, shipped_thresholds
from sigapp.writer.writer import Writer

SHORTLIST = 8
_SHAPES: WeakKeyDictionary[Writer, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    score: float  # higher is more alike; only for ranking
    reference: Signature = field(repr=False)  # the closest of theirs
    measures: Floats = field(repr=False)


@dataclass(frozen=True, eq=False)
class Identification:
    match: str | None  # None where nobody fits, or two do
    candidates: list[Candidate]  # best first
    signature: Signature = field(repr=False)
    among: int  # how many writers were searched

    @property
    def fitting(self) -> list[str]:
        """The match; or else those, such as one person enrolled twice, who stand out together."""
        scores = [one.score for one in self.candidates]
        for count in range(1, min(len(scores), 2) + 1):
            if stands_out(scores[count - 1 :], shipped_thresholds()):
                return [one.name for one in self.candidates[:count]]
        return []


def identify(
    source: Source,
    writers: Mapping[str, Writer],
    *,
    page: int | None = None,
    box: Box | None = None,
    progress: Progress = silent,
) -> Identification:
    """Search the writers for the one signature in a file; `page` and `box` choose among several."""
    signature = read_signature(source, page=page, box=box)
    shapes = {name: shapes_of(writer) for name, writer in writers.items()}
    return search(signature, shapes, writers.__getitem__, progress)


def shapes_of(writer: Writer) -> Floats:
    """One row for each form of their signature."""
    if writer not in _SHAPES:
        # Where the references agree on no form, each stands for itself.
        forms = writer.forms or [[index] for index in range(len(writer.references))]
        inks = ([writer.references[index].ink for index in form] for form in forms)
        _SHAPES[writer] = np.array(list(map(shape_of, inks)))
    return _SHAPES[writer]


def search(
    signature: Signature,
    shapes: Mapping[str, Floats],
    writer_named: Callable[[str], Writer],
    progress: Progress = silent,
    shortlist: int = SHORTLIST,
) -> Identification:
    """Shortlist by shape, and compare those few in full."""
    names = [name for name, forms in shapes.items() for _ in range(len(forms))]
    rows = np.concatenate([np.empty((0, SIZE), np.float32), *shapes.values()], dtype=np.float32)
    agreements, best = agreement(signature.ink, rows), dict[str, float]()
    for row in np.argsort(-agreements, kind="stable"):
        best.setdefault(names[row], float(agreements[row]))
        if len(best) == shortlist:
            break
    thresholds = shipped_thresholds()

    def candidate(name: str) -> Candidate:
        result = writer_named(name).examine(signature, "strokes")
        measures = measures_of(best[name], result.score, result.evidence)
        score = float(measures @ thresholds.search_weights)
        return Candidate(name, score, result.references[result.evidence.closest], measures)

    found = list(in_parallel(candidate, list(best), "Comparing with the likeliest", progress))
    found.sort(key=lambda one: -one.score)
    is_match = stands_out([one.score for one in found], thresholds)
    return Identification(found[0].name if is_match else None, found, signature, len(shapes))


def measures_of(shape_agreement: float, score: float, evidence: StrokesEvidence) -> Floats:
    """With the distance to the nearest two references, and a constant."""
    nearest = sorted(alignment.distance for alignment in evidence.alignments)[:2]
    return np.array([shape_agreement, score, np.mean(nearest), 1])


def lead_of(scores: Sequence[float], rival: float) -> float:
    """Of the first of the scores, which are in falling order."""
    return scores[0] - max([rival, *scores[1:2]])


def stands_out(scores: Sequence[float], thresholds: Thresholds) -> bool:
    return bool(scores) and lead_of(scores, thresholds.rival) > thresholds.margin
