"""An original scan on which the examiner draws, with the mouse or the keyboard."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPolygonF

from sigapp.arrays import Floats
from sigapp.gui.images import Picture
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.library.worksheets import Shape
from sigapp.report.figures import MARK_COLOUR, Drawn, arrow_head, badges
from sigapp.report.plates import Plate

_BADGE = 9.0
_BAR = 16  # the scale bar's room
_SHORTEST = 3  # pixels of the screen; less is a click


class PlateView(ImageView):
    """With a `tool`, dragging draws. So does Space, at each end, with the arrows in between."""

    drawn = Signal(object)  # two points on the page
    erased = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name, paper=True)
        self._plate: Plate | None = None
        self._marks: Sequence[Drawn] = ()
        self._tool: Shape | None = None
        self._line: QLineF | None = None
        self._by_keys = False
        self.moved.connect(self._follow_keys)

    def show_plate(self, plate: Plate | None, picture: Picture | None) -> None:
        self._plate, self._line = plate, None
        if picture:
            self.show_image(picture)
        else:
            self.clear()

    def share_scale(self, other: PlateView) -> None:
        """Make room for the larger of the two, so that both are fitted at one scale."""
        if self._plate and self.dpi:
            area = QRectF(0, 0, *self._plate.size)
            if other._plate and other.dpi:
                theirs = QRectF(0, 0, *(side * self.dpi / other.dpi for side in other._plate.size))
                theirs.moveCenter(area.center())
                area |= theirs
            self.set_bounds(area, keep_view=True)

    def mark(self, marks: Sequence[Drawn], tool: Shape | None) -> None:
        self._marks, self._tool = marks, tool
        cursor = Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keys = False
        if self._tool and event.button() == Qt.MouseButton.LeftButton:
            start = self.scene_point(event.position())
            self._line = QLineF(start, start)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._line is not None and not self._by_keys:
            self._line.setP2(self.scene_point(event.position()))
            self.viewport().update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._finish()
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._by_keys, key = True, event.key()
        if key == Qt.Key.Key_Space and self._line is not None:
            self._finish()
        elif key == Qt.Key.Key_Space and self._tool:
            self._line = QLineF(self.centre, self.centre)
        elif key == Qt.Key.Key_Escape:
            self._line = None
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._tool:
            self.erased.emit()
        else:
            super().keyPressEvent(event)
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self._plate is None:
            return
        onto = painter.transform()
        painter.resetTransform()
        painter.setFont(self.font())

        def on_screen(points: Floats) -> Floats:
            return np.array([onto.map(x, y) for x, y in points.tolist()])

        drawn = [(one.shape, on_screen(self._plate.inward(one.points))) for one in self._marks]
        labels = badges(
            drawn,
            (self.viewport().width(), self.viewport().height() - _BAR * bool(self.dpi)),
            _BADGE + 2,
        )
        for one, (shape, points), label in zip(self._marks, drawn, labels, strict=True):
            _draw(painter, shape, points)
            if one.label:
                _label(painter, one.label, label)
        if self._line is not None and self._tool:
            _draw(painter, self._tool, on_screen(np.reshape(self._line.toTuple(), (2, 2))))
        if self._by_keys and self._tool and self.hasFocus():
            painter.setPen(cosmetic_pen(LIGHT.accent))
            for arm in (QPointF(10, 0), QPointF(0, 10)):
                painter.drawLine(onto.map(self.centre) - arm, onto.map(self.centre) + arm)

    def _follow_keys(self) -> None:
        if self._line is not None and self._by_keys:
            self._line.setP2(self.centre)

    def _finish(self) -> None:
        line, self._line = self._line, None
        self.viewport().update()
        if self._plate and line is not None and line.length() * self.zoom >= _SHORTEST:
            ends = np.clip(np.reshape(line.toTuple(), (2, 2)), 0, self._plate.size)
            self.drawn.emit(self._plate.outward(ends))


def _draw(painter: QPainter, shape: Shape, points: Floats) -> None:
    first, second = (QPointF(x, y) for x, y in points.tolist())
    painter.setPen(cosmetic_pen(MARK_COLOUR, 1.8))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape == Shape.CIRCLE:
        radius = QLineF(first, second).length()
        painter.drawEllipse(first, radius, radius)
    else:
        painter.drawLine(first, second)
    if shape == Shape.LINE:
        for end in (first, second):
            painter.drawEllipse(end, 2.5, 2.5)
    painter.setBrush(QColor(MARK_COLOUR))
    if shape == Shape.ARROW:
        painter.drawPolygon(QPolygonF([QPointF(*at) for at in arrow_head(points, 10).tolist()]))


def _label(painter: QPainter, text: str, leader: Floats) -> None:
    (x, y), touch = leader.tolist()
    painter.setPen(cosmetic_pen(MARK_COLOUR, 0.7))
    painter.setBrush(QColor(MARK_COLOUR))
    painter.drawLine(QPointF(x, y), QPointF(*touch))
    half = max(_BADGE, painter.fontMetrics().horizontalAdvance(text) / 2 + 4)
    badge = QRectF(x - half, y - _BADGE, 2 * half, 2 * _BADGE)
    painter.drawRoundedRect(badge, _BADGE, _BADGE)
    painter.setPen("white")
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
