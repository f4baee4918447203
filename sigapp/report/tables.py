"""Results as CSV and JSON, written a row at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sigapp.library.columns import storable
from sigapp.library.files import replacing
from sigapp.library.records import Examination

Row = Mapping[str, object]

RESULT_COLUMNS = (
    *("examination", "file", "page", "box", "writer", "engine"),
    *("verdict", "score", "log10_lr", "flags", "notes"),
)
COLUMNS = (*RESULT_COLUMNS, "wording", "error", "case", "exhibit")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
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
    """With who examined it and when, and the examiner's own opinion."""
    opinion = record.opinion
    return {
        **examination_row(record),
        "sha256": record.item.sha256,
        "time": record.made.isoformat(),
        "examiner": record.filing.examiner,
        "references": list(record.references),
        "opinion": opinion.verdict.value if opinion else None,
        "reasons": opinion.text if opinion else None,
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


Table = CsvTable | JsonTable


@contextmanager
def table_file(path: Path, columns: Sequence[str]) -> Iterator[Table]:
    """CSV, or JSON if the name ends so. The file appears when the block has succeeded."""
    as_json = path.suffix.lower() == ".json"
    # Excel takes a CSV file for UTF-8 only if it begins with the byte order mark.
    encoding = "utf-8" if as_json else "utf-8-sig"
    with replacing(path) as file, io.TextIOWrapper(file, encoding, newline="") as stream:
        table = JsonTable(stream) if as_json else CsvTable(stream, columns)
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


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    risky = _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return storable(f"'{value}" if risky else value)
