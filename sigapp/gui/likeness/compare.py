"""Questioned signatures against each other: their matrix, groups and copies, and any overlay."""

from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTableView, QWidget

from sigapp.arrays import Floats
from sigapp.gui.images import Picture, to_qtransform
from sigapp.gui.jobs import Job
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import column, holder, label, plain_tip
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.image_view import ImageView, PictureItem
from sigapp.gui.widgets.table import Table
from sigapp.progress import Progress
from sigapp.report.likeness import CAVEAT, SCALE
from sigapp.words import counted
from sigapp.workbench import Workbench
from sigapp.workbench.comparing import Survey

type _Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole


class _Matrix(QAbstractTableModel):
    """In the order of the groups, so that each is a block on the diagonal."""

    def __init__(self, parent: QWidget, survey: Survey) -> None:
        super().__init__(parent)
        self._alike = survey.alike
        self._copies = {frozenset(pair) for pair in self._alike.copies}
        self.order = [index for group in self._alike.groups for index in group]
        self.titles = [
            PurePath(title).name if not survey.scans else title for title in survey.titles
        ]
        self._groups = {
            index: f"Group {number}" if len(group) > 1 else "No group"
            for number, group in enumerate(self._alike.groups, start=1)
            for index in group
        }

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.order)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if role != _Role.DisplayRole:
            return None
        if side == Qt.Orientation.Horizontal:
            return str(section + 1)
        index = self.order[section]
        return f"{section + 1}  {self._groups[index]}  ·  {self.titles[index]}"

    def data(self, place: _Index, role: int = _Role.DisplayRole) -> object:
        one, other = self.order[place.row()], self.order[place.column()]
        if one == other:
            return None
        likeness, is_copy = float(self._alike.likeness[one, other]), {one, other} in self._copies
        shade = QColor(LIGHT.series[1] if is_copy else LIGHT.genuine)
        shade.setAlphaF(0.55 * likeness)
        return {
            _Role.DisplayRole: "Copy" if is_copy else f"{100 * likeness:.0f}",
            _Role.BackgroundRole: shade,
            _Role.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter,
            _Role.ToolTipRole: plain_tip(f"{self.titles[one]}\n{self.titles[other]}"),
        }.get(_Role(role))


class CompareDialog(Dialog):
    """With a `case`, it offers to put the result into that case's report."""

    def __init__(
        self,
        parent: QWidget,
        bench: Workbench,
        compare: Callable[[Progress], Survey],
        case: int | None = None,
    ) -> None:
        self._bench, self._case = bench, case
        self._summary, self._legend = label(role="heading"), label(role="muted", wrap=True)
        self.matrix = basic.named(QTableView(), "Likeness")
        self.matrix.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.matrix.setTabKeyNavigation(False)
        self.matrix.verticalHeader().setMaximumWidth(260)
        for header, size in (
            (self.matrix.horizontalHeader(), 52),
            (self.matrix.verticalHeader(), 26),
        ):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setDefaultSectionSize(size)
        self.copies = Table("Copies", {"Copy or tracing: one": 190, "And the other": 120})
        self.overlay = ImageView("Overlay", "Choose a pair to lay one over the other.", paper=True)
        self._in_report = QCheckBox("Put this comparison into the case's report")
        self._in_report.hide()
        right = column(self.overlay, self._legend, self.copies)
        right.setStretch(0, 3)
        right.setStretch(2, 1)
        split = basic.splitter("likeness", (self.matrix, 620), (holder(right), 420))
        body = column(self._summary, split, label(CAVEAT, "muted", wrap=True), self._in_report)
        body.setStretch(1, 1)
        super().__init__(parent, "Are These Alike?", body, width=1100, height=620)
        self._drawing, self._keeping = Job(self), Job(self)
        for job in (self._drawing, self._keeping):
            job.failed.connect(self.banner.show_error)

        def work(progress: Progress) -> tuple[Survey, bool]:
            return compare(progress), case is not None and bench.comparisons.is_kept(case)

        self.job.start(work, lambda outcome: self._show(*outcome), "Comparing")

    def _show(self, survey: Survey, has_earlier: bool) -> None:
        self._survey, self._model = survey, (model := _Matrix(self, survey))
        groups, copies = sum(len(one) > 1 for one in survey.alike.groups), survey.alike.copies
        self._summary.setText(
            f"{counted(len(survey.titles), 'signature')}, {counted(groups, 'group')}, "
            f"{counted(len(copies), 'pair')} of copies. {SCALE}"
        )
        if survey.problems:
            self.banner.show_error("\n".join(survey.problems[:5]))
        self.matrix.setModel(model)
        self.matrix.selectionModel().currentChanged.connect(self._draw)
        for pair in copies:
            self.copies.add([model.titles[index] for index in pair])
        self.copies.setVisible(bool(copies))
        self.copies.selectionModel().currentRowChanged.connect(
            lambda place: self._choose(*copies[place.row()])
        )
        if len(model.order) > 1:
            self._choose(*(copies[0] if copies else model.order[:2]))
        if self._case is not None:
            self._in_report.show()
            self._in_report.setText(
                f"{self._in_report.text()}{', in place of the earlier one' * has_earlier}"
            )
            self._in_report.toggled.connect(self._keep)

    def _choose(self, one: int, other: int) -> None:
        order = self._model.order
        self.matrix.setCurrentIndex(self._model.index(order.index(one), order.index(other)))

    def _draw(self, place: QModelIndex) -> None:
        one, other = self._model.order[place.row()], self._model.order[place.column()]
        alike = self._survey.alike

        def draw(_: Progress) -> tuple[Picture, Picture, Floats]:
            under = Picture.tinted(alike.signatures[other].ink, LIGHT.genuine)
            return (
                under,
                Picture.tinted(alike.signatures[one].ink, LIGHT.series[1]),
                alike.onto(one, other),
            )

        def show(drawn: tuple[Picture, Picture, Floats]) -> None:
            self.overlay.clear()
            under, over = PictureItem(drawn[0]), PictureItem(drawn[1])
            over.setTransform(to_qtransform(drawn[2]))
            for layer in (under, over):
                layer.setOpacity(0.75)
                self.overlay.scene().addItem(layer)
            self.overlay.set_bounds(under.boundingRect() | over.sceneBoundingRect())
            titles = self._model.titles
            self._legend.setText(f"Orange: {titles[one]}. Blue: {titles[other]}.")

        self._drawing.start(draw, show)

    def _keep(self, wanted: bool) -> None:
        if (case := self._case) is not None:
            survey = self._survey if wanted else None
            self._in_report.setEnabled(False)
            self._keeping.start(
                lambda _: self._bench.comparisons.keep(case, survey),
                lambda _: self._in_report.setEnabled(True),
            )
