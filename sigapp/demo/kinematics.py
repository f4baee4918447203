"""The sigma-lognormal model of handwriting (Plamondon), and the movement that a pen leaves."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from sigapp.arrays import Floats

_SAMPLES_A_STROKE = 14
_LOG_RESPONSE_TIME = 0.3
_MARGIN = 30


@dataclass(frozen=True)
class Movement:
    """The path of the pen's tip, at equal steps of time."""

    points: Floats  # x, y in x-heights, y upwards
    pressure: Floats  # 0 in the air, about 1 on the paper


def perform(plan: Floats, overlap: float, rng: np.random.Generator) -> Movement:
    """Add up one circular stroke for each target, each with a lognormal profile of speed.

    `overlap` is how long a stroke lasts, relative to the time between strokes. A fluent hand
    starts the next stroke early, which rounds the corners and cuts short of the targets.
    """
    chords = np.diff(plan[:, 0] + 1j * plan[:, 1])
    turns, down = plan[1:, 2] + 1e-4, plan[1:, 3]
    durations = (0.5 + 0.5 * np.sqrt(np.abs(chords))) * rng.lognormal(0, 0.07, len(chords))
    ends = np.cumsum(durations)
    times = np.linspace(0, ends[-1] + 0.3, _SAMPLES_A_STROKE * len(chords))[:, None]
    elapsed = 1 + (times - ends + durations / 2) / (overlap * durations)
    # The logistic curve stands in for the normal distribution function, to within 0.01.
    done = 0.5 + 0.5 * np.tanh(0.851 * np.log(np.maximum(elapsed, 1e-3)) / _LOG_RESPONSE_TIME)
    path = (chords * np.expm1(1j * turns * done) / np.expm1(1j * turns)).sum(axis=1)
    in_contact = down[np.minimum(np.searchsorted(ends, times[:, 0]), len(down) - 1)]
    pressure = in_contact * np.convolve(in_contact, np.ones(5) / 5, mode="same")
    return Movement(np.stack([path.real, path.imag], axis=1), pressure)


def scan(
    movement: Movement, x_height: float, pen_width: float, tremor: float, rng: np.random.Generator
) -> Image.Image:
    """A grey scan of the movement. Sizes are in pixels, and the ink pales where the pen is fast."""
    points = movement.points * (x_height, -x_height)
    steps = np.hypot(*np.gradient(points, axis=0).T) + 1e-6
    travelled = np.cumsum(steps)
    along = np.arange(travelled[0], travelled[-1], 0.5)
    flow = np.interp(along, travelled, movement.pressure * (1.25 - 0.5 * np.tanh(steps / 9)))
    shake = cv2.GaussianBlur(rng.normal(0, 6.5 * tremor, (len(along), 2)), (1, 0), 0, sigmaY=12)
    path = np.stack([np.interp(along, travelled, axis) for axis in points.T], axis=1) + shake
    path, flow = path[flow > 0.05], flow[flow > 0.05]
    path += _MARGIN - path.min(axis=0)

    width, height = path.max(axis=0).astype(int) + _MARGIN
    ink = np.zeros((height, width), np.float32)
    corner, fraction = path.astype(int), path % 1
    for offset in ((0, 0), (0, 1), (1, 0), (1, 1)):
        share = np.where(offset, fraction, 1 - fraction).prod(axis=1) * flow
        x, y = (corner + offset).T
        np.add.at(ink, (y, x), share.astype(np.float32))
    spread = cv2.GaussianBlur(ink, (0, 0), pen_width / 3) * np.float32(0.7 * pen_width)
    grey = 35 + 213 * np.exp(-1.4 * spread * spread)
    return Image.fromarray(grey.astype(np.uint8) + rng.integers(0, 4, grey.shape, np.uint8))
