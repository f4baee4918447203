"""Pictures of the evidence as RGB arrays, shared by the window and the PDF report."""

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.engines.strokes.evidence import UNUSUAL
from sigapp.imaging.ink import Ink

INK_COLOUR = (24, 28, 38)
UNSURE_COLOUR = (184, 96, 154)
LEGEND_ENDS = ("Like the references", "Unusual for this writer")

# Blue against orange survives every common kind of colour blindness.
_RAMP_STOPS = (0.0, 0.6 * UNUSUAL, UNUSUAL, (1 + UNUSUAL) / 2, 1.0)
_RAMP = np.array([(20, 78, 150), (66, 128, 186), (150, 146, 140), (232, 130, 16), (196, 52, 6)])
_HALO_COLOUR = (255, 214, 150)


def ink_picture(ink: Ink) -> Pixels:
    """The cleaned ink on white, in its own pixels. What foreign ink lay on has another colour."""
    shades = np.linspace(255, (INK_COLOUR, UNSURE_COLOUR), 256).round().astype(np.uint8)
    return np.asarray(shades[ink.density, 0 if ink.unsure is None else ink.unsure.view(np.uint8)])


def heat_map(ink: Ink, points: Floats, mismatch: Floats) -> Pixels:
    """The ink coloured by the mismatch (0 to 1) at the nearby (x, y) points.

    Unusual strokes also get a halo, so that they stand out in a black and white copy.
    """
    field = _spread(ink, points, mismatch)
    opacity = np.minimum(ink.density.astype(np.float32) / 170, 1)
    reach = max(ink.density.shape) / 110
    glow = cv2.GaussianBlur(opacity * _unusualness(field), (0, 0), reach)
    halo = np.minimum(glow * 3 * reach / ink.pen_width, 1)
    paper = _blend(np.float32(255), np.array(_HALO_COLOUR, np.float32), halo)
    return _blend(paper, _colours(field), opacity).round().astype(np.uint8)


def heat_legend(width: int = 256, height: int = 12) -> Pixels:
    """The heat map's colours, from the first of `LEGEND_ENDS` on the left to the second."""
    return _colours(np.tile(np.linspace(0, 1, width), (height, 1))).astype(np.uint8)


def _spread(ink: Ink, points: Floats, values: Floats) -> Floats:
    """At every pixel, a mean of the values weighted by nearness."""
    height, width = ink.density.shape
    shrink = min(1.0, 256 / max(height, width))
    sums = np.zeros((int(height * shrink) + 1, int(width * shrink) + 1, 2), np.float32)
    x, y = np.clip(points * shrink, 0, np.array(sums.shape[1::-1]) - 1).astype(int).T
    np.add.at(sums, (y, x), np.column_stack([values, np.ones(len(values))]))
    # The wide, faint blur colours dots and stroke ends that have no point close by.
    blurred = cv2.GaussianBlur(sums, (0, 0), 2) + 0.01 * cv2.GaussianBlur(sums, (0, 0), 8)
    field = blurred[..., 0] / np.maximum(blurred[..., 1], 1e-12)
    return np.asarray(cv2.resize(field, (width, height)), np.float32)


def _unusualness(mismatch: Floats) -> Floats:
    return np.asarray(np.clip((mismatch - UNUSUAL) / (1 - UNUSUAL) * 2, 0, 1))


def _colours(mismatch: Floats) -> Floats:
    levels = np.linspace(0, 1, 256)
    table = np.column_stack([np.interp(levels, _RAMP_STOPS, channel) for channel in _RAMP.T])
    return np.asarray(table.astype(np.float32)[(np.clip(mismatch, 0, 1) * 255).astype(np.uint8)])


def _blend(under: Floats | np.float32, over: Floats, opacity: Floats) -> Floats:
    return np.asarray(under + (over - under) * opacity[..., None])
