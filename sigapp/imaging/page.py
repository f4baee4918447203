"""One decoded page, and the limits past which nothing is decoded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.errors import InputError
from sigapp.imaging.ink import Medium
from sigapp.imaging.region import Box

MAX_BYTES = 900_000_000  # the library keeps each original, and SQLite stops at 10**9
MAX_PIXELS = 300_000_000  # A3 at 1200 dpi is 278 million
MAX_PAGES = 2_000
LOWEST_REAL_DPI = 97  # below lie the defaults that programs write when they do not know


@dataclass(frozen=True, eq=False)
class Picture:
    """An image inside a PDF page."""

    corners: Floats  # top left and bottom right, in the page's pixels
    size: tuple[int, int]  # its own pixels between them
    render: Callable[[Box], Pixels]  # the page in a box of those pixels, which may reach beyond it

    @property
    def box(self) -> Box:
        return Box.between(self.corners)

    @property
    def pixel(self) -> Floats:
        """The page's pixels for each of its own, across and down."""
        return np.asarray(np.ptp(self.corners, axis=0) / self.size)


@dataclass(frozen=True, eq=False)
class Page:
    number: int  # from 1
    pixels: Pixels  # upright, on white; H x W if the file is grey, else H x W x 3 (RGB)
    dpi: tuple[float, float] | None = None  # across and down; None when unknown
    medium: Medium = Medium.PAPER
    name: str = "the image"  # for messages
    pictures: tuple[Picture, ...] = ()  # the topmost last
    drawn: tuple[
        Floats, ...
    ] = ()  # the (x, y) along each of the strokes that were drawn on a screen
    aspect: float | None = None  # the `pixel_height` of oblong pixels whose size is unknown

    @property
    def box(self) -> Box:
        return Box(0, 0, *self.pixels.shape[1::-1])

    @property
    def pixel_height(self) -> float:
        """A pixel's height over its width."""
        return self.dpi[0] / self.dpi[1] if self.dpi else self.aspect or 1.0


class PageReader(Protocol):
    """Decodes a file a page at a time. It need not be thread-safe."""

    page_count: int

    def read(self, number: int) -> Page: ...

    def preview(self, number: int, size: int) -> Pixels:
        """The page in square pixels, at most `size` on its longer side."""


def check_pixels(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{name} is too large: {width:,} × {height:,} pixels, "
            f"and the limit is {MAX_PIXELS // 10**6} million a page."
        )
