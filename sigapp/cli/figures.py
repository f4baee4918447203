"""Prints evaluations and calibrations."""

from collections.abc import Sequence

from sigapp.cli.common import say, say_table
from sigapp.evaluation import tables
from sigapp.evaluation.calibrating import Calibrated
from sigapp.evaluation.corpus import Omission, Reason
from sigapp.evaluation.evaluating import Evaluation
from sigapp.evaluation.figures import worst_errors

_FEW = 5


def say_evaluation(evaluation: Evaluation, *, every_writer: bool) -> None:
    _say_section(evaluation.title, tables.figures_table(evaluation))
    heading = "Writers; rejected and accepted are at the threshold of the equal error rate"
    _say_section(heading, tables.writers_table(evaluation.writers), None if every_writer else _FEW)
    say(f"{tables.HINDSIGHT}\n")
    _say_section("Worst errors", tables.errors_table(worst_errors(evaluation.outcomes, _FEW)))
    if flagged := evaluation.mean.flagged:
        say(f"Flagged: {', '.join(f'{flag} {n:,}' for flag, n in sorted(flagged.items()))}.")
    _say_remarks(evaluation.omissions, evaluation.notes)


def say_calibration(fitted: Calibrated) -> None:
    calibration = fitted.calibration
    heading = f"{calibration.engine}, fitted on {calibration.origin}; figures are cross-fitted"
    _say_section(heading, tables.calibration_table(calibration))
    _say_remarks(fitted.omissions, fitted.notes)


def _say_remarks(omissions: Sequence[Omission], notes: Sequence[str]) -> None:
    files = [omission for omission in omissions if omission.reason != Reason.TOO_FEW]
    say(tables.omissions_in_brief(omissions))
    _say_section("", tables.omissions_table(files), 2 * _FEW)
    for note in notes:
        say(f"Note: {note}")
    say("")


def _say_section(heading: str, table: tables.Table, limit: int | None = None) -> None:
    shown = table.rows[:limit]
    if not shown:
        return
    say(heading)
    say_table(table.header, shown)
    if len(shown) < len(table.rows):
        say(f"and {len(table.rows) - len(shown):,} more")
    say("")
