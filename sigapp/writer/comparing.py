"""Are these questioned signatures alike? It claims likeness, and not a common hand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from sigapp.arrays import Floats
from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.imaging.document import Source, each_source
from sigapp.imaging.ink import Ink, Signature
from sigapp.imaging.reading import read_signature
from sigapp.progress import Progress, in_parallel, silent
from sigapp.safeguards import likeness
from sigapp.safeguards.copies import COPY_GAP, fingerprint, gap
from sigapp.safeguards.tracings import is_tracing
from sigapp.writer.identifying import measures_of
from sigapp.writer.shapes import agreement, shape_of
from sigapp.writer.thresholds import shipped_thresholds
from sigapp.writer.writer import AnyEngine

MOST_SIGNATURES = 300  # each is compared with every other
_NO_TRACING, _A_REPEAT = 1.15, 2.5  # gaps: too wide for one, and narrow enough for the same hand
_SUREST = 12.0  # log odds; beyond it, one pair would outvote a group's others


@dataclass(frozen=True, eq=False)
class Alike:
    groups: list[list[int]]  # largest first; every index is in one
    copies: list[tuple[int, int]]  # one is a copy or a tracing of the other
    likeness: Floats = field(repr=False)  # of each pair, from 0 to 1; no probability
    signatures: Sequence[Signature] = field(repr=False)

    def onto(self, one: int, other: int) -> Floats:
        """The 2 x 3 affine map that lays the ink of one on that of the other."""
        engine = get_engine("strokes")
        model = engine.train([self.signatures[other].ink])
        return np.asarray(
            engine.compare(model, self.signatures[one].ink, {}).evidence.alignments[0].affine
        )


def compare(paths: Source | Iterable[Source], progress: Progress = silent) -> Alike:
    """Files of one signature each, folders of them, regions, images or arrays."""
    sources = each_source(paths)
    check_count(len(sources))
    return compare_signatures(
        list(in_parallel(read_signature, sources, "Reading", progress)), progress
    )


def check_count(count: int) -> None:
    if count > MOST_SIGNATURES:
        raise InputError(f"At most {MOST_SIGNATURES} signatures can be compared at once.")


def compare_signatures(signatures: Sequence[Signature], progress: Progress = silent) -> Alike:
    if not signatures:
        raise InputError("There are no signatures to compare.")
    check_count(len(signatures))
    inks, thresholds = [one.ink for one in signatures], shipped_thresholds()
    odds = pair_measures(inks, get_engine("strokes"), progress) @ thresholds.pair_weights
    copies = find_copies(inks, progress)
    for one, other in (*copies, *((index, index) for index in range(len(inks)))):
        odds[one, other] = odds[other, one] = np.inf
    matrix = (1 + np.tanh(odds / _SUREST)) / 2
    return Alike(grouped(odds), copies, matrix, tuple(signatures))


def pair_measures(inks: Sequence[Ink], engine: AnyEngine, progress: Progress = silent) -> Floats:
    """n x n x measures. Which of a pair is the reference does not depend on their order."""
    order = sorted(range(len(inks)), key=lambda index: fingerprint(inks[index]).to_bytes())
    shapes = np.array([shape_of([ink]) for ink in inks])
    agreements = np.array([agreement(ink, shapes) for ink in inks])
    agreements = (agreements + agreements.T) / 2

    def against_later(place: int) -> list[Floats]:
        known = order[place]
        model = engine.train([inks[known]])
        tried = ((other, engine.compare(model, inks[other], {})) for other in order[place + 1 :])
        return [measures_of(agreements[known, i], one.score, one.evidence) for i, one in tried]

    measures = np.zeros((len(inks), len(inks), 4))
    rows = in_parallel(against_later, range(len(inks) - 1), "Comparing", progress)
    for place, row in enumerate(rows):
        measures[order[place], order[place + 1 :]] = measures[order[place + 1 :], order[place]] = (
            row
        )
    return measures


def grouped(odds: Floats) -> list[list[int]]:
    """By average linkage, down to even odds. Copies, whose odds are infinite, are joined first."""
    if len(odds) == 1:
        return [[0]]
    apart = np.where(np.isposinf(odds), 0, _SUREST + 1 - odds.clip(-_SUREST, _SUREST))
    np.fill_diagonal(apart, 0)
    tree = linkage(squareform(apart, checks=False), "average")
    labels = fcluster(tree, _SUREST + 1, "distance")
    groups = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    return sorted(groups, key=lambda group: (-len(group), group))


def find_copies(inks: Sequence[Ink], progress: Progress = silent) -> list[tuple[int, int]]:
    """A tracing is judged against how closely either of the two is otherwise repeated."""
    prints, gaps = list(map(fingerprint, inks)), np.full((len(inks), len(inks)), np.inf)

    def to_later(one: int) -> list[float]:
        pairs = (sorted((prints[one], o), key=lambda p: p.to_bytes()) for o in prints[one + 1 :])
        return [gap(*pair) for pair in pairs]

    for one, row in enumerate(
        in_parallel(to_later, range(len(inks)), "Looking for copies", progress)
    ):
        gaps[one, one + 1 :] = gaps[one + 1 :, one] = row

    def is_copy(one: int, other: int) -> bool:
        between = gaps[one, other]
        if between < COPY_GAP or between > _NO_TRACING:
            return bool(between < COPY_GAP)
        rest = gaps[[one, other]].min(axis=0)
        rest[[one, other]] = np.inf
        alike = np.flatnonzero((rest >= COPY_GAP) & (rest < _A_REPEAT))

        def lead() -> float:
            return max(
                likeness.lead(inks[tracing], [inks[index] for index in (model, *alike)], 0)
                for tracing, model in ((one, other), (other, one))
            )

        return is_tracing(between, rest[alike].min(initial=np.inf), len(alike) + 1, lead)

    return [pair for pair in combinations(range(len(inks)), 2) if is_copy(*pair)]
