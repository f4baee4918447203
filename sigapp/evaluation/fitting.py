"""Fits an engine's tuning and ratio on some writers' trials, and judges others' with them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from sigapp.arrays import Bools, Floats, Ints
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation.corpus import Kind, source_of
from sigapp.evaluation.curve_fitting import MAX_FALSE_REJECTS, Scores, fit_curve
from sigapp.evaluation.protocol import MIN_QUESTIONED
from sigapp.evaluation.trials import Outcomes, Texts, Trials, flags_from_text
from sigapp.flags import Flag
from sigapp.progress import Progress, in_parallel, silent
from sigapp.verdict.calibration import Effect, Fit, shipped_calibration
from sigapp.verdict.decision import decide
from sigapp.verdict.scale import Band, Verdict

MIN_WRITERS = 3
"""With forgeries: two to fit on, and one to try the fit on."""

_FOLDS = 5

Split = tuple[Bools, Bools]
"""The rows to fit on, and the rows to judge."""


def fit(
    engine: Engine[Any], trials: Trials, references: int, false_accepts: float | None = None
) -> Fit:
    if not _can_fit(trials):
        raise InputError(too_few_writers(trials.corpora, engine, references))
    balanced = trials[_balanced_rows(trials)]
    tuning = engine.tune(balanced.measures, balanced.of(Kind.GENUINE), false_accepts)
    scores = engine.score(trials.measures, tuning)
    random = scores_of(trials, scores, Kind.RANDOM) if trials.of(Kind.RANDOM).any() else None
    genuine, skilled = (scores_of(trials, scores, kind) for kind in (Kind.GENUINE, Kind.SKILLED))
    if trials.across_days.any():
        reject = _seldom_honest(trials[trials.across_days], scores[trials.across_days])
    else:
        reject = min(
            -(-genuine).rarely_reached(MAX_FALSE_REJECTS), _as_shipped(engine, trials, skilled)
        )
    return Fit(references, tuning, fit_curve(genuine, skilled, random, reject, false_accepts))


def _seldom_honest(trials: Trials, scores: Floats) -> float:
    """The score that few honest signatures of other days fall below, in all and in each case."""
    cases = (trials.corpus == name for name in trials.corpora)
    each = [scores_of(trials[rows], scores[rows], Kind.GENUINE) for rows in cases]
    overall = -(-scores_of(trials, scores, Kind.GENUINE)).rarely_reached(MAX_FALSE_REJECTS)
    return min(overall, *(honest.quantile(MAX_FALSE_REJECTS) for honest in each))


def _as_shipped(engine: Engine[Any], trials: Trials, skilled: Scores) -> float:
    """The score below which as many of these forgeries lie as the shipped calibration accuses.

    Signatures of one sitting do not show how far an honest one may stray, so they can never
    justify accusing more readily than the trials across days did.
    """
    shipped = shipped_calibration(engine.name)
    if not shipped.is_current(engine):
        return -np.inf
    accused = judged(engine, trials[trials.of(Kind.SKILLED)], shipped.fit, {}, Band()).verdict
    return skilled.quantile(float(min(skilled.weights @ (accused == Verdict.FORGED), 1)))


def can_cross_fit(trials: Trials) -> bool:
    return all(_can_fit(trials[rows]) for rows, _ in by_writer(trials))


def _can_fit(trials: Trials) -> bool:
    return trials[trials.of(Kind.SKILLED)].writer_count >= MIN_WRITERS - 1


def too_few_writers(corpora: Sequence[str], engine: Engine[Any], references: int) -> str:
    return (
        f"{', '.join(corpora) or 'The corpus'}: too few writers to fit {engine.name} on; it takes "
        f"{MIN_WRITERS}, each with forgeries and {references + MIN_QUESTIONED} genuine signatures."
    )


def scores_of(trials: Trials, scores: Floats, kind: Kind) -> Scores:
    rows = trials.of(kind)
    return Scores(scores[rows].astype(float), trials.weights(kind), trials.writer_ids[rows])


def _balanced_rows(trials: Trials) -> Ints:
    """Genuine signatures and skilled forgeries, thinned or repeated so that corpora weigh alike."""
    chosen = []
    for kind in (Kind.GENUINE, Kind.SKILLED):
        weights = trials.weights(kind)
        even_steps = (np.arange(len(weights)) + 0.5) / len(weights)
        chosen.append(np.flatnonzero(trials.of(kind))[np.cumsum(weights).searchsorted(even_steps)])
    return np.concatenate(chosen)


def judged(
    engine: Engine[Any],
    trials: Trials,
    fit_for: Callable[[int], Fit],
    effects: Mapping[Flag, Effect],
    band: Band,
) -> Outcomes:
    """What `Writer.examine` says of each trial, given the fit for each number of references."""
    fits = {count: fit_for(count) for count in np.unique(trials.references).tolist()}
    scores = np.zeros(len(trials))
    for count, fitted in fits.items():
        rows = trials.references == count
        scores[rows] = engine.score(trials.measures[rows], fitted.tuning)
    flags = {text: flags_from_text(text) for text in set(trials.flags.tolist())}
    columns = (each.tolist() for each in (scores, trials.references, trials.flags))
    decisions = [
        decide(score, count, flags[text], fits[count], effects, band)
        for score, count, text in zip(*columns, strict=True)
    ]
    return Outcomes(
        **{column.name: getattr(trials, column.name) for column in fields(Trials)},
        score=scores,
        log10_lr=np.array([each.log10_lr for each in decisions]),
        verdict=np.array([each.verdict.value for each in decisions]),
    )


def _sources(trials: Trials) -> Texts:
    return np.array([source_of(name) for name in trials.corpus.tolist()])


def by_writer(trials: Trials) -> Iterator[Split]:
    """Folds with a share of each corpus. A held-out network's writers keep to themselves.

    Another network has seen the writers being judged, so its scores must not shape their fit.
    """
    writers = np.unique(_sources(trials) + "/" + trials.writer, return_inverse=True)[1]
    for network in np.unique(trials.network):
        group = trials.network == network
        fold = np.searchsorted(np.unique(writers[group]), writers) % _FOLDS
        for number in np.unique(fold[group]):
            yield group & (fold != number), group & (fold == number)


def by_corpus(trials: Trials) -> Iterator[Split]:
    sources = _sources(trials)
    for source in dict.fromkeys(sources.tolist()):
        yield sources != source, sources == source


def cross_fitted(
    engine: Engine[Any],
    trials: Trials,
    references: int,
    splits: list[Split],
    band: Band,
    false_accepts: float | None = None,
    progress: Progress = silent,
) -> Outcomes:
    """Judge each split's rows with everything fitted on its other rows, and keep their order."""

    effects = shipped_calibration(engine.name).effects

    def judge_split(split: Split) -> Outcomes:
        fitted = fit(engine, trials[split[0]], references, false_accepts)
        return judged(engine, trials[split[1]], lambda _: fitted, effects, band)

    activity = f"Cross-fitting {engine.name} at {references}"
    outcomes = Outcomes.joined(list(in_parallel(judge_split, splits, activity, progress)))
    return outcomes[np.argsort(np.concatenate([np.flatnonzero(rows) for _, rows in splits]))]
