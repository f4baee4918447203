"""ROC, DET and Tippett plots as plain data, for the window and for files alike."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from sigapp.arrays import Floats
from sigapp.evaluation.corpus import Kind
from sigapp.evaluation.metrics import Roc, roc
from sigapp.evaluation.trials import Outcomes
from sigapp.verdict.scale import MAX_LOG10_LR, Band

_MOST_POINTS = 1500
_RAREST = 0.0005  # where a DET plot ends


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: tuple[float, ...]
    limits: tuple[float, float]
    percent: bool = True
    deviates: bool = False  # spaced as normal deviates, on which normal scores give straight lines

    def place(self, values: ArrayLike) -> Floats:
        """Where these values lie along the axis."""
        if not self.deviates:
            return np.asarray(values, dtype=np.float64)
        shares = np.clip(values, self.limits[0], 1 - self.limits[0])
        return np.asarray(np.vectorize(NormalDist().inv_cdf, otypes=[float])(shares))

    @property
    def marks(self) -> list[tuple[float, str]]:
        """The place and text of each tick."""
        texts = [f"{tick * 100 if self.percent else tick:g}" for tick in self.ticks]
        return list(zip(self.place(self.ticks).tolist(), texts, strict=True))


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    x: Floats  # as placed
    y: Floats


@dataclass(frozen=True, eq=False)
class Chart:
    name: str
    x: Axis
    y: Axis
    lines: tuple[Line, ...]
    band: Band | None = None  # shaded along x

    @classmethod
    def of(cls, name: str, x: Axis, y: Axis, lines: list[Line], band: Band | None) -> Chart:
        def placed(line: Line) -> Line:
            kept = np.linspace(0, len(line.x) - 1, min(len(line.x), _MOST_POINTS)).astype(int)
            return Line(line.name, x.place(line.x[kept]), y.place(line.y[kept]))

        return cls(name, x, y, tuple(map(placed, lines)), band)


_ACCEPTED = "Skilled forgeries accepted (%)"
_FIFTHS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_DET_TICKS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.4)


def pooled_roc(outcomes: Outcomes, values: Floats) -> Roc:
    """Over all corpora at one threshold, weighted as in a fit."""
    kinds = Kind.GENUINE, Kind.SKILLED
    genuine, skilled = (values[outcomes.of(kind)] for kind in kinds)
    return roc(genuine, skilled, *map(outcomes.weights, kinds))


def roc_chart(outcomes: Outcomes) -> Chart:
    x, y = Axis(_ACCEPTED, _FIFTHS, (0, 1)), Axis("Genuine accepted (%)", _FIFTHS, (0, 1))
    return Chart.of("ROC", x, y, _by_corpus(outcomes, lambda rejects: 1 - rejects), None)


def det_chart(outcomes: Outcomes) -> Chart:
    x, y = (
        Axis(label, _DET_TICKS, (_RAREST, 0.6), deviates=True)
        for label in (_ACCEPTED, "Genuine rejected (%)")
    )
    return Chart.of("DET", x, y, _by_corpus(outcomes, lambda rejects: rejects), None)


def tippett_chart(outcomes: Outcomes, band: Band) -> Chart:
    curve, edge = pooled_roc(outcomes, outcomes.log10_lr), int(MAX_LOG10_LR)
    x = Axis("log10 likelihood ratio", tuple(range(-edge, edge + 1)), (-edge, edge), percent=False)
    y = Axis("At this ratio or above (%)", _FIFTHS, (0, 1))
    # Each share holds up to its own threshold, and then steps down.
    steps = np.repeat([-edge, *curve.thresholds[:-1], edge], 2)[1:-1]
    shares = {"Genuine": 1 - curve.false_rejects, "Skilled forgeries": curve.false_accepts}
    lines = [Line(name, steps, np.repeat(share, 2)) for name, share in shares.items()]
    return Chart.of("Tippett", x, y, lines, band)


def _by_corpus(outcomes: Outcomes, height: Callable[[Floats], Floats]) -> list[Line]:
    parts = {name: outcomes[outcomes.corpus == name] for name in outcomes.corpora}
    curves = {name: pooled_roc(part, part.score) for name, part in parts.items()}
    return [Line(name, c.false_accepts, height(c.false_rejects)) for name, c in curves.items()]
