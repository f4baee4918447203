"""What the workspace's jobs do. Nothing here touches a widget, and the engines load only here."""

from __future__ import annotations  # or dataclasses would load the lazy imports

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sigapp.arrays import Bools, Floats
from sigapp.evaluation.charts import Chart, det_chart, pooled_roc, roc_chart, tippett_chart
from sigapp.evaluation.corpus import Kind, read_corpus
from sigapp.evaluation.metrics import Roc
from sigapp.evaluation.modes import Fitting
from sigapp.evaluation.trial_store import TrialStore
from sigapp.progress import Progress
lazy from sigapp.evaluation import calibrating
lazy from sigapp.evaluation.calibrating import Calibrated
lazy from sigapp.evaluation.evaluating import Evaluation, evaluate
lazy from sigapp.evaluation.protocol import cases_of
lazy from sigapp.evaluation.scoring import Study
lazy from sigapp.verdict.calibration import shipped_calibration
lazy from sigapp.workbench import Workbench
lazy from sigapp.workbench.evaluating import prepare_folder, save_evaluations
lazy from sigapp.workbench.loader import engine_for


@dataclass(frozen=True)
class Request:
    folder: Path
    engine: str
    references: int | None
    fitting: Fitting


@dataclass(frozen=True, eq=False)
class Run:
    """An evaluation, made ready to draw."""

    study: Study
    evaluation: Evaluation
    charts: tuple[Chart, Chart, Chart]  # ROC, DET and Tippett
    roc: Roc
    ratios: Floats  # the log10 ratio that goes with each of the ROC's thresholds

    @property
    def against_skilled(self) -> Bools:
        outcomes = self.evaluation.outcomes
        return outcomes.of(Kind.GENUINE) | outcomes.of(Kind.SKILLED)


def run(bench: Workbench, request: Request, store: TrialStore, progress: Progress) -> Run:
    settings = bench.settings()
    study = Study(cases_of([read_corpus(request.folder, progress=progress)]), store=store)
    (evaluation,) = evaluate(
        study,
        [engine_for(request.engine, settings)],
        [request.references],
        mode=request.fitting,
        calibrations=bench.calibrations(),
        band=settings.band,
        progress=progress,
    )
    outcomes = evaluation.outcomes
    charts = roc_chart(outcomes), det_chart(outcomes), tippett_chart(outcomes, evaluation.band)
    roc = pooled_roc(outcomes, outcomes.score)
    # Flags and folds give one score several ratios, so the two are matched by rank.
    ratios = np.interp(roc.thresholds, np.sort(outcomes.score), np.sort(outcomes.log10_lr))
    return Run(study, evaluation, charts, roc, ratios)


def calibrate(
    bench: Workbench, shown: Run, false_accepts: float | None, progress: Progress
) -> Calibrated:
    engines = [engine_for(shown.evaluation.engine, bench.settings())]
    (fitted,) = calibrating.calibrate(
        shown.study, engines, false_accepts=false_accepts, progress=progress
    )
    return fitted


def save(bench: Workbench, shown: Run, folder: Path) -> None:
    prepare_folder(folder, library=bench.path)
    save_evaluations([shown.evaluation], shown.study.protocol, folder)


def in_force(bench: Workbench, engine: str) -> tuple[str, bool]:
    """A sentence on the engine's calibration, and whether the library holds one of its own."""
    own = bench.calibrations().get(engine)
    if own and own.is_current(engine_for(engine, bench.settings())):
        return f"In force: your own calibration, from {own.origin}.", True
    stale = " Your own is from another version, and is not applied." if own else ""
    origin = shipped_calibration(engine).origin
    return f"In force: the shipped calibration, from {origin}.{stale}", bool(own)
