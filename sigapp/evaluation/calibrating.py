"""Fits calibrations on labelled corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation import fitting
from sigapp.evaluation.corpus import Kind, Omission, Reason, source_of
from sigapp.evaluation.figures import sum_up
from sigapp.evaluation.overlap import fitted_set, optimism
from sigapp.evaluation.probes import probe
from sigapp.evaluation.protocol import COUNTS
from sigapp.evaluation.scoring import Study, score
from sigapp.evaluation.trial_run import Scored
from sigapp.evaluation.trials import Outcomes, Trials
from sigapp.progress import Progress, silent
from sigapp.verdict.calibration import Calibration, Fit, Rates, pipeline_of, shipped_calibration
from sigapp.verdict.scale import Band, strength

_AMPLE_WRITERS = 30
_ONE_POOL = (
    "These signatures are not sorted by sitting, so the calibration accuses no more readily than "
    "the shipped one, and never with other settings of the engine."
)


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    omissions: tuple[Omission, ...]
    notes: tuple[str, ...]


def calibrate(
    study: Study,
    engines: Sequence[Engine[Any]],
    counts: Sequence[int] = COUNTS,
    *,
    false_accepts: float | None = None,
    progress: Progress = silent,
) -> list[Calibrated]:
    """Fit each engine at the fewest references that it allows, and at these counts above."""
    tasks = [
        (engine, count)
        for engine in engines
        for count in sorted({engine.min_references, *counts})
        if count >= engine.min_references
    ]
    scored = score(study, tasks, progress)
    results = []
    for engine in engines:
        own = {count: each for (scorer, count), each in scored.items() if scorer is engine}
        calibration = _calibration(study, engine, own, false_accepts, progress)
        # A writer who lacks the larger numbers still serves at the smaller.
        omissions = {
            omission
            for count, each in own.items()
            for omission in each.omissions
            if omission.reason != Reason.TOO_FEW or count == engine.min_references
        }
        notes = (
            *_limits(calibration),
            *[_ONE_POOL] * (not calibration.across_days),
            *optimism(study, engine.name, None),
        )
        results.append(Calibrated(calibration, tuple(sorted(omissions)), notes))
    return results


def probe_scores(engine: Engine[Any], fit: Fit) -> tuple[float, ...]:
    return tuple(round(float(comparison.score), 5) for comparison in probe(engine, fit.tuning))


def _calibration(
    study: Study,
    engine: Engine[Any],
    scored: dict[int, Scored],
    false_accepts: float | None,
    progress: Progress,
) -> Calibration:
    usable = {
        count: each.trials
        for count, each in scored.items()
        if each.trials and fitting.can_cross_fit(each.trials)
    }
    if engine.min_references not in usable:
        names = [corpus.name for corpus in study.corpora]
        raise InputError(fitting.too_few_writers(names, engine, engine.min_references))
    counts, fits, rates = list(usable), [], []
    for index, (count, trials) in enumerate(usable.items()):
        splits = list(fitting.by_writer(trials))
        unseen = fitting.cross_fitted(
            engine, trials, count, splits, Band(), false_accepts, progress
        )
        rates.append(
            _rates(unseen[unseen.across_days] if unseen.across_days.any() else unseen, count)
        )
        fit = fitting.fit(engine, trials, count, false_accepts)
        neighbour = counts[index + 1] if count != counts[-1] else counts[index - 1]
        fits.append(replace(fit, drift=_drift(engine, fit, trials, neighbour, usable[neighbour])))
    widest = usable[engine.min_references]
    sets = tuple(
        fitted_set(corpus, set(widest.writer[widest.corpus == corpus.name].tolist()))
        for corpus in study.corpora
        if corpus.name in widest.corpora and corpus.reference_sittings < 2
    )
    probes = probe_scores(engine, fits[-1])
    return Calibration(
        engine.name,
        pipeline_of(engine),
        tuple(fits),
        tuple(rates),
        sets,
        false_accepts,
        probes,
        across_days=bool(widest.across_days.any()),
        effects=shipped_calibration(engine.name).effects,
    )


def _rates(outcomes: Outcomes, count: int) -> Rates:
    _, mean, writers = sum_up(outcomes, dict.fromkeys(outcomes.corpora, count), seed=0)
    return Rates(
        references=count,
        writers=len({(source_of(w.corpus), w.writer) for w in writers}),
        genuine=mean.questioned[Kind.GENUINE],
        forged=mean.questioned[Kind.SKILLED],
        false_accepts=mean.verdicts.skilled_accepted or 0.0,
        false_rejects=mean.verdicts.genuine_rejected or 0.0,
        inconclusive=mean.inconclusive,
        random_accepts=mean.verdicts.random_accepted,
        eer=mean.eer,
        cllr=mean.cllr,
    )


def _drift(engine: Engine[Any], fit: Fit, trials: Trials, count: int, other: Trials) -> float:
    """How far scores near the neutral one move at another count, under this fit's tuning."""
    if count == fit.references:
        return 0.0
    names = [each.corpus + "/" + each.file + "/" + each.writer for each in (trials, other)]
    _, here, there = np.intersect1d(names[0], names[1], return_indices=True)
    before = engine.score(trials.measures[here], fit.tuning)
    after = engine.score(other.measures[there], fit.tuning)
    distance = np.abs((before + after) / 2 - fit.curve.centre)
    near = distance <= np.quantile(distance, 0.25)
    return float(np.median((after - before)[near]) / (count**-0.5 - fit.references**-0.5))


def _limits(calibration: Calibration) -> list[str]:
    writers = calibration.cross_fitted[-1].writers
    if writers >= _AMPLE_WRITERS:
        return []
    best = strength(calibration.fits[-1].curve.ceiling)
    return [
        f"Only {writers} writers stand behind the {calibration.engine} calibration, so its ratios "
        f"stop at {best} support and more results will be inconclusive; {_AMPLE_WRITERS} or more "
        "would do better."
    ]
