"""Signing with a stylus or a mouse."""

from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPointingDevice,
    QTabletEvent,
)
from PySide6.QtWidgets import QWidget

from sigapp.gui.theme import LIGHT, theme
from sigapp.gui.widgets.basic import button, label, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.words import counted

_PAD_SIZE = QSize(720, 280)
_PEN_WIDTH = 2.6
_OVERSAMPLING = 2


class Pad(QWidget):
    """The pen has one width: pressure is no evidence, as a scan does not record it."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_PAD_SIZE)
        self.setAccessibleName("Signing pad")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.strokes: list[list[QPointF]] = []
        self._pen_down = False

    def undo(self) -> None:
        self._keep(self.strokes[:-1])

    def clear(self) -> None:
        self._keep([])

    def image(self) -> QImage:
        """The strokes alone, without the guide line."""
        image = QImage(self.size() * _OVERSAMPLING, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            painter.scale(_OVERSAMPLING, _OVERSAMPLING)
            self._draw_strokes(painter)
        return image

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._begin(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._extend(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pen_down = False

    def tabletEvent(self, event: QTabletEvent) -> None:
        """The tip is the left button; those on the barrel neither start a stroke nor end one."""
        if event.type() == QEvent.Type.TabletMove:
            self._extend(event.position())
        elif event.button() == Qt.MouseButton.LeftButton:
            self._pen_down = False
            is_eraser = event.pointerType() == QPointingDevice.PointerType.Eraser
            if event.type() == QEvent.Type.TabletPress and not is_eraser:
                self._begin(event.position())
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.colours.border))
            painter.setBrush(QColor("white"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(QPen(QColor(LIGHT.disabled), 1, Qt.PenStyle.DashLine))
            baseline = self.height() * 7 // 10
            painter.drawLine(40, baseline, self.width() - 40, baseline)
            self._draw_strokes(painter)

    def _begin(self, point: QPointF) -> None:
        self._keep([*self.strokes, [point]])
        self._pen_down = True

    def _extend(self, point: QPointF) -> None:
        if self._pen_down:
            self.strokes[-1].append(point)
            self.update()

    def _keep(self, strokes: list[list[QPointF]]) -> None:
        self.strokes, self._pen_down = strokes, False
        self.update()
        self.changed.emit()

    def _draw_strokes(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        pen = QPen(QColor(LIGHT.text), _PEN_WIDTH, Qt.PenStyle.SolidLine, *round_ends)
        for stroke in self.strokes:
            # Curves through the midpoints hide the corners between a mouse's sparse samples.
            path = QPainterPath(stroke[0])
            for point, following in pairwise(stroke):
                path.quadTo(point, (point + following) / 2)
            path.lineTo(stroke[-1] + QPointF(0.01, 0))
            painter.strokePath(path, pen)


class PadDialog(Dialog):
    """Collects one signature to examine, or several to enroll."""

    def __init__(
        self, parent: QWidget, signed: Callable[[list[QImage]], None], *, several: bool
    ) -> None:
        self.pad = Pad()
        self._count = label(role="muted")
        self._kept: list[QImage] = []
        self._signed = signed
        undo, clear = (
            button("&Undo Stroke", self.pad.undo, "undo"),
            button("C&lear", self.pad.clear),
        )
        self.another_button = button("&Keep and Sign Again", self._keep, "add")
        advice = label(
            "Sign as you usually do. Signatures made on a screen differ from those on paper, so "
            "they are best compared with others made on a screen.",
            "muted",
            wrap=True,
        )
        tools = row(undo, clear, None, self._count, self.another_button)
        super().__init__(parent, "Signing Pad", advice, self.pad, tools)
        self.another_button.setVisible(several)
        self.offer("Add to References" if several else "Done", self._finish)
        self.pad.changed.connect(self._update)
        self._update()

    def _keep(self) -> None:
        if self.pad.strokes:
            self._kept.append(self.pad.image())
            self.pad.clear()

    def _finish(self) -> None:
        self._keep()
        self.accept()
        self._signed(self._kept)

    def _update(self) -> None:
        self._count.setText(f"{counted(len(self._kept), 'signature')} kept" if self._kept else "")
        self.another_button.setEnabled(bool(self.pad.strokes))
        self.accept_button.setEnabled(bool(self.pad.strokes or self._kept))
