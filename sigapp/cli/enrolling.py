"""Commands about a writer's references."""

from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    CHOOSING,
    DATES,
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
    date_option,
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
    str | None,
    typer.Option(
        "--date", metavar="DATE", callback=date_option, help=f"When it was signed. {DATES}"
    ),
]
KindOption = Annotated[
    str | None,
    typer.Option(
        metavar="collected|requested", help="Written in the course of life, or for the examination."
    ),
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
    kind: KindOption = None,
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
                signed_on=date,
                kind=kind or "",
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
        list[int] | None, typer.Option(metavar="N", help="Give it the --date, --source or --kind.")
    ] = None,
    date: DateOption = None,
    source: SourceOption = None,
    kind: KindOption = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List a writer's references, or set some aside."""
    if (describe is None) != (date is source is kind is None):
        raise typer.BadParameter("--describe goes with --date, --source or --kind")
    with open_workbench(library) as bench, progress_bar() as progress:
        stored = {reference.number: reference for reference in bench.references.of(name)}
        for number in (*(set_aside or ()), *(restore or ()), *(describe or ())):
            if number not in stored:
                raise InputError(f"'{name}' has no reference {number}.")
        bench.references.describe(name, *describe or (), signed_on=date, source=source, kind=kind)
        bench.references.set_aside(name, *set_aside or ())
        bench.references.restore(name, *restore or ())
        gallery = bench.references.gallery(name, progress)
    rows = [
        {
            "number": entry.reference.number,
            "file": entry.reference.item.file,
            "page": entry.reference.item.page,
            "box": entry.reference.item.box,
            "sha256": entry.reference.item.sha256,
            "date": entry.reference.signed_on or "",
            "source": entry.reference.source,
            "kind": entry.reference.kind,
            "status": entry.status,
            "form": entry.form,
            "agreement": entry.check.agreement if entry.check else None,
        }
        for entry in gallery.entries
    ]
    if as_json:
        say_json(rows)
        return
    for row in rows:
        row["form"] = row["form"] or ""
        row["agreement"] = "" if row["agreement"] is None else f"{row['agreement']:.0%}"
    shown = ("number", "status", "form", "agreement", "date", "kind", "source", "file")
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
