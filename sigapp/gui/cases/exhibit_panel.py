"""One exhibit: its particulars, and every examination of it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import ElidedLabel, column, label, row, say
from sigapp.gui.widgets.table import Table, cell, finding_cell
from sigapp.gui.words import local_time
from sigapp.library.records import Examination, Exhibit
from sigapp.report import standing
from sigapp.words import counted
from sigapp.workbench import CaseFile

_COLUMNS = {"No.": 48, "Writer": 130, "Result": 330, "Standing": 70}


class ExhibitPanel(QWidget):
    record_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.exhibit: Exhibit | None = None
        self._session = session
        self._records: list[Examination] = []
        self._remarks_on: dict[int, list[str]] = {}
        self._opinions_on: dict[int, str] = {}
        self._opinions = label(wrap=True)
        self._title, self._particulars = ElidedLabel("heading"), ElidedLabel("muted")
        self._remarks = label(role="warning", wrap=True)
        self.table = Table("Examinations of the exhibit", _COLUMNS)
        self.table.selectionModel().currentChanged.connect(self._record_chosen)
        self.table.setMinimumHeight(60)
        self.heading = row(self._title, None)
        layout = column(
            self.heading, self._particulars, self.table, self._opinions, self._remarks, spacing=4
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)

    @property
    def record(self) -> Examination | None:
        index = self.table.currentIndex()
        return self._records[index.row()] if index.isValid() else None

    def present(self, file: CaseFile | None, exhibit: Exhibit | None) -> None:
        self.exhibit = exhibit
        self.table.selectionModel().clear()
        self.table.clear()
        self._records, self._remarks_on = [], {}
        self._title.setText(exhibit.title if exhibit else "")
        self._particulars.setText(_particulars(exhibit) if exhibit else "")
        if file and exhibit:
            current = {record.id for record in file.current[exhibit.id]}
            every = file.examinations[exhibit.id]
            self._records = sorted(every, key=lambda one: (one.id not in current, -one.id))
            for record in self._records:
                self._add(file, record, record.id in current, hidden(self._session, file, record))
            self.table.setCurrentIndex(self.table.cells.index(0, 0))
        self._record_chosen()

    def _add(self, file: CaseFile, record: Examination, current: bool, kept_back: bool) -> None:
        stale = file.stale.get(record.id)
        state = (
            "Stale" if stale else "Current" if current else "Void" if record.voided else "Earlier"
        )
        result = (
            "Hidden until you record your opinion" if kept_back else finding_cell(record.finding)
        )
        opinions = [] if kept_back else standing.opinions_on(record)
        self.table.add(
            [
                cell(str(record.id), tip=local_time(record.made)),
                record.writer,
                result,
                state,
            ]
        )
        self._opinions_on[record.id] = " · ".join(opinions)
        remarks = [f"{stale.wording} this result was reached."] if stale else []
        self._remarks_on[record.id] = remarks + ([] if kept_back else standing.since(record))

    def _record_chosen(self) -> None:
        remarks = self._remarks_on.get(self.record.id, []) if self.record else []
        say(self._opinions, self._opinions_on[self.record.id] if self.record else "")
        self._remarks.setText("\n".join(remarks[:3]))
        self._remarks.setVisible(bool(remarks))
        self.record_changed.emit()


def _particulars(exhibit: Exhibit) -> str:
    parts = (
        exhibit.description,
        standing.particulars_of(exhibit),
        counted(len(exhibit.scans), "scan"),
    )
    return " · ".join(filter(None, parts))


def hidden(session: Session, file: CaseFile, record: Examination) -> bool:
    """An earlier attempt would give away a current result that is being kept back."""
    current = file.current[record.exhibit_id or 0]
    return session.conceals(next((one for one in current if one.item_id == record.item_id), record))
