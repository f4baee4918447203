"""A signature lifted off its page: all that an engine ever sees."""

import hashlib
import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from sigapp.arrays import Arrays, Bools, Floats, Pixels
from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.notes import Code, Note, flags_of, sentences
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
    cleaning: tuple[Note, ...] = ()  # each step that was taken
    cautions: tuple[Note, ...] = ()
    enlargement: float = 1.0  # the page's pixels for each of the scan's, as in a PDF of a fax
    unsure: Bools | None = None  # the strokes that foreign ink lies on or beside; None if none

    @property
    def steps(self) -> tuple[str, ...]:
        return sentences(self.cleaning)

    @property
    def notes(self) -> tuple[str, ...]:
        return sentences(self.cautions)

    @property
    def flags(self) -> frozenset[Flag]:
        return flags_of(self.cautions)

    @cached_property
    def digest(self) -> bytes:
        """Of the strokes alone, so that an order by it owes nothing to files' names."""
        return hashlib.sha256(np.packbits(self.mask)).digest()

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
    signed_on: str | None = None  # a year, a month or a day, as in "2019-04"


def pack_ink(ink: Ink) -> Arrays:
    """The ink as plain arrays for a cache. Only pixels that hold ink take room."""
    inked = ink.density > 0
    notes = [[(n.code, n.values) for n in each] for each in (ink.cleaning, ink.cautions)]
    return {
        "shape": np.array(ink.mask.shape),
        "inked": np.packbits(inked),
        "density": ink.density[inked],
        "mask": np.packbits(ink.mask),
        "to_page": ink.to_page,
        "dpi": np.array(ink.dpi or 0.0),
        "enlargement": np.array(ink.enlargement),
        "unsure": np.packbits(np.zeros_like(ink.mask) if ink.unsure is None else ink.unsure),
        "notes": np.frombuffer(json.dumps(notes).encode(), np.uint8),
    }


def unpack_ink(arrays: Arrays) -> Ink:
    height, width = arrays["shape"]
    inked, mask, unsure = (
        np.unpackbits(arrays[key], count=height * width).reshape(height, width).view(np.bool_)
        for key in ("inked", "mask", "unsure")
    )
    density = np.zeros((height, width), np.uint8)
    density[inked] = arrays["density"]
    cleaning, cautions = (
        tuple(Note(Code(code), values) for code, values in each)
        for each in json.loads(arrays["notes"].tobytes())
    )
    dpi, enlargement = arrays["dpi"].item() or None, arrays["enlargement"].item()
    hidden = unsure if unsure.any() else None
    return Ink(density, mask, arrays["to_page"], dpi, cleaning, cautions, enlargement, hidden)
