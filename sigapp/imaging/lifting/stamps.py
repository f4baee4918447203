"""Recognises the border of a stamp: a true circle, oval or rectangle, at any angle."""

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.imaging.lifting.strokes import Strokes
from sigapp.solving import solve

_DRAWS = np.random.default_rng(0).random((1500, 3))  # fixed, so that a scan always lifts alike
_FIVES = np.random.default_rng(1).random((600, 5))
_ROUND = np.exp(2j * np.pi * (np.arange(64) * 27 % 64) / 64)  # scattered, to fail early


def find_stamp(strokes: Strokes) -> Floats | None:
    """For each pixel of the marks, how far inside a stamp's border it lies; negative outside."""
    marks = strokes.marks
    smallest = max(0.09 * max(marks.bounds[2:]), 11 * strokes.pen, 24)
    x, y, radius = _circle(strokes.mask, marks.x, marks.y, _DRAWS, _ROUND, smallest)
    if radius:
        from_centre: Floats = np.hypot(marks.x - x, marks.y - y)
        return radius - from_centre
    corner, side, end = _rectangle(strokes.mask, marks.x, marks.y, _DRAWS, smallest)
    if side:
        place = (marks.x + 1j * marks.y - corner - (side + end) / 2) * abs(side) / side
        return np.minimum(abs(side) / 2 - np.abs(place.real), abs(end) / 2 - np.abs(place.imag))
    return _oval(strokes, smallest)


def _oval(strokes: Strokes, smallest: float) -> Floats | None:
    """A border encloses its words, so much of it is the outside of the mark that holds it."""
    marks = strokes.marks
    for index in np.argsort(-marks.extent)[:3]:
        if marks.extent[index] < 2 * smallest:
            break
        own = slice(marks.starts[index], marks.starts[index] + marks.area[index])
        x, y = marks.x[own], marks.y[own]
        outside = np.append(_row_ends(x, y) @ (1, 1j), _row_ends(y, x) @ (1j, 1))
        centre, turn, a, b = _ellipse(strokes.mask, outside, _FIVES, _ROUND, smallest, strokes.pen)
        if a:
            place = (marks.x + 1j * marks.y - centre) / turn
            radius = np.hypot(place.real / a, place.imag / b)
            steepness = np.hypot(place.real / a**2, place.imag / b**2)
            return np.asarray((1 - radius) * (radius + 1e-6) / (steepness + 1e-6 / b))
    return None


@kernel
def _row_ends(xs: Ints, ys: Ints) -> Ints:
    """The first and last pixel in each row of a mark."""
    top = ys.min()
    ends = np.zeros((ys.max() - top + 1, 2, 2), np.int32)
    ends[:, 0, 0] = 1 << 30
    for index in range(len(xs)):
        row, x, y = ys[index] - top, xs[index], ys[index]
        ends[row, 0, 0], ends[row, 1, 0] = min(ends[row, 0, 0], x), max(ends[row, 1, 0], x)
        ends[row, 0, 1] = ends[row, 1, 1] = y
    return ends.reshape(-1, 2)


@kernel
def _ellipse(
    mask: Bools, outside: np.ndarray, draws: Floats, round_: np.ndarray, smallest: float, pen: float
) -> tuple[complex, complex, float, float]:
    """Try ellipses through five points of the outside, for one that is inked all the way round.

    Returns its centre, direction and half axes; zeros if there is none.
    """
    middle, systems = outside.mean(), np.empty((5, 6, len(draws)))
    for draw in range(len(draws)):
        # A x² + B xy + C y² + D x + E y = 1, about a point that is likely to be inside.
        for row in range(5):
            point = outside[int(draws[draw, row] * len(outside))] - middle
            x, y = point.real, point.imag
            for column, term in enumerate((x * x, x * y, y * y, x, y, 1.0)):
                systems[row, column, draw] = term
    for conic in solve(systems):
        xx, xy, yy = conic[0], conic[1] / 2, conic[2]
        determinant = xx * yy - xy * xy
        if not determinant > 0:
            continue
        x = (xy * conic[4] - yy * conic[3]) / (2 * determinant)
        y = (xy * conic[3] - xx * conic[4]) / (2 * determinant)
        level, split = 1 + xx * x * x + 2 * xy * x * y + yy * y * y, np.hypot(xx - yy, 2 * xy)
        across, along = (
            np.sqrt(2 * level / (xx + yy + split)),
            np.sqrt(2 * level / (xx + yy - split)),
        )
        # The points are on the outer edge of the line.
        a, b = across - 0.4 * pen, along - 0.4 * pen
        if not (smallest < 2 * min(a, b) and max(a, b) < 4 * min(a, b)):
            continue
        centre, turn = middle + complex(x, y), np.exp(0.5j * np.arctan2(2 * xy, xx - yy))
        gaps = 0
        for index in range(len(round_)):
            spoke = complex(a * round_[index].real, b * round_[index].imag)
            gaps += not _is_inked(mask, centre + turn * spoke)
            if gaps > 1 + index // 20:
                break
        else:
            return centre, turn, a, b
    return 0j, 0j, 0.0, 0.0


@kernel
def _is_inked(mask: Bools, point: complex) -> bool:
    x, y = int(point.real + 0.5), int(point.imag + 0.5)
    return 0 <= y < mask.shape[0] and 0 <= x < mask.shape[1] and bool(mask[y, x])


@kernel
def _circle(
    mask: Bools, xs: Ints, ys: Ints, draws: Floats, round_: np.ndarray, smallest: float
) -> tuple[float, float, float]:
    """Try circles through three points of ink, for one that is inked nearly all the way round."""
    for draw in range(len(draws)):
        i, j = int(draws[draw, 0] * len(xs)), int(draws[draw, 1] * len(xs))
        k = int(draws[draw, 2] * len(xs))
        a = complex(xs[i], ys[i])
        b, c = complex(xs[j], ys[j]) - a, complex(xs[k], ys[k]) - a
        twice_area = 2 * (b.real * c.imag - b.imag * c.real)
        if abs(twice_area) < smallest**2:
            continue
        spoke = 1j * (b * (c.real**2 + c.imag**2) - c * (b.real**2 + b.imag**2)) / twice_area
        centre, radius = a + spoke, np.sqrt(spoke.real**2 + spoke.imag**2)
        if radius < smallest:
            continue
        gaps = crowded = 0
        for index in range(len(round_)):
            gaps += not _is_inked(mask, centre + radius * round_[index])
            if gaps > 2 + index // 7:
                break
            crowded += _is_inked(mask, centre + 1.2 * radius * round_[index])
        else:
            if crowded < len(round_) // 2:  # any circle fits into a dense scribble
                return centre.real, centre.imag, radius
    return 0.0, 0.0, 0.0


@kernel
def _run(mask: Bools, start: complex, heading: complex) -> float:
    """How far the ink goes on in a straight line."""
    reached, step = 0, 1
    while step - reached < 4:
        if _is_inked(mask, start + step * heading):
            reached = step
        step += 1
    return float(reached)


@kernel
def _rectangle(
    mask: Bools, xs: Ints, ys: Ints, draws: Floats, smallest: float
) -> tuple[complex, complex, complex]:
    """A corner, the long side from it and the short one; zeros if there is none."""
    for draw in range(len(draws)):
        i, j = int(draws[draw, 0] * len(xs)), int(draws[draw, 1] * len(xs))
        a = complex(xs[i], ys[i])
        chord = complex(xs[j], ys[j]) - a
        if not (_is_inked(mask, a + chord / 2) and _is_inked(mask, a + chord / 3)):
            continue
        if abs(chord) < smallest or _run(mask, a, chord / abs(chord)) < abs(chord) - 1:
            continue
        heading = chord / abs(chord)
        corner = a - heading * _run(mask, a, -heading)
        length = _run(mask, corner, heading)
        for turn in (1j * heading, -1j * heading):
            near = far = 0.0
            for inset in range(5):
                near = max(near, _run(mask, corner + inset * heading, turn))
                far = max(far, _run(mask, corner + (length - inset) * heading, turn))
            depth = min(near, far)
            if length < 2 * smallest or depth < 0.7 * smallest or depth < 0.8 * max(near, far):
                continue
            for inset in range(6):
                opposite = corner + (depth - inset) * turn + 3 * heading
                if _run(mask, opposite, heading) > 0.8 * length:
                    return corner, length * heading, depth * turn
    return 0j, 0j, 0j
