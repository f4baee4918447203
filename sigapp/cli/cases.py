"""Commands that keep cases and their exhibits."""

from typing import Annotated, Literal

import typer

from sigapp.cli.common import (
    DATES,
    ExaminerOption,
    JsonOption,
    LibraryOption,
    ReasonOption,
    date_option,
    local_time,
    open_workbench,
    progress_bar,
    say,
    say_json,
    say_table,
    warn,
)
from sigapp.words import counted
lazy from sigapp.library.records import Exhibit
lazy from sigapp.report import standing
lazy from sigapp.report.case_rows import case_file_row, case_row, exhibit_row
lazy from sigapp.workbench import CaseFile, Workbench
lazy from sigapp.workbench.new_exhibits import examine_new

CaseArgument = Annotated[str, typer.Argument(metavar="CASE", help="The case's number.")]
TextOption = Annotated[str | None, typer.Option(metavar="TEXT")]


def cases(
    search: Annotated[
        str,
        typer.Argument(metavar="SEARCH", help="Words of its particulars, or of a writer's name."),
    ] = "",
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the cases, newest first."""
    with open_workbench(library) as bench:
        found = bench.cases.search(search)
    if as_json:
        say_json([case_row(one) for one in found])
    elif found:
        rows = [
            (one.number, standing.state_of(one), one.exhibits, one.examinations, one.title)
            for one in found
        ]
        say_table(("Case", "Status", "Exhibits", "Examinations", "Title"), rows)
    else:
        say("No case matches." if search else "No cases yet. Try: sigapp case NUMBER --new")


def case(
    case: CaseArgument,
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Documents to add, each an exhibit.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Open a case under this number.")] = False,
    title: TextOption = None,
    requester: TextOption = None,
    question: TextOption = None,
    notes: TextOption = None,
    status: Annotated[
        Literal["open", "closed"] | None, typer.Option(help="A closed case takes nothing new.")
    ] = None,
    hold: Annotated[
        bool | None, typer.Option("--hold/--release", help="A legal hold forbids erasing.")
    ] = None,
    number: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Correct its number; needs --reason.")
    ] = None,
    reason: ReasonOption = "",
    examine_stale: Annotated[
        bool, typer.Option("--examine-stale", help="Examine its stale items again.")
    ] = False,
    examine: Annotated[
        str | None, typer.Option(metavar="NAME", help="Examine its new scans against this writer.")
    ] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Remove it for good.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")] = False,
    examiner: ExaminerOption = "",
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Show or change one case."""
    particulars = _given(title=title, requester=requester, question=question, notes=notes)
    changes, problems = particulars | _given(number=number, status=status), list[str]()
    if erase and (changes or files or new or examine or examine_stale or hold is not None):
        raise typer.BadParameter("--erase goes with no other change")
    with open_workbench(library) as bench, progress_bar() as progress:
        if erase:
            return _erase(bench, case, yes)
        key = (bench.cases.create(case, **particulars) if new else bench.cases.get(case)).id
        # What is added goes in after the case is opened again, and before it is closed.
        closing = {"status": changes.pop("status")} if status == "closed" else {}
        if changes:
            bench.cases.change(key, reason=reason, examiner=examiner, **changes)
        if hold is not None:
            bench.cases.set_hold(key, hold, reason, examiner)
        if files:
            problems += bench.cases.add_documents(key, files, progress=progress)[1]
        if examine_stale:
            renewed, failures = bench.revisions.examine_stale(key, examiner, progress)
            problems += failures
            warn(f"Examined {counted(len(renewed), 'item')} again.")
        if examine:
            problems += examine_new(bench, key, examine, examiner, progress)[1]
        if closing:
            bench.cases.change(key, reason=reason, examiner=examiner, **closing)
        file, corrections = bench.cases.file(key), bench.cases.corrections(key)
        bench.opinions.mark_seen([record.id for record in file.results], examiner)
    if as_json:
        stale = {number: change.value for number, change in file.stale.items()}
        say_json(case_file_row(file.case, file.exhibits, file.current, stale, corrections))
    else:
        _say_case(file)
        if corrections:
            say("\nChanges:")
        for about, one in corrections:
            why = f": {one.reason}" if one.reason else ""
            say(
                f"  {local_time(one.made)}, {one.examiner}. {about}. {standing.change_of(one)}{why}"
            )
    for problem in problems:
        warn(problem)
    raise typer.Exit(int(bool(problems)))


def exhibit(
    case: CaseArgument,
    exhibit: Annotated[
        str, typer.Argument(metavar="EXHIBIT", help="Its label, or else the name of its file.")
    ],
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Scans of this one paper.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Add an exhibit with this label.")] = False,
    description: TextOption = None,
    date: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="DATE", callback=date_option, help=f"That it bears. {DATES}"
        ),
    ] = None,
    original: Annotated[
        bool | None, typer.Option("--original/--copy", help="Whether it is the paper signed.")
    ] = None,
    received_from: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Who handed it over.")
    ] = None,
    received: Annotated[
        str | None, typer.Option(metavar="DATE", callback=date_option, help="When they did.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Label it. A correction needs --reason.")
    ] = None,
    move_to: Annotated[
        str | None, typer.Option(metavar="CASE", help="Move it there; needs --reason.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take it out, if never examined; needs --reason.")
    ] = False,
    reason: ReasonOption = "",
    examiner: ExaminerOption = "",
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Add, show or change one of a case's exhibits."""
    nature = None if original is None else "original" if original else "copy"
    particulars = _given(description=description, dated=date, nature=nature)
    particulars |= _given(received_from=received_from, received_on=received)
    problems: list[str] = []
    with open_workbench(library) as bench, progress_bar(kernels=False) as progress:
        key = bench.cases.get(case).id
        add, find = bench.cases.add_exhibit, bench.cases.exhibit
        paper = add(key, exhibit, **particulars) if new else find(key, exhibit)
        if remove:
            bench.cases.remove_exhibit(paper.id, reason, examiner)
            return say(f"Removed {paper.title}.")
        if changes := particulars | _given(label=label):
            paper = bench.cases.change_exhibit(
                paper.id, reason=reason, examiner=examiner, **changes
            )
        if files:
            added, problems = bench.cases.add_documents(
                key, files, exhibit=paper.id, progress=progress
            )
            (paper,) = added or (paper,)
        if move_to is not None:
            paper = bench.cases.move_exhibit(paper.id, move_to, reason, examiner)
    if as_json:
        say_json(exhibit_row(paper))
    else:
        _say_exhibit(paper)
    for problem in problems:
        warn(problem)
    raise typer.Exit(int(bool(problems)))


def _given(**options: str | None) -> dict[str, str]:
    return {name: text for name, text in options.items() if text is not None}


def _erase(bench: Workbench, number: str, confirmed: bool) -> None:
    key = bench.cases.get(number).id
    say(f"This erases {bench.cases.preview_erasure(key).summary}")
    if not confirmed:
        typer.confirm("It cannot be undone. Erase?", abort=True, err=True)
    bench.cases.erase(key)
    say("Erased. Backups, exports and reports made earlier are not affected.")


def _say_case(file: CaseFile) -> None:
    case = file.case
    say(f"Case {case.number} ({standing.state_of(case)}){f': {case.title}' if case.title else ''}")
    for field in ("requester", "question", "notes"):
        if text := getattr(case, field):
            say(f"{field.capitalize()}: {text}")
    for paper in file.exhibits:
        say("")
        _say_exhibit(paper)
        for record in file.current[paper.id]:
            say(f"  Examination {record.id}, against {record.writer}: {record.finding.wording}")
            stale = [f"Stale. {file.stale[record.id].wording}."] if record.id in file.stale else []
            for line in (*stale, *standing.since(record), *standing.opinions_on(record)):
                say(f"    {line}")
        if not file.current[paper.id]:
            say("  Not examined")
    if file.stale:
        say(f"\n{counted(len(file.stale), 'result')} stale: --examine-stale examines again.")


def _say_exhibit(paper: Exhibit) -> None:
    say(f"Exhibit {paper.title}{f': {paper.description}' if paper.description else ''}")
    if particulars := standing.particulars_of(paper):
        say(f"  {particulars}")
    for scan in paper.scans:
        say(f"  Scan: {scan.file}")
