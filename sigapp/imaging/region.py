"""Places on a page. Coordinates are the upright page's stored pixels, 300 dpi for a PDF."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, corners: Iterable[Iterable[float]]) -> Box:
        """From two opposite corners, to the nearest pixel."""
        (left, right), (top, bottom) = (
            sorted(map(round, ends)) for ends in zip(*corners, strict=True)
        )
        return cls(left, top, right - left, bottom - top)

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and columns of an array that the box covers."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def grown(self, margin: int) -> Box:
        x, y, width, height = self
        return Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)

    def within(self, other: Box) -> Box:
        """The part that lies in `other`; a side is 0 if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))


@dataclass(frozen=True)
class Region:
    """A signature found on a document. It serves wherever a path does."""

    page: int  # from 1
    x: int
    y: int
    width: int
    height: int
    confidence: float = 1.0
    source: object = field(default=None, repr=False, compare=False)  # what it was found on

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)


@dataclass(frozen=True)
class Edit:
    """One brush stroke of a manual clean-up. Later edits override earlier ones."""

    erase: bool  # False restores ink that cleaning or an earlier edit took away
    radius: float
    path: tuple[tuple[float, float], ...]  # (x, y)
