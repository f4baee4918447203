"""Commands that write reports and charts."""

from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.casework import LARGEST_NUMBER
from sigapp.cli.common import (
    ExaminerOption,
    LibraryOption,
    OverwriteOption,
    open_workbench,
    progress_bar,
    say,
)
from sigapp.cli.opinions import ExaminationArgument


def report(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="[EXAMINATION...] FILE", help="Their numbers, and the PDF or DOCX to write."
        ),
    ],
    case: Annotated[
        str | None, typer.Option("--case", metavar="CASE", help="Report on this whole case.")
    ] = None,
    issued: Annotated[
        int | None,
        typer.Option(min=1, max=LARGEST_NUMBER, metavar="N", help="Copy the case's report N."),
    ] = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Write the report of a case, or of some examinations."""
    *named, file = arguments
    if Path(file).name.isdigit():
        raise typer.BadParameter("name the file last")
    if bool(named) == (case is not None) or (issued and named):
        raise typer.BadParameter("give either --case or the examinations' numbers")
    if not all(one.isdecimal() and len(one) < 19 and int(one) for one in named):
        raise typer.BadParameter("an examination is named by its number")
    with open_workbench(library) as bench, progress_bar() as progress:
        if case is None:
            numbers = [int(one) for one in named]
            written = bench.reports.of_examinations(numbers, file, progress, overwrite=overwrite)
        elif issued:
            bench.reports.copy_issued(case, issued, file, overwrite=overwrite)
            written = f"Wrote {file}."
        else:
            written = bench.reports.of_case(case, file, progress, overwrite=overwrite)
    say(written)


def chart(
    examination: ExaminationArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The PDF or PNG to write.")],
    examiner: ExaminerOption = "",
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Write an examiner's comparison chart."""
    with open_workbench(library) as bench:
        bench.reports.chart(examination, file, examiner, overwrite=overwrite)
    say(f"Wrote {file}.")
