"""Finding a case."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from sigapp.gui.jobs import Job, in_handfuls
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import button, column, label, search_field
from sigapp.gui.widgets.table import Table, cell
from sigapp.library.records import Case, Status
from sigapp.progress import Progress
from sigapp.report.standing import state_of
from sigapp.words import counted

_MOST_LISTED = 300


class CaseList(QWidget):
    chosen = Signal(int)  # a case's id
    listed = Signal()

    def __init__(self, session: Session, new_case: Callable[[], None]) -> None:
        super().__init__()
        self.cases: list[Case] = []
        self._session, self._marked, self._fresh = session, 0, True
        self._job = Job(self)
        self._job.failed.connect(session.failed)
        self.search = search_field("Search cases", self.reload)
        self.search.setToolTip("By number, title, requester, question or writer")
        self.search.returnPressed.connect(self._choose_first)
        self.table = Table("Cases", {"Case": 90, "Title": 90})
        self.table.selectionModel().selectionChanged.connect(self._selection_changed)
        self._count = label(role="muted", wrap=True)
        new = button("New Case…", new_case, "add")
        self.setLayout(column(self.search, self.table, self._count, new))
        self.setMinimumWidth(170)

    def reload(self) -> None:
        text, search = self.search.text(), self._session.workbench.cases.search

        def load(_: Progress) -> Iterator[Sequence[Case]]:
            yield from list(in_handfuls(search(text, _MOST_LISTED))) or [[]]

        self._fresh = True
        self._job.stream(load, self._append, self._loaded)

    def mark(self, case_id: int) -> None:
        """Highlight the case that is on show, if it is listed."""
        self._marked = case_id
        row = next((row for row, case in enumerate(self.cases) if case.id == case_id), None)
        self.table.setCurrentIndex(QModelIndex() if row is None else self.table.cells.index(row, 0))

    def _append(self, cases: Sequence[Case]) -> None:
        if self._fresh:  # only now, so that the list does not flicker
            self._fresh, self.cases = False, []
            self.table.selectionModel().clear()
            self.table.clear()
        self.cases += cases
        for case in cases:
            tip = f"{case.number} ({state_of(case)}), {counted(case.exhibits, 'exhibit')}"
            closed = " (closed)" * (case.status == Status.CLOSED)
            self.table.add([cell(case.number, tip=tip), f"{case.title}{closed}".strip()])

    def _loaded(self) -> None:
        count = counted(len(self.cases), "case")
        partial = len(self.cases) == _MOST_LISTED
        self._count.setText(f"The latest {count}; search for others" if partial else count)
        self.mark(self._marked)
        self.listed.emit()

    def _selection_changed(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            if self.cases[index.row()].id != self._marked:
                self.chosen.emit(self.cases[index.row()].id)

    def _choose_first(self) -> None:
        if self.cases and not self._job.busy:
            self.chosen.emit(self.cases[0].id)
