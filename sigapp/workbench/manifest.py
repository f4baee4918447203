"""Reads a batch's manifest as spreadsheets save it."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sigapp.errors import InputError
from sigapp.imaging.region import Box
from sigapp.library.records import Filing
from sigapp.report.tables import COLUMNS
from sigapp.workbench.batch import BatchItem

_REQUIRED = {"file", "writer"}
_KNOWN = _REQUIRED | {"page", "box", "case", "exhibit"}
_TITLE_ROWS = 50  # how far down the header may lie


def read_manifest(path: str | os.PathLike[str], encoding: str = "utf-8-sig") -> Manifest:
    try:
        return Manifest(Path(path), Path(path).read_text(encoding))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except LookupError as error:
        raise InputError(f"There is no encoding named '{encoding}'.") from error
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text: save it as "
            "'CSV UTF-8', or name its encoding with --encoding, such as cp1252 or utf-16."
        ) from error


def parse_box(text: str) -> Box:
    if not re.fullmatch(r"[\[(]?\s*\d{1,9}([\s,;]+\d{1,9}){3}\s*[\])]?", text.strip()):
        raise InputError(f"the box '{text}' is not four whole numbers: x, y, width, height")
    return Box(*map(int, re.findall(r"\d+", text)))


class Manifest:
    """The items of a CSV file, parsed as they are asked for. A bad row becomes a bad item."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._text = path, text
        self._delimiter, self._header_line, header = self._find_header()
        self._header = _folded(header)
        if repeated := [name for name in sorted(_KNOWN) if self._header.count(name) > 1]:
            raise InputError(f"{path} has more than one '{repeated[0]}' column.")
        self._extra: dict[str, int] = {}
        for index, name in enumerate(header):
            if self._header[index] not in _KNOWN and (name or self._is_filled(index)):
                name = name or f"column {index + 1}"
                while name in COLUMNS or name in self._extra:
                    name = f"input_{name}"
                self._extra[name] = index
        self.extra_columns = tuple(self._extra)

    def __len__(self) -> int:
        return sum(1 for _ in self._body())

    def __iter__(self) -> Iterator[BatchItem]:
        return (self._item(line, cells) for line, cells in self._body())

    def _rows(self, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
        """Each row after its line number; None for one whose quotes do not pair up."""
        lines, line = io.StringIO(self._text).readlines(), 0
        while line < len(lines):
            start, rest = line, islice(lines, line, None)
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    yield line + 1, [cell.strip() for cell in cells]
                    line = start + reader.line_num
            except csv.Error:
                line += 1  # an open quote must not swallow the rows after it
                yield line, None

    def _find_header(self) -> tuple[str, int, list[str]]:
        for delimiter in ",;\t|":
            for line, cells in islice(self._rows(delimiter), _TITLE_ROWS):
                if cells and set(_folded(cells)) >= _REQUIRED:
                    return delimiter, line, cells
        raise InputError(f"{self.path} has no header row with the columns 'file' and 'writer'.")

    def _body(self) -> Iterator[tuple[int, list[str] | None]]:
        for line, cells in self._rows(self._delimiter):
            wanted = cells is None or (any(cells) and _folded(cells) != self._header)
            if line > self._header_line and wanted:
                yield line, cells

    def _is_filled(self, index: int) -> bool:
        return any(any(cells[index : index + 1]) for _, cells in self._body() if cells)

    def _resolve(self, cell: str) -> Path:
        """Windows writes backslashes, and macOS keeps accents apart from their letters."""
        name = cell.replace("\\", "/")
        spellings = [name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]
        paths = [self.path.parent / spelling for spelling in dict.fromkeys(spellings)]
        return next(filter(os.path.exists, paths), paths[0])

    def _item(self, line: int, row: list[str] | None) -> BatchItem:
        cells = (row or []) + [""] * len(self._header)
        named = dict(zip(self._header, cells, strict=False))
        page, box, problem = None, None, ""
        try:
            if row is None:
                raise InputError("its quotation marks do not pair up")
            if any(cells[len(self._header) :]):
                raise InputError("it has more cells than the header; put a box in quotes")
            if missing := [name for name in sorted(_REQUIRED) if not named[name]]:
                raise InputError(f"it names no {missing[0]}")
            page = _parse_page(named["page"]) if named.get("page") else None
            box = parse_box(named["box"]) if named.get("box") else None
        except InputError as error:
            problem = f"Line {line} of {self.path} cannot be used: {error}."
        return BatchItem(
            file=self._resolve(named["file"]),
            writer=named["writer"],
            page=page,
            box=box,
            filing=Filing(named.get("case", ""), named.get("exhibit", "")),
            extra={name: cells[index] for name, index in self._extra.items()},
            problem=problem,
            label=named["file"],
        )


def _folded(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _parse_page(text: str) -> int:
    # A column with blanks comes back from some programs as 1.0, 2.0.
    match = re.fullmatch(r"(\d{1,9})([.,]0{1,2})?", text)
    if not match or not int(match[1]):
        raise InputError(f"the page '{text}' is not a whole number from 1")
    return int(match[1])
