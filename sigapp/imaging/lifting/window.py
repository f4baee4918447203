"""The part of a page that is worked on, in square pixels and at a bounded size."""

from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.errors import InputError
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box
from sigapp.notes import Code, Note, note

LONGEST = 1100  # a longer box is reduced to this
_SMALLEST = (12, 24)  # the shorter and the longer side of a box that can hold a signature
_CONTEXT = 0.15  # of the box's longer side: enough to see that a line or a word runs on


@dataclass(frozen=True, eq=False)
class Window:
    pixels: Pixels  # the box and some of the page round it
    inside: Box  # the box, in these pixels
    to_page: Floats
    steps: tuple[Note, ...]

    @property
    def is_reduced(self) -> bool:
        return bool(self.to_page[0, 0] > 1 or self.to_page[1, 1] > 1)


def open_window(page: Page, box: Box | None) -> Window:
    height, width = page.pixels.shape[:2]
    whole = Box(0, 0, width, height)
    box = _checked(page, whole if box is None else box, whole)
    outer = box.grown(round(_CONTEXT * max(box.width, box.height))).within(whole)

    across, down = page.dpi or (1, 1)
    if across == down and max(box[2:]) <= LONGEST:
        inside = box._replace(x=box.x - outer.x, y=box.y - outer.y)
        return Window(page.pixels[outer.slices], inside, shift(outer.x, outer.y), ())

    stretch = np.array([down, across]) / min(across, down)
    steps = []
    if stretch.max() > 1.02:
        steps.append(note(Code.SQUARED, across=across, down=down))
    else:
        stretch = np.ones(2)
    reduction = min(LONGEST / max(stretch * box[2:]), 1)
    if reduction < 1:
        steps.append(note(Code.REDUCED, share=float(reduction)))
    pixels, to_outer = resampled(page.pixels[outer.slices], *(stretch * reduction))

    scale = 1 / to_outer.diagonal()
    corner = np.floor(np.subtract(box[:2], outer[:2]) * scale)
    inside = Box(*map(int, corner), *map(int, np.ceil(box[2:] * scale)))
    inside = inside.within(Box(0, 0, pixels.shape[1], pixels.shape[0]))
    return Window(pixels, inside, chain(shift(outer.x, outer.y), to_outer), tuple(steps))


def resampled(pixels: Pixels, across: float, down: float) -> tuple[Pixels, Floats]:
    """The image scaled by these factors, and the map from its pixels back to the original's."""
    height, width = pixels.shape[:2]
    size = max(round(width * across), 1), max(round(height * down), 1)
    if size != (width, height):
        method = cv2.INTER_AREA if across * down < 1 else cv2.INTER_CUBIC
        pixels = np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)
    x, y = width / size[0], height / size[1]
    return pixels, np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2]])


def shift(x: float, y: float) -> Floats:
    return np.array([[1.0, 0, x], [0, 1, y]])


def chain(outer: Floats, inner: Floats) -> Floats:
    """The affine map that applies `inner` and then `outer`."""
    both: Floats = outer @ np.vstack([inner, (0, 0, 1)])
    return both


def _checked(page: Page, asked: Box, whole: Box) -> Box:
    box = Box(*map(round, asked)).within(whole)
    if box.width == 0 or box.height == 0:
        raise InputError(
            f"{page.name} has nothing in the box {tuple(asked)}: "
            f"page {page.number} is {whole.width} × {whole.height} pixels."
        )
    if min(box[2:]) < _SMALLEST[0] or max(box[2:]) < _SMALLEST[1]:
        subject = page.name if box == whole else f"The box on {page.name}"
        raise InputError(
            f"{subject} is too small to hold a signature: {box.width} × {box.height} pixels."
        )
    return box
