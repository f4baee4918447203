"""One decoded page, and the limits past which nothing is decoded."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sigapp.arrays import Pixels
from sigapp.errors import InputError
from sigapp.imaging.ink import Medium
from sigapp.imaging.region import Box

MAX_BYTES = 900_000_000  # the library keeps each original, and SQLite stops at 10**9
MAX_PIXELS = 300_000_000  # A3 at 1200 dpi is 278 million
MAX_PAGES = 2_000


class Picture(NamedTuple):
    """An image inside a PDF page."""

    box: Box
    enlargement: float  # the page's pixels for each of its own


@dataclass(frozen=True, eq=False)
class Page:
    number: int  # from 1
    pixels: Pixels  # upright, on white; H x W if the file is grey, else H x W x 3 (RGB)
    dpi: tuple[float, float] | None = None  # across and down; None when unknown
    medium: Medium = Medium.PAPER
    name: str = "the image"  # for messages
    pictures: tuple[Picture, ...] = ()

    def enlargement(self, x: float, y: float) -> float:
        """How much coarser than the page's pixels the finest picture at this place is."""
        here = Box(int(x), int(y), 1, 1)
        present = [each.enlargement for each in self.pictures if here.within(each.box) == here]
        return max(min(present, default=1), 1)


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
