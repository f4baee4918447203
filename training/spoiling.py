"""Spoils a clean scan as casework does: another pen or scanner, marks on the paper, a cut."""

from collections.abc import Iterable

import cv2
import numpy as np

from sigapp.imaging.region import Box
from training.drawing import times
from training.locator_data import ink_bounds
from training.marks.place import Place


def with_room(grey: np.ndarray, lines: list[np.ndarray], rng: np.random.Generator):
    """The scan on white paper with a margin, and the place of its signature there."""
    x, y, width, height = ink_bounds(grey)
    margin = int(max(width, height) * rng.uniform(0.06, 0.3))
    white = cv2.convertScaleAbs(grey, alpha=257 / np.median(grey))
    white = np.pad(white, margin, constant_values=255)[y:, x:]
    white = white[: height + 2 * margin, : width + 2 * margin]
    size = np.maximum((width, height), 0.2 * max(width, height))
    return white, Place(white.shape, np.divide(white.shape[::-1], 2), size, lines, rng)


def overlaid(grey: np.ndarray, marks: Iterable[tuple[np.ndarray, float]]) -> np.ndarray:
    for layer, strength in marks:
        grey = times(grey, ~cv2.convertScaleAbs(layer, alpha=strength))
    return grey


def other_ink(grey: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """From a felt tip, which hides pressure, to a grainy pencil, whose light strokes break."""
    dark = 1 - cv2.GaussianBlur(np.float32(grey), (0, 0), random.uniform(0.5, 1.6)) / np.median(
        grey
    )
    dark = (dark / np.quantile(dark[dark > 0.3 * dark.max()], 0.9) - 0.12).clip(0, 1)
    grain = cv2.GaussianBlur(random.standard_normal(grey.shape, np.float32), (0, 0), 1)
    dark = dark ** np.exp(random.uniform(-1, 0.8)) * np.exp(random.uniform(0, 1.2) * grain)
    return (250 * (1 - random.uniform(0.45, 0.95) * dark.clip(0, 1))).astype(np.uint8)


def other_pen(grey: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Thicker, black and white, both, or coarser: for genuine and forged signatures alike."""
    draw = random.random()
    if draw > 0.85:
        scale = random.uniform(0.45, 0.75)
        return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if draw < 0.65:
        size = int(random.choice([2, 3, 3, 3, 5]))
        shape = cv2.MORPH_ELLIPSE if size > 3 else cv2.MORPH_RECT
        grey = cv2.erode(grey, cv2.getStructuringElement(shape, (size, size)))
    if draw > 0.5:
        grey = cv2.GaussianBlur(grey, (0, 0), random.uniform(0.3, 1))
        cut = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
        cut += random.uniform(-0.2, 0.35) * (np.median(grey) - cut)
        grey = np.where(grey > cut, 255, 0).astype(np.uint8)
    return grey


def coarse(grey: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The signature 70 to 170 pixels long."""
    scale = rng.uniform(70, 170) / max(ink_bounds(grey)[2:])
    return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def cutting_box(place: Place) -> Box:
    """A box that leaves out a seventh to two fifths of the signature, at one end."""
    height, width = place.shape
    lost = round(width / 2 - place.size[0] * (0.5 - place.rng.uniform(0.15, 0.4)))
    return Box(lost * int(place.rng.integers(2)), 0, width - lost, height)
