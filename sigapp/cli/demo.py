"""The demo: synthetic writers in a library that goes when it ends."""

import os
from pathlib import Path
from typing import Annotated
lazy from tempfile import TemporaryDirectory

import typer

from sigapp.cli.common import open_workbench, progress_bar, say, say_table
lazy from sigapp.gui.display import display_problem
lazy from sigapp.gui.launch import launch
lazy from sigapp.report.likeness import copy_lines, group_lines
lazy from sigapp.workbench import read_manifest
lazy from sigapp.workbench.demo import DEMO_CASE, fill_demo
lazy from sigapp.workbench.entry import Entry
lazy from sigapp.workbench.searching import outcome_of


def demo(
    window: Annotated[bool, typer.Option(help="Open the window, if there is a display.")] = True,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Try sigapp on synthetic writers, in a scratch library."""
    with TemporaryDirectory(prefix="sigapp-demo-") as scratch:
        with open_workbench(Path(scratch, "demo.sigapp")) as bench, progress_bar() as progress:
            fill_demo(bench, Path(scratch), progress)
            list(bench.batch(read_manifest(Path(scratch, "manifest.csv")), queue=True))
            waiting = bench.queue.waiting()
            sample = Path(next(one.slip.path for one in waiting if "cheque" in one.slip.label))
            found = bench.searches.identify(sample, progress=progress)[0]
            survey = bench.comparisons.of_case(DEMO_CASE, progress)
        say("These writers are synthetic. Their results say nothing about accuracy.\n")
        say("The queue, with doubtful items and large amounts first:")
        header = ("Writer or account", "Questioned", "Amount", "In truth", "Result", "Flags")
        say_table(header, list(map(_cells, waiting)))
        say(f"\nWhose signature is on {sample.name}? {outcome_of(found)}")
        say(f"\nAre the exhibits of case {DEMO_CASE} alike?")
        titles, alike = survey.titles, survey.alike
        say("\n".join([*group_lines(titles, alike.groups), *copy_lines(titles, alike.copies)]))
        if not window or os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
            return

        if problem := display_problem():
            say(f"\nThe window stays closed. {problem}")
            return

        raise typer.Exit(launch(bench.path, demo_folder=Path(scratch)))


def _cells(entry: Entry) -> tuple[str, ...]:
    finding = entry.examination.finding if entry.examination else None
    outcome = finding.wording if finding else entry.problem
    if entry.rule:
        outcome = f"The rule of {entry.rule.needed} signers is {entry.rule.compliance}"
    flags = ", ".join(sorted(finding.flags)) if finding else ""
    slip = entry.slip
    return entry.signer, slip.label, entry.amount.text, slip.columns["truth"], outcome, flags
