"""A signature lifted off its page: all that an engine ever sees."""

import json
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property

import numpy as np

from sigapp.arrays import Arrays, Bools, Floats, Pixels
from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
lazy from sigapp.imaging.thinning import centre_line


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
    enlargement: float = 1.0  # the page's pixels for each of the scan's, as in a PDF of a fax

    @cached_property
    def centre_line(self) -> Floats:
        """The (x, y) of every pixel of the thinned strokes, as float32."""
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
    signed_on: date | None = None


def pack_ink(ink: Ink) -> Arrays:
    """The ink as plain arrays for a cache. Only pixels that hold ink take room."""
    inked = ink.density > 0
    return {
        "shape": np.array(ink.mask.shape),
        "inked": np.packbits(inked),
        "density": ink.density[inked],
        "mask": np.packbits(ink.mask),
        "to_page": ink.to_page,
        "dpi": np.array(ink.dpi or 0.0),
        "enlargement": np.array(ink.enlargement),
        "words": np.frombuffer(
            json.dumps([ink.steps, sorted(ink.flags), ink.notes]).encode(), np.uint8
        ),
    }


def unpack_ink(arrays: Arrays) -> Ink:
    height, width = arrays["shape"]
    inked, mask = (
        np.unpackbits(arrays[key], count=height * width).reshape(height, width).view(np.bool_)
        for key in ("inked", "mask")
    )
    density = np.zeros((height, width), np.uint8)
    density[inked] = arrays["density"]
    steps, flags, notes = json.loads(arrays["words"].tobytes())
    dpi = arrays["dpi"].item() or None
    return Ink(
        density,
        mask,
        arrays["to_page"],
        dpi,
        tuple(steps),
        frozenset(map(Flag, flags)),
        tuple(notes),
        float(arrays.get("enlargement", 1)),  # libraries of release 0.2 lack it
    )
