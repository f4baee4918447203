"""The table of a batch's results, most doubtful first."""

from collections import Counter
from dataclasses import replace
from enum import StrEnum

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtGui import QStandardItem

from sigapp.gui.session import Session
from sigapp.gui.widgets.table import SORT_KEY, Table, cell, finding_cell, mark
from sigapp.gui.words import flag_titles, item_title
from sigapp.library.records import Examination
from sigapp.verdict.scale import MAX_LOG10_LR, Verdict, odds
from sigapp.workbench import BatchResult

_COLUMNS = {
    "No.": 56,
    "Result": 350,
    "Ratio": 86,
    "Flags": 100,
    "File": 160,
    "Writer": 170,
    "Case": 70,
    "Your opinion": 90,
}
_NUMBER, _RESULT, _RATIO, _FLAGS, _OPINION = 0, 1, 2, 3, 7
_WORDS, _KIND = SORT_KEY + 1, SORT_KEY + 2  # roles of the first cell, for the two filters


class Kind(StrEnum):
    UNREADABLE = "unreadable"
    FLAGGED = "flagged"
    FORGED = "for imitation"
    INCONCLUSIVE = "inconclusive"
    GENUINE = "for genuine"


def kind_of(result: BatchResult) -> Kind:
    if result.examination is None:
        return Kind.UNREADABLE
    if result.urgency[0] == 1:
        return Kind.FLAGGED
    return Kind[Verdict(result.examination.finding.verdict).name]


class Results(Table):
    def __init__(self, session: Session) -> None:
        super().__init__("Results", _COLUMNS)
        self._session = session
        self.listed: list[BatchResult] = []
        self.tally: Counter[Kind] = Counter()
        self._by_kind = QSortFilterProxyModel(self, filterRole=_KIND)
        self._by_kind.setSourceModel(self.cells)
        self._by_words = QSortFilterProxyModel(self, filterRole=_WORDS, sortRole=SORT_KEY)
        self._by_words.setSourceModel(self._by_kind)
        self.present(self._by_words)
        self.setSortingEnabled(True)
        self.setSelectionMode(Table.SelectionMode.ExtendedSelection)

    def clear(self) -> None:
        super().clear()
        self.listed, self.tally = [], Counter()

    def conceal(self, blind: bool) -> None:
        """The order would give the results away too, so blind mode keeps that of arrival."""
        for column in (_RESULT, _RATIO, _FLAGS):
            self.setColumnHidden(column, blind)
        self.sortByColumn(_NUMBER if blind else _RESULT, Qt.SortOrder.AscendingOrder)

    def narrow(self, words: str, kinds: tuple[Kind, ...]) -> None:
        self._by_words.setFilterFixedString(words.casefold())
        self._by_kind.setFilterRegularExpression("|".join(kind.name for kind in kinds))

    def append(self, result: BatchResult) -> None:
        self.listed.append(result)
        self.tally[kind_of(result)] += 1
        record, item = result.examination, result.item
        file = item_title(record.item) if record else item.file.name
        writer = record.writer if record else item.account or str(item.writer)
        number = cell(str(len(self.listed)), len(self.listed))
        number.setData(f"{file}\n{writer}\n{item.filing.case}".casefold(), _WORDS)
        number.setData(kind_of(result).name, _KIND)
        names = cell(file, tip=str(item.file)), writer, item.filing.case
        self.add([number, *_finding_cells(result), *names, self._opinion_cell(record)])

    def update_record(self, record: Examination) -> None:
        """A later examination of the same signature takes the place of the batch's."""
        for row, result in enumerate(self.listed):
            old = result.examination
            if old and old.item_id == record.item_id and old.id <= record.id and not record.voided:
                self.listed[row] = new = replace(result, examination=record)
                self.tally.update({kind_of(result): -1})
                self.tally[kind_of(new)] += 1
                self.cells.item(row, _NUMBER).setData(kind_of(new).name, _KIND)
                for column, content in enumerate(_finding_cells(new), start=_RESULT):
                    self.cells.setItem(row, column, content)
                self.cells.setItem(row, _OPINION, self._opinion_cell(record))

    def _opinion_cell(self, record: Examination | None) -> QStandardItem:
        own = record.opinion_of(self._session.examiner) if record else None
        return cell(own.wording if own else "")

    def current(self) -> BatchResult | None:
        index = self.currentIndex().siblingAtColumn(_NUMBER)
        return self.listed[index.data(SORT_KEY) - 1] if index.isValid() else None

    def chosen(self) -> list[BatchResult]:
        rows = self.selectionModel().selectedRows(_NUMBER)
        return [self.listed[index.data(SORT_KEY) - 1] for index in rows]


def short_error(result: BatchResult) -> str:
    """With the file's name for its whole path, which would push the cause out of sight."""
    return result.error.replace(str(result.item.file), result.item.file.name)


def _finding_cells(result: BatchResult) -> list[QStandardItem]:
    rank, ratio = result.urgency
    if result.examination is None:
        cells = [
            cell(short_error(result), tip=result.error),
            cell("", -MAX_LOG10_LR - 1),
            cell("Unreadable"),
        ]
        cells[0].setIcon(mark("warning"))
    else:
        finding = result.examination.finding
        flags = cell(flag_titles(finding), tip="\n".join(finding.notes))
        cells = [finding_cell(finding), cell(odds(finding.log10_lr), finding.log10_lr), flags]
    cells[0].setData(rank * 3 * MAX_LOG10_LR + ratio, SORT_KEY)
    return cells
