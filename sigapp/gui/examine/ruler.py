"""A view of ink on which a length and an angle can be measured."""

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from sigapp.gui.pictures import page_scale
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.imaging.ink import Ink
from sigapp.report.scale_bar import MM_PER_INCH


class RulerView(ImageView):
    def __init__(self, name: str) -> None:
        super().__init__(name, paper=True)
        self.ink: Ink | None = None  # whose pixels the scene is in
        self.caption = ""
        self._measuring = self._dragging = False
        self._line = QLineF()

    @property
    def reading(self) -> str:
        """In millimetres if the resolution is known, and else in the scan's pixels."""
        if self.ink is None or self._line.isNull():
            return ""
        length, slope = self._line.length(), 90 - (90 - self._line.angle()) % 180
        if self.ink.dpi:
            return f"{length / self.ink.dpi * MM_PER_INCH:.1f} mm, {slope:.1f}°"
        return f"{length * page_scale(self.ink):.0f} px, {slope:.1f}°"

    def measure(self, on: bool) -> None:
        self._measuring, self._line = on, QLineF()
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if on else Qt.CursorShape.ArrowCursor)
        self.viewport().update()

    def set_ink(self, ink: Ink | None, caption: str = "") -> None:
        if ink is not self.ink:
            self._line = QLineF()
        self.ink, self.caption = ink, caption

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._measuring and event.button() == Qt.MouseButton.LeftButton:
            start = self.scene_point(event.position())
            self._line, self._dragging = QLineF(start, start), True
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._line.setP2(self.scene_point(event.position()))
            self.setAccessibleDescription(self.reading)
            self.viewport().update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        super().mouseReleaseEvent(event)

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        line = painter.transform().map(self._line)
        painter.resetTransform()
        painter.setFont(self.font())
        self._tag(painter, self.caption, QPointF(6, 6), LIGHT.text, LIGHT.hover)
        if self.reading:
            painter.setPen(cosmetic_pen(LIGHT.series[2], 2))
            painter.drawLine(line)
            for end in (line.p1(), line.p2()):
                painter.drawEllipse(end, 3, 3)
            self._tag(painter, self.reading, line.p2() + QPointF(10, 8), "white", LIGHT.text)

    def _tag(self, painter: QPainter, text: str, at: QPointF, ink: str, paper: str) -> None:
        if text:
            metrics = self.fontMetrics()
            area = QRectF(
                at.x(), at.y(), metrics.horizontalAdvance(text) + 14, metrics.height() + 6
            )
            area.moveRight(min(area.right(), self.viewport().width() - 4))
            area.moveBottom(min(area.bottom(), self.viewport().height() - 4))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(paper))
            painter.drawRoundedRect(area, 4, 4)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QColor(ink))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
