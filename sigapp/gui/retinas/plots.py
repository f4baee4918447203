"""Plots of one retina: its sinograms, a projection, the Viterbi path and the z-scores."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from sigapp.arrays import Floats, Ints
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.gui.theme import theme
from sigapp.gui.widgets.plot import Plot

_DASHED = Qt.PenStyle.DashLine
_AMOUNTS = pg.colormap.get("viridis")
_DIFFERENCES = pg.ColorMap([0, 0.5, 1], ["#0b66ad", "#ffffff", "#bd4b00"])


class _Panel(Plot):
    """A small titled plot. A click reports its x, and the mouse leaves the range alone."""

    clicked = Signal(float)

    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(name)
        self.setToolTip(f"<p>{explanation}</p>")
        self.view.setAccessibleDescription(explanation)
        self.setMinimumSize(150, 110)
        self.item.setMouseEnabled(False, False)
        self.item.layout.setContentsMargins(6, 0, 14, 2)
        self.item.getAxis("left").setWidth(24)
        self.view.scene().sigMouseClicked.connect(self._report)

    def wipe(self) -> None:
        self.item.clear()
        self.item.setTitle(self.accessibleName(), color=theme.colours.text, bold=True, size="9pt")

    def _report(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.item.vb.mapSceneToView(event.scenePos()).x())


class AnglePanel(_Panel):
    """Something laid out by the angle of projection, with a line at the chosen one."""

    def __init__(self, name: str, explanation: str, span: int = 360) -> None:
        super().__init__(name, explanation)
        self._span = span
        self._cursor = pg.InfiniteLine()
        self._cursor.setZValue(1)
        marks = [(angle, f"{angle}°") for angle in range(0, span + 1, span // 4)]
        self.item.getAxis("bottom").setTicks([marks])
        self.item.setXRange(0, span, padding=0)

    def wipe(self) -> None:
        super().wipe()
        self._cursor.setPen(theme.colours.series[1], width=1.5)
        self.item.addItem(self._cursor)

    def aim(self, degrees: float) -> None:
        self._cursor.setValue(degrees % self._span)


class SinogramPanel(AnglePanel):
    def __init__(self, name: str, explanation: str, span: int = 360) -> None:
        super().__init__(name, explanation, span)
        self.rows: Floats | None = None
        self.item.hideAxis("left")
        self.item.layout.setContentsMargins(12, 0, 16, 2)
        self.item.setYRange(0, 1, padding=0)

    def wipe(self) -> None:
        super().wipe()
        self.rows = None

    def present(self, rows: Floats, top: float, *, signed: bool = False) -> None:
        """`rows` has one for each angle, and `top` is the value at the end of the colours."""
        self.wipe()
        self.rows = rows
        image = pg.ImageItem(rows.T, levels=(-top if signed else 0, top))
        image.setColorMap(_DIFFERENCES if signed else _AMOUNTS)
        image.setRect(QRectF(0, 0, self._span, 1))
        self.item.addItem(image)


class PathPanel(AnglePanel):
    def __init__(self) -> None:
        super().__init__(
            "Viterbi path",
            "The state that each projection was matched with. The dashed line is an even pace.",
        )

    def present(self, path: Ints, states: int) -> None:
        self.wipe()
        self.item.plot([0, 360], [0, states], pen=pg.mkPen(theme.colours.muted, style=_DASHED))
        unbroken = np.append(np.diff(path) >= 0, False)  # no line where the ring closes
        pen = pg.mkPen(theme.colours.series[0], width=2)
        self.item.plot(np.arange(len(path)) * 360 / len(path), path, pen=pen, connect=unbroken)
        marks = [(state, str(state)) for state in (0, states // 2, states - 1)]
        self.item.getAxis("left").setTicks([marks])
        self.item.setYRange(0, states, padding=0.06)


class ProjectionPanel(_Panel):
    def __init__(self) -> None:
        super().__init__(
            "Projection",
            "The ink that the beams meet along the arrow, without the gaps and normalised, beside "
            "the mean of the state that it was matched with.",
        )
        self.item.addLegend(colCount=2, labelTextSize="8pt").anchor((0, 0), (0, 0), (0, -8))
        self.values: Floats | None = None

    def wipe(self) -> None:
        super().wipe()
        self.item.legend.setLabelTextColor(theme.colours.text)
        self.values = None

    def present(self, values: Floats, expected: Floats | None) -> None:
        self.wipe()
        self.values, colours = values, theme.colours
        if expected is not None:
            self.item.plot(expected, pen=pg.mkPen(colours.muted, style=_DASHED), name="Model")
        self.item.plot(values, pen=pg.mkPen(colours.series[0]), name="Seen")
        top = max(float(values.max()), 0 if expected is None else float(expected.max()), 4)
        self.item.setRange(xRange=(0, len(values)), yRange=(0, 1.25 * top), padding=0)


class ScoresPanel(_Panel):
    def __init__(self) -> None:
        super().__init__(
            "z-scores by retina",
            "Small dots are the references, the bar is the threshold, and the large mark is this "
            "signature: a disc below the bar accepts, and a cross above it rejects.",
        )

    def present(self, evidence: RadonEvidence, number: int) -> None:
        self.wipe()
        colours, own = theme.colours, evidence.reference_z_scores
        retinas, thresholds = np.arange(len(evidence.z_scores)), evidence.ensemble.thresholds
        band = pg.LinearRegionItem(
            (number - 0.5, number + 0.5), brush=colours.selection, pen=pg.mkPen(None), movable=False
        )
        self.item.addItem(band)
        faint = QColor(colours.muted)
        faint.setAlpha(130)
        across = np.tile(retinas, len(own))
        self.item.addItem(pg.ScatterPlotItem(across, own.ravel(), size=3, pen=None, brush=faint))
        ends = (retinas[:, None] + (-0.42, 0.42)).ravel()
        pen = pg.mkPen(colours.text, width=1.5)
        self.item.plot(ends, np.repeat(thresholds, 2), connect="pairs", pen=pen)
        brushes = [
            (colours.genuine if vote else colours.forged)
            if retina in evidence.ensemble.members
            else colours.inconclusive
            for retina, vote in enumerate(evidence.votes)
        ]
        symbols = ["o" if vote else "x" for vote in evidence.votes]
        marks = pg.ScatterPlotItem(retinas, evidence.z_scores, symbol=symbols, size=9, pen=None)
        marks.setBrush(brushes)
        self.item.addItem(marks)
        names = [(retina, str(retina or "G")) for retina in retinas.tolist()]
        self.item.getAxis("bottom").setTicks([names[::3], names])
        values = np.concatenate([own.ravel(), thresholds, evidence.z_scores])
        self.item.setXRange(-0.6, len(retinas) - 0.4, padding=0)
        self.item.setYRange(values.min(), values.max(), padding=0.08)
