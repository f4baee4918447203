"""This writer's earlier examinations."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sigapp.gui.cases.commands import Commands
from sigapp.gui.jobs import Job, in_handfuls
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import button, column, label, row
from sigapp.gui.widgets.table import Table, finding_cell
from sigapp.gui.words import item_title, local_time
from sigapp.library.records import Examination
from sigapp.progress import Progress
from sigapp.report.standing import opinions_on
from sigapp.words import counted

_FIRST_SHOWN = 500


class HistoryTab(QWidget):
    opened = Signal(object)  # an Examination
    report_wanted = Signal(object)  # a list of them
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._records: list[Examination] = []
        self._limit: int | None = _FIRST_SHOWN
        self._job = Job(self)
        self._job.failed.connect(self.failed)
        columns = {"No.": 44, "Date": 118, "File": 115, "Case": 56, "Result": 345, "Opinion": 70}
        self.table = Table("Earlier examinations", columns)
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.table.activated.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._update)
        self._count = label(role="muted")
        self._all = button("Show All", self._show_all)
        self._reopen = button("Open", lambda: self._open(self.table.currentIndex()))
        self.report_button = button("Report…", self._report, "report")
        revise = Commands(self, session, self.reload)
        self._revisions = (
            button("File in a Case…", lambda: revise.refile(*self._chosen())),
            button("Correct Writer…", lambda: revise.correct_writer(*self._chosen())),
            button("Void…", lambda: revise.void(*self._chosen())),
        )
        tools = row(self._count, self._all, None, self._reopen, self.report_button)
        self.setLayout(column(tools, self.table, row(None, *self._revisions)))
        for signal in (session.writer_changed, session.subject_changed, session.settings_changed):
            signal.connect(self.reload)
        session.examination_changed.connect(self.reload)

    def reload(self) -> None:
        self._job.cancel()
        self._records = []
        self.table.clear()
        self._update()
        writer, limit = self._session.writer_name, self._limit
        examinations = self._session.workbench.examinations

        def load(_: Progress) -> Iterator[Sequence[Examination]]:
            return in_handfuls(examinations.history(writer, limit=limit))

        if writer and self.isVisible():
            self._job.stream(load, self._append)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def _append(self, records: Sequence[Examination]) -> None:
        self._records += records
        for record in records:
            edited = " (cleaned by hand)" if record.item.edits else ""
            result = "Hidden in blind mode" if self._hides(record) else finding_cell(record.finding)
            self.table.add(
                [
                    str(record.id),
                    local_time(record.made),
                    item_title(record.item) + edited,
                    " / ".join(filter(None, (record.filing.case, record.filing.exhibit))),
                    f"Void: {record.voided}" if record.voided else result,
                    "" if self._hides(record) else "; ".join(opinions_on(record)),
                ]
            )
        self._update()

    def _hides(self, record: Examination) -> bool:
        # An earlier attempt would give away the signature that is now being judged.
        return self._session.concealed or self._session.conceals(record)

    def _chosen(self) -> list[Examination]:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self._records[row] for row in reversed(rows) if row < len(self._records)]

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self.opened.emit(self._records[index.row()])

    def _report(self) -> None:
        self.report_wanted.emit(self._chosen())

    def _show_all(self) -> None:
        self._limit = None
        self.reload()

    def _update(self) -> None:
        chosen, partial = self._chosen(), len(self._records) == self._limit
        count = counted(len(self._records), "examination")
        self._count.setText(f"The latest {count}" if partial else count)
        self._all.setVisible(partial)
        for control in (self._reopen, *self._revisions):
            control.setEnabled(len(chosen) == 1)
        self.report_button.setEnabled(bool(chosen) and not any(map(self._hides, chosen)))
