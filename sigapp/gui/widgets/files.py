"""Asking for files, and saving a view as a picture."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from sigapp.library.files import write_file
from sigapp.workbench.outputs import PICTURE, check_output
lazy from sigapp.imaging.document import SUFFIXES

_EXPORT_SCALE = 2


def ask_scans(parent: QWidget, title: str) -> list[Path]:
    return ask_files(parent, title, scan_kinds())


def scan_kinds() -> str:
    return f"Scans, photos and PDFs ({' '.join('*' + s for s in SUFFIXES)});;All files (*)"


def ask_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def ask_file(parent: QWidget | None, title: str, kinds: str) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, "", kinds)[0]
    return Path(name) if name else None


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_destination(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    """Where to save. `suggestion` is a file name with its suffix, and may hold users' text.

    The dialog asks before it gives the name of an existing file, which stands for `overwrite`.
    """
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    suggestion = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", suggestion)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.selectFile(suggestion)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def export_picture(widget: QWidget, name: str) -> None:
    """Ask where, and save the widget as it looks now, at twice the size."""
    if path := ask_destination(widget, "Export as Picture", f"{name}.png", "Pictures (*.png)"):
        save_picture(widget, path)


def save_picture(widget: QWidget, path: Path) -> None:
    image = QImage(widget.size() * _EXPORT_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_EXPORT_SCALE)
    image.fill(widget.palette().window().color())
    widget.render(image)
    check_output(path, PICTURE, overwrite=True)
    png = QBuffer()
    image.save(png, "PNG")  # type: ignore[call-overload]  # the hints ask for bytes, Qt for text
    write_file(path, bytes(png.data().data()))
