"""Commands that look after the writers and the library."""

from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    JsonOption,
    LibraryOption,
    NameArgument,
    OverwriteOption,
    ReasonOption,
    local_time,
    open_workbench,
    progress_bar,
    say,
    say_json,
    say_table,
)
lazy from sigapp.library import restoring
lazy from sigapp.words import counted
lazy from sigapp.workbench import library_path

NewFileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


def writers(
    search: Annotated[str, typer.Argument(metavar="SEARCH", help="Parts of a name.")] = "",
    archived: Annotated[bool, typer.Option("--archived", help="Include the archive.")] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the writers."""
    with open_workbench(library) as bench:
        found = bench.writers.search(search, archived=archived)
    if as_json:
        say_json([{"name": one.name, "references": one.references} for one in found])
    elif found:
        rows = [
            (one.name, one.references, "yes" * one.on_hold, "yes" * one.archived) for one in found
        ]
        say_table(("Name", "References", "Legal hold", "Archived"), rows)
    else:
        say("No writer matches." if search else "No writers yet. Try: sigapp enroll NAME FILE...")


def rename(
    name: NameArgument,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    reason: ReasonOption = "",
    library: LibraryOption = None,
) -> None:
    """Rename a writer."""
    with open_workbench(library) as bench:
        say(f"'{name}' is now '{bench.writers.rename(name, new_name, reason).name}'.")


def archive(
    name: NameArgument,
    restore: Annotated[bool, typer.Option("--restore", help="Bring them back.")] = False,
    library: LibraryOption = None,
) -> None:
    """Leave a writer out of lists, keeping everything."""
    with open_workbench(library) as bench:
        writer = bench.writers.set_archived(name, not restore)
    say(f"'{writer.name}' is {'archived' if writer.archived else 'no longer archived'}.")


def hold(
    name: NameArgument,
    release: Annotated[bool, typer.Option("--release", help="Lift the hold.")] = False,
    library: LibraryOption = None,
) -> None:
    """Put a writer on legal hold, which forbids erasing them."""
    with open_workbench(library) as bench:
        writer = bench.writers.set_hold(name, not release)
    say(f"'{writer.name}' is {'on' if writer.on_hold else 'no longer on'} legal hold.")


def erase(
    name: NameArgument,
    yes: YesOption = False,
    library: LibraryOption = None,
) -> None:
    """Remove a writer for good, with their scans and examinations."""
    with open_workbench(library) as bench:
        writer = bench.writers.get(name)
        erasure = bench.writers.preview_erasure(writer.id)
        say(f"This erases {erasure.summary}")
        if not yes:
            typer.confirm("It cannot be undone. Erase?", abort=True, err=True)
        bench.writers.erase(writer.id)
    say("Erased. Backups, exports and reports made earlier are not affected.")


def export(
    name: NameArgument,
    file: NewFileArgument,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Write one writer's scans and examinations to a file."""
    with open_workbench(library) as bench:
        bench.writers.export(name, file, overwrite=overwrite)
    say(f"Wrote {file}.")


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `export` wrote.")],
    name: Annotated[str | None, typer.Option(metavar="NEW_NAME", help="Rename them.")] = None,
    library: LibraryOption = None,
) -> None:
    """Add an exported writer."""
    with open_workbench(library) as bench:
        say(f"Imported '{bench.writers.import_(file, name).name}'.")


def backup(
    file: NewFileArgument, overwrite: OverwriteOption = False, library: LibraryOption = None
) -> None:
    """Copy the library, also while it is in use."""
    with open_workbench(library, existing=True) as bench, progress_bar(kernels=False) as progress:
        bench.backup(file, progress, overwrite=overwrite)
    say(f"Wrote {file}.")


def restore(
    backup: Annotated[Path, typer.Argument(metavar="BACKUP", help="What `backup` wrote.")],
    yes: YesOption = False,
    library: LibraryOption = None,
) -> None:
    """Put a backup in the library's place, and keep what it replaces."""
    path = library_path(library)
    with progress_bar(kernels=False) as progress:
        checked = restoring.check_backup(path, backup, progress)
    say(checked.summary)
    if not yes:
        typer.confirm(f"Put it in the place of {path}?", abort=True, err=True)
    with progress_bar(kernels=False) as progress:
        say(restoring.restore(checked, progress).summary)


def check(library: LibraryOption = None) -> None:
    """Verify the audit log, the records and the originals."""
    with open_workbench(library, existing=True) as bench, progress_bar(kernels=False) as progress:
        inspection = bench.check(progress)
    if inspection.problems:
        say("\n".join(inspection.problems))
        say(f"{bench.path} has {counted(len(inspection.problems), 'problem')}.")
        raise typer.Exit(1)
    say(f"{bench.path} is sound, with {counted(inspection.documents, 'original')}.")
    if inspection.entries:
        say(f"The log ends at entry {inspection.entries}, with hash {inspection.head}.")


def selftest(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="The PDF. Default: beside the library.")
    ] = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Show that this installation gives the release's results."""
    with open_workbench(library) as bench, progress_bar() as progress:
        test, failures, record = bench.selftests.run(file, progress, overwrite=overwrite)
    say("\n".join([*failures, test.statement, f"Wrote {record}."]))
    raise typer.Exit(int(bool(failures)))


def log(
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="0 for all.")] = 50,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the audit log, newest first."""
    with open_workbench(library, existing=True) as bench:
        entries = bench.log(limit)
    if as_json:
        say_json([vars(entry) | {"time": entry.time.isoformat()} for entry in entries])
        return
    rows = [
        (one.number, local_time(one.time), one.actor, one.action, one.writer_id or "", one.hash)
        for one in entries
    ]
    say_table(("Entry", "Time", "Login", "Action", "Writer", "Hash"), rows)
