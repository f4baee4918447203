"""Commands for signatures that come without a writer: whose are they, and are they alike?"""

from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    BoxOption,
    FilesArgument,
    JsonOption,
    LibraryOption,
    PageOption,
    chosen_box,
    open_workbench,
    progress_bar,
    say,
    say_json,
    say_table,
    warn,
)
from sigapp.errors import InputError
lazy from sigapp.imaging.document import files_in
lazy from sigapp.library.database import LibraryError
lazy from sigapp.report.likeness import CAVEAT, copy_lines, group_lines
lazy from sigapp.workbench.comparing import compare_files
lazy from sigapp.workbench.searching import NO_VERDICT, outcome_of
lazy from sigapp.writer.identifying import Identification


def identify(
    files: FilesArgument,
    page: PageOption = None,
    box: BoxOption = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Search the library for the writer whose signature each is meant to be."""
    rows: list[dict[str, object]] = []
    chosen = chosen_box(box, every=False)
    names = [
        str(one) if Path(name).is_dir() else name for name in files for one in files_in([name])
    ]
    with open_workbench(library) as bench, progress_bar() as progress:
        for file in names:
            try:
                found = bench.searches.identify(file, page=page, box=chosen, progress=progress)
            except LibraryError:
                raise
            except InputError as error:
                warn(str(error))
                rows.append({"file": file, "error": str(error)})
                continue
            for one in found:
                rows.append(_row(file, one))
                if not as_json:
                    _say_found(file, one)
    if as_json:
        say_json(rows)
    elif any("match" in row for row in rows):
        say(NO_VERDICT)
    raise typer.Exit(int(any("error" in row for row in rows)))


def compare(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Scans, PDFs, or folders of them.")
    ] = None,
    case: Annotated[str, typer.Option(metavar="CASE", help="Compare its exhibits instead.")] = "",
    report: Annotated[
        bool | None, typer.Option(help="Put the result into the case's report, or take it out.")
    ] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Group questioned signatures by likeness, and find copies among them."""
    if bool(files) == bool(case) or (report is not None and not case):
        raise typer.BadParameter("give files, or else --case; --report needs --case")
    with progress_bar() as progress:
        if files:
            survey = compare_files(files, progress)
        else:
            with open_workbench(library) as bench:
                survey = bench.comparisons.of_case(case, progress)
                if report is not None:
                    bench.comparisons.keep(case, survey if report else None)
    alike, titles = survey.alike, survey.titles
    for problem in survey.problems:
        warn(problem)
    if as_json:
        named = {
            key: [[titles[index] for index in some] for some in lists]
            for key, lists in (("groups", alike.groups), ("copies", alike.copies))
        }
        say_json(named | {"signatures": titles, "likeness": alike.likeness.round(3).tolist()})
    else:
        say(
            "\n".join(
                [*group_lines(titles, alike.groups), *copy_lines(titles, alike.copies), CAVEAT]
            )
        )
    raise typer.Exit(int(bool(survey.problems)))


def _row(file: str, found: Identification) -> dict[str, object]:
    return {
        "file": file,
        "page": found.signature.page,
        "box": [int(side) for side in found.signature.box],
        "match": found.match,
        "candidates": [{"writer": one.name, "score": one.score} for one in found.candidates],
    }


def _say_found(file: str, found: Identification) -> None:
    place = f"page {found.signature.page}, box {','.join(map(str, found.signature.box))}"
    say(f"{file} ({place}): {outcome_of(found)}")
    if found.candidates:
        rows = [(f"  {one.name}", f"{one.score:.1f}") for one in found.candidates[:3]]
        say_table(("  Candidate", "Score"), rows)
