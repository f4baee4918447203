"""The examiner's worksheet for the signature on show. Every change to it is saved."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from sigapp.gui.images import Picture
from sigapp.gui.jobs import Job
from sigapp.gui.pictures import Pictures
from sigapp.gui.session import Session
from sigapp.library.records import Reference
from sigapp.library.worksheets import Worksheet
from sigapp.progress import Progress
from sigapp.report.plates import Plate

_PAUSE_MS = 2000  # typing is saved once it pauses, as each saved state is a record


@dataclass(frozen=True, eq=False)
class Scans:
    references: list[Reference]  # in order of date
    plates: dict[int, Plate]
    pictures: dict[int, Picture]


class Notebook(QObject):
    opened = Signal()  # another signature or examiner, or none
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.pictures: Pictures | None = None
        self.scans: Scans | None = None  # None until it has loaded
        self.sheet = Worksheet()
        self.concealed = False
        self._examiner = ""
        self._job = Job(self)
        self._job.failed.connect(session.failed)
        self._unsaved = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._unsaved.timeout.connect(self._save)

    def turn_to(self, pictures: Pictures | None, concealed: bool = False) -> None:
        self.concealed = concealed
        if pictures is self.pictures and self._examiner == self.session.examiner:
            self.changed.emit()
            return
        self.flush()
        self._job.cancel()
        self.pictures, self._examiner = pictures, self.session.examiner
        self.scans, self.sheet = None, Worksheet()
        self.opened.emit()

    def load(self) -> None:
        """Only once it is looked at, since that opens every reference's scan."""
        if self.pictures is None or self.scans or self._job.busy:
            return
        record, examiner, session = self.pictures.examined.record, self._examiner, self.session

        def read(progress: Progress) -> tuple[Worksheet, Scans]:
            session.finish_storing()
            work = session.workbench.worksheets
            plates = work.plates(record, progress)
            drawn = {number: Picture.of(one.pixels, one.dpi) for number, one in plates.items()}
            return work.load(record.id, examiner), Scans(work.references(record), plates, drawn)

        def done(loaded: tuple[Worksheet, Scans]) -> None:
            self.sheet, self.scans = loaded
            self.opened.emit()

        self._job.start(read, done)

    def change(self, **parts: Any) -> None:
        """Any of `Worksheet`'s fields."""
        if self.scans:
            self.sheet = replace(self.sheet, **parts)
            self._unsaved.start()
            self.changed.emit()

    def flush(self) -> None:
        if self._unsaved.isActive():
            self._unsaved.stop()
            self._save()

    def _save(self) -> None:
        if self.pictures:
            save, number = self.session.workbench.worksheets.save, self.pictures.examined.record.id
            self.session.store(partial(save, number, self.sheet, self._examiner))
