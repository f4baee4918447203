"""Recognises the border of a stamp: a true circle, or a rectangle at any angle."""

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.imaging.lifting.strokes import Strokes

_DRAWS = np.random.default_rng(0).random((1500, 3))  # fixed, so that a scan always lifts alike
_ROUND = np.exp(2j * np.pi * (np.arange(64) * 27 % 64) / 64)  # scattered, to fail early


def find_stamp(strokes: Strokes) -> Bools | None:
    """For each pixel of the marks, whether it lies on or within a stamp's border."""
    marks = strokes.marks
    if not len(marks):
        return None
    smallest = max(0.09 * max(marks.bounds[2:]), 11 * strokes.pen, 24)
    x, y, radius = _circle(strokes.mask, marks.x, marks.y, _DRAWS, _ROUND, smallest)
    if radius:
        return np.hypot(marks.x - x, marks.y - y) < radius + 2 * strokes.pen
    corner, side, end = _rectangle(strokes.mask, marks.x, marks.y, _DRAWS[:500], smallest)
    if side:
        place = (marks.x + 1j * marks.y - corner) / side
        margin, depth = 2 * strokes.pen / abs(side), (end / side).imag
        across = np.abs(place.imag - depth / 2) < abs(depth) / 2 + margin
        return across & (np.abs(place.real - 0.5) < 0.5 + margin)
    return None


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
