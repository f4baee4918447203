"""What the workspaces share: the library, the chosen writer and the signature under study."""

from __future__ import annotations  # or dataclasses would load the lazy imports

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sigapp.gui.jobs import explain
lazy from sigapp.gui.pictures import Pictures
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.library.audit import login_name
lazy from sigapp.library.records import Examination, Laboratory, Settings
lazy from sigapp.workbench import Workbench
lazy from sigapp.writer import Writer


@dataclass(frozen=True, eq=False)
class Subject:
    """A questioned signature and the writer that it was examined against."""

    signature: Signature
    writer: Writer
    pictures: Pictures


class Session(QObject):
    writers_changed = Signal()  # one was added, renamed, archived or erased
    writer_changed = Signal()  # another was chosen
    references_changed = Signal()  # of the chosen writer
    subject_changed = Signal()  # also when `concealed` changes
    settings_changed = Signal()  # the band, blind mode or a calibration
    writer_erased = Signal(int)  # the id; drop whatever of theirs is on show
    examination_changed = Signal(object)  # an Examination was made, corrected or given an opinion
    examination_requested = Signal(object)  # show this Examination, or BatchItem, in Examine
    scan_requested = Signal(object, object)  # show this Scan in Examine, under this Filing
    case_erased = Signal()  # drop whatever examination is on show
    batch_requested = Signal(object)  # run these paths in Batch
    failed = Signal(str)  # an error that belongs to no workspace
    announced = Signal(str)  # a line for the status bar

    def __init__(self, workbench: Workbench, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workbench = workbench
        self._writes = ThreadPoolExecutor(1, "store")
        self.settings, self.laboratory = workbench.settings(), workbench.laboratory.get()
        self.demo_manifest: Path | None = None  # lists the questioned samples, in the demo
        self.writer_name: str | None = None
        self.subject: Subject | None = None
        self.concealed = False  # blind mode: show nothing that the machine makes of `subject`

    def apply_settings(self, settings: Settings, laboratory: Laboratory) -> None:
        self.settings, self.laboratory = settings, laboratory
        self.settings_changed.emit()

    @property
    def examiner(self) -> str:
        return self.settings.examiner or login_name()

    def conceals(self, record: Examination) -> bool:
        reviewing = self.laboratory.review and bool(record.opinions)
        return (self.settings.blind or reviewing) and record.opinion_of(self.examiner) is None

    def mark_seen(self, records: Sequence[Examination]) -> None:
        numbers = [record.id for record in records]
        self.store(lambda: self.workbench.opinions.mark_seen(numbers))

    def store(self, write: Callable[[], object]) -> None:
        """A small write that nothing waits for. They are made in order, and never cancelled."""
        self._writes.submit(write).add_done_callback(self._stored)

    def finish_storing(self) -> None:
        """Wait for what `store` was given. Any thread may call it."""
        self._writes.submit(bool).result()

    def close(self) -> None:
        self.finish_storing()
        self.workbench.close()

    def _stored(self, future: Future[object]) -> None:
        if error := future.exception():
            self.failed.emit(explain(error))

    def choose_writer(self, name: str | None) -> None:
        if name != self.writer_name:
            self.writer_name = name
            self.set_subject(None)
            self.writer_changed.emit()

    def set_subject(self, subject: Subject | None, *, concealed: bool = False) -> None:
        self.subject, self.concealed = subject, concealed
        self.subject_changed.emit()
