"""The demo: synthetic writers in a library that goes when it ends."""

import os
from pathlib import Path
from typing import Annotated
lazy from tempfile import TemporaryDirectory

import typer

from sigapp.cli.common import open_workbench, progress_bar, say, say_table
lazy from sigapp.gui.display import display_problem
lazy from sigapp.gui.launch import launch
lazy from sigapp.workbench import BatchItem
lazy from sigapp.workbench.demo import fill_demo


def demo(
    window: Annotated[bool, typer.Option(help="Open the window, if there is a display.")] = True,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Try sigapp on synthetic writers, in a scratch library."""
    with TemporaryDirectory(prefix="sigapp-demo-") as scratch:
        with open_workbench(Path(scratch, "demo.sigapp")) as bench, progress_bar() as progress:
            samples = fill_demo(bench, Path(scratch), progress)
            results = list(bench.batch(BatchItem(one.file, one.writer) for one in samples))
        say("These writers are synthetic. Their results say nothing about accuracy.\n")
        rows = []
        for sample, result in zip(samples, results, strict=True):
            finding = result.examination.finding if result.examination else None
            outcome = finding.wording if finding else result.error
            flags = ", ".join(sorted(finding.flags)) if finding else ""
            rows.append((sample.writer, sample.file.name, sample.truth, outcome, flags))
        say_table(("Writer", "Questioned", "In truth", "Result", "Flags"), rows)
        if not window or os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
            return

        if problem := display_problem():
            say(f"\nThe window stays closed. {problem}")
            return

        raise typer.Exit(launch(bench.path, demo_folder=Path(scratch)))
