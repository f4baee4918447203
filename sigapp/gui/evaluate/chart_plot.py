"""A chart on screen."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from sigapp.evaluation.charts import Chart
from sigapp.gui.theme import theme
from sigapp.gui.widgets.plot import Plot

_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine)


class FixedPlot(Plot):
    """A plot with a title and a key, whose range the mouse leaves alone."""

    def __init__(self, name: str, x_label: str, y_label: str, key_at: tuple[int, int]) -> None:
        super().__init__(name, x_label, y_label)
        self.item.setMouseEnabled(False, False)
        key = self.item.addLegend(offset=key_at, verticalSpacing=-6)
        key.setZValue(-1000)  # or it would take the drags that are meant for the operating point
        self.item.showGrid(True, True, 0.15)
        self.item.layout.setContentsMargins(4, 2, 14, 2)

    def wipe(self) -> None:
        """Make ready to draw in the colours of the theme."""
        self.item.clear()
        self.item.setTitle(self.accessibleName(), color=theme.colours.text, bold=True, size="10pt")
        self.item.legend.setLabelTextColor(theme.colours.text)


def draw_chart(plot: FixedPlot, chart: Chart) -> None:
    colours = theme.colours
    plot.wipe()
    for side, axis in (("bottom", chart.x), ("left", chart.y)):
        plot.item.getAxis(side).setTicks([axis.marks])
        plot.item.setLabel(side, axis.label)
    if chart.band:
        shade = QColor(colours.inconclusive)
        shade.setAlpha(36)
        edges = (chart.band.lower, chart.band.upper)
        plot.item.addItem(
            pg.LinearRegionItem(edges, brush=shade, pen=pg.mkPen(None), movable=False)
        )
    for number, line in enumerate(chart.lines):
        pen = pg.mkPen(colours.series[number], width=2, style=_STYLES[number])
        plot.item.plot(line.x, line.y, pen=pen, name=line.name if len(chart.lines) > 1 else None)
    x, y = (axis.place(axis.limits) for axis in (chart.x, chart.y))
    plot.item.setRange(xRange=x, yRange=y, padding=0.04)
