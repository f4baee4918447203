"""Commands that put a stored examination right. The earlier record always stays."""

from typing import Annotated

import typer

from sigapp.cli.casework import LARGEST_NUMBER
from sigapp.cli.common import (
    ExaminerOption,
    LibraryOption,
    ReasonOption,
    open_workbench,
    progress_bar,
    say,
)
from sigapp.cli.verifying import say_examination
lazy from sigapp.library.records import Filing
lazy from sigapp.report.standing import place_of

NumberArgument = Annotated[
    int, typer.Argument(min=1, max=LARGEST_NUMBER, metavar="EXAMINATION", help="Its number.")
]


def void(
    examination: NumberArgument,
    reason: ReasonOption,
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Void an examination, which stays on record."""
    with open_workbench(library) as bench:
        bench.revisions.void(examination, reason, examiner)
        current = bench.examinations.current(examination)
    standing = f" The item's current result is examination {current.id}." if current else ""
    say(f"Examination {examination} is void.{standing}")


def correct(
    examination: NumberArgument,
    reason: ReasonOption,
    case: Annotated[str | None, typer.Option(metavar="TEXT", help="The right case.")] = None,
    exhibit: Annotated[str | None, typer.Option(metavar="TEXT", help="The right exhibit.")] = None,
    writer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Void it, and examine it against this one.")
    ] = None,
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Correct an examination's case, exhibit or writer."""
    if case is exhibit is writer is None:
        raise typer.BadParameter("give --case, --exhibit or --writer")
    with open_workbench(library) as bench, progress_bar() as progress:
        was = bench.examinations.get(examination).filing
        right = None if writer is None else bench.writers.get(writer)
        if not (case is exhibit is None):
            labels = was.case if case is None else case, was.exhibit if exhibit is None else exhibit
            record = bench.revisions.refile(examination, Filing(*labels, examiner), reason)
            say(f"Examination {examination} is filed under {place_of(record.filing)}.")
        if right:
            record = bench.revisions.correct_writer(
                examination, right.id, reason, examiner, progress
            )
            bench.opinions.mark_seen([record.id], examiner)
            say(f"Examination {examination} is void. Against {right.name}:")
            say_examination(record, record.item.file)
