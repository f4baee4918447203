"""Measures engines on labelled corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation import fitting
from sigapp.evaluation.corpus import Omission
from sigapp.evaluation.figures import Figures, WriterFigures, sum_up
from sigapp.evaluation.modes import Fitting
from sigapp.evaluation.overlap import optimism
from sigapp.evaluation.protocol import standard_count
from sigapp.evaluation.scoring import Study, score
from sigapp.evaluation.trial_run import Scored
from sigapp.evaluation.trials import Outcomes
from sigapp.progress import Progress, silent
from sigapp.verdict.calibration import Calibration, pipeline_of, shipped_calibration
from sigapp.verdict.scale import Band


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One engine at one number of references."""

    engine: str
    pipeline: str
    references: int | None  # None for each corpus's standard number
    fitting: Fitting
    calibration: Calibration | None  # the one applied, unless cross-fitted
    band: Band
    outcomes: Outcomes
    corpora: tuple[Figures, ...]
    mean: Figures
    writers: tuple[WriterFigures, ...]
    omissions: tuple[Omission, ...]
    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        counts = sorted({figures.references for figures in self.corpora}, reverse=True)
        noun = "reference" if counts == [1] else "references"
        return f"{self.engine}, {' or '.join(map(str, counts))} {noun}, {self.fitting.meaning}"


def evaluate(
    study: Study,
    engines: Sequence[Engine[Any]],
    references: Sequence[int | None] = (None,),
    *,
    mode: Fitting = Fitting.IN_FORCE,
    calibrations: Mapping[str, Calibration] | None = None,
    band: Band | None = None,
    progress: Progress = silent,
) -> list[Evaluation]:
    """Evaluate each engine at each number of references that it allows."""
    if mode == Fitting.CORPORA and len(study.corpora) < 2:
        raise InputError("Fitting on the other corpora takes at least two of them.")
    band = band or Band()
    plans = [
        (engine, asked, {corpus.name: asked or standard_count(corpus) for corpus in study.corpora})
        for engine in engines
        for asked in references
    ]
    allowed = [plan for plan in plans if min(plan[2].values()) >= plan[0].min_references]
    for engine in engines:
        if all(plan[0] is not engine for plan in allowed):
            least = engine.min_references
            raise InputError(f"The {engine.name} engine needs at least {least} references.")
    tasks = dict.fromkeys((engine, n) for engine, _, counts in allowed for n in counts.values())
    shown = {pair for _, _, counts in allowed for pair in counts.items()}
    scored = score(study, list(tasks), progress, shown if mode == Fitting.IN_FORCE else None)

    evaluations = []
    for engine, asked, counts in allowed:
        notes: list[str] = []
        calibration = None
        if mode == Fitting.IN_FORCE:
            calibration = _in_force(engine, calibrations or {}, notes)
        by_count = {count: scored[engine, count] for count in counts.values()}
        outcomes = _outcomes(engine, by_count, counts, calibration or mode, band, progress)
        omissions = {
            omission
            for corpus, count in counts.items()
            for omission in by_count[count].omissions
            if omission.corpus == corpus
        }
        evaluations.append(
            Evaluation(
                engine.name,
                pipeline_of(engine),
                asked,
                mode,
                calibration,
                band,
                outcomes,
                *sum_up(outcomes, counts, study.protocol.seed),
                tuple(sorted(omissions)),
                (*notes, *optimism(study, engine.name, calibration)),
            )
        )
    return evaluations


def _in_force(
    engine: Engine[Any], calibrations: Mapping[str, Calibration], notes: list[str]
) -> Calibration:
    own = calibrations.get(engine.name)
    if own and own.is_current(engine):
        return own
    if own:
        notes.append(f"The library's {engine.name} calibration is stale, and was not applied.")
    return shipped_calibration(engine.name)


def _outcomes(
    engine: Engine[Any],
    scored: Mapping[int, Scored],
    counts: Mapping[str, int],
    judge: Calibration | Fitting,
    band: Band,
    progress: Progress,
) -> Outcomes:
    """Each corpus at its own count. Every corpus helps to fit for the others' counts too."""
    judged = {}
    for count, result in scored.items():
        wanted = [corpus for corpus in counts if counts[corpus] == count]
        trials = result.trials_of(wanted, count)
        if isinstance(judge, Calibration):
            judged[count] = fitting.judged(engine, trials, judge.fit, judge.effects, band)
            continue
        splitter = fitting.by_writer if judge == Fitting.WRITERS else fitting.by_corpus
        splits = [s for s in splitter(trials) if set(wanted) & set(trials.corpus[s[1]].tolist())]
        judged[count] = fitting.cross_fitted(engine, trials, count, splits, band, None, progress)
    return Outcomes.joined([judged[n][judged[n].corpus == name] for name, n in counts.items()])
