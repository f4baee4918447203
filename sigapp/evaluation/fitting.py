"""Fits an engine's tuning and ratio on some writers' trials, and judges others' with them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from sigapp.arrays import Bools, Floats, Ints
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation.corpus import Kind
from sigapp.evaluation.curve_fitting import Scores, fit_curve
from sigapp.evaluation.protocol import MIN_QUESTIONED
from sigapp.evaluation.trials import Outcomes, Trials, flags_from_text
from sigapp.progress import Progress, in_parallel, silent
from sigapp.verdict.calibration import Fit
from sigapp.verdict.scale import Band, judge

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
    return Fit(references, tuning, fit_curve(genuine, skilled, random, false_accepts))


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
    engine: Engine[Any], trials: Trials, fit_for: Callable[[int], Fit], band: Band
) -> Outcomes:
    """What `Writer.examine` says of each trial, given the fit for each number of references."""
    scores, ratios = np.zeros((2, len(trials)))
    for references in np.unique(trials.references).tolist():
        rows, fitted = trials.references == references, fit_for(references)
        scores[rows] = engine.score(trials.measures[rows], fitted.tuning)
        ratios[rows] = fitted.log10_lrs(scores[rows], references)
    flags = {text: flags_from_text(text) for text in set(trials.flags.tolist())}
    rulings = [
        judge(ratio, flags[text], band)
        for ratio, text in zip(ratios.tolist(), trials.flags.tolist(), strict=True)
    ]
    return Outcomes(
        **{column.name: getattr(trials, column.name) for column in fields(Trials)},
        score=scores,
        log10_lr=np.array([ratio for ratio, _ in rulings]),
        verdict=np.array([verdict.value for _, verdict in rulings]),
    )


def by_writer(trials: Trials) -> Iterator[Split]:
    """Folds with a share of each corpus. A held-out network's writers keep to themselves.

    Another network has seen the writers being judged, so its scores must not shape their fit.
    """
    writers = trials.writer_ids
    for network in np.unique(trials.network):
        group = trials.network == network
        fold = np.searchsorted(np.unique(writers[group]), writers) % _FOLDS
        for number in np.unique(fold[group]):
            yield group & (fold != number), group & (fold == number)


def by_corpus(trials: Trials) -> Iterator[Split]:
    for corpus in trials.corpora:
        yield trials.corpus != corpus, trials.corpus == corpus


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

    def judge_split(split: Split) -> Outcomes:
        fitted = fit(engine, trials[split[0]], references, false_accepts)
        return judged(engine, trials[split[1]], lambda _: fitted, band)

    activity = f"Cross-fitting {engine.name} at {references}"
    outcomes = Outcomes.joined(list(in_parallel(judge_split, splits, activity, progress)))
    return outcomes[np.argsort(np.concatenate([np.flatnonzero(rows) for _, rows in splits]))]
