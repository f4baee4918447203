"""Reads the cells of an Excel workbook as the text that a CSV file would hold."""

import io
import re
import zipfile
from datetime import datetime, time
from functools import reduce

lazy import python_calamine

from sigapp.errors import InputError

_MOST_UNPACKED = 200_000_000  # bytes: some 400,000 rows of ten cells
_MOST_CELLS = 4_000_000  # a sheet is held as a rectangle, its empty cells too
_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*+(?<!/)>""")


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def read_workbook(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, from its first."""
    try:
        _check_size(data, name)
        with python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return {
                sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
                for sheet in book.sheets_metadata
                if sheet.visible == python_calamine.SheetVisibleEnum.Visible
            }
    except InputError:
        raise
    except Exception as error:  # each layer of the format fails with errors of its own
        raise InputError(f"{name} is damaged, or is not an .xlsx workbook.") from error


def _check_size(data: bytes, name: str) -> None:
    too_large = InputError(f"{name} is too large: the limit is {_MOST_CELLS:,} cells.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED:
            raise too_large
        cells = 0
        for part in archive.namelist():
            columns, rows = {b"A"}, 0
            for found in _FILLED_CELL.finditer(archive.read(part)):
                columns.add(found[1])
                rows = max(rows, int(found[2]))
            cells += rows * max(map(_column_number, columns))
    if cells > _MOST_CELLS:
        raise too_large


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)


def _rows(sheet: python_calamine.CalamineSheet) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as many digits as Excel shows
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).strip()
