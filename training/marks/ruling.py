"""The lines of forms and pads."""

import cv2
import numpy as np

from training.drawing import (
    log_uniform,
    paste,
    pick,
    times,
)
from training.marks.place import (
    Place,
    oblong,
    parallels,
    patchy,
    rotated,
    stroked,
    tilt,
)


def _dashed(at: Place, layer: np.ndarray, period: float) -> np.ndarray:
    layer[:, np.arange(at.shape[1]) % period > period * at.rng.uniform(0.3, 0.7)] = 0
    return layer


def rules(at: Place) -> np.ndarray:
    rng, angle = at.rng, tilt(at.rng)
    pitch = max(at.length * log_uniform(rng, 0.07, 0.6), 9)
    layer = stroked(at.blank(), parallels(at, pitch, angle), min(at.weight(), pitch / 7))
    if rng.random() < 0.15:
        layer = _dashed(at, layer, log_uniform(rng, 4, 25))
    if rng.random() < 0.3:
        stroked(layer, parallels(at, 2 * at.shape[1], angle + np.pi / 2), at.weight())
    return layer


def grid(at: Place) -> np.ndarray:
    rng, angle = at.rng, tilt(at.rng) + np.pi / 4 * (at.rng.random() < 0.12)
    pitch = max(at.length * log_uniform(rng, 0.04, 0.5), 9)
    width = min(at.weight(), pitch / 9)
    across = pitch * pick(rng, (1, 1, log_uniform(rng, 0.7, 5)))
    layers = [
        stroked(at.blank(), parallels(at, each, angle + turn), width)
        for each, turn in ((pitch, 0), (across, np.pi / 2))
    ]
    if rng.random() < 0.15:  # dots where the lines would cross
        return cv2.dilate(np.minimum(*layers), np.ones((rng.integers(2, 5),) * 2))
    return np.maximum(*layers)


def baseline(at: Place) -> np.ndarray:
    """A line to sign on. It runs past the signature, as the writer's own underline seldom does."""
    rng, width = at.rng, at.weight()
    left, right = at.size[0] * (0.5 + rng.uniform(0.04, 0.6, 2))
    y = at.size[1] * rng.uniform(-0.05, 0.65)
    rows = (y, y + 3 * width)[: 1 + (rng.random() < 0.1)]
    ends = np.array([[(-left, row), (right, row)] for row in rows])
    layer = stroked(at.blank(), rotated(ends, tilt(rng) / 3, at.centre), width)
    return _dashed(at, layer, width * rng.uniform(2, 9) + 1) if rng.random() < 0.35 else layer


def box(at: Place) -> np.ndarray:
    """Round the signature or cutting it, or what a crop leaves of one along its edges."""
    rng, half, centre = at.rng, at.size * at.rng.uniform(0.35, 0.9, 2), at.near(0.15)
    if rng.random() < 0.5:
        middle = np.divide(at.shape[::-1], 2)
        half, centre = middle * rng.uniform(0.9, 1.03, 2), middle * rng.normal(1, 0.04, 2)
    outline = oblong(half, half.min() * pick(rng, (0, 0, rng.uniform(0.05, 0.4))))
    layer = stroked(at.blank(), [rotated(outline, tilt(rng) / 4, centre)], 1.3 * at.weight())
    return times(layer, patchy(at)) if rng.random() < 0.25 else layer


def cells(at: Place) -> np.ndarray:
    """A comb of boxes for single letters, or boxes to tick."""
    rng, side = at.rng, at.length * log_uniform(at.rng, 0.05, 0.2)
    start, pitch = at.near(0.9), side * pick(rng, (1, 1, 1.3, 4))
    square = oblong(np.array([side, side * rng.uniform(1, 1.4)]) / 2, 0)
    count = rng.integers(1, 9)
    boxes = [square + start + (index * pitch, 0) for index in range(-count, count)]
    return stroked(at.blank(), boxes, min(at.weight(), side / 8))


def table(at: Place) -> np.ndarray:
    """Uneven rows and columns, with entries in some cells."""
    rng, layer, size = at.rng, at.blank(), at.type_size() * 0.7
    xs, ys = (
        np.cumsum(rng.uniform(0.25, 1.3, 12) * step) - rng.uniform(1, 2) * step
        for step in (at.length, 0.4 * at.length)
    )
    lines = [[(x, 0), (x, at.shape[0])] for x in xs] + [[(0, y), (at.shape[1], y)] for y in ys]
    stroked(layer, lines, at.weight())
    for x in xs[xs < at.shape[1]]:
        for y in ys[(ys < at.shape[0]) & (rng.random(12) < 0.5)]:
            entry = at.text(size, 0.4 * at.length)
            paste(layer, entry, (x + (entry.shape[1] + size) / 2, y + 0.8 * size))
    return layer


def ticks(at: Place) -> np.ndarray:
    """A ruler laid beside an exhibit, or the open comb of a form."""
    rng, reach = at.rng, at.length * at.rng.uniform(0.6, 2)
    pitch, tall = at.length * log_uniform(rng, 0.015, 0.15), at.length * rng.uniform(0.02, 0.08)
    teeth = [
        [(x, 0), (x, tall * (1 + (index % 5 == 0) * (pitch < tall)))]
        for index, x in enumerate(np.arange(-reach, reach, max(pitch, 5)))
    ]
    lines = np.array([*teeth, [(-reach, 0), (reach, 0)]])
    angle = tilt(rng) + pick(rng, (0, np.pi, np.pi, np.pi / 2))
    return stroked(at.blank(), rotated(lines, angle, at.near(0.8)), min(at.weight(), pitch / 4))
