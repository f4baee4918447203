"""Sums outcomes up: for each corpus, for their mean, and for each writer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from sigapp.arrays import Bools, Floats
from sigapp.evaluation import metrics
from sigapp.evaluation.corpus import Kind
from sigapp.evaluation.trials import Outcomes
from sigapp.verdict.scale import Verdict

MEAN = "mean"


@dataclass(frozen=True)
class Errors:
    """The share of each kind of signature that was misjudged; None where there were none."""

    genuine_rejected: float | None
    skilled_accepted: float | None
    simple_accepted: float | None
    random_accepted: float | None


@dataclass(frozen=True)
class Figures:
    """Rates are shares from 0 to 1, and concern skilled forgeries unless they say otherwise."""

    corpus: str
    references: int  # the largest, in a mean
    writers: int
    questioned: dict[str, int]  # by kind
    flagged: dict[str, int]  # by flag
    eer: float  # at one threshold for all writers
    eer_interval: tuple[float, float]  # 95%, by the bootstrap over writers
    eer_threshold: float
    at_eer_threshold: Errors
    convex_hull_eer: float
    eer_with_hindsight: float | None  # a threshold for each writer, chosen on the test scores
    cllr: float
    min_cllr: float
    verdicts: Errors
    inconclusive: float  # the mean of the next two
    genuine_inconclusive: float
    skilled_inconclusive: float


@dataclass(frozen=True)
class WriterFigures:
    """Numbers of signatures, but for the last, which is a share."""

    corpus: str
    writer: str
    genuine: int
    skilled: int
    rejected_at_eer_threshold: int
    accepted_at_eer_threshold: int
    genuine_called_forged: int
    skilled_called_genuine: int
    inconclusive: int
    eer_with_hindsight: float | None


def sum_up(
    outcomes: Outcomes, references: dict[str, int], seed: int
) -> tuple[tuple[Figures, ...], Figures, tuple[WriterFigures, ...]]:
    """The figures of each corpus, their plain mean, and those of each writer."""
    corpora, writers, resampled = [], [], []
    for name in outcomes.corpora:
        own = outcomes[outcomes.corpus == name]
        genuine, skilled, ids = own.of(Kind.GENUINE), own.of(Kind.SKILLED), own.writer_ids
        scores = own.score[genuine], own.score[skilled]
        rng = np.random.default_rng([seed, *name.encode(errors="replace")])
        resampled.append(metrics.resampled_eers(*scores, ids[genuine], ids[skilled], rng))
        threshold = metrics.roc(*scores).equal_error_threshold
        each = [_of_writer(own[ids == number], threshold) for number in np.unique(ids)]
        corpora.append(_of_corpus(own, references[name], threshold, _interval(resampled[-1]), each))
        writers += each
    return tuple(corpora), _mean(corpora, _interval(np.mean(resampled, axis=0))), tuple(writers)


def worst_errors(outcomes: Outcomes, limit: int) -> Outcomes:
    """The signatures whose ratio points the wrong way, the most misleading first."""
    direction = np.where(outcomes.of(Kind.GENUINE), 1, -1)
    order = np.lexsort((direction * outcomes.score, direction * outcomes.log10_lr))
    return outcomes[order[(direction * outcomes.log10_lr)[order] < 0][:limit]]


def _of_corpus(
    own: Outcomes,
    references: int,
    threshold: float,
    interval: tuple[float, float],
    writers: Sequence[WriterFigures],
) -> Figures:
    genuine, skilled = own.of(Kind.GENUINE), own.of(Kind.SKILLED)
    scores = own.score[genuine], own.score[skilled]
    ratios = own.log10_lr[genuine], own.log10_lr[skilled]
    undecided = [float(np.mean(own.verdict[k] == Verdict.INCONCLUSIVE)) for k in (genuine, skilled)]
    return Figures(
        corpus=str(own.corpus[0]),
        references=references,
        writers=len(writers),
        questioned=dict(Counter(own.kind.tolist())),
        flagged=dict(Counter(" ".join(own.flags.tolist()).split())),
        eer=metrics.equal_error_rate(*scores),
        eer_interval=interval,
        eer_threshold=threshold,
        at_eer_threshold=_errors(own, own.score < threshold, own.score >= threshold),
        convex_hull_eer=metrics.convex_hull_eer(*scores),
        eer_with_hindsight=_average([writer.eer_with_hindsight for writer in writers]),
        cllr=metrics.cllr(*ratios),
        min_cllr=metrics.min_cllr(*ratios),
        verdicts=_errors(own, own.verdict == Verdict.FORGED, own.verdict == Verdict.GENUINE),
        inconclusive=sum(undecided) / 2,
        genuine_inconclusive=undecided[0],
        skilled_inconclusive=undecided[1],
    )


def _of_writer(own: Outcomes, threshold: float) -> WriterFigures:
    genuine, skilled = own.of(Kind.GENUINE), own.of(Kind.SKILLED)
    scores = own.score[genuine], own.score[skilled]
    return WriterFigures(
        corpus=str(own.corpus[0]),
        writer=str(own.writer[0]),
        genuine=len(scores[0]),
        skilled=len(scores[1]),
        rejected_at_eer_threshold=int(np.sum(scores[0] < threshold)),
        accepted_at_eer_threshold=int(np.sum(scores[1] >= threshold)),
        genuine_called_forged=int(np.sum(own.verdict[genuine] == Verdict.FORGED)),
        skilled_called_genuine=int(np.sum(own.verdict[skilled] == Verdict.GENUINE)),
        inconclusive=int(np.sum(own.verdict[genuine | skilled] == Verdict.INCONCLUSIVE)),
        eer_with_hindsight=metrics.equal_error_rate(*scores) if all(map(len, scores)) else None,
    )


def _errors(own: Outcomes, rejected: Bools, accepted: Bools) -> Errors:
    wrong = np.where(own.of(Kind.GENUINE), rejected, accepted)
    return Errors(*(_average(wrong[own.of(kind)].tolist()) for kind in Kind))


def _interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.percentile(resampled, (2.5, 97.5)).tolist()
    return low, high


def _mean(corpora: Sequence[Figures], interval: tuple[float, float]) -> Figures:
    columns = {f.name: [getattr(each, f.name) for each in corpora] for f in fields(Figures)}
    merged: dict[str, Any] = {
        "corpus": MEAN,
        "references": max(columns["references"]),
        "writers": sum(columns["writers"]),
        "eer_interval": interval,
    }
    for name in ("questioned", "flagged"):
        merged[name] = dict(sum(map(Counter, columns[name]), Counter[str]()))
    for name in ("at_eer_threshold", "verdicts"):
        shares = zip(*(vars(errors).values() for errors in columns[name]), strict=True)
        merged[name] = Errors(*map(_average, shares))
    merged |= {name: _average(values) for name, values in columns.items() if name not in merged}
    return Figures(**merged)


def _average(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
