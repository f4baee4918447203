"""What the window remembers between runs. No writer or scan is ever named here."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from sigapp.gui.theme import Appearance

_RECENT_LIBRARIES = 6


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "sigapp", "window")


def remember(key: str, value: str | QByteArray) -> None:
    _store().setValue(key, value)


def recall_text(key: str) -> str:
    return str(_store().value(key, ""))


def recall_bytes(key: str) -> QByteArray:
    value = _store().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def recall_appearance() -> Appearance:
    return next((one for one in Appearance if one == recall_text("theme")), Appearance.SYSTEM)


def recent_libraries() -> list[Path]:
    return [Path(line) for line in recall_text("libraries").splitlines()]


def remember_library(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent_libraries()]))
    remember("libraries", "\n".join(map(str, paths[:_RECENT_LIBRARIES])))


def remember_splitters(root: QWidget) -> None:
    for splitter in root.findChildren(QSplitter):
        # One that was never shown, or has a part hidden, has no sizes worth keeping.
        if splitter.objectName() and all(splitter.sizes()):
            remember(f"splitters/{splitter.objectName()}", splitter.saveState())


def restore_splitters(root: QWidget) -> None:
    for splitter in root.findChildren(QSplitter):
        if splitter.objectName():
            splitter.restoreState(recall_bytes(f"splitters/{splitter.objectName()}"))
