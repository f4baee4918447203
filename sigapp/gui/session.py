"""What the workspaces share: the library, the chosen writer and the signature under study."""

from __future__ import annotations  # or dataclasses would load the lazy imports

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal

lazy from sigapp.imaging.ink import Signature
lazy from sigapp.library.records import Examination, Settings
lazy from sigapp.workbench import Workbench
lazy from sigapp.writer import Writer


@dataclass(frozen=True, eq=False)
class Subject:
    """A questioned signature and the writer that it was examined against."""

    signature: Signature
    writer: Writer


class Session(QObject):
    writers_changed = Signal()  # one was added, renamed, archived or erased
    writer_changed = Signal()  # another was chosen
    references_changed = Signal()  # of the chosen writer
    subject_changed = Signal()  # also when `concealed` changes
    settings_changed = Signal()  # the band, blind mode or a calibration
    writer_erased = Signal(int)  # the id; drop whatever of theirs is on show
    examination_changed = Signal(object)  # an Examination was given an opinion
    examination_requested = Signal(object)  # show this Examination, or BatchItem, in Examine
    batch_requested = Signal(object)  # run these paths in Batch
    failed = Signal(str)  # an error that belongs to no workspace
    announced = Signal(str)  # a line for the status bar

    def __init__(self, workbench: Workbench, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workbench = workbench
        self.settings = workbench.settings()
        self.demo_manifest: Path | None = None  # lists the questioned samples, in the demo
        self.blind_since = datetime.min.replace(tzinfo=UTC)  # moves when it is switched on
        self.writer_name: str | None = None
        self.subject: Subject | None = None
        self.concealed = False  # blind mode: show nothing that the machine makes of `subject`

    def apply_settings(self, settings: Settings) -> None:
        if settings.blind and not self.settings.blind:
            self.blind_since = datetime.now(UTC).replace(microsecond=0)
        self.settings = settings
        self.settings_changed.emit()

    def was_ever_shown(self, record: Examination) -> bool:
        """Whether its result may have been seen, so that no opinion on it counts as blind."""
        return bool(record.opinion) or not record.settings.blind or record.made < self.blind_since

    def conceals(self, record: Examination) -> bool:
        return self.settings.blind and record.opinion is None

    def choose_writer(self, name: str | None) -> None:
        if name != self.writer_name:
            self.writer_name = name
            self.set_subject(None)
            self.writer_changed.emit()

    def set_subject(self, subject: Subject | None, *, concealed: bool = False) -> None:
        self.subject, self.concealed = subject, concealed
        self.subject_changed.emit()
