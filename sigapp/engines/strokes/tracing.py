"""Follows the centre line into smooth, evenly sampled strokes, whatever pen drew them."""

from dataclasses import dataclass, fields, replace

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.inking import inking, on_the_ridge
from sigapp.imaging.ink import Ink

RADIUS = 64.0
"""A signature's root-mean-square radius, in the units that this engine measures in."""

_SMOOTHING = 0.6  # units; enough to hide the pixel grid and little enough to keep tremor
_SHORTEST_SPUR = 0.8  # pen widths; a shorter side branch is an artefact of thinning
_MOST_SAMPLES = 6000


@dataclass(frozen=True, eq=False)
class Trace:
    """Samples about one unit apart, stroke after stroke."""

    places: Floats  # n x 2, about the centre of the signature
    headings: Floats  # radians; which way along the stroke is unknown
    lengths: Floats  # of stroke that each sample stands for
    ends: Floats  # 1 where the pen started or stopped
    joined: Bools  # whether each continues the one before it; with one more, false, at the end
    inking: Floats  # n x 3: amount, darkness and width, from 0 where lightest to 1 where heaviest
    unsure: Floats  # 1 where foreign ink lies on or beside the stroke
    to_ink: Floats  # 2 x 3 affine map from `places` to the ink's pixels

    def turned(self, angle: float) -> Trace:
        """Turned from the x axis towards the y axis: clockwise on the page."""
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]], np.float32)
        return replace(
            self,
            places=self.places @ turn.T,
            headings=self.headings + np.float32(angle),
            to_ink=np.column_stack([self.to_ink[:, :2] @ turn.T, self.to_ink[:, 2]]),
        )

    def moved(self, scale: float, shift: Floats) -> Trace:
        """Scaled about the centre, and then shifted."""
        linear, factor = self.to_ink[:, :2] / scale, np.float32(scale)
        return replace(
            self,
            places=self.places * factor + shift,
            lengths=self.lengths * factor,
            to_ink=np.column_stack([linear, self.to_ink[:, 2] - linear @ shift]),
        )

    def only(self, kept: Bools) -> Trace:
        """These samples, where they lie."""
        joined = np.append((self.joined[:-1] & np.roll(kept, 1))[kept], False)
        return replace(self, joined=joined, **{n: getattr(self, n)[kept] for n in BY_SAMPLE})

    def centred(self) -> Trace:
        """As a signature with its own centre and size."""
        scale = RADIUS / max(_radius(self.places, self.lengths), 1.0)
        return self.moved(scale, -scale * np.average(self.places, axis=0, weights=self.lengths))


BY_SAMPLE = [field.name for field in fields(Trace) if field.name not in ("joined", "to_ink")]


@once_per_ink
def trace(ink: Ink) -> Trace:
    pixels = ink.centre_line
    unit = max(_radius(pixels, np.ones(len(pixels))), 1.0) / RADIUS
    step = max(unit, 1.2 * len(pixels) / _MOST_SAMPLES)
    links = _link(pixels.astype(np.int32), ink.mask.shape[1])
    passes = round(2 * max(_SMOOTHING * unit, 1.2) ** 2)
    samples = _follow(on_the_ridge(ink), links, _SHORTEST_SPUR * ink.pen_width, passes, step)
    places, (headings, lengths, ends, joined) = samples[:, :2], samples[:, 2:].T.copy()
    # Counted along the strokes, the centre and size do not favour the pixel grid's axes.
    centre = np.average(places, axis=0, weights=lengths)
    unit = max(_radius(places, lengths), 1.0) / RADIUS
    to_ink = np.array([[unit, 0, centre[0]], [0, unit, centre[1]]])
    x, y = np.rint(places).astype(int).clip(0, np.subtract(ink.mask.shape[::-1], 1)).T
    return Trace(
        (places - centre) / unit,
        headings,
        lengths / unit,
        ends,
        np.append(joined > 0, False),
        inking(ink, places),
        np.zeros_like(ends) if ink.unsure is None else ink.unsure[y, x].astype(np.float32),
        to_ink,
    )


def _radius(places: Floats, weights: Floats) -> float:
    share = weights / weights.sum()
    return float(np.sqrt((share @ np.square(places - share @ places)).sum()))


@kernel
def _link(pixels: Ints, width: int) -> Ints:
    """Each pixel's neighbours on the line, padded with -1. The pixels are in raster order."""
    links = np.full((len(pixels), 5), -1, np.int32)
    degree = np.zeros(len(pixels), np.int32)
    above, here = np.full(width + 2, -1, np.int32), np.full(width + 2, -1, np.int32)
    for index in range(len(pixels)):
        x, y = pixels[index, 0] + 1, pixels[index, 1]
        if index and y != pixels[index - 1, 1]:
            above, here = here, above
        here[x] = index
        west, north = here[x - 1], above[x]
        has_west = west >= 0 and pixels[west, 1] == y
        has_north = north >= 0 and pixels[north, 1] == y - 1
        following = min(index + 1, len(pixels) - 1)
        has_east = pixels[following, 1] == y and pixels[following, 0] == x
        # A diagonal counts only where no two square steps join the same pixels.
        others = (west, north, above[x - 1], above[x + 1])
        open_ways = (True, True, not (has_west or has_north), not (has_east or has_north))
        for way in range(4):
            other = others[way]
            if open_ways[way] and other >= 0 and pixels[other, 1] == y - (way > 0):
                links[index, degree[index]], links[other, degree[other]] = other, index
                degree[index] += 1
                degree[other] += 1
    return links


@kernel
def _follow(pixels: Floats, links: Ints, spur: float, passes: int, step: float) -> Floats:
    """Rows of x, y, heading, length, end and join along each path between junctions and ends."""
    count = len(pixels)
    degree = (links >= 0).sum(axis=1)
    walked = np.zeros(count, np.bool_)
    path = np.empty((count + 1, 2), np.float32)
    rows = np.zeros((int(4 * count / step) + 3 * count + 2, 6), np.float32)
    filled = 0
    for sweep in range(2):  # the second finds closed loops, which have no end to start from
        for start in range(count):
            if walked[start] or (degree[start] == 2) != (sweep == 1):
                continue
            walked[start] = True
            if degree[start] == 0:
                rows[filled, :2], rows[filled, 3], rows[filled, 4] = pixels[start], step / 4, 2
                filled += 1
            for at in links[start, : degree[start]]:
                if walked[at]:
                    continue
                before, size = start, 2
                path[0], path[1] = pixels[start], pixels[at]
                while degree[at] == 2 and not walked[at]:
                    walked[at] = True
                    before, at = at, links[at, 0] + links[at, 1] - before
                    path[size, 0], path[size, 1] = pixels[at, 0], pixels[at, 1]
                    size += 1
                free_start, free_end = degree[start] == 1, degree[at] == 1
                if free_start != free_end and size < spur and count > 8 * spur:
                    continue
                added = _resample(path[:size], passes, step, rows[filled:])
                rows[filled, 4] += free_start
                rows[filled + added - 1, 4] += free_end
                filled += added
    return rows[:filled]


@kernel
def _resample(path: Floats, passes: int, step: float, rows: Floats) -> int:
    """Smooth the path in place, write even samples of it to `rows`, and return their number."""
    for axis in range(2):
        for _ in range(passes):
            before = path[0, axis]
            for index in range(1, len(path) - 1):
                current = path[index, axis]
                path[index, axis] = (before + 2 * current + path[index + 1, axis]) / 4
                before = current
    along = np.zeros(len(path))
    for index in range(1, len(path)):
        dx, dy = path[index, 0] - path[index - 1, 0], path[index, 1] - path[index - 1, 1]
        along[index] = along[index - 1] + np.sqrt(dx * dx + dy * dy) + 1e-4
    pieces = max(1, round(along[-1] / step))
    length = along[-1] / pieces
    x0, y0, index = path[0, 0], path[0, 1], 1
    for piece in range(pieces):
        target = length * (piece + 1)
        while index < len(path) - 1 and along[index] < target:
            index += 1
        back = (along[index] - target) / (along[index] - along[index - 1])
        x1 = path[index, 0] + back * (path[index - 1, 0] - path[index, 0])
        y1 = path[index, 1] + back * (path[index - 1, 1] - path[index, 1])
        rows[piece, 0], rows[piece, 1] = (x0 + x1) / 2, (y0 + y1) / 2
        rows[piece, 2], rows[piece, 3] = np.arctan2(y1 - y0, x1 - x0), length
        rows[piece, 5] = piece > 0
        x0, y0 = x1, y1
    return pieces
