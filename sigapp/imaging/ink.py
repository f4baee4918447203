"""A signature lifted off its page: all that an engine ever sees."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit


class Medium(StrEnum):
    PAPER = "paper"
    SCREEN = "screen"  # drawn on the signing pad, or as a PDF annotation


@dataclass(frozen=True, eq=False)
class Ink:
    """Clean ink in square pixels, cropped with a small margin, at most about 1,000 px long."""

    density: Pixels  # 0 on paper, about 255 in the middle of a typical stroke; soft edges
    mask: Bools  # the strokes, cut at about half of their own darkness
    to_page: Floats  # 2 x 3 affine map from (x, y, 1) here to the page's stored pixels
    dpi: float | None = None  # of these arrays; None when unknown
    steps: tuple[str, ...] = ()  # each cleaning step that was taken, as a sentence
    flags: frozenset[Flag] = frozenset()
    notes: tuple[str, ...] = ()  # the flags, explained to the examiner

    @cached_property
    def centre_line(self) -> Floats:
        """The (x, y) of every pixel of the thinned strokes, as float32."""
        from sigapp.imaging.thinning import centre_line

        return centre_line(self.mask)

    @cached_property
    def pen_width(self) -> float:
        """The mean width of a stroke in pixels."""
        return float(np.count_nonzero(self.mask) / max(len(self.centre_line), 1))


@dataclass(frozen=True, eq=False)
class Signature:
    """Ink together with where it came from."""

    ink: Ink
    name: str  # the file as the user named it; for messages only
    sha256: str  # of the whole file
    page: int
    box: Box
    edits: tuple[Edit, ...] = ()
    medium: Medium = Medium.PAPER
