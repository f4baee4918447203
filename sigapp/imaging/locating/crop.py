"""Recognises at a glance an image that holds one signature and little else."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.locating.darkness import MARK, darkness, halved
from sigapp.networks import probability, shipped

_OVERVIEW_SIDE = 300
_VIEW_SIZE = (160, 48)
_SPECK = 5  # pixels


@dataclass(frozen=True, eq=False)
class Overview:
    """All the marks on an image, stretched to one size with their longer side across."""

    view: Pixels
    elongation: float  # the logarithm of their longer side over their shorter
    corners: Floats  # left, top, right, bottom, in the image's pixels
    has_rows: bool  # blank paper runs across between an upper and a lower part
    pieces: int  # how many separate marks there are, specks aside


def overview_of(pixels: Pixels, pixel_height: float = 1.0) -> Overview | None:
    """None for blank paper. `pixel_height` is relative to a pixel's width."""
    marks, corners, pieces = _marks(pixels)
    if 0 < max(marks.shape) < _VIEW_SIZE[0] / 2 and max(pixels.shape) > _OVERVIEW_SIDE:
        # They are small on the image, so look again, closer.
        margin = np.ptp(corners.reshape(2, 2), axis=0).max() / 4
        left, top, right, bottom = (corners + margin * np.array([-1, -1, 1, 1])).clip(0).astype(int)
        marks, corners, pieces = _marks(pixels[top:bottom, left:right])
        corners = corners + np.array([left, top, left, top])
    if marks.size == 0:
        return None
    elongation = math.log(marks.shape[1] / (marks.shape[0] * pixel_height))
    middle = marks[len(marks) // 4 : 3 * len(marks) // 4 + 1]
    has_rows = bool(middle.max(axis=1).min() <= MARK)
    if elongation < 0:
        marks = np.asarray(cv2.rotate(marks, cv2.ROTATE_90_CLOCKWISE))
    view = cv2.resize(cv2.resize(marks, (320, 96)), _VIEW_SIZE, interpolation=cv2.INTER_AREA)
    return Overview(np.asarray(view), abs(elongation), corners, has_rows, pieces)


def chance_of_one_signature(seen: Overview) -> float:
    view = seen.view[None, None] / np.float32(255)
    return float(
        probability(shipped("locator-crop")(view=view, elongation=[[seen.elongation]])).item()
    )


def _marks(pixels: Pixels) -> tuple[Pixels, Floats, int]:
    """The reduced darkness within the bounds of all marks but specks, those bounds, and a count."""
    dark = darkness(halved(pixels, _OVERVIEW_SIDE))
    marks = Marks.of(dark > MARK, dark)
    edges = marks.edges[:, marks.extent >= _SPECK]
    if edges.size == 0:
        return dark[:0, :0], np.zeros(4), 0
    (left, top), (right, bottom) = edges[:2].min(axis=1), edges[2:].max(axis=1)
    reduction = 2.0 ** round(math.log2(max(pixels.shape[:2]) / max(dark.shape)))
    corners = np.array([left, top, right, bottom]) * reduction
    return dark[top:bottom, left:right], corners, edges.shape[1]
