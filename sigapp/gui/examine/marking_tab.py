"""What Worksheet, Measure and Chart share: the questioned scan beside a reference's."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sigapp.gui.examine.notebook import Notebook
from sigapp.gui.examine.plate_view import PlateView
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import action, column, holder, row, tool_button
from sigapp.library.worksheets import QUESTIONED, Points, Shape
from sigapp.report.chart import caption_of
from sigapp.report.figures import Drawn


class MarkingTab(QWidget):
    """It builds itself when first shown, which keeps the first visit to Examine quick."""

    def __init__(self, notebook: Notebook) -> None:
        super().__init__()
        self.notebook = notebook
        self._built = False

    def panel(self) -> QWidget:
        """Make what goes beneath the scans."""
        raise NotImplementedError

    def present(self) -> None:
        """Bring the panel up to date with the worksheet."""
        raise NotImplementedError

    def marks_on(self, number: int) -> tuple[Sequence[Drawn], Shape | None]:
        """What is drawn on that signature, and what dragging on it would draw."""
        raise NotImplementedError

    def place(self, number: int, points: Points) -> None:
        """The user drew on that signature; without points, they asked to clear it."""
        raise NotImplementedError

    @property
    def number(self) -> int:
        """Of the reference on show."""
        return int(self.chooser.currentData() or -1)

    def redraw(self) -> None:
        for view, number in ((self.questioned, QUESTIONED), (self.reference, self.number)):
            view.mark(*self.marks_on(number))

    def showEvent(self, event: QShowEvent) -> None:
        if not self._built:
            self._build()
            self._opened()
        self.notebook.load()

    def hideEvent(self, event: QHideEvent) -> None:
        self.notebook.flush()

    def _build(self) -> None:
        self._built = True
        self.questioned, self.reference = PlateView("Questioned scan"), PlateView("Reference scan")
        self.questioned.drawn.connect(partial(self.place, QUESTIONED))
        self.questioned.erased.connect(partial(self.place, QUESTIONED, ()))
        self.reference.drawn.connect(lambda points: self.place(self.number, points))
        self.reference.erased.connect(lambda: self.place(self.number, ()))
        self.chooser = basic.named(basic.chooser(), "Reference")
        self.chooser.currentIndexChanged.connect(self._show_reference)
        previous = action(self, "Previous Reference", partial(self._step, -1), "previous", "PgUp")
        following = action(self, "Next Reference", partial(self._step, 1), "next", "PgDown")
        self.hint = basic.ElidedLabel("muted")
        heads = (
            row(self.hint),
            row(tool_button(previous), self.chooser, tool_button(following), spacing=2),
        )
        heads[1].setStretch(1, 1)
        self.hint.setText("Questioned")
        tops, views = row(*heads), row(self.questioned, self.reference)
        for place in range(2):
            tops.setStretch(place, 1)
        pair = holder(column(tops, views, spacing=4))
        pair.setMinimumHeight(140)
        self.setLayout(column())
        split = basic.splitter(type(self).__name__, (pair, 280), (self.panel(), 300), vertical=True)
        split.setStretchFactor(0, 1)
        if layout := self.layout():
            layout.addWidget(split)
        self.notebook.opened.connect(self._opened)
        self.notebook.changed.connect(self._changed)

    def _opened(self) -> None:
        scans = self.notebook.scans
        self.chooser.clear()
        for one in scans.references if scans else ():
            self.chooser.addItem(caption_of(one), one.number)
        self._show(self.questioned, QUESTIONED)
        self._changed()
        if self.isVisible():
            self.notebook.load()

    def _changed(self) -> None:
        self.present()
        self.redraw()

    def _show_reference(self) -> None:
        self._show(self.reference, self.number)
        self.redraw()

    def _show(self, view: PlateView, number: int) -> None:
        scans = self.notebook.scans
        if scans and number in scans.plates:
            view.show_plate(scans.plates[number], scans.pictures[number])
        else:
            view.show_plate(None, None)
        self.questioned.share_scale(self.reference)
        self.reference.share_scale(self.questioned)

    def _step(self, step: int) -> None:
        if count := self.chooser.count():
            self.chooser.setCurrentIndex((self.chooser.currentIndex() + step) % count)
