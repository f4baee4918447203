"""Commands for the queue: what awaits a decision, deciding it, and what was decided."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from sigapp.cli.common import (
    ExaminerOption,
    JsonOption,
    LibraryOption,
    OverwriteOption,
    local_time,
    open_workbench,
    say,
    say_json,
    say_table,
    warn,
)
from sigapp.errors import InputError
lazy from sigapp.library.entries import Action
lazy from sigapp.words import counted
lazy from sigapp.workbench.entry import Entry


def queue(
    unexamined: Annotated[
        bool, typer.Option("--unexamined", help="List instead the items that got no result.")
    ] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the batch items that await a decision, worst first."""
    with open_workbench(library) as bench:
        waiting = bench.queue.waiting()
        shown = [entry for entry in waiting if bool(entry.problem) == unexamined]
        bench.queue.mark_seen(shown)
    if as_json:
        say_json([entry.row() for entry in shown])
    elif shown:
        _say_entries(shown)
    elif not waiting:
        say("Nothing awaits a decision.")
    if not unexamined and (others := len(waiting) - len(shown)):
        warn(f"{counted(others, 'item')} with no result: see `sigapp queue --unexamined`.")


def decide(
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="The examination's number.")],
    decision: Annotated[
        Literal["pay", "return", "refer", "undo"], typer.Argument(metavar="pay|return|refer|undo")
    ],
    reason: Annotated[str, typer.Option(metavar="TEXT")] = "",
    item: Annotated[
        bool, typer.Option("--item", help="NUMBER is the item's, for one that got no result.")
    ] = False,
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Record a decision on an examination, or undo one."""
    with open_workbench(library) as bench:
        if decision == "undo":
            entry = bench.queue.get(number) if item else bench.queue.of_examination(number)
            if entry is None:
                raise InputError(f"Examination {number} has no decision to undo.")
            bench.queue.undo([entry], reason, examiner)
            say(f"{entry.slip.label} awaits a decision again.")
            return
        action = Action(decision)
        if item:
            entry = bench.queue.decide(bench.queue.get(number), action, reason, examiner)
        else:
            entry = bench.queue.decide_examination(number, action, reason, examiner)
    say(f"{entry.slip.label} is {action.done}.")


def accept(
    limit: Annotated[str, typer.Argument(metavar="LIMIT", help="Such as 500 or €1.250,00.")],
    yes: Annotated[bool, typer.Option("--yes", help="Pay them; otherwise only list them.")] = False,
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Pay together the items under a limit that are genuine and have no flag."""
    with open_workbench(library) as bench:
        found = bench.queue.acceptable(limit)
        if yes:
            found = bench.queue.accept(limit, [entry.id for entry in found], examiner)
        bench.queue.mark_seen(found)
    if found:
        _say_entries(found)
    outcome = "paid" if yes else "would be paid with --yes"
    say(f"{counted(len(found), 'item')} {outcome}.")


def decisions(
    as_json: JsonOption = False,
    csv: Annotated[
        Path | None,
        typer.Option("--csv", metavar="FILE", help="Write them to this .csv, .xlsx or .json file."),
    ] = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """List each item's latest decision."""
    with open_workbench(library) as bench:
        if csv:
            count = bench.queue.export(csv, overwrite=overwrite)
            warn(f"Wrote {counted(count, 'decision')} to {csv}.")
        found = bench.queue.decided()[::-1]
        if as_json:
            bench.queue.mark_seen(found)
            say_json([entry.row() for entry in found])
    if not (as_json or csv):
        header = ("Examination", "File", "Amount", "Decision", "By", "When", "Reason")
        rows = [
            (
                *(one.examination or "", entry.slip.label, entry.amount.text, one.action),
                *(one.examiner, local_time(one.made), one.reason),
            )
            for entry in found
            if (one := entry.decision)
        ]
        say_table(header, rows)


def reasons(
    decision: Annotated[
        Literal["pay", "return", "refer"] | None, typer.Argument(metavar="[pay|return|refer]")
    ] = None,
    texts: Annotated[list[str] | None, typer.Argument(metavar="[REASON]...")] = None,
    library: LibraryOption = None,
) -> None:
    """List the reasons that the window offers, or replace those for one decision."""
    with open_workbench(library) as bench:
        if decision and texts:
            kept = [pair for pair in bench.queue.reasons() if pair[0] != decision]
            bench.queue.set_reasons([*kept, *((Action(decision), text) for text in texts)])
        listed = [pair for pair in bench.queue.reasons() if decision in (None, pair[0])]
    say_table(("Decision", "Reason"), listed)


def _say_entries(entries: Sequence[Entry]) -> None:
    def cells(entry: Entry) -> tuple[object, ...]:
        record = entry.examination
        flags = {flag for one in entry.examinations for flag in one.finding.flags}
        rule = [f"rule {entry.rule.compliance}"] if entry.rule and record else []
        remarks = "; ".join([*sorted(flags), *rule, *entry.warnings])
        number, result = (record.id, record.finding.wording) if record else ("", entry.problem)
        return number, entry.id, entry.slip.label, entry.signer, entry.amount.text, result, remarks

    header = ("Examination", "Item", "File", "Writer or account", "Amount", "Result", "Remarks")
    say_table(header, list(map(cells, entries)))
