"""A signature as the path of its pen, which no longer depends on the pen or the scanner."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.base import once_per_ink
from sigapp.imaging.ink import Ink

_STEPS_ACROSS = 200  # about as many points lie along a stroke that crosses the whole signature


@dataclass(frozen=True, eq=False)
class PenPath:
    points: Floats  # (x, y) with y downwards, float32, about the centre of gravity
    lengths: Floats  # how much of the path each point stands for

    @property
    def extent(self) -> Floats:
        """Width and height."""
        return np.array([np.ptp(self.points[:, 0]), np.ptp(self.points[:, 1])])

    def turned(self, degrees: float) -> PenPath:
        """Turned anticlockwise, as seen on the page."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return PenPath(self.points @ np.array([[cos, -sin], [sin, cos]], np.float32), self.lengths)

    def fitted(self, size: float) -> PenPath:
        """Scaled so that the longer side measures `size`."""
        scale = size / max(float(self.extent.max()), 1.0)
        return PenPath(self.points * scale, self.lengths * scale)

    def dividers(self, axis: int, percents: tuple[float, ...]) -> Floats:
        """The x (axis 0) or y (axis 1) before which each percentage of the ink lies."""
        order = np.argsort(self.points[:, axis])
        lengths = self.lengths[order]
        passed = np.cumsum(lengths) - lengths / 2
        shares = np.array(percents) / 100
        return np.asarray(np.interp(shares * lengths.sum(), passed, self.points[order, axis]))


@kernel
def _pool(pixels: Ints, height: int, width: int, cell: float) -> Floats:
    """Merge the centre line's pixels cell by cell into rows of (x, y, length)."""
    inked = np.zeros((height + 2, width + 2), np.bool_)
    for index in range(len(pixels)):
        inked[pixels[index, 1] + 1, pixels[index, 0] + 1] = True
    slots = np.full((int(height / cell) + 1, int(width / cell) + 1), -1, np.int32)
    pooled = np.zeros((len(pixels), 3))
    count = 0
    for index in range(len(pixels)):
        x, y = pixels[index, 0], pixels[index, 1]
        # A diagonal step is longer; without this the ink's weight would depend on its direction.
        corners = 0
        for down in (0, 2):
            for across in (0, 2):
                corners += inked[y + down, x + across]
        length = 0.948 + 0.196 * min(corners, 2)
        row, column = int(y / cell), int(x / cell)
        if slots[row, column] < 0:
            slots[row, column] = count
            count += 1
        slot = slots[row, column]
        pooled[slot, 0] += x * length
        pooled[slot, 1] += y * length
        pooled[slot, 2] += length
    pooled[:count, :2] /= pooled[:count, 2:]
    return pooled[:count]


@once_per_ink
def pen_path(ink: Ink) -> PenPath:
    """The thinned strokes in the ink's own pixels, sampled equally finely at any resolution."""
    pixels = ink.centre_line.astype(np.int32)
    span = np.hypot(np.ptp(pixels[:, 0]), np.ptp(pixels[:, 1]))
    height, width = ink.mask.shape
    pooled = _pool(pixels, height, width, max(float(span) / _STEPS_ACROSS, 1.0))
    points, lengths = pooled[:, :2], pooled[:, 2]
    centred = points - lengths @ points / lengths.sum()
    return PenPath(centred.astype(np.float32), lengths.astype(np.float32))
