"""Commands about stored examinations."""

from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    ExaminerOption,
    JsonOption,
    LibraryOption,
    OverwriteOption,
    local_time,
    open_workbench,
    progress_bar,
    say,
    say_json,
    say_table,
)
from sigapp.verdict.scale import Verdict
lazy from sigapp.report import standing
lazy from sigapp.report.tables import history_row

LARGEST_NUMBER = 2**63 - 1


def history(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Only this writer's.")] = None,
    case: Annotated[str | None, typer.Option(metavar="TEXT", help="Only this case's.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=LARGEST_NUMBER, metavar="N", help="Only the latest N.")
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the examinations, newest first."""
    with open_workbench(library) as bench:
        records = bench.examinations.history(name, case=case, limit=limit)
        bench.opinions.mark_seen([record.id for record in records])
    if as_json:
        say_json([history_row(record) for record in records])
    elif records:
        rows = [
            (
                *(one.id, local_time(one.made), one.writer, one.filing.case, one.item.file),
                f"Void: {one.voided}" if one.voided else one.finding.wording,
                "; ".join(standing.opinions_on(one)),
            )
            for one in records
        ]
        say_table(("Number", "Time", "Writer", "Case", "File", "Result", "Opinions"), rows)
    else:
        say("There are no examinations.")


def opinion(
    examination: Annotated[
        int, typer.Argument(min=1, max=LARGEST_NUMBER, metavar="EXAMINATION", help="Its number.")
    ],
    verdict: Annotated[Verdict, typer.Argument(metavar="|".join(Verdict))],
    text: Annotated[str, typer.Argument(metavar="REASONS")] = "",
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Record your own opinion beside the machine's."""
    with open_workbench(library) as bench:
        bench.opinions.record(examination, verdict, text, examiner=examiner)
    say(f"Recorded your opinion on examination {examination}.")


def report(
    examinations: Annotated[
        list[int],
        typer.Argument(min=1, max=LARGEST_NUMBER, metavar="EXAMINATION", help="Their numbers."),
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The PDF to write.")],
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Write the PDF report of stored examinations."""
    if file.name.isdigit():
        raise typer.BadParameter("name the PDF file after the numbers")
    with open_workbench(library) as bench, progress_bar() as progress:
        bench.examinations.report(examinations, file, progress, overwrite=overwrite)
    say(f"Wrote {file}.")
