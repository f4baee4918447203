"""The two small charts on the verdict card."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sigapp.gui.theme import theme
from sigapp.verdict.scale import MAX_LOG10_LR, VERBAL_SCALE, Band, odds

_MARGIN = 7


class _Chart(QWidget):
    def __init__(self, name: str, drawing_height: int, lines: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        self.setFixedHeight(drawing_height + lines * self.fontMetrics().height())

    def x_of(self, share: float) -> float:
        return _MARGIN + share * (self.width() - 2 * _MARGIN)

    def write(self, painter: QPainter, text: str, x: float, top: float, colour: str) -> None:
        """Centred on x, as far as the edges allow."""
        width = self.fontMetrics().horizontalAdvance(text)
        left = min(max(x - width / 2, 0), self.width() - width - 1)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(left, top + self.fontMetrics().ascent()), text)

    def point_at(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours.text))
        painter.drawPolygon([QPointF(x, y), QPointF(x - 6, y - 9), QPointF(x + 6, y - 9)])


class StrengthScale(_Chart):
    """The verbal scale in steps, grey where the verdict is inconclusive, with a pointer."""

    def __init__(self) -> None:
        super().__init__("Strength of the evidence", 28, 2)
        self._ratio, self._band = 0.0, Band()

    def present(self, log10_lr: float, band: Band) -> None:
        self._ratio, self._band = log10_lr, band
        self.setAccessibleDescription(odds(log10_lr))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, band = theme.colours, self._band
        starts = [start for start, _ in VERBAL_SCALE[2:]] + [MAX_LOG10_LR]
        edges = {*starts, *(-start for start in starts), band.lower, band.upper}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for low, high in pairwise(sorted(edges)):
                middle = (low + high) / 2
                colour = QColor(colours.genuine if middle > 0 else colours.forged)
                colour.setAlphaF(min(0.12 + abs(middle) / MAX_LOG10_LR, 1))
                painter.setBrush(
                    QColor(colours.border) if band.lower < middle < band.upper else colour
                )
                step = QRectF(QPointF(self._x(low) + 1, 12), QPointF(self._x(high) - 1, 24))
                painter.drawRoundedRect(step, 2, 2)
            self.point_at(painter, self._x(self._ratio), 11)
            second = 26 + self.fontMetrics().height()
            for ratio in (-MAX_LOG10_LR + 0.5, MAX_LOG10_LR - 0.5):
                self.write(painter, VERBAL_SCALE[-1][1], self._x(ratio), 26, colours.muted)
            self.write(painter, "inconclusive", self._x(0), 26, colours.muted)
            self.write(painter, "Imitation or disguise", 0, second, colours.forged)
            self.write(painter, "Genuine", self.width(), second, colours.genuine)

    def _x(self, log10_lr: float) -> float:
        return self.x_of(min(max(0.5 + log10_lr / MAX_LOG10_LR / 2, 0), 1))


class OwnScores(_Chart):
    """A dot for each reference scored against the others, and a pointer for this signature."""

    def __init__(self) -> None:
        super().__init__("This score among the writer's own", 28, 2)
        self._score = 0.0
        self._own: Sequence[float] = ()

    def present(self, score: float, own: Sequence[float]) -> None:
        self._score, self._own = score, own
        self.setAccessibleDescription(rank_sentence(score, own))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line = theme.colours, self.fontMetrics().height()
        low, high = min([self._score, *self._own]), max([self._score, *self._own])

        def x(score: float) -> float:
            return self.x_of(0.05 + 0.9 * (score - low) / (high - low or 1))

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            axis = line + 18
            painter.setPen(QPen(QColor(colours.border), 2))
            painter.drawLine(QPointF(self.x_of(0), axis), QPointF(self.x_of(1), axis))
            painter.setPen(QColor(colours.panel))
            painter.setBrush(QColor(colours.genuine))
            for score in self._own:
                painter.drawEllipse(QPointF(x(score), axis), 4.5, 4.5)
            self.point_at(painter, x(self._score), axis - 6)
            self.write(painter, "This signature", x(self._score), 1, colours.text)
            self.write(painter, "Less alike", 0, axis + 8, colours.muted)
            self.write(painter, "● References", self.width() / 2, axis + 8, colours.genuine)
            self.write(painter, "More alike", self.width(), axis + 8, colours.muted)


def rank_sentence(score: float, own: Sequence[float]) -> str:
    below = sum(one < score for one in own)
    if below in (0, len(own)):
        return f"It scores {'above' if below else 'below'} all {len(own)} of the references."
    return f"It scores above {below} of the {len(own)} references."
