"""The pictures of a report or a chart, at their size on paper, with marks and a scale bar."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from statistics import median

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sigapp.arrays import Floats, Pixels
from sigapp.library.worksheets import Points, Shape
from sigapp.report.blocks import GUTTER, TEXT_WIDTH, Picture, Pictures
from sigapp.report.plates import Plate
from sigapp.report.scale_bar import MM_PER_INCH, scale_bar

MARK_COLOUR = "#c8102e"

_DENSITY = 9.0, 12.0  # least and most pixels to a millimetre of paper
_STRIP = 5.0  # mm beneath a picture, so that the scale bar covers nothing
_BADGE = 2.1  # mm
_MOST_ENLARGED = 3.0
_TALLEST = 85.0  # mm
_SCANNED_ALIKE = 2.5  # widths within this ratio suggest one resolution


@dataclass(frozen=True)
class Drawn:
    label: str
    shape: Shape
    points: Points  # on the page


@dataclass(frozen=True)
class Shown:
    plate: Plate
    caption: str
    marks: Sequence[Drawn] = ()


def figure(
    pixels: Pixels,
    dpi: float | None,
    caption: str,
    width: float = TEXT_WIDTH,
    height: float = _TALLEST,
    marks: Sequence[tuple[str, Shape, Floats]] = (),
    finest: float = _DENSITY[1],
) -> Picture:
    """As large as fits in `width` by `height` millimetres. Marks are in the array's pixels."""
    rows, columns = pixels.shape[:2]
    width = min(width, height * columns / rows)
    density = min(max(columns / width, _DENSITY[0] if marks or dpi else 0), finest)
    zoom = width * density / columns
    size = max(round(columns * zoom), 1), max(round(rows * zoom), 1)
    band = round(2.2 * _BADGE * density) if marks else 0  # above and below, for their labels
    bottom, strip = size[1] + 2 * band, round(_STRIP * density) if dpi else 0
    mode = "RGB" if marks or pixels.ndim == 3 else "L"
    image = Image.new(mode, (size[0], bottom + strip), "white")
    image.paste(Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS), (0, band))
    if marks:
        moved = [(text, shape, at * zoom + (0, band)) for text, shape, at in marks]
        _draw_marks(image, bottom, moved, density)
    if dpi:
        _draw_scale_bar(image, bottom, dpi * zoom / MM_PER_INCH, density)
    # JPEG, as typst would hold any other kind decoded until the last page is done.
    image.save(buffer := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return Picture(buffer.getvalue(), width, width * image.height / image.width, caption)


def plate_figure(shown: Shown, width: float = TEXT_WIDTH, height: float = _TALLEST) -> Picture:
    marks = [(one.label, one.shape, shown.plate.inward(one.points)) for one in shown.marks]
    return figure(shown.plate.pixels, shown.plate.dpi, shown.caption, width, height, marks)


def at_one_scale(
    shown: Sequence[Shown], columns: int, height: float = _TALLEST
) -> tuple[Pictures, str]:
    """The plates in a grid, and a sentence on their scale. None is taller than `height`."""
    plates = [one.plate for one in shown]
    known = [plate.size[0] * plate.millimetres for plate in plates if plate.millimetres]
    scanned = [plate.size[0] * plate.reduction for plate in plates]
    alike = not known and max(scanned) < _SCANNED_ALIKE * min(scanned)
    widths = (
        scanned
        if alike
        else [
            plate.size[0] * plate.millimetres if plate.millimetres else median(known or [1])
            for plate in plates
        ]
    )
    tallest = max(
        w * plate.size[1] / plate.size[0] for w, plate in zip(widths, plates, strict=True)
    )
    zoom = min((TEXT_WIDTH - GUTTER * (columns - 1)) / columns / max(widths), height / tallest)
    if known:
        zoom = min(math.floor(zoom * 10) / 10 or zoom, _MOST_ENLARGED)
        sentence = f"Printed on A4 paper, the signatures are {zoom:.2g} times their real size."
        if len(known) < len(plates):
            sentence += " Those without a scale bar are of unknown size, and are not to scale."
    else:
        sentence = "The scans do not state their resolution, so real sizes are unknown. " + (
            "All are enlarged alike, which is one scale only if they were scanned alike."
            if alike
            else "They are shown equally wide, and are not to scale."
        )
    pictures = [plate_figure(one, w * zoom, math.inf) for one, w in zip(shown, widths, strict=True)]
    return Pictures(pictures, columns), sentence


def badges(
    marks: Sequence[tuple[Shape, Floats]], size: Sequence[float], radius: float
) -> list[Floats]:
    """For each mark, the centre of its label, and the point that a line from there leads to.

    An arrow's label is at its tail. The others go to the picture's edge, clear of the writing.
    """
    placed: list[Floats] = []
    for shape, (first, second) in marks:
        touch = at = first
        if shape != Shape.ARROW:
            target = first if shape == Shape.CIRCLE else (first + second) / 2
            y = radius if target[1] < size[1] / 2 else size[1] - radius
            nudged = (target[0] + 2.2 * radius * n for step in count() for n in (step, -step))
            x = next(x for x in nudged if all(math.dist((x, y), o[0]) > 2 * radius for o in placed))
            at = np.array([x, y])
            reach = math.dist(first, second) * (shape == Shape.CIRCLE)
            touch = target + (at - target) * min(reach / max(math.dist(at, target), 1e-9), 1)
        placed.append(np.array([np.clip(at, radius, np.subtract(size, radius)), touch]))
    return placed


def arrow_head(points: Floats, length: float) -> Floats:
    tail, head = points @ (1, 1j)
    back = length * (tail - head) / max(abs(tail - head), 1e-9)
    corners = head + back * np.array([0, 1 + 0.35j, 1 - 0.35j])
    return np.column_stack([corners.real, corners.imag])


def _draw_marks(
    image: Image.Image, height: int, marks: Sequence[tuple[str, Shape, Floats]], density: float
) -> None:
    """At twice the size, as Pillow draws no soft edges."""
    layer = Image.new("RGBA", (2 * image.width, 2 * height))
    draw, mm = ImageDraw.Draw(layer), 2 * density
    line, badge, font = round(0.3 * mm), _BADGE * mm, ImageFont.load_default(2.9 * mm)
    labels = badges([(shape, 2 * at) for _, shape, at in marks], layer.size, badge)
    for (text, shape, points), (centre, touch) in zip(
        marks, (one.tolist() for one in labels), strict=True
    ):
        first, second = (at := 2 * points).tolist()
        if shape == Shape.CIRCLE:
            draw.circle(first, math.dist(first, second), outline=MARK_COLOUR, width=line)
        else:
            draw.line([*first, *second], MARK_COLOUR, line)
            draw.polygon(arrow_head(at, 2.5 * mm).ravel().tolist(), MARK_COLOUR)
        draw.line([*centre, *touch], MARK_COLOUR, line // 2)
        draw.circle(centre, badge, MARK_COLOUR, "white", round(0.2 * mm))
        draw.text(centre, text, "white", font, "mm", stroke_width=0.04 * mm)
    layer = layer.reduce(2)
    image.paste(layer, (0, 0), layer)


def _draw_scale_bar(image: Image.Image, top: int, pixels_per_mm: float, density: float) -> None:
    length, text = scale_bar(pixels_per_mm, image.width / 4)
    draw, left, middle = ImageDraw.Draw(image), 1.5 * density, top + _STRIP * density / 2
    half = 0.35 * density
    draw.rectangle((left, middle - half, left + length - 1, middle + half), "black")
    font = ImageFont.load_default(2.7 * density)
    draw.text((left + length + density, middle), text, "black", font, "lm")
