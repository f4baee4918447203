"""Measuring a signature: by the lines that the examiner draws, or from its ink."""

import math
from collections.abc import Mapping

import cv2
import numpy as np
lazy from skimage.measure import perimeter_crofton

from sigapp.arrays import Floats
from sigapp.errors import InputError
from sigapp.imaging.ink import Ink
from sigapp.library.worksheets import Measurement, Points, Quantity, Reading
from sigapp.report.plates import Plate

_STRAY = 0.1  # per cent of the ink at each side, so that a speck is not measured
_UPRIGHT = 60  # degrees that a stroke may lean and still count towards the slant


def reading(quantity: Quantity, points: Points, plate: Plate) -> Reading:
    """From the ends of one line, or of two for a ratio."""
    lines = np.diff(plate.inward(points).reshape(-1, 2, 2), axis=1)[:, 0]
    lengths = np.hypot(*lines.T).tolist()
    if min(lengths) < 1:
        raise InputError("That line is too short to measure.")
    if quantity == Quantity.RATIO:
        return Reading(round(lengths[0] / lengths[1], 4), "", points)
    if quantity == Quantity.ANGLE:
        angle = math.degrees(math.atan2(-lines[0, 1], lines[0, 0]))
        return Reading(round((angle + 45) % 180 - 45, 2), "°", points)
    return _length(lengths[0], plate, points)


def automatic(signatures: Mapping[int, tuple[Ink, Plate]]) -> list[Measurement]:
    """What the program can measure itself, on each of these by its number."""
    taken = {number: _readings(*pair) for number, pair in signatures.items()}
    return [
        Measurement(name, quantity, {number: one[key] for number, one in taken.items()}, True)
        for key in next(iter(taken.values()))
        for name, quantity in [key]
    ]


def _length(pixels: float, plate: Plate, points: Points = ()) -> Reading:
    unit, each = ("mm", plate.millimetres) if plate.millimetres else ("px", plate.reduction)
    return Reading(round(pixels * each, 3), unit, points)


def on_page(ink: Ink, points: Floats) -> Points:
    """Points of the ink, on its page."""
    placed = np.reshape(points, (-1, 2)) @ ink.to_page[:, :2].T + ink.to_page[:, 2] + 0.5
    return tuple((x, y) for x, y in placed.round(2).tolist())


def _readings(ink: Ink, plate: Plate) -> dict[tuple[str, Quantity], Reading]:
    def read(quantity: Quantity, *points: Floats) -> Reading:
        return reading(quantity, on_page(ink, np.concatenate(points)), plate)

    inked = np.argwhere(ink.mask)[:, ::-1].astype(float)
    (left, top), (right, bottom) = np.percentile(inked, [_STRAY, 100 - _STRAY], axis=0) + np.array(
        [[-0.5], [0.5]]
    )
    across, down = (
        np.array([[left, bottom], [right, bottom]]),
        np.array([[left, top], [left, bottom]]),
    )
    centre = inked.mean(axis=0)
    axis = np.linalg.eigh(np.cov(inked.T))[1][:, -1]
    lean = math.radians(_slant(ink))
    upright = np.array([math.cos(lean), -math.sin(lean)])
    ends = np.array([[-0.5], [0.5]])
    width = read(Quantity.LENGTH, across)
    # `Ink.pen_width` counts a slanted stroke's length short.
    thickness = 2 * len(inked) / perimeter_crofton(ink.mask)
    pen = Reading(round(float(thickness * width.value / (right - left)), 3), width.unit)
    return {
        ("Overall width", Quantity.LENGTH): width,
        ("Overall height", Quantity.LENGTH): read(Quantity.LENGTH, down),
        ("Width to height", Quantity.RATIO): read(Quantity.RATIO, across, down),
        ("Rise of the long axis", Quantity.ANGLE): read(
            Quantity.ANGLE, centre + ends * axis * (right - left)
        ),
        ("Mean slant", Quantity.ANGLE): read(
            Quantity.ANGLE, centre + ends * upright * (bottom - top + 4)
        ),
        ("Mean stroke width", Quantity.LENGTH): pen,
    }


def _slant(ink: Ink) -> float:
    """The mean direction of the strokes' edges, without those that run along the line."""
    smooth = cv2.GaussianBlur(ink.density.astype(np.float32), (0, 0), max(ink.pen_width / 2, 1.5))
    down, across = np.gradient(smooth)
    leans = np.degrees(np.arctan2(across, down)) % 180 - 90
    weights = np.hypot(across, down) ** 2 * (np.abs(leans) < _UPRIGHT) + 1e-12
    return 90 + float(np.average(leans, weights=weights))
