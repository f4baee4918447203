"""Results as CSV, JSON and Excel workbooks, written a row at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

lazy import xlsxwriter

from sigapp.library.files import replacing
from sigapp.library.names import storable
from sigapp.library.records import Examination
from sigapp.report import standing

Row = Mapping[str, object]

RESULT_COLUMNS = (
    *("examination", "file", "page", "box", "writer", "engine"),
    *("verdict", "score", "log10_lr", "flags", "notes"),
)
COLUMNS = (*RESULT_COLUMNS, "wording", "error", "case", "exhibit")

# A spreadsheet set to another separator starts a new cell after ; or a tab, even inside quotes.
_BEFORE_A_FORMULA = re.compile(r"""^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[\s"]*+[=+\-@＝＋－＠])""")
_NUMBER = re.compile(r"[+-]\d[\d.,]*")


def examination_row(record: Examination) -> Row:
    finding = record.finding
    return {
        "examination": record.id,
        "file": record.item.file,
        "page": int(record.item.page),
        "box": [int(side) for side in record.item.box],
        "writer": record.writer,
        "engine": finding.engine,
        "verdict": finding.verdict.value,
        "score": finding.score,
        "log10_lr": finding.log10_lr,
        "flags": sorted(flag.value for flag in finding.flags),
        "notes": list(finding.notes),
        "wording": finding.wording,
        "case": record.filing.case,
        "exhibit": record.filing.exhibit,
    }


def history_row(record: Examination) -> Row:
    """With who examined it and when, the examiners' opinions, and what became of it."""
    opinion = record.opinion
    return {
        **examination_row(record),
        "sha256": record.item.sha256,
        "time": record.made.isoformat(),
        "examiner": record.filing.examiner,
        "references": list(record.references),
        "opinion": opinion.verdict.value if opinion else None,
        "reasons": opinion.text if opinion else None,
        "opinions": [
            {"examiner": one.examiner, "opinion": one.verdict.value, "reasons": one.text}
            for one in record.standing_opinions
        ],
        "void": record.voided or None,
        "copied_in": [number for number, _ in record.later_copies],
        "notes": [*record.finding.notes, *standing.since(record)],
    }


class CsvTable:
    def __init__(self, stream: TextIO, columns: Sequence[str]) -> None:
        self._writer, self._columns = csv.writer(stream, lineterminator="\n"), columns
        self._writer.writerow(map(_cell, columns))

    def add(self, row: Row) -> None:
        self._writer.writerow(_cell(row.get(column, "")) for column in self._columns)

    def finish(self) -> None:
        """A CSV file needs no ending."""


class JsonTable:
    """A list with an object on each line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._separator = stream, ""
        stream.write("[")

    def add(self, row: Row) -> None:
        self._stream.write(f"{self._separator}\n{json.dumps(row, allow_nan=False)}")
        self._separator = ","

    def finish(self) -> None:
        self._stream.write("\n]\n" if self._separator else "]\n")


class WorkbookTable:
    """One sheet, in which text is stored as text and so needs no apostrophe."""

    def __init__(self, stream: BinaryIO, columns: Sequence[str]) -> None:
        # Otherwise the rows would pass through the system's temporary folder.
        self._book = xlsxwriter.Workbook(stream, {"in_memory": True})
        self._book.set_properties({"author": "sigapp"})
        self._sheet, self._columns, self._rows = self._book.add_worksheet(), columns, 0
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._book.add_format({"bold": True}))
        self.add(dict(zip(columns, columns, strict=True)))

    def add(self, row: Row) -> None:
        for index, column in enumerate(self._columns):
            value = _flat(row.get(column))
            if isinstance(value, int | float):
                self._sheet.write(self._rows, index, value)
            elif value:
                text = storable(str(value))
                text += " " * text.endswith("</r>")  # or XlsxWriter would take it for markup
                self._sheet.write_string(self._rows, index, text)
        self._rows += 1

    def finish(self) -> None:
        self._sheet.autofit(300)
        self._book.close()


Table = CsvTable | JsonTable | WorkbookTable


@contextmanager
def table_file(path: Path, columns: Sequence[str]) -> Iterator[Table]:
    """CSV, unless the name ends in .json or .xlsx. The file appears when the block succeeds."""
    suffix = path.suffix.lower()
    # Excel takes a CSV file for UTF-8 only if it begins with the byte order mark.
    encoding = "utf-8" if suffix == ".json" else "utf-8-sig"
    with replacing(path) as file, io.TextIOWrapper(file, encoding, newline="") as text:
        table: Table
        match suffix:
            case ".xlsx":
                table = WorkbookTable(file, columns)
            case ".json":
                table = JsonTable(text)
            case _:
                table = CsvTable(text, columns)
        yield table
        table.finish()


def write_table(
    path: Path,
    rows: Iterable[Row],
    extra_columns: Sequence[str] = (),
    columns: Sequence[str] = COLUMNS,
) -> None:
    with table_file(Path(path), [*columns, *extra_columns]) as table:
        for row in rows:
            table.add(row)


def _flat(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    value = _flat(value)
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    return storable(_BEFORE_A_FORMULA.sub("'", value))
