"""Plots of one retina: its sinograms, a projection, the Viterbi path and the z-scores."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal

from sigapp.arrays import Floats, Ints
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.gui.theme import theme
from sigapp.gui.widgets.plot import Plot

_DASHED = Qt.PenStyle.DashLine
_AMOUNTS = pg.colormap.get("viridis")
_DIFFERENCES = pg.ColorMap([0, 0.5, 1], ["#0b66ad", "#ffffff", "#bd4b00"])
_CURSOR = "#e0409a"  # in neither of the colour maps
_brush = cache(pg.mkBrush)  # pyqtgraph draws a symbol once for each brush object


class _Panel(Plot):
    """A small titled plot. A click reports its x, and the mouse leaves the range alone.

    Its items are made once and refilled, as making them anew would stall the window.
    """

    clicked = Signal(float)

    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(name)
        self._contents: list[Any] = []
        self.setToolTip(f"<p>{explanation}</p>")
        self.view.setAccessibleDescription(explanation)
        self.setMinimumSize(105, 74)
        self.item.setMouseEnabled(False, False)
        self.item.disableAutoRange()
        self.item.layout.setContentsMargins(6, 0, 14, 2)
        self.item.getAxis("left").setWidth(24)
        self.view.scene().sigMouseClicked.connect(self._report)
        theme.changed.connect(self._entitle)
        self._entitle()

    def wipe(self) -> None:
        for content in self._contents:
            content.clear()

    def _holding(self, content: Any) -> Any:
        self._contents.append(content)
        self.item.addItem(content)
        return content

    def _entitle(self) -> None:
        self.item.setTitle(self.accessibleName(), color=theme.colours.text, bold=True, size="9pt")

    def _report(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.item.vb.mapSceneToView(event.scenePos()).x())


class AnglePanel(_Panel):
    """Something laid out by the angle of projection, with a line at the chosen one."""

    def __init__(self, name: str, explanation: str, span: int = 360) -> None:
        super().__init__(name, explanation)
        self._span = span
        self._cursor = pg.InfiniteLine(pen=pg.mkPen(_CURSOR, width=1.5))
        self._cursor.setZValue(1)
        self.item.addItem(self._cursor)
        marks = [(angle, f"{angle}°") for angle in range(0, span + 1, span // 4)]
        self.item.getAxis("bottom").setTicks([marks])
        self.item.setXRange(0, span, padding=0)

    def aim(self, degrees: float) -> None:
        self._cursor.setValue(degrees % self._span)


class SinogramPanel(AnglePanel):
    def __init__(
        self, name: str, explanation: str, span: int = 360, *, signed: bool = False
    ) -> None:
        super().__init__(name, explanation, span)
        self._signed = signed
        self.picture = self._holding(pg.ImageItem(colorMap=_DIFFERENCES if signed else _AMOUNTS))
        self.item.hideAxis("left")
        self.item.layout.setContentsMargins(12, 0, 12, 2)
        self.item.setYRange(0, 1, padding=0)

    def present(self, rows: Floats, top: float) -> None:
        """`rows` has one for each angle, and `top` is the value at the end of the colours."""
        self.picture.setImage(rows.T, levels=(-top if self._signed else 0, top))
        self.picture.setRect(QRectF(0, 0, self._span, 1))


class PathPanel(AnglePanel):
    def __init__(self, states: int) -> None:
        super().__init__(
            "Viterbi path",
            "The state that each projection was matched with. The dashed line is an even pace.",
        )
        self._states = states
        self._even, self.curve = (self._holding(pg.PlotCurveItem()) for _ in range(2))
        marks = [(state, str(state)) for state in (0, states // 2, states - 1)]
        self.item.getAxis("left").setTicks([marks])
        self.item.setYRange(0, states, padding=0.06)

    def present(self, path: Ints) -> None:
        colours, angles = theme.colours, np.arange(len(path)) * 360 / len(path)
        self._even.setData([0, 360], [0, self._states], pen=pg.mkPen(colours.muted, style=_DASHED))
        unbroken = np.append(np.diff(path) >= 0, False)  # no line where the ring closes
        self.curve.setData(angles, path, pen=pg.mkPen(colours.series[0]), connect=unbroken)


class ProjectionPanel(_Panel):
    def __init__(self) -> None:
        super().__init__(
            "Projection",
            "The ink that the beams meet along the arrow, without the gaps and normalised, beside "
            "the mean of the state that it was matched with.",
        )
        key = self.item.addLegend(verSpacing=-6, labelTextSize="8pt")
        key.anchor((0, 0), (0, 0), (0, -8))
        self._expected = self._holding(pg.PlotCurveItem(name="Model"))
        self.curve = self._holding(pg.PlotCurveItem(name="Seen"))
        theme.changed.connect(self._recolour)
        self._recolour()

    def present(self, values: Floats, expected: Floats | None) -> None:
        expected = values[:0] if expected is None else expected
        self.curve.setData(values)
        self._expected.setData(expected)
        top = max(values.max(), expected.max(initial=4))
        self.item.setRange(xRange=(0, len(values)), yRange=(0, 1.25 * float(top)), padding=0)

    def _recolour(self) -> None:
        self._expected.setPen(theme.colours.muted, style=_DASHED)
        self.curve.setPen(theme.colours.series[0])
        for _, name in self.item.legend.items:
            name.setText(name.text, color=theme.colours.text)


class ScoresPanel(_Panel):
    def __init__(self, retinas: int) -> None:
        super().__init__(
            "z-scores",
            "Small dots are the references, the bar is the threshold, and the large mark is this "
            "signature: a disc below the bar accepts, and a cross above it rejects.",
        )
        self._band = pg.LinearRegionItem(pen=pg.mkPen(None), movable=False)
        self.item.addItem(self._band)
        self._references = self._holding(pg.ScatterPlotItem(size=3, pen=None))
        self._thresholds = self._holding(pg.PlotCurveItem())
        self.marks = self._holding(pg.ScatterPlotItem(size=9, pen=None))
        names = [(retina, str(retina or "G")) for retina in range(retinas)]
        self.item.getAxis("bottom").setTicks([names[::3], names])
        self.item.setXRange(-0.6, retinas - 0.4, padding=0)

    def point_out(self, number: int) -> None:
        self._band.setBrush(theme.colours.selection)
        self._band.setRegion((number - 0.5, number + 0.5))

    def present(self, evidence: RadonEvidence) -> None:
        colours, own = theme.colours, evidence.reference_z_scores
        retinas, thresholds = np.arange(len(evidence.z_scores)), evidence.ensemble.thresholds
        self._references.setBrush(colours.disabled)
        self._references.setData(np.tile(retinas, len(own)), own.ravel())
        ends = (retinas[:, None] + (-0.42, 0.42)).ravel()
        pen = pg.mkPen(colours.text, width=1.5)
        self._thresholds.setData(ends, np.repeat(thresholds, 2), connect="pairs", pen=pen)
        brushes = [
            _brush(colours.genuine if vote else colours.forged)
            if retina in evidence.ensemble.members
            else _brush(colours.inconclusive)
            for retina, vote in enumerate(evidence.votes)
        ]
        symbols = ["o" if vote else "x" for vote in evidence.votes]
        self.marks.setData(retinas, evidence.z_scores, symbol=symbols, brush=brushes)
        values = np.concatenate([own.ravel(), thresholds, evidence.z_scores])
        self.item.setYRange(values.min(), values.max(), padding=0.08)
