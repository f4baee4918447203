"""A sheet to print and sign twelve times, so that one scan enrolls a writer."""

from pathlib import Path

lazy import typst

from sigapp.assets import resource
from sigapp.library.files import write_file
from sigapp.workbench.outputs import SHEET, check_output


def write_specimen_sheet(
    path: Path, *, library: Path | None = None, overwrite: bool = False
) -> None:
    """Write a one-page A4 PDF, whose margins let it print on US Letter too."""
    check_output(path, SHEET, library=library, overwrite=overwrite)
    template = resource("specimen-sheet.typ").read_bytes()
    write_file(path, typst.compile(template, ignore_system_fonts=True))
