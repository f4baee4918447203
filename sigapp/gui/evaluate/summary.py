"""An evaluation's figures, in words and in tables."""

from PySide6.QtWidgets import QHeaderView, QWidget

from sigapp.evaluation import tables
from sigapp.gui.widgets.basic import card, column, label
from sigapp.gui.widgets.table import Table
from sigapp.gui.words import ENGINE_TITLES
from sigapp.words import counted
lazy from sigapp.evaluation.evaluating import Evaluation

_MOST_ROWS = 500  # the saved results hold them all


class TableView(Table):
    def __init__(self, name: str) -> None:
        super().__init__(name, {})
        self.header().setResizeContentsPrecision(30)

    def fill(self, table: tables.Table) -> None:
        self.clear()
        self.cells.setHorizontalHeaderLabels(table.header)
        for cells in table.rows[:_MOST_ROWS]:
            self.add([str(cell) for cell in cells])
        if (hidden := len(table.rows) - _MOST_ROWS) > 0:
            self.add([f"and {hidden:,} more"])
        self.header().resizeSections(QHeaderView.ResizeMode.ResizeToContents)


class Summary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline = label(role="title")
        self.setting = label(role="muted", wrap=True)
        self.account = label(wrap=True)
        self.figures = TableView("Figures")
        self.figures.setHeaderHidden(True)
        footnote = label(tables.HINDSIGHT, "muted", wrap=True)
        self.setLayout(
            column(card(self.headline, self.setting, self.account), self.figures, footnote)
        )
        self.setMinimumWidth(270)

    def present(self, evaluation: Evaluation) -> None:
        mean, wrong = evaluation.mean, evaluation.mean.verdicts
        self.headline.setText(f"{mean.eer:.1%} equal error rate")
        self.setting.setText(
            f"{ENGINE_TITLES[evaluation.engine]}, {counted(mean.references, 'reference')}, "
            f"{evaluation.fitting.meaning}"
        )
        self.account.setText(
            f"Verdicts called {wrong.skilled_accepted:.1%} of skilled forgeries genuine and "
            f"{wrong.genuine_rejected:.1%} of genuine signatures imitations; "
            f"{mean.inconclusive:.0%} were inconclusive."
        )
        self.figures.fill(tables.figures_table(evaluation))
