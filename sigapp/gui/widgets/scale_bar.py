"""The scale bar on a picture whose resolution is known."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sigapp.report.scale_bar import MM_PER_INCH, scale_bar


def draw_scale_bar(painter: QPainter, area: QRectF, dpi: float) -> None:
    """In the bottom left corner. `dpi` is in the painter's own units."""
    length, text = scale_bar(dpi / MM_PER_INCH, min(area.width() / 5, 120))
    painter.save()
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.85)
    painter.setFont(font)
    metrics = painter.fontMetrics()
    width = length + metrics.horizontalAdvance(text) + 12
    ground = QRectF(area.left(), area.bottom() - metrics.height(), width, metrics.height())
    painter.fillRect(ground, QColor(255, 255, 255, 190))
    painter.fillRect(QRectF(ground.left() + 3, ground.center().y() - 1, length, 3), "black")
    painter.setPen("black")
    painter.drawText(ground.adjusted(length + 8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
    painter.restore()
