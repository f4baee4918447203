"""A signature as it was scanned: what the examiner marks and measures, and what a court sees."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.close_up import view_of
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box
from sigapp.library.worksheets import Point, Points
from sigapp.report.scale_bar import MM_PER_INCH

_MARGIN = 0.07  # of the box's longer side, so that what lies around it shows
_LONGEST = 2400  # pixels


@dataclass(frozen=True, eq=False)
class Plate:
    pixels: Pixels  # square, and otherwise untouched
    origin: Floats  # its top left corner, in the page's pixels
    step: Floats  # the page's pixels for each of its own, across and down
    reduction: float  # the scan's pixels for each of its own
    dpi: float | None  # of `pixels`

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def millimetres(self) -> float | None:
        """To each pixel."""
        return MM_PER_INCH / self.dpi if self.dpi else None

    def inward(self, points: Iterable[Point]) -> Floats:
        return np.asarray((np.reshape(list(points), (-1, 2)) - self.origin) / self.step)

    def outward(self, points: Iterable[Iterable[float]]) -> Points:
        on_page = np.reshape(np.array(list(points)), (-1, 2)) * self.step + self.origin
        return tuple((x, y) for x, y in on_page.round(2).tolist())


def plate_of(page: Page, box: Box) -> Plate:
    around = box.grown(round(_MARGIN * max(box.width, box.height))).within(page.box)
    origin: Floats = np.zeros(2)
    step: Floats = np.ones(2)
    if view := view_of(page, box):
        page, around, origin, step = view.page, view.inward(around), view.origin, view.scale
    square = np.array([1, page.pixel_height]) / min(page.pixel_height, 1)
    reduction = max(1.0, float((square * around[2:]).max()) / _LONGEST)
    size = np.maximum(np.rint(square * around[2:] / reduction), 1).astype(int)
    how = cv2.INTER_AREA if reduction > 1 else cv2.INTER_CUBIC
    pixels = cv2.resize(page.pixels[around.slices], size.tolist(), interpolation=how)
    return Plate(
        np.asarray(pixels, np.uint8),
        origin + step * around[:2],
        step * around[2:] / size,
        reduction,
        page.dpi[0] * size[0] / around.width if page.dpi else None,
    )
