"""Views of the ink: the grid over the signature, its rotation, and one retina's patch."""

import math

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from sigapp.arrays import Floats
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.engines.radon_hmm.zoning import GLOBAL, Retina, Zoning
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.report.pictures import INK_COLOUR
from sigapp.report.retina_picture import SILENT, vote_colour

_BEAMS = 9


def _polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


class InkView(ImageView):
    """A traced signature on white. Scene coordinates are those of its points."""

    def __init__(self, name: str) -> None:
        super().__init__(name, paper=True)
        self._dots, self._pen = QPolygonF(), QPen()

    def show_ink(self, points: Floats, pen_width: float, bounds: QRectF | None = None) -> None:
        self._dots = _polygon(points)
        self._pen = QPen(QColor(*INK_COLOUR), pen_width, c=Qt.PenCapStyle.RoundCap)
        if bounds is None:
            bounds = self._dots.boundingRect().adjusted(-pen_width, -pen_width, *[pen_width] * 2)
        self.set_bounds(bounds, keep_view=True)
        self.viewport().update()

    def clear(self) -> None:
        self._dots = QPolygonF()
        super().clear()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.setPen(self._pen)
        painter.drawPoints(self._dots)


class ZoningView(InkView):
    """The dividing lines, and each retina in the colour of its vote."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("Grid and retinas")
        self.zoning: Zoning | None = None
        self._evidence: RadonEvidence | None = None
        self._number = GLOBAL
        self.clicked.connect(self._pick)

    def present(self, zoning: Zoning, evidence: RadonEvidence | None, number: int) -> None:
        """Without evidence the retinas have not voted yet."""
        self.zoning, self._evidence, self._number = zoning, evidence, number
        points, margin = zoning.trace.points, max(zoning.settings.radius, 100)
        bounds = _polygon(points).boundingRect().adjusted(-margin, -margin, margin, margin)
        self.show_ink(points, zoning.settings.pen_width, bounds)

    def clear(self) -> None:
        self.zoning = self._evidence = None
        super().clear()

    def centre_of(self, number: int) -> QPointF:
        assert self.zoning is not None
        return QPointF(*self.zoning.centre(number))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.zoning is None:
            return
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        numbers = sorted(range(self.zoning.settings.retinas), key=lambda one: one == self._number)
        self._draw_lines(painter, self.zoning)
        for number in numbers:
            self._draw_rim(painter, number, self.zoning.settings.radius)
        super().drawForeground(painter, rect)

    def _pick(self, place: QPointF) -> None:
        """The nearest retina; away from all of them, the global one."""
        if self.zoning is not None:
            settings = self.zoning.settings
            local = range(GLOBAL + 1, settings.retinas)
            away, nearest = min((QLineF(place, self.centre_of(n)).length(), n) for n in local)
            self.chosen.emit(nearest if away <= settings.radius else GLOBAL)

    def _colour(self, number: int) -> QColor:
        return QColor(*(vote_colour(self._evidence, number) if self._evidence else SILENT))

    def _draw_lines(self, painter: QPainter, zoning: Zoning) -> None:
        area, settings = self.bounds, zoning.settings
        painter.setPen(cosmetic_pen(LIGHT.disabled, 1, Qt.PenStyle.DashLine))
        for y in zoning.rows.tolist():
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        for x in zoning.columns.tolist():
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for y, percent in zip(zoning.rows.tolist(), settings.rows, strict=True):
            self._write(painter, QPointF(area.left(), y), QPointF(0, -3), f"{percent:g}%")
        for x, percent in zip(zoning.columns.tolist(), settings.columns, strict=True):
            self._write(painter, QPointF(x, area.top()), QPointF(3, 7), f"{percent:g}%")

    def _draw_rim(self, painter: QPainter, number: int, radius: int) -> None:
        rim, fill, chosen = self._colour(number), self._colour(number), number == self._number
        rim.setAlpha(255 if chosen else 120)
        fill.setAlpha(26 if chosen and number != GLOBAL else 0)
        painter.setPen(cosmetic_pen(rim, 2.5 if chosen else 1))
        painter.setBrush(fill)
        if number != GLOBAL:
            painter.drawEllipse(self.centre_of(number), radius, radius)
        elif chosen:
            painter.drawRoundedRect(self._dots.boundingRect().adjusted(-30, -30, 30, 30), 30, 30)

    def _write(self, painter: QPainter, at: QPointF, offset: QPointF, text: str) -> None:
        """Text of one size at any zoom; `offset` is in pixels of the screen."""
        painter.save()
        painter.translate(at)
        painter.scale(1 / self.zoom, 1 / self.zoom)
        painter.setPen(QColor(LIGHT.text))
        painter.drawText(offset, text)
        painter.restore()


class PatchView(InkView):
    """What one retina sees, with the beams of one projection and the axis that they fall on."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setToolTip(name)
        self.degrees = 0.0
        self._radius = 0.0

    def present(self, retina: Retina, pen_width: int) -> None:
        self._radius = radius = retina.radius + pen_width
        self.show_ink(retina.points, pen_width, QRectF(-radius, -radius, 2 * radius, 2 * radius))

    def aim(self, degrees: float) -> None:
        self.degrees = degrees
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.bounds.isEmpty():
            return
        radius, head = self._radius, self._radius / 14
        painter.setPen(cosmetic_pen(LIGHT.disabled, 1))
        painter.drawEllipse(QPointF(), radius, radius)
        super().drawForeground(painter, rect)
        painter.rotate(-self.degrees)
        painter.setPen(cosmetic_pen(QColor(36, 88, 184, 110), 1))
        for beam in range(_BEAMS):
            x = radius * (2 * (beam + 0.5) / _BEAMS - 1)
            reach = math.sqrt(radius**2 - x**2)
            painter.drawLine(QLineF(x, -reach, x, reach))
        painter.setPen(cosmetic_pen(LIGHT.forged, 1.5))
        painter.drawLine(QLineF(-radius, 0, radius, 0))
        for side in (-1, 1):
            painter.drawLine(QLineF(radius, 0, radius - 2 * head, side * head))
