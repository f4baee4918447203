"""The ROC, DET and Tippett plots, with one operating point that moves on all three."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from sigapp.arrays import Floats
from sigapp.gui.evaluate.chart_plot import FixedPlot, draw_chart
from sigapp.gui.evaluate.work import Run
from sigapp.gui.theme import theme
from sigapp.gui.widgets.basic import button, card, label, named, row
from sigapp.verdict.scale import odds

_NAMES = ("ROC", "DET", "Tippett")


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self._tracks: list[Floats] = []  # the place of each threshold on the ROC and the DET
        self.markers: list[pg.TargetItem] = []
        self.cursor_line: pg.InfiniteLine | None = None
        self.plots: list[FixedPlot] = []
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Operating point")
        self.slider.valueChanged.connect(self._show_point)
        self.accepted, self.rejected = label(role="title"), label(role="title")
        self.threshold = label(role="muted", wrap=True)
        self.equal_button = button("Equal Errors", self._to_equal_errors)
        self._grid = self._arrange()
        self.setLayout(self._grid)
        # One plot at a time, since making all three at once would hold up the window.
        self._builder = QTimer(self, interval=30)
        self._builder.timeout.connect(self._add_plot)
        self._builder.start()
        theme.changed.connect(self._draw)

    def present(self, run: Run) -> None:
        while self._builder.isActive():
            self._add_plot()
        self._run = run
        accepts, rejects = run.roc.false_accepts, run.roc.false_rejects
        self._tracks = [
            np.column_stack([chart.x.place(accepts), chart.y.place(heights)])
            for chart, heights in zip(run.charts, (1 - rejects, rejects), strict=False)
        ]
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(accepts) - 1)
            self.slider.setPageStep(max(len(accepts) // 20, 1))
            self._to_equal_errors()
        self._draw()

    def _arrange(self) -> QGridLayout:
        readings = QGridLayout()
        readings.setColumnStretch(1, 1)
        captions = ("of skilled forgeries accepted", "of genuine signatures rejected")
        for line, reading in enumerate((self.accepted, self.rejected)):
            reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            reading.setMinimumWidth(72)
            readings.addWidget(reading, line, 0)
            readings.addWidget(label(captions[line]), line, 1)
        advice = label("Drag the point on any plot. It changes no verdict.", "muted", wrap=True)
        controls = row(self.slider, self.equal_button)
        panel = card(readings, self.threshold, controls, advice, None, title="Operating point")
        grid = QGridLayout()
        grid.setContentsMargins(0, 8, 0, 0)
        grid.setSpacing(8)
        grid.addWidget(panel, 1, 1)
        for half in range(2):
            grid.setRowStretch(half, 1)
            grid.setColumnStretch(half, 1)
        return grid

    def _add_plot(self) -> None:
        place = len(self.plots)
        self.plots.append(FixedPlot(_NAMES[place], "", "", (4, -4)))
        self._grid.addWidget(self.plots[place], *divmod(place, 2))
        self.plots[place].view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the slider takes the keys
        if len(self.plots) == len(_NAMES):
            self._builder.stop()

    def _to_equal_errors(self) -> None:
        if self._run:
            roc = self._run.roc
            self.slider.setValue(int(np.searchsorted(roc.thresholds, roc.equal_error_threshold)))

    def _draw(self) -> None:
        if self._run is None:
            return
        for plot, chart in zip(self.plots, self._run.charts, strict=True):
            draw_chart(plot, chart)
        pen, hover = (pg.mkPen(c, width=2) for c in (theme.colours.text, theme.colours.accent))
        self.markers = [pg.TargetItem(size=11, pen=pen, hoverPen=hover) for _ in self._tracks]
        for plot, marker, track in zip(self.plots, self.markers, self._tracks, strict=False):
            plot.item.addItem(marker)
            marker.sigPositionChanged.connect(partial(self._follow_marker, track))
        self.cursor_line = pg.InfiniteLine(pen=pen, hoverPen=hover, movable=True)
        self.cursor_line.sigDragged.connect(self._follow_line)
        self.plots[-1].item.addItem(self.cursor_line)
        self._show_point()

    def _follow_marker(self, track: Floats, marker: pg.TargetItem) -> None:
        self._move_to(np.square(track - (marker.pos().x(), marker.pos().y())).sum(axis=1))

    def _follow_line(self, line: pg.InfiniteLine) -> None:
        if self._run:
            self._move_to(np.abs(self._run.ratios - line.value()))

    def _move_to(self, distances: Floats) -> None:
        self.slider.setValue(int(np.argmin(distances)))
        self._show_point()  # back onto the curve, even if the nearest threshold is the same

    def _show_point(self) -> None:
        if self._run is None or self.cursor_line is None:
            return
        index, roc = self.slider.value(), self._run.roc
        for marker, track in zip(self.markers, self._tracks, strict=True):
            with QSignalBlocker(marker):
                marker.setPos(*track[index].tolist())
        ratio = float(self._run.ratios[index])
        self.cursor_line.setValue(ratio)
        self.accepted.setText(f"{roc.false_accepts[index]:.1%}")
        self.rejected.setText(f"{roc.false_rejects[index]:.1%}")
        self.threshold.setText(
            f"if every score from {roc.thresholds[index]:.3g} up is accepted, "
            f"which is a ratio of about {odds(ratio)}."
        )
        self.slider.setAccessibleDescription(
            f"{self.accepted.text()} of skilled forgeries accepted, "
            f"{self.rejected.text()} of genuine signatures rejected"
        )
