"""Tables of text. Qt holds the cells, so scrolling and sorting never wait for Python."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QAbstractItemModel, Qt, QTimer
from PySide6.QtGui import QIcon, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTreeView

from sigapp.gui.theme import icon
from sigapp.gui.widgets.basic import plain_tip
from sigapp.gui.words import headline
from sigapp.library.records import Finding

SORT_KEY = Qt.ItemDataRole.UserRole + 1
_ROWS_MEASURED, _WIDEST = 40, 520

# Cells outlive a change of theme, so their icons take colours that stand out on either.
_MARK_COLOURS = {
    "genuine": "#2f8ad0",
    "forged": "#dd6b14",
    "inconclusive": "#838b98",
    "warning": "#bf8410",
}


class Table(QTreeView):
    """Read-only rows. `columns` gives each heading and its width until it has rows to fit."""

    def __init__(self, name: str, columns: dict[str, int]) -> None:
        super().__init__()
        self.cells = QStandardItemModel(self)
        self.cells.setHorizontalHeaderLabels(list(columns))
        self._widths = list(columns.values())
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTreeView.ScrollMode.ScrollPerPixel)
        self.header().setResizeContentsPrecision(_ROWS_MEASURED)
        self._fitting = QTimer(self, singleShot=True, interval=30)
        self._fitting.timeout.connect(self._fit)
        self.present(self.cells)

    def present(self, model: QAbstractItemModel) -> None:
        self.setModel(model)
        for signal in (model.rowsInserted, model.dataChanged):
            signal.connect(self._fit_soon)
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width)

    def clear(self) -> None:
        self.cells.removeRows(0, self.cells.rowCount())

    def add(self, cells: Sequence[str | QStandardItem]) -> None:
        self.cells.appendRow([cell(c) if isinstance(c, str) else c for c in cells])

    def refill(self, rows: Iterable[Sequence[str]]) -> None:
        """The current row keeps its place."""
        rows = list(rows)
        self.cells.setRowCount(len(rows))
        for row, texts in enumerate(rows):
            for column, text in enumerate(texts):
                self.cells.setItem(row, column, cell(text))

    def choose(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))

    def _fit_soon(self) -> None:
        if not self._fitting.isActive():
            self._fitting.start()

    def _fit(self) -> None:
        """What does not fit the view can be scrolled to, which a shortened cell cannot."""
        self.header().setStretchLastSection(False)
        for column in range(self.model().columnCount()):
            needed = max(self.sizeHintForColumn(column), self.header().sectionSizeHint(column))
            self.setColumnWidth(column, min(needed + 4, _WIDEST))
        self.header().setStretchLastSection(True)


def cell(text: str, sort_key: object = None, tip: str = "") -> QStandardItem:
    item = QStandardItem(text)
    item.setData(text.casefold() if sort_key is None else sort_key, SORT_KEY)
    item.setToolTip(plain_tip(tip or text))
    return item


def mark(name: str) -> QIcon:
    return icon(name, _MARK_COLOURS[name])


def finding_cell(finding: Finding) -> QStandardItem:
    item = cell(headline(finding), finding.log10_lr)
    item.setIcon(mark(finding.verdict))
    return item
