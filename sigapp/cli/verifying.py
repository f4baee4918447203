"""Commands that examine questioned signatures."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Annotated
lazy from dataclasses import replace

import typer

from sigapp.cli.common import (
    CHOOSING,
    AllOption,
    BoxOption,
    EngineOption,
    ExaminerOption,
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
    warn,
)
from sigapp.engines import DEFAULT_ENGINE
from sigapp.errors import InputError
lazy from sigapp.imaging import reading
lazy from sigapp.imaging.document import files_in
lazy from sigapp.library.records import Examination, Filing
lazy from sigapp.report.tables import (
    COLUMNS,
    RESULT_COLUMNS,
    CsvTable,
    JsonTable,
    Table,
    table_file,
)
lazy from sigapp.verdict.scale import odds
lazy from sigapp.words import counted
lazy from sigapp.workbench import BatchItem, BatchResult, Workbench, read_manifest
lazy from sigapp.workbench.outputs import REPORT, RESULTS, check_output, same_file

CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write the results to this file.")
]


def verify(
    name: NameArgument,
    files: FilesArgument,
    engine: EngineOption = DEFAULT_ENGINE,
    every: AllOption = False,
    page: PageOption = None,
    box: BoxOption = None,
    case: Annotated[str, typer.Option(metavar="TEXT", help="The case's number.")] = "",
    exhibit: Annotated[str, typer.Option(metavar="TEXT", help="The exhibit's number.")] = "",
    examiner: ExaminerOption = "",
    as_json: JsonOption = False,
    csv: CsvOption = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a PDF report.")] = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Examine questioned signatures against a writer, and record it."""
    asked = BatchItem(
        Path(), name, page, chosen_box(box, every), Filing(case, exhibit, examiner), every
    )
    if csv and report and same_file(csv, report):
        raise typer.BadParameter("--csv and --report name the same file")
    items, numbers, failed = list(_each_file(asked, files)), [], False
    with open_workbench(library) as bench, progress_bar() as progress:
        if not as_json:
            bench.writers.get(name)
        for output, kind in ((csv, RESULTS), (report, REPORT)):
            if output:
                inputs = (item.file for item in items)
                check_output(output, kind, library=bench.path, inputs=inputs, overwrite=overwrite)
        with _tables(csv, COLUMNS, as_json, brief=True) as add:
            for result in bench.batch(items, engine=engine, resume=False):
                progress("Examining", result.done, len(items))
                _mark_seen(bench, result)
                add(result)
                if result.examination is None:
                    failed = True
                    warn(f"{result.error} {CHOOSING}" if result.ambiguous else result.error)
                    continue
                numbers.append(result.examination.id)
                if not as_json:
                    say_examination(result.examination, result.item.label or "")
        if report and numbers:
            warn(bench.reports.of_examinations(numbers, report, progress, overwrite=overwrite))
    raise typer.Exit(int(failed))


def batch(
    manifest: Annotated[
        Path,
        typer.Argument(metavar="MANIFEST", help="A CSV or .xlsx file of `file` and `writer`."),
    ],
    engine: EngineOption = DEFAULT_ENGINE,
    examiner: ExaminerOption = "",
    as_json: JsonOption = False,
    csv: CsvOption = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also repeat what an earlier run examined.")
    ] = False,
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The manifest's.")] = "utf-8-sig",
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Examine the items of a manifest on all cores, and queue them for a decision.

    Prints CSV unless --json or --csv is given. After an interruption, the same command carries on
    where it stopped.
    """
    rows = read_manifest(manifest, encoding)
    items = (replace(item, filing=replace(item.filing, examiner=examiner)) for item in rows)
    columns, total = (*rows.result_columns, *rows.extra_columns), len(rows)
    tally = Counter[str]()
    with open_workbench(library) as bench, progress_bar() as progress:
        if csv:
            inputs = chain([manifest], (item.file for item in rows))
            check_output(csv, RESULTS, library=bench.path, inputs=inputs, overwrite=overwrite)
        with _tables(csv, columns, as_json, print_csv=not (csv or as_json)) as add:
            for result in bench.batch(items, engine=engine, resume=not again, queue=True):
                progress("Examining", result.done, total)
                _mark_seen(bench, result)
                add(result)
                tally.update(_kinds(result))
                if result.error:
                    named = result.item.problem or result.item.file.name in result.error
                    warn(result.error if named else f"{result.item.label}: {result.error}")
    counts = ", ".join(f"{tally[kind]:,} {kind}" for kind in _KINDS if tally[kind])
    warn(f"{counted(total, 'item')}: {counts or 'nothing to do'}.")
    raise typer.Exit(int(tally["unusable"] > 0))


def locate(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A scan, photo or PDF.")],
    as_json: JsonOption = False,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """List the signatures on a document, the likeliest first."""
    with progress_bar() as progress:
        regions = reading.locate(file, progress)
    if as_json:
        keys = ("page", "x", "y", "width", "height", "confidence")
        say_json([{key: getattr(region, key) for key in keys} for region in regions])
    elif regions:
        rows = [(one.page, ",".join(map(str, one.box)), f"{one.confidence:.0%}") for one in regions]
        say_table(("Page", "Box", "Confidence"), rows)
    else:
        say(f"There is no signature on {file}.")


def say_examination(record: Examination, file: str) -> None:
    finding, item = record.finding, record.item
    say(f"{file}: {finding.wording}")
    say(
        f"  Likelihood ratio {odds(finding.log10_lr)} by {finding.engine}; page {item.page}, "
        f"box {','.join(map(str, item.box))}; examination {record.id}"
    )
    for note in finding.notes:
        say(f"  Note: {note}")


_KINDS = (
    *("supporting a genuine signature", "supporting imitation or disguise", "inconclusive"),
    *("unusable", "of them from an earlier run"),
)


def _mark_seen(bench: Workbench, result: BatchResult) -> None:
    """Commands print results in blind mode too. Outside it, a result is seen from the start."""
    if (record := result.examination) and (record.settings.blind or result.resumed):
        bench.opinions.mark_seen([record.id], result.item.filing.examiner)


def _kinds(result: BatchResult) -> Iterator[str]:
    verdict = result.examination.finding.verdict.value if result.examination else "unusable"
    yield {"genuine": _KINDS[0], "forged": _KINDS[1]}.get(verdict, verdict)
    if result.resumed:
        yield _KINDS[-1]


def _each_file(asked: BatchItem, names: Iterable[str]) -> Iterator[BatchItem]:
    for name in names:
        try:
            for file in files_in([name]):
                yield replace(asked, file=file, label=name if file == Path(name) else str(file))
        except (InputError, OSError) as error:
            yield replace(asked, file=Path(name), label=name, problem=str(error))


@contextmanager
def _tables(
    csv: Path | None,
    columns: Sequence[str],
    print_json: bool,
    *,
    print_csv: bool = False,
    brief: bool = False,
) -> Iterator[Callable[[BatchResult], None]]:
    """Yields the function that sends a result to each table asked for."""
    with ExitStack() as stack:
        saved = stack.enter_context(table_file(csv, columns)) if csv else None
        printed: Table | None = None
        if print_json or print_csv:
            printed = JsonTable(sys.stdout) if print_json else CsvTable(sys.stdout, columns)
            stack.callback(printed.finish)

        def add(result: BatchResult) -> None:
            row = result.row()
            if saved:
                saved.add(row)
            if brief:
                row = {
                    key: row[key] for key in (("file", "error") if result.error else RESULT_COLUMNS)
                }
            if printed:
                printed.add(row)

        yield add
