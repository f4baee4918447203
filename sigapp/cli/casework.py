"""Commands about stored examinations."""

from typing import Annotated

import typer

from sigapp.cli.common import (
    JsonOption,
    LibraryOption,
    local_time,
    open_workbench,
    say,
    say_json,
    say_table,
)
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
