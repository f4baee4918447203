"""The flexible grid, and the ink that each retina sees."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats, kernel
from sigapp.engines.pen_path import PenPath
from sigapp.engines.radon_hmm.settings import Settings

GLOBAL = 0


@dataclass(frozen=True, eq=False)
class Retina:
    points: Floats  # (x, y) from the retina's centre
    lengths: Floats
    radius: float  # no point lies further out
    dimension: int  # the length of one observation


@dataclass(frozen=True, eq=False)
class Zoning:
    trace: PenPath  # upright, and scaled to the settings' size
    rows: Floats  # the y of each horizontal line
    columns: Floats  # the x of each vertical line
    settings: Settings

    def centre(self, number: int) -> tuple[float, float]:
        if number == GLOBAL:
            return 0.0, 0.0
        row, column = divmod(number - 1, len(self.columns))
        return float(self.columns[column]), float(self.rows[row])

    def retina(self, number: int) -> Retina:
        if number == GLOBAL:
            return global_retina(self.trace, self.settings)
        radius = self.settings.radius
        seen = _within(self.trace.points, self.trace.lengths, self.centre(number), radius)
        return Retina(*seen, radius, 2 * radius)


@kernel
def _within(
    points: Floats, lengths: Floats, centre: tuple[float, float], radius: int
) -> tuple[Floats, Floats]:
    seen, seen_lengths, count = np.empty_like(points), np.empty_like(lengths), 0
    for index in range(len(points)):
        x, y = points[index, 0] - centre[0], points[index, 1] - centre[1]
        if x * x + y * y <= radius * radius:
            seen[count, 0], seen[count, 1], seen_lengths[count] = x, y, lengths[index]
            count += 1
    return seen[:count], seen_lengths[:count]


def global_retina(trace: PenPath, settings: Settings) -> Retina:
    radius = float(np.hypot(trace.points[:, 0], trace.points[:, 1]).max())
    return Retina(trace.points, trace.lengths, radius, settings.size)


def zone(trace: PenPath, settings: Settings) -> Zoning:
    """Scale an upright signature and lay the grid over it."""
    trace = trace.fitted(settings.size)
    rows, columns = trace.dividers(1, settings.rows), trace.dividers(0, settings.columns)
    return Zoning(trace, rows, columns, settings)
