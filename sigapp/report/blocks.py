"""A document as a list of plain blocks, which the PDF and the DOCX both show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sigapp.verdict.scale import Band

TEXT_WIDTH = 166.0  # mm
GUTTER = 5.0  # mm between pictures

type Cell = str | tuple[str, str]  # the second of a pair goes beneath, in small type


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "lead-in", "strong", "small", "notice"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    shares: Sequence[float]  # of the width, for each column


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)  # JPEG or PNG
    width: float  # mm
    height: float
    caption: str = ""


@dataclass(frozen=True)
class Pictures:
    pictures: Sequence[Picture]
    columns: int = 1


@dataclass(frozen=True)
class RatioScale:
    """The verbal scale with a pointer. It only illustrates the text, and the DOCX leaves it out."""

    log10_lr: float
    band: Band


@dataclass(frozen=True)
class Signing:
    """Room for one person to sign."""

    name: str
    role: str


type Block = Heading | Text | Bullets | Facts | Table | Pictures | RatioScale | Signing


@dataclass(frozen=True)
class Printout:
    title: str
    footer: str
    blocks: Sequence[Block]
    draft: bool = False  # each page then says so
    laboratory: str = ""
    logo: Picture | None = None
