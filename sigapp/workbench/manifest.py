"""Reads a batch's manifest as spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from sigapp.errors import InputError
from sigapp.imaging.region import Box
from sigapp.library.records import Filing
from sigapp.report.tables import COLUMNS
from sigapp.report.workbook import is_workbook, read_workbook
from sigapp.workbench.batch import BatchItem
from sigapp.workbench.paths import find_file
lazy from sigapp.imaging.document import SUFFIXES

MAX_BYTES = 50_000_000
MAX_LINES = 1_000_000
_TITLE_ROWS = 50  # how far down the header may lie
_NUMBERED = "(no|nr|num|number|id|ref|reference)?"
_HEADINGS = {  # without case, spaces or punctuation
    "file": "file(name|path)?|path",
    "writer": "writer(s?name)?",
    "page": "page(no|nr|num|number)?",
    "box": "box",
    "case": f"case{_NUMBERED}",
    "exhibit": f"exhibit{_NUMBERED}",
    "account": f"(account|acct?){_NUMBERED}|accountname",
    "amount": "(cheque|check)?(amount|amt)(in)?(eur|gbp|usd|inr|chf)?|sum",
    "currency": "currency|ccy",
}
_PASSED_ON = ("account", "amount", "currency")  # besides being read

type _Rows = Callable[[], Iterable[tuple[int, list[str] | None]]]
"""Gives each row after its line number; None for one whose quotes do not pair up."""


def read_manifest(path: str | os.PathLike[str], encoding: str = "utf-8-sig") -> Manifest:
    """A CSV file, or the sheet of an .xlsx workbook that has the columns."""
    path = Path(path)
    data = _read(path)
    if is_workbook(data):
        sheets = read_workbook(data, str(path)).items()
        readings: dict[str, _Rows] = {name: partial(enumerate, rows, 1) for name, rows in sheets}
    else:
        lines = _lines(path, data, encoding)
        readings = {mark: partial(_csv_rows, lines, mark) for mark in ",;\t|"}
    headers = {key: header for key, rows in readings.items() if (header := _find_header(rows))}
    if not headers:
        raise InputError(
            f"{path} has no header row with the columns 'file' and 'writer' or 'account'."
        )
    first, *others = headers
    if others and is_workbook(data):
        raise InputError(f"{path} has items on the sheets '{first}' and '{others[0]}': keep one.")
    return Manifest(path, readings[first], *headers[first])


def parse_box(text: str) -> Box:
    if not re.fullmatch(r"[\[(]?\s*\d{1,9}([\s,;]+\d{1,9}){3}\s*[\])]?", text.strip()):
        raise InputError(f"the box '{text}' is not four whole numbers: x, y, width, height")
    return Box(*map(int, re.findall(r"\d+", text)))


class Manifest:
    """The items of a table, parsed as they are asked for. A bad row becomes a bad item."""

    def __init__(self, path: Path, rows: _Rows, header_line: int, header: list[str]) -> None:
        self.path, self._rows = path, rows
        self._header_line, self._header = header_line, _folded(header)
        self._columns: dict[str, int] = {}
        for name, (index, *further) in _known_columns(header).items():
            if not further:
                self._columns[name] = index
            elif name not in _PASSED_ON:
                raise InputError(f"{path} has more than one '{name}' column.")
        own = {index for name, index in self._columns.items() if name not in _PASSED_ON}
        named = self._columns.keys()
        by_account = "account" in named and (
            "writer" not in named or self._has_cell(self._columns["writer"], filled=False)
        )
        self.result_columns = (*COLUMNS, *["rule"] * by_account)
        self._extra: dict[str, int] = {}
        for index, name in enumerate(header):
            if index not in own and (name or self._has_cell(index, filled=True)):
                name = name or f"column {index + 1}"
                while name in self.result_columns or name in self._extra:
                    name = f"input_{name}"
                self._extra[name] = index
        self.extra_columns = tuple(self._extra)

    def __len__(self) -> int:
        return sum(1 for _ in self._body())

    def __iter__(self) -> Iterator[BatchItem]:
        return (self._item(line, cells) for line, cells in self._body())

    def _body(self) -> Iterator[tuple[int, list[str] | None]]:
        for line, cells in self._rows():
            wanted = cells is None or (any(cells) and _folded(cells) != self._header)
            if line > self._header_line and wanted:
                yield line, cells

    def _has_cell(self, index: int, *, filled: bool) -> bool:
        return any(any(cells[index : index + 1]) == filled for _, cells in self._body() if cells)

    def _item(self, line: int, row: list[str] | None) -> BatchItem:
        cells = (row or []) + [""] * len(self._header)
        named = dict.fromkeys(_HEADINGS, "") | {n: cells[i] for n, i in self._columns.items()}
        file, page, box, problem = self.path.parent / named["file"], None, None, ""
        try:
            if row is None:
                raise InputError("its quotation marks do not pair up")
            if any(cells[len(self._header) :]):
                raise InputError("it has more cells than the header; put a box in quotes")
            if not (named["file"] and (named["writer"] or named["account"])):
                raise InputError(f"it names no {'writer' if named['file'] else 'file'}")
            file = find_file(named["file"], self.path.parent)
            page = _parse_page(named["page"]) if named["page"] else None
            box = parse_box(named["box"]) if named["box"] else None
        except InputError as error:
            problem = f"Line {line} of {self.path} cannot be used: {error}."
        return BatchItem(
            file=file,
            writer=named["writer"],
            page=page,
            box=box,
            filing=Filing(named["case"], named["exhibit"]),
            extra={name: cells[index] for name, index in self._extra.items()},
            problem=problem,
            label=named["file"],
            account="" if named["writer"] else named["account"],
            amount=named["amount"] and f"{named['amount']} {named['currency']}".strip(),
        )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is too large: a manifest may have {MAX_BYTES // 10**6} MB.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an .xls workbook, or has a password: save it as plain .xlsx.")
    return data


def _lines(path: Path, data: bytes, encoding: str) -> list[str]:
    try:
        lines = list(islice(io.TextIOWrapper(io.BytesIO(data), encoding), MAX_LINES + 1))
    except LookupError as error:
        raise InputError(f"There is no encoding named '{encoding}'.") from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text: save it as "
            "'CSV UTF-8', or name its encoding with --encoding, such as cp1252 or utf-16."
        ) from error
    if len(lines) > MAX_LINES:
        raise InputError(f"{path} is too long: a manifest may have {MAX_LINES:,} lines.")
    return lines


def _csv_rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    done = 0
    while done < len(lines):
        rest = (lines[index] for index in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            cells = None
        # An open quote must not swallow the rows after it, even if another one closes it.
        further = lines[done + 1 : done + reader.line_num]
        if cells is None or any(_is_a_row(line, delimiter, len(cells)) for line in further):
            yield done + 1, None
            done += 1
        else:
            yield done + 1, cells
            done += reader.line_num


def _is_a_row(line: str, delimiter: str, width: int) -> bool:
    """As opposed to a further line of a long cell, such as an address."""
    cells = [cell.strip().strip('"').lower() for cell in line.split(delimiter)]
    return len(cells) >= width and any(cell.endswith(SUFFIXES) for cell in cells)


def _find_header(rows: _Rows) -> tuple[int, list[str]] | None:
    for line, cells in islice(rows(), _TITLE_ROWS):
        if (
            cells
            and "file" in (known := _known_columns(cells))
            and known.keys() & {"writer", "account"}
        ):
            return line, cells
    return None


def _known_columns(header: list[str]) -> dict[str, list[int]]:
    """Of "Case No" and "Case Ref", neither is the case, as it could be either."""
    names = _folded(header)
    keys = [re.sub(r"[\W_]", "", name) for name in names]
    found = {}
    for name, pattern in _HEADINGS.items():
        alike = [index for index, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if name in names:
            found[name] = [index for index in alike if names[index] == name]
        elif len(alike) == 1:
            found[name] = alike
    return found


def _folded(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _parse_page(text: str) -> int:
    # A column with blanks comes back from some programs as 1.0, 2.0.
    match = re.fullmatch(r"(\d{1,9})([.,]0{1,2})?", text)
    if not match or not int(match[1]):
        raise InputError(f"the page '{text}' is not a whole number from 1")
    return int(match[1])
