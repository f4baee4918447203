"""Commands for the examiners' own opinions."""

from typing import Annotated

import typer

from sigapp.cli.casework import LARGEST_NUMBER
from sigapp.cli.common import ExaminerOption, LibraryOption, open_workbench, progress_bar, say
from sigapp.library.grades import GRADES, Cause
from sigapp.library.records import Outcome
from sigapp.verdict.scale import Verdict
lazy from sigapp.library.reviews import standing

ExaminationArgument = Annotated[
    int, typer.Argument(min=1, max=LARGEST_NUMBER, metavar="EXAMINATION", help="Its number.")
]


def opinion(
    examination: ExaminationArgument,
    choice: Annotated[
        str,
        typer.Argument(
            metavar="OPINION", help=f"{', '.join(Verdict)}, or a grade that `settings` lists."
        ),
    ],
    text: Annotated[str, typer.Argument(metavar="REASONS")] = "",
    cause: Annotated[Cause | None, typer.Option(help="With a grade: how it was made.")] = None,
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Record your own opinion beside the machine's."""
    if choice not in (*Verdict, *GRADES):
        raise typer.BadParameter(f"choose from {', '.join([*Verdict, *GRADES])}")
    with open_workbench(library) as bench:
        bench.opinions.record(examination, choice, text, cause=cause or "", examiner=examiner)
    say(f"Recorded your opinion on examination {examination}.")


def review(
    examination: ExaminationArgument,
    outcome: Annotated[Outcome, typer.Argument(metavar="|".join(Outcome))],
    text: Annotated[str, typer.Argument(metavar="REASONS")] = "",
    examiner: ExaminerOption = "",
    library: LibraryOption = None,
) -> None:
    """Review the first examiner's opinion, after recording your own."""
    with open_workbench(library) as bench:
        record = bench.opinions.review(examination, outcome, text, examiner)
    say(f"Examination {examination}: {standing(record)}.")


def confirm(
    examination: ExaminationArgument, examiner: ExaminerOption = "", library: LibraryOption = None
) -> None:
    """Make a reference of a signature that you have found genuine."""
    with open_workbench(library) as bench, progress_bar() as progress:
        enrolment = bench.references.confirm(examination, examiner, progress)
    say(f"It is now reference {enrolment.added[0].number} of {enrolment.writer.name}.")
