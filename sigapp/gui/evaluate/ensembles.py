"""The first paper's selection: candidate ensembles in ROC space, and error against size."""

from __future__ import annotations  # or dataclasses would load the lazy imports

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sigapp.arrays import Floats
from sigapp.evaluation.corpus import Kind
from sigapp.evaluation.metrics import Roc, roc
from sigapp.gui.evaluate.chart_plot import FixedPlot
from sigapp.gui.evaluate.work import Run
from sigapp.gui.theme import theme
from sigapp.gui.widgets.basic import column, label, row
from sigapp.progress import Progress
from sigapp.words import counted
lazy from sigapp.engines.radon_hmm.zoning import GLOBAL
lazy from sigapp.evaluation.ensembles import ErrorBySize, candidates_in_roc, error_by_size

ENGINE = "radon-hmm"

_SHUFFLES = 3
_MOST_POINTS = 600


@dataclass(frozen=True, eq=False)
class Selection:
    """Places in ROC space are percentages: (skilled forgeries accepted, genuine accepted)."""

    tried: int
    candidates: Floats  # an even sample of the distinct places
    single: Floats  # the ensembles of one retina
    selected: Floats
    members: tuple[int, ...]
    global_curve: Roc
    by_size: ErrorBySize


def select(run: Run, false_accepts: float | None, progress: Progress) -> Selection:
    trials = run.evaluation.outcomes[run.against_skilled]
    measures, genuine = trials.measures, trials.of(Kind.GENUINE)
    by_size = error_by_size(
        measures, genuine, trials.writer_ids, shuffles=_SHUFFLES, progress=progress
    )
    cloud = candidates_in_roc(measures, genuine, false_accepts)
    places = 100 * np.column_stack([cloud.false_accepts, cloud.true_accepts])
    distinct = np.unique(places, axis=0)
    return Selection(
        len(places),
        distinct[:: len(distinct) // _MOST_POINTS + 1],
        places[cloud.sizes == 1],
        places[[cloud.selected]],
        cloud.members,
        roc(-measures[genuine, GLOBAL], -measures[~genuine, GLOBAL]),
        by_size,
    )


class Ensembles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._selection: Selection | None = None
        self.cloud = FixedPlot(
            "Candidate ensembles",
            "Skilled forgeries accepted (%)",
            "Genuine accepted (%)",
            (-4, -4),
        )
        self.sizes = FixedPlot(
            "Error against size", "Retinas in the ensemble", "Error on unseen writers (%)", (4, -4)
        )
        self.summary = label(wrap=True)
        layout = column(row(self.cloud, self.sizes), self.summary)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        theme.changed.connect(self._draw)

    def clear(self) -> None:
        self._selection = None
        self.summary.clear()
        self.cloud.wipe()
        self.sizes.wipe()

    def present(self, selection: Selection) -> None:
        self._selection, by_size = selection, selection.by_size
        members = ", ".join(str(member or "global") for member in selection.members)
        self.summary.setText(
            f"Of {selection.tried:,} ensembles, each at its best threshold, the best here "
            f"has {counted(len(selection.members), 'retina')}: {members}. Chosen on two thirds of "
            f"the writers and tried on the rest, an ensemble errs on {by_size.selected:.1%} of "
            f"signatures, and the global retina alone on {by_size.global_alone:.1%}."
        )
        self._draw()

    def _draw(self) -> None:
        if self._selection:
            self._draw_cloud(self._selection)
            self._draw_sizes(self._selection.by_size)

    def _draw_cloud(self, selection: Selection) -> None:
        colours, plot, curve = theme.colours, self.cloud.item, selection.global_curve
        self.cloud.wipe()
        pen = pg.mkPen(colours.muted, width=1.5, style=Qt.PenStyle.DashLine)
        heights = 100 - 100 * curve.false_rejects
        plot.plot(100 * curve.false_accepts, heights, pen=pen, name="Global retina")
        for name, places, symbol, size, colour in (
            ("Ensembles", selection.candidates, "o", 4, colours.series[0]),
            ("Single retinas", selection.single, "t1", 9, colours.series[2]),
            ("Selected", selection.selected, "star", 18, colours.series[1]),
        ):
            points = pg.ScatterPlotItem(*places.T, symbol=symbol, size=size, name=name)
            points.setPen(None)
            points.setBrush(colour)
            plot.addItem(points)
        places = np.concatenate([selection.candidates, selection.single])
        reach = min(max(1.5 * np.abs(places - (0, 100)).max(), 10), 100)
        plot.setRange(xRange=(0, reach), yRange=(100 - reach, 100), padding=0.04)

    def _draw_sizes(self, by_size: ErrorBySize) -> None:
        colours, plot = theme.colours, self.sizes.item
        self.sizes.wipe()
        ends, colour = (by_size.sizes[0], by_size.sizes[-1]), colours.series[0]
        pen = pg.mkPen(colours.muted, width=1.5, style=Qt.PenStyle.DashLine)
        plot.plot(ends, [100 * by_size.global_alone] * 2, pen=pen, name="Global retina alone")
        marks = {"symbol": "o", "symbolSize": 7, "symbolPen": None, "symbolBrush": colour}
        pen = pg.mkPen(colour, width=2)
        plot.plot(by_size.sizes, 100 * by_size.errors, pen=pen, name="Best of each size", **marks)
        plot.getAxis("bottom").setTicks([[(size, str(size)) for size in by_size.sizes]])
        top = max(110 * by_size.errors.max(), 110 * by_size.global_alone, 1)
        plot.setRange(xRange=ends, yRange=(0, top), padding=0.04)
