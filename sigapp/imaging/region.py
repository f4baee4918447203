"""Places on a page. Coordinates are the upright page's stored pixels, 300 dpi for a PDF."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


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
