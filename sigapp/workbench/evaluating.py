"""Evaluations as files: JSON, scores, a table of writers, and plots."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path

from sigapp import __version__
from sigapp.errors import InputError
from sigapp.evaluation.chart_files import chart_png
from sigapp.evaluation.charts import det_chart, roc_chart, tippett_chart
from sigapp.evaluation.evaluating import Evaluation
from sigapp.evaluation.figures import WriterFigures, worst_errors
from sigapp.evaluation.protocol import Protocol
from sigapp.evaluation.trials import Outcomes
from sigapp.library.files import write_file
from sigapp.report.tables import Row, write_table
from sigapp.workbench.outputs import Kind, beginning, check_output

_WORST = 20
_RUN_COLUMNS = ("engine", "references")
_SCORE_COLUMNS = ("corpus", "writer", "file", "kind", "score", "log10_lr", "verdict", "flags")

_CALIBRATION = Kind("calibration", beginning(r'\{\s*"engine": "[\w-]+",\s*"pipeline": '))
_SUMMARY = Kind("evaluation", beginning(r'\[\s*\{\s*"sigapp": '))
_TABLE = Kind("evaluation", beginning("engine,references,"))
_PLOT = Kind(
    "evaluation's plot",
    lambda path: any(map(_SUMMARY.recognises, path.parent.glob("evaluation.json"))),
)
_FILES = {"evaluation.json": _SUMMARY, "scores.csv": _TABLE, "writers.csv": _TABLE} | {
    f"{chart}{run}.png": _PLOT for chart in ("roc", "det", "tippett") for run in ("", "-*-*")
}


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}.") from error


def prepare_folder(folder: Path, *, library: Path, overwrite: bool = False) -> None:
    """Make it, and refuse it if `save_evaluations` would replace anything but its own files."""
    make_folder(folder)
    for pattern, kind in _FILES.items():
        for path in folder.glob(pattern):
            check_output(path, kind, library=library, overwrite=overwrite)


def calibration_file(folder: Path, engine: str, *, library: Path, overwrite: bool = False) -> Path:
    make_folder(folder)
    path = folder / f"{engine}.json"
    check_output(path, _CALIBRATION, library=library, overwrite=overwrite)
    return path


def save_evaluations(evaluations: Sequence[Evaluation], protocol: Protocol, folder: Path) -> None:
    make_folder(folder)
    text = json.dumps([summary(each, protocol) for each in evaluations], indent=1)
    write_file(folder / "evaluation.json", f"{text}\n".encode())
    scores = (_labelled(each, row) for each in evaluations for row in score_rows(each.outcomes))
    write_table(folder / "scores.csv", scores, _SCORE_COLUMNS, _RUN_COLUMNS)
    writers = (_labelled(each, vars(row)) for each in evaluations for row in each.writers)
    columns = [column.name for column in fields(WriterFigures)]
    write_table(folder / "writers.csv", writers, columns, _RUN_COLUMNS)
    for each in evaluations:
        run = f"-{each.engine}-{each.references or 'standard'}" if len(evaluations) > 1 else ""
        outcomes = each.outcomes
        for chart in (roc_chart(outcomes), det_chart(outcomes), tippett_chart(outcomes, each.band)):
            picture = chart_png(chart, f"{chart.name}: {each.title}")
            write_file(folder / f"{chart.name.lower()}{run}.png", picture)


def summary(evaluation: Evaluation, protocol: Protocol) -> Row:
    calibration = evaluation.calibration
    return {
        "sigapp": __version__,
        "engine": evaluation.engine,
        "pipeline": evaluation.pipeline,
        "references": evaluation.references or "standard",
        "protocol": asdict(protocol),
        "fit": evaluation.fitting.value,
        "calibration": calibration and {"version": calibration.version, "on": calibration.origin},
        "band": asdict(evaluation.band),
        "notes": evaluation.notes,
        "mean": asdict(evaluation.mean),
        "corpora": [asdict(figures) for figures in evaluation.corpora],
        "writers": [asdict(figures) for figures in evaluation.writers],
        "worst_errors": list(score_rows(worst_errors(evaluation.outcomes, _WORST))),
        "left_out": [asdict(omission) for omission in evaluation.omissions],
    }


def score_rows(outcomes: Outcomes) -> Iterator[Row]:
    columns = [getattr(outcomes, name).tolist() for name in _SCORE_COLUMNS]
    return (dict(zip(_SCORE_COLUMNS, row, strict=True)) for row in zip(*columns, strict=True))


def _labelled(evaluation: Evaluation, row: Row) -> Row:
    counts = {figures.corpus: figures.references for figures in evaluation.corpora}
    return {"engine": evaluation.engine, "references": counts[str(row["corpus"])], **row}
