"""Recognises the border of a stamp: a true circle, oval or rectangle, at any angle."""

import cv2
import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.imaging.lifting.strokes import Strokes

_DRAWS = np.random.default_rng(0).random((1500, 3))  # fixed, so that a scan always lifts alike
_ROUND = np.exp(2j * np.pi * (np.arange(64) * 27 % 64) / 64)  # scattered, to fail early


def find_stamp(strokes: Strokes, thorough: bool) -> Floats | None:
    """For each pixel of the marks, how far inside a stamp's border it lies; negative outside.

    Ovals take longer to find, and are looked for only when `thorough`.
    """
    marks = strokes.marks
    smallest = max(0.09 * max(marks.bounds[2:]), 11 * strokes.pen, 24)
    x, y, radius = _circle(strokes.mask, marks.x, marks.y, _DRAWS, _ROUND, smallest)
    if radius:
        from_centre: Floats = np.hypot(marks.x - x, marks.y - y)
        return radius - from_centre
    draws = _DRAWS if thorough else _DRAWS[:400]
    corner, side, end = _rectangle(strokes.mask, marks.x, marks.y, draws, smallest)
    if side:
        place = (marks.x + 1j * marks.y - corner - (side + end) / 2) * abs(side) / side
        return np.minimum(abs(side) / 2 - np.abs(place.real), abs(end) / 2 - np.abs(place.imag))
    return _oval(strokes, smallest) if thorough else None


def _oval(strokes: Strokes, smallest: float) -> Floats | None:
    """A border encloses its words, so some of it lies on the hull of the mark that holds it."""
    marks, pen = strokes.marks, strokes.pen
    points = np.stack([marks.x, marks.y], axis=1).astype(np.float32)
    random = np.random.default_rng(0)
    for index in np.argsort(-marks.extent)[:2]:
        own = points[marks.starts[index] :][: marks.area[index]]
        hull = cv2.convexHull(own).reshape(-1, 2)
        if marks.extent[index] < 2 * smallest or len(hull) < 12:
            continue
        for _ in range(40):
            # Grow an ellipse from an arc of the hull, by fitting it again to the ink along it.
            near = np.roll(hull, random.integers(len(hull)), axis=0)[: random.integers(7, 16)]
            for _ in range(5):
                (x, y), (width, height), angle = cv2.fitEllipse(near)
                if not (smallest < width < 4 * height and smallest < height < 4 * width):
                    break
                frame = complex(x, y), np.exp(1j * np.radians(angle)), width / 2, height / 2
                near = own[::3][np.abs(_depth_in_oval(own[::3], *frame)) < pen]
                if len(near) < 12:
                    break
            else:
                rim = frame[0] + frame[1] * (frame[2] * _ROUND.real + 1j * frame[3] * _ROUND.imag)
                if np.mean([_is_inked(strokes.mask, point) for point in rim]) > 0.93:
                    return _depth_in_oval(points, *frame)
    return None


def _depth_in_oval(points: Floats, centre: complex, turn: complex, a: float, b: float) -> Floats:
    place = (points[:, 0] + 1j * points[:, 1] - centre) / turn
    radius = np.hypot(place.real / a, place.imag / b)
    steepness = np.hypot(place.real / a**2, place.imag / b**2)
    depth: Floats = (1 - radius) * (radius + 1e-6) / (steepness + 1e-6 / min(a, b))
    return depth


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
