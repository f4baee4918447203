"""Named measurements, each taken on the questioned signature and repeated on the references."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QLineEdit, QWidget

from sigapp.errors import InputError
from sigapp.gui.examine.marking_tab import MarkingTab
from sigapp.gui.jobs import Job
from sigapp.gui.theme import theme
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import action, column, holder, named, row, tool_button
from sigapp.gui.widgets.table import Table
from sigapp.library.worksheets import QUESTIONED, Measurement, Points, Quantity, Shape
from sigapp.report.figures import Drawn
from sigapp.workbench import measuring

_COLUMNS = {"Measurement": 180, "Questioned": 90, "References": 190, "It lies": 90}


class MeasureTab(MarkingTab):
    def panel(self) -> QWidget:
        self._first_line: tuple[int, Points] | None = None  # of a ratio, and on which signature
        self._job = Job(self)
        self._job.failed.connect(self.notebook.session.failed)
        self.notebook.opened.connect(self._job.cancel)
        self.table = Table("Measurements", _COLUMNS)
        self.table.selectionModel().currentChanged.connect(self._chosen)
        self.name = named(QLineEdit(placeholderText="Name"), "Name of the measurement")
        self.name.textEdited.connect(lambda text: self._replace(name=text))
        self.name.returnPressed.connect(self.questioned.setFocus)
        self._range = _RangePlot()
        new = [action(self, one.capitalize(), partial(self._add, one), "add") for one in Quantity]
        automatic = action(self, "Automatic", self._take_automatic, "ruler")
        automatic.setToolTip("Take size, proportion, slant and stroke width on every signature")
        self._remove = action(self, "Remove the Measurement", self._remove_chosen, "erase")
        tools = [tool_button(one, with_text=True) for one in (*new, automatic)]
        chosen = row(self.name, self._range, tool_button(self._remove))
        for place in range(2):
            chosen.setStretch(place, 1)
        return holder(column(row(*tools, None, spacing=2), self.table, chosen, spacing=4))

    @property
    def _current(self) -> Measurement | None:
        every, place = self.notebook.sheet.measurements, self.table.currentIndex().row()
        return every[place] if 0 <= place < len(every) else None

    def present(self) -> None:
        self.table.refill(
            [
                one.name,
                str(one.readings.get(QUESTIONED, "")),
                one.span and f"{one.span}, on {len(one.known)}",
                one.position and f"{one.position.capitalize()} their range",
            ]
            for one in self.notebook.sheet.measurements
        )
        self._chosen()

    def marks_on(self, number: int) -> tuple[list[Drawn], Shape | None]:
        if (current := self._current) is None:
            return [], None
        reading = current.readings.get(number)
        points, text = (reading.points, str(reading)) if reading else ((), "")
        if self._first_line and self._first_line[0] == number:
            points, text = self._first_line[1], ""
        lines = [points[start : start + 2] for start in range(0, len(points), 2)]
        marks = [Drawn(text * (line is lines[-1]), Shape.LINE, line) for line in lines]
        return marks, None if current.automatic else Shape.LINE

    def place(self, number: int, points: Points) -> None:
        current, scans = self._current, self.notebook.scans
        first, self._first_line = self._first_line, None
        if current is None or scans is None:
            return
        if points and current.quantity == Quantity.RATIO:
            if not first or first[0] != number:
                self._first_line = number, points
                self.hint.setText("Now drag the line to divide it by")
                self.redraw()
                return
            points = first[1] + points
        readings = {key: one for key, one in current.readings.items() if key != number}
        try:
            if points:
                readings[number] = measuring.reading(current.quantity, points, scans.plates[number])
        except InputError as error:
            self.hint.setText(str(error))
        else:
            self._replace(readings=readings)

    def _chosen(self) -> None:
        current, self._first_line = self._current, None
        basic.show_text(self.name, current.name if current else "")
        self.name.setEnabled(current is not None and not current.automatic)
        self._remove.setEnabled(current is not None)
        self._range.present(current)
        drawing = current is not None and not current.automatic
        self.hint.setText("Drag a line here, then on each reference" if drawing else "Questioned")
        self.redraw()

    def _add(self, quantity: Quantity) -> None:
        every = self.notebook.sheet.measurements
        count = sum(one.quantity == quantity and not one.automatic for one in every)
        self._keep([*every, Measurement(f"{quantity.capitalize()} {count + 1}", quantity)])
        self.table.choose(len(every))
        self.name.setFocus()
        self.name.selectAll()

    def _take_automatic(self) -> None:
        pictures, scans = self.notebook.pictures, self.notebook.scans
        if pictures and scans:
            known = zip(
                pictures.examined.record.references,
                pictures.examined.writer.references,
                strict=True,
            )
            inks = {QUESTIONED: pictures.ink} | {
                n: one.ink for n, one in known if n in pictures.numbers
            }
            both = {number: (ink, scans.plates[number]) for number, ink in inks.items()}
            self._job.start(lambda _: measuring.automatic(both), self._take)

    def _take(self, taken: Sequence[Measurement]) -> None:
        own = [one for one in self.notebook.sheet.measurements if not one.automatic]
        self._keep([*own, *taken])
        self.table.choose(len(own))

    def _replace(self, **parts: Any) -> None:
        current = self._current
        self._keep(
            [
                replace(one, **parts) if one is current else one
                for one in self.notebook.sheet.measurements
            ]
        )

    def _remove_chosen(self) -> None:
        current = self._current
        self._keep([one for one in self.notebook.sheet.measurements if one is not current])

    def _keep(self, measurements: Sequence[Measurement]) -> None:
        self.notebook.change(measurements=tuple(measurements))


class _RangePlot(QWidget):
    """The references as dots on their range, and the questioned value as a pointer."""

    def __init__(self) -> None:
        super().__init__()
        self._measurement: Measurement | None = None
        self.setMinimumSize(120, 28)
        self.setToolTip("The references' values, and a pointer at the questioned one")

    def present(self, measurement: Measurement | None) -> None:
        self._measurement = measurement
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._measurement and (known := [one.value for one in self._measurement.known])):
            return
        own = [one.value for n, one in self._measurement.readings.items() if n == QUESTIONED]
        low, high, y = min(known + own), max(known + own), self.height() - 9

        def x(value: float) -> float:
            return 10 + (self.width() - 20) * ((value - low) / (high - low) if high > low else 0.5)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours.selection))
            painter.drawRoundedRect(
                QRectF(x(known[0]) - 6, y - 6, x(known[-1]) - x(known[0]) + 12, 12), 6, 6
            )
            painter.setBrush(QColor(theme.colours.genuine))
            for value in known:
                painter.drawEllipse(QPointF(x(value), y), 3, 3)
            painter.setBrush(QColor(theme.colours.text))
            for value in own:
                corners = ((0, -5), (-6, -16), (6, -16))
                painter.drawPolygon(QPolygonF([QPointF(x(value) + a, y + b) for a, b in corners]))
