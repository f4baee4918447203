"""Commands about a writer's references."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    CHOOSING,
    AllOption,
    BoxOption,
    EngineOption,
    FilesArgument,
    JsonOption,
    LibraryOption,
    NameArgument,
    OverwriteOption,
    PageOption,
    chosen_box,
    open_workbench,
    progress_bar,
    say,
    say_json,
    say_table,
)
from sigapp.engines import DEFAULT_ENGINE
from sigapp.errors import InputError
lazy from sigapp.imaging.reading import SeveralSignatures
lazy from sigapp.words import counted
lazy from sigapp.workbench import library_path
lazy from sigapp.workbench.specimen_sheet import write_specimen_sheet

DateOption = Annotated[
    datetime | None,
    typer.Option("--date", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="When it was signed."),
]
SourceOption = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Where it came from, such as 'passport'.")
]


def enroll(
    name: NameArgument,
    files: FilesArgument,
    every: AllOption = False,
    page: PageOption = None,
    box: BoxOption = None,
    date: DateOption = None,
    source: SourceOption = None,
    engine: EngineOption = DEFAULT_ENGINE,
    library: LibraryOption = None,
) -> None:
    """Create a writer from known signatures, or add to theirs.

    If any file is unusable, nothing is stored.
    """
    place = chosen_box(box, every)
    with open_workbench(library) as bench, progress_bar() as progress:
        try:
            enrolment = bench.references.add(
                name,
                files,
                every=every,
                page=page,
                box=place,
                signed_on=date.date() if date else None,
                source=source or "",
                engine=engine,
                progress=progress,
            )
        except SeveralSignatures as error:
            raise InputError(f"{error} {CHOOSING}") from error
    writer, added = enrolment.writer, counted(len(enrolment.added), "reference")
    say(f"{writer.name}: added {added}, making {writer.references}.")
    for note in (*enrolment.notes, enrolment.support):
        say(note)


def references(
    name: NameArgument,
    set_aside: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Stop using reference N, but keep it.")
    ] = None,
    restore: Annotated[list[int] | None, typer.Option(metavar="N", help="Use it again.")] = None,
    describe: Annotated[
        int | None, typer.Option(metavar="N", help="Give it the --date and --source.")
    ] = None,
    date: DateOption = None,
    source: SourceOption = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List a writer's references, or set some aside."""
    if (describe is None) != (date is None and source is None):
        raise typer.BadParameter("--describe goes with --date or --source")
    with open_workbench(library) as bench, progress_bar() as progress:
        stored = {reference.number: reference for reference in bench.references.of(name)}
        for number in (*(set_aside or ()), *(restore or ()), describe):
            if number is not None and number not in stored:
                raise InputError(f"'{name}' has no reference {number}.")
        bench.references.set_aside(name, *set_aside or ())
        bench.references.restore(name, *restore or ())
        if describe is not None:
            before = stored[describe]
            signed_on = date.date() if date else before.signed_on
            origin = before.source if source is None else source
            bench.references.describe(name, describe, signed_on, origin)
        gallery = bench.references.gallery(name, progress)
    rows = [
        {
            "number": entry.reference.number,
            "file": entry.reference.item.file,
            "page": entry.reference.item.page,
            "box": entry.reference.item.box,
            "sha256": entry.reference.item.sha256,
            "date": str(entry.reference.signed_on or ""),
            "source": entry.reference.source,
            "status": entry.status,
            "agreement": entry.check.agreement if entry.check else None,
        }
        for entry in gallery.entries
    ]
    if as_json:
        say_json(rows)
        return
    for row in rows:
        row["agreement"] = "" if row["agreement"] is None else f"{row['agreement']:.0%}"
    shown = ("number", "status", "agreement", "date", "source", "file")
    say_table([key.capitalize() for key in shown], [[row[key] for key in shown] for row in rows])
    for note in (*gallery.notes, gallery.support):
        say(note)


def sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The PDF to write.")],
    overwrite: OverwriteOption = False,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Write a blank specimen sheet to print and sign."""
    write_specimen_sheet(file, library=library_path(library), overwrite=overwrite)
    say(f"Wrote {file}. Enroll its scan with: sigapp enroll NAME SCAN --all")
