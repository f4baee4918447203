"""The options, output and progress that the commands share."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated
lazy from datetime import datetime

import typer
lazy from rich import console, progress
lazy from rich.cells import cell_len

from sigapp.cli.stopping import stop_if_asked
from sigapp.engines import ENGINES
from sigapp.errors import InputError
from sigapp.progress import Progress
lazy from sigapp.cli.compiling import announce_compiling
lazy from sigapp.dates import parse_date
lazy from sigapp.imaging.region import Box
lazy from sigapp.workbench import Workbench, library_path
lazy from sigapp.workbench.manifest import parse_box

_QUIET_SECONDS = 3.0  # between lines of progress, where there is no terminal to redraw
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}


def _known_engine(name: str) -> str:
    if name not in ENGINES:
        raise typer.BadParameter(f"choose from {', '.join(ENGINES)}")
    return name


NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The writer.")]
FilesArgument = Annotated[
    list[str], typer.Argument(metavar="FILE", help="Scans, photos, PDFs, or folders of them.")
]
LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        metavar="FILE",
        help="Default: $SIGAPP_LIBRARY, or the one in your data folder.",
    ),
]
EngineOption = Annotated[
    str, typer.Option("--engine", metavar="|".join(ENGINES), callback=_known_engine)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
PageOption = Annotated[
    int | None, typer.Option("--page", min=1, metavar="N", help="Look only at this page.")
]
BoxOption = Annotated[
    str | None,
    typer.Option("--box", metavar="X,Y,W,H", help="The signature's box, as `locate` prints it."),
]
AllOption = Annotated[bool, typer.Option("--all", help="Take every signature on each file.")]
ReasonOption = Annotated[
    str, typer.Option("--reason", metavar="TEXT", help="Why; it is kept on record.")
]
ExaminerOption = Annotated[
    str, typer.Option("--examiner", metavar="NAME", help="Default: the one in the settings.")
]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Let the output replace any other file of its name.")
]

CHOOSING = "Use --page, --box or --all."
DATES = "As 2019, 2019-04 or 2019-04-30."


def date_option(text: str | None) -> str | None:
    try:
        return text and (parse_date(text) or "")
    except InputError as error:
        raise typer.BadParameter(str(error)) from error


def chosen_box(text: str | None, every: bool) -> Box | None:
    if text is not None and every:
        raise typer.BadParameter("give --box or --all, not both")
    try:
        return None if text is None else parse_box(text)
    except InputError as error:
        raise typer.BadParameter(str(error)) from error


def open_workbench(library: Path | None, *, existing: bool = False) -> Workbench:
    path = library_path(library)
    if existing and not path.exists():
        raise InputError(f"There is no library at {path}.")
    return Workbench(path)


def say(text: str) -> None:
    """Print as it is: no name is ever markup, or an instruction to the terminal."""
    stop_if_asked()
    print(text.translate(_CONTROLS), flush=True)


def warn(text: str) -> None:
    stop_if_asked()
    print(text.translate(_CONTROLS), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def say_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*lines, strict=True)]
    for line in lines:
        pairs = zip(line, widths, strict=True)
        say("".join(cell + " " * (width - cell_len(cell)) for cell, width in pairs).rstrip())


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


@contextmanager
def progress_bar(*, kernels: bool = True) -> Iterator[Progress]:
    """Progress on standard error. With `kernels`, a first run says why it is slow."""
    with ExitStack() as stack:
        if kernels:
            stack.enter_context(announce_compiling(warn))
        show = stack.enter_context(_bar()) if sys.stderr.isatty() else _occasional_lines()

        def report(activity: str, done: int, total: int) -> None:
            stop_if_asked()
            show(activity, done, total)

        yield report


@contextmanager
def _bar() -> Iterator[Progress]:
    activity_column = progress.TextColumn("{task.description}", markup=False)
    counts = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        activity_column,
        *counts,
        console=console.Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda activity, done, total: bar.update(
            task, description=activity, completed=done, total=total
        )


def _occasional_lines() -> Progress:
    last = time.monotonic()

    def report(activity: str, done: int, total: int) -> None:
        nonlocal last
        if done and time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            warn(f"{activity}: {done:,} of {total:,}")

    return report
