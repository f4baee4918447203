"""A sheet to print and sign twelve times, so that one scan enrolls a writer."""

from pathlib import Path

lazy import typst

from sigapp.assets import resource
from sigapp.errors import InputError


def write_specimen_sheet(path: str | Path) -> None:
    """Write a one-page A4 PDF, whose margins let it print on US Letter too."""
    pdf = typst.compile(resource("specimen-sheet.typ").read_bytes(), ignore_system_fonts=True)
    try:
        Path(path).write_bytes(pdf)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
