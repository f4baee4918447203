"""A case's report: what it still lacks, writing it, and those that were issued."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import button, column, label, row
from sigapp.gui.widgets.feedback import Banner, ProgressStrip
from sigapp.gui.widgets.table import Table
from sigapp.gui.words import local_time
from sigapp.library.reports import IssuedReport
from sigapp.progress import Progress
from sigapp.workbench import CaseFile

_COLUMNS = {"Report": 60, "Issued": 130, "By": 130, "Log's hash": 200}
_KINDS = {"pdf": "PDF (*.pdf)", "docx": "Word document (*.docx)"}
_READY = "The report is ready. Saving it as a PDF issues it, and the library keeps a copy."
_BLIND = "Record your own opinion on each signature first; the report would show the results."


class ReportsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._file: CaseFile | None = None
        self._issued: Sequence[IssuedReport] = ()
        self.banner, progress = Banner(), ProgressStrip()
        self._loading, self._writing = Job(self), Job(self)
        for job in (self._loading, self._writing):
            job.failed.connect(self.banner.show_error)
        progress.follow(self._writing)
        self._writing.ended.connect(self._load)
        self._state = label(wrap=True)
        self._pdf = button("Save as PDF…", partial(self._write, "pdf"), "report", primary=True)
        self._docx = button("Save for Word…", partial(self._write, "docx"))
        self._copy = button("Save a Copy…", self._save_copy)
        self.table = Table("Issued reports", _COLUMNS)
        self.table.activated.connect(self._copy.click)
        issued = row(label("Issued reports", "heading"), None, self._copy)
        tools = row(self._pdf, self._docx, None)
        self.setLayout(column(self._state, tools, self.banner, progress, issued, self.table))

    def present(self, file: CaseFile | None) -> None:
        if file is None:
            self.banner.clear()
        self._file = file
        self._show(((), ()))
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self._loading.cancel()
        if (file := self._file) and self.isVisible():
            reports = self._session.workbench.reports
            self._loading.start(
                lambda _: (reports.lacks(file), reports.issued(file.case.id)), self._show
            )

    def _show(self, loaded: tuple[Sequence[str], Sequence[IssuedReport]]) -> None:
        lacks, self._issued = loaded[0], loaded[1][::-1]
        blind = bool(self._file and any(map(self._session.conceals, self._file.results)))
        draft = f"Each page will say DRAFT. {' '.join(lacks)}" if lacks else ""
        self._state.setText(_BLIND if blind else draft or _READY)
        self.table.refill(
            [str(r.number), local_time(r.issued), r.examiner, r.log_hash] for r in self._issued
        )
        self.table.choose(0)
        for control in (self._pdf, self._docx):
            control.setEnabled(not blind)
        self._copy.setEnabled(bool(self._issued) and not blind)

    def _write(self, suffix: str) -> None:
        if file := self._file:
            write = partial(self._session.workbench.reports.of_case, file.case.id, overwrite=True)
            self._save(f"Report {file.case.number}.{suffix}", write)

    def _save_copy(self) -> None:
        if file := self._file:
            number = self._issued[self.table.currentIndex().row()].number

            def copy(path: Path, _: Progress) -> str:
                reports = self._session.workbench.reports
                reports.copy_issued(file.case.id, number, path, overwrite=True)
                return f"Wrote {path}."

            self._save(f"Report {file.case.number} no {number}.pdf", copy)

    def _save(self, name: str, write: Callable[[Path, Progress], str]) -> None:
        if self._writing.busy:
            return
        if path := files.ask_destination(
            self, "Save Report", name, _KINDS[name.rpartition(".")[2]]
        ):

            def work(progress: Progress) -> str:
                self._session.finish_storing()
                return write(path, progress)

            self._writing.start(work, self.banner.show_notice, "Writing the report")
