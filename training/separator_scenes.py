"""Scenes for the separator: a signature among foreign marks, in colour, with each pixel's truth."""

import colorsys
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sigapp.imaging.lifting.view import view_of, with_margin
from training.drawing import clouds, log_uniform, pasted, pick, scaled, times, turned, warped
from training.locator_data import corpus_writers, ink_bounds, read_grey
from training.locator_scenes import Scenes
from training.marks.kinds import some_marks
from training.marks.place import RING, Place, stroked

FINER = 2  # scenes are drawn and scanned this much finer than the separator sees them
_MARGIN = 16  # as the product gives a close crop
_SCANS, _SCAN_SIDE = 450, 560  # of each corpus; pixels


@dataclass
class Paper:
    """Red, green and blue planes, and the darkness of all that is foreign on them."""

    planes: list[np.ndarray]
    foreign: np.ndarray

    def ink(self, layer: np.ndarray, absorbed: np.ndarray, is_foreign: bool = True) -> None:
        for index, share in enumerate(absorbed):
            self.planes[index] = times(self.planes[index], ~cv2.convertScaleAbs(layer, alpha=share))
        if is_foreign:
            dark = cv2.convertScaleAbs(layer, alpha=absorbed @ (0.3, 0.59, 0.11))
            np.maximum(self.foreign, dark, out=self.foreign)


def real_scans(data: Path) -> list[list[np.ndarray]]:
    """By corpus, the light that each colour loses to the ink: real ink varies in hue."""

    def absorbed(path: Path) -> np.ndarray:
        x, y, width, height = ink_bounds(read_grey(path))
        pixels = cv2.imread(path, cv2.IMREAD_COLOR_RGB)
        paper = np.median(pixels[::4, ::4], axis=(0, 1))
        scale = min(_SCAN_SIDE / max(width, height), 1)
        ink = pixels[y : y + height, x : x + width]
        ink = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return ~cv2.multiply(ink, (*(258 / paper), 0))

    corpora = corpus_writers(data, False).values()
    files = ([path for writer in corpus for path in writer] for corpus in corpora)
    return [[absorbed(path) for path in each[:: len(each) // _SCANS]] for each in files]


def lesson(scenes: Scenes, scans: list[list[np.ndarray]], width: int, height: int) -> np.ndarray:
    """The four planes of the view, then the signature's ink and the foreign ink against it."""
    margin = _MARGIN * (scenes.rng.random() < 0.15)
    width, height = width - 2 * margin, height - 2 * margin
    pixels, own, foreign = scene(scenes, scans, FINER * width, FINER * height)
    pixels, own, foreign = (
        cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA)
        for each in (pixels, own, foreign)
    )
    return with_margin(np.concatenate([view_of(pixels), [own, foreign]]), margin)


def scene(
    scenes: Scenes, scans: list[list[np.ndarray]], width: int, height: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng, shape = scenes.rng, (height, width)
    paper = Paper([np.full(shape, 255, np.uint8)] * 3, np.zeros(shape, np.uint8))
    scan = _scan(pick(rng, scans), width, height, rng) if rng.random() < 0.45 else None
    sprite = _signature(scenes, width, height) if scan is None else _ink_of(scan)
    size = np.array(sprite.shape[::-1], float)
    room = np.maximum((width, height) - size, 0) / 2
    centre = np.divide((width, height), 2) + room * rng.uniform(-1, 1, 2) * pick(rng, (0.3, 1))
    if rng.random() < 0.08:  # cut by the edge
        centre[0] += pick(rng, (-1, 1)) * (room[0] + size[0] * rng.uniform(0, 0.3))
    at = Place(shape, centre, np.maximum(size, 0.2 * size.max() + 12), scenes.lines, rng)
    is_grey = rng.random() < 0.4
    pen = _colour(rng, is_grey) * pick(rng, (1, rng.uniform(0.55, 1), rng.uniform(0.35, 0.75)))
    own = pasted(sprite, centre, shape) if rng.random() < 0.96 else at.blank()
    if scan is not None and own.any():
        paper.planes = [~pasted(plane, centre, shape) for plane in cv2.split(scan)]
        pen = np.maximum(scan[sprite > 128].mean(axis=0) / 255, 0.2)
    if rng.random() > (0.05 if scan is None else 0.35):
        _mark(paper, scenes, at, pen, is_grey, bool(own.any()))
    if scan is None:
        paper.ink(own, pen, is_foreign=False)
    against_pen = cv2.convertScaleAbs(paper.foreign, alpha=0.6 / (pen @ (0.3, 0.59, 0.11)))
    pixels, own = _captured(paper, own, pen, is_grey, rng)
    return pixels, own, against_pen


def _mark(
    paper: Paper, scenes: Scenes, at: Place, pen: np.ndarray, is_grey: bool, is_signed: bool
) -> None:
    rng = at.rng
    if rng.random() < 0.2:
        paper.ink(_real_page(scenes, at), _colour(rng, rng.random() < 0.8))
    for layer, strength in some_marks(at, pick(rng, (0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3))):
        paper.ink(layer, strength * _colour(rng, is_grey or rng.random() < 0.4))
    if is_signed:
        for other, odds in ((_date, 0.14), (_neighbour, 0.07), (_note, 0.04)):
            if rng.random() < odds:
                paper.ink(other(scenes, at), pen if rng.random() < 0.7 else _colour(rng, is_grey))
        if rng.random() < 0.05:
            paper.ink(_cross(at), pen if rng.random() < 0.5 else _colour(rng, is_grey))
        other_pen = _colour(rng, False)
        is_distinct = np.abs(other_pen / other_pen.sum() - pen / pen.sum()).max() > 0.17
        if is_distinct and not is_grey and rng.random() < 0.25:
            paper.ink(_scrawl(scenes, at), other_pen)
    if rng.random() < 0.06:
        paper.ink(_show_through(scenes, at), pen * rng.uniform(0.08, 0.28))


def _scan(scans: list[np.ndarray], width: int, height: int, rng: np.random.Generator) -> np.ndarray:
    """Often cropped close, so that it fills the scene."""
    if rng.random() < 0.45:
        some = (pick(rng, scans) for _ in range(4))
        scan = min(some, key=lambda each: abs(np.log(_aspect(each) * width / height)))
        fitting = np.divide((width, height), scan.shape[1::-1]) * min(rng.uniform(0.93, 1.05), 1)
        scale = np.minimum(fitting, 1.4 * fitting.min())
    else:
        scan = pick(rng, scans)
        scale = (
            np.divide((width, height), scan.shape[1::-1]).min() * rng.uniform(0.5, 0.95, 2).mean()
        )
    size = (scale * np.array(scan.shape[1::-1])).astype(int).clip(1)
    scan = cv2.resize(scan, tuple(size), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.25:
        scan = np.ascontiguousarray(scan[:, ::-1])
    if rng.random() < 0.1:
        scan = np.ascontiguousarray(scan[::-1])
    return np.ascontiguousarray(scan[..., rng.permutation(3)]) if rng.random() < 0.3 else scan


def _ink_of(scan: np.ndarray) -> np.ndarray:
    dark = cv2.subtract(cv2.cvtColor(scan, cv2.COLOR_RGB2GRAY), 6)
    return cv2.convertScaleAbs(dark, alpha=255 / max(dark.max(), 1))


def _underlined(sprite: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By hand: a little bowed, no longer than the name, and at times with dots."""
    height, width = sprite.shape
    sprite = np.pad(sprite, ((0, 50), (0, 0)))
    x = np.linspace(width * rng.uniform(0, 0.4), width * rng.uniform(0.7, 1), 30)
    y = height * rng.uniform(0.8, 1) + rng.uniform(5, 25) + rng.normal(0, 0.04) * (x - x.mean())
    y += rng.uniform(1.5, 7) * np.sin(x / rng.uniform(50, 200) + 7 * rng.random())
    pen = np.clip(sprite.sum() / 255 / max(cv2.Canny(sprite, 60, 120).sum() / 510, 1), 1.5, 6)
    layer = stroked(np.zeros_like(sprite), [np.column_stack([x, y])][: rng.random() < 0.8], pen)
    for dot in range(pick(rng, (0, 0, 1, 2, 2))):
        spot = np.array([x[12] + 20 * dot, y[12] + rng.uniform(6, 14)])
        stroked(layer, [[spot, spot + rng.normal(0, 1.5, 2)]], pen + 1)
    return turned(np.maximum(sprite, times(layer, np.full_like(layer, sprite.max()))), 0)


def _colour(rng: np.random.Generator, is_grey: bool) -> np.ndarray:
    """The share of red, green and blue that an ink takes away."""
    if is_grey or rng.random() < 0.2:
        return np.full(3, rng.uniform(0.85, 1))
    hue = pick(rng, (rng.random(), rng.normal(0.64, 0.05), rng.normal(0.64, 0.05), 0))
    light = colorsys.hsv_to_rgb(hue % 1, rng.uniform(0.5, 1), rng.uniform(0.3, 0.95))
    absorbed = 1 - np.array(light)
    return absorbed + max(0.4 - absorbed @ (0.3, 0.59, 0.11), 0) * (1 - absorbed) * 1.6


def _signature(scenes: Scenes, width: int, height: int) -> np.ndarray:
    rng = scenes.rng
    sprite = scenes.signature(400) if rng.random() < 0.96 else scaled(pick(rng, scenes.names), 1.5)
    if rng.random() < 0.15:
        sprite = _underlined(sprite, rng)
    if rng.random() < 0.3:  # or the few thousand signatures would be learnt by heart
        sprite = turned(warped(np.pad(sprite, 20), rng, 7, 90, 0), 0)
    if rng.random() < 0.12:
        sprite = turned(sprite, pick(rng, (90, 180, 270, *rng.uniform(-50, 50, 3))))
    fill = pick(rng, (rng.uniform(0.85, 1), rng.uniform(0.6, 0.9), log_uniform(rng, 0.27, 0.8)))
    factor = fill * min(width / sprite.shape[1], height / len(sprite))
    return _in_some_pen(scaled(sprite, factor), rng)


def _in_some_pen(sprite: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < 0.15:
        side = 2 + int(max(sprite.shape) * rng.uniform(0, 0.012))
        nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        sprite = cv2.dilate(np.pad(sprite, side), nib)
    if rng.random() < 0.3:
        sprite = times(sprite, clouds(rng, sprite.shape, log_uniform(rng, 2, 40), 0.45))
    return cv2.convertScaleAbs(sprite, alpha=pick(rng, (1, 1.2, 2)) * 255 / max(sprite.max(), 1))


def _date(scenes: Scenes, at: Place) -> np.ndarray:
    rng, sprite = at.rng, pick(at.rng, scenes.dates)
    tall = min(at.length * log_uniform(rng, 0.07, 0.22), 0.8 * at.length * _aspect(sprite))
    sprite = _in_some_pen(turned(scaled(sprite, tall / len(sprite)), rng.normal(0, 4)), rng)
    apart = (at.size + sprite.shape[::-1]) / 2 + at.length * rng.uniform(0.01, 0.2)
    beside = pick(rng, (1, 1, 1, -1)) * apart[0], at.size[1] * rng.uniform(-0.15, 0.4)
    below = at.size[0] * rng.uniform(-0.3, 0.5), apart[1] - 0.03 * at.length
    fits = 0 < at.centre[0] + beside[0] < at.shape[1]
    return pasted(sprite, at.centre + (beside if fits or rng.random() < 0.3 else below), at.shape)


def _aspect(sprite: np.ndarray) -> float:
    return len(sprite) / sprite.shape[1]


def _neighbour(scenes: Scenes, at: Place) -> np.ndarray:
    """The edge of the next signature on the sheet, most of which lies out of view."""
    rng = at.rng
    sprite = _in_some_pen(scenes.signature(at.length * rng.uniform(0.8, 1.2)), rng)
    size, axis = np.array(sprite.shape[::-1]), int(rng.random() < 0.7)
    centre, outside = at.near(0.3), size[axis] * rng.uniform(0.1, 0.4)
    centre[axis] = pick(rng, (-outside, at.shape[1 - axis] + outside))
    gap = abs(centre - at.centre)[axis] - (size + at.size)[axis] / 2
    is_apart = gap > (0.25 * at.length, -0.1 * at.size[1])[axis]
    return pasted(sprite, centre, at.shape) if is_apart else at.blank()


def _note(scenes: Scenes, at: Place) -> np.ndarray:
    rng = at.rng
    sprite = _in_some_pen(scaled(pick(rng, scenes.jottings), at.length / 450), rng)
    away = (at.size[1] + len(sprite)) / 2 + at.length * rng.uniform(0.04, 0.25)
    return pasted(sprite, (at.near()[0], at.centre[1] + pick(rng, (-away, away))), at.shape)


def _cross(at: Place) -> np.ndarray:
    """By which a clerk shows where to sign."""
    rng, size = at.rng, at.length * at.rng.uniform(0.025, 0.06)
    arms = np.array([[(-1, -1), (0, 0), (1, 1)], [(1, -1), (0, 0), (-1, 1)]])
    spot = at.near(0.3) * (0, 1) + (at.centre[0] - at.size[0] / 2 - size * rng.uniform(1.8, 4), 0)
    return stroked(at.blank(), spot + size * rng.normal(arms, 0.15), at.length / 160)


def _scrawl(scenes: Scenes, at: Place) -> np.ndarray:
    """Across the signature, in a plainly different pen: a ring, a tick, a slash or a date."""
    rng, kind = at.rng, at.rng.random()
    if kind < 0.3:
        sprite = pick(rng, scenes.dates)
        sprite = scaled(sprite, at.length * rng.uniform(0.25, 0.55) / sprite.shape[1])
        return pasted(turned(sprite, rng.normal(0, 15)), at.near(), at.shape)
    tick = np.array([(-1, -0.3), (-0.6, 0.5), (1, -1)])[int(rng.random() < 0.4) :]
    curve = at.near() + at.length * rng.uniform(0.08, 0.4) * rng.normal(tick, 0.15)
    if kind < 0.55:
        curve = at.near(0.1) + RING[: rng.integers(80, 91)] * at.size * rng.uniform(0.5, 0.75, 2)
    return warped(stroked(at.blank(), [curve], at.length * rng.uniform(0.003, 0.01)), rng, 4, 90, 0)


def _show_through(scenes: Scenes, at: Place) -> np.ndarray:
    rng = at.rng
    sprite = pick(rng, (scenes.signature(at.length), pick(rng, scenes.jottings)))
    return cv2.GaussianBlur(pasted(sprite[:, ::-1], at.near(), at.shape), (0, 0), rng.uniform(1, 3))


def _real_page(scenes: Scenes, at: Place) -> np.ndarray:
    """Part of a letter or a cheque, with the place of its own signature under this one."""
    rng, material = at.rng, scenes.material
    sheet = pick(rng, scenes.signed_letters if rng.random() < 0.75 else material.cheques)
    box, grey = pick(rng, sheet.boxes), sheet.grey.copy()
    if any(sheet is letter for letter in scenes.signed_letters):
        for left, top, right, bottom in sheet.boxes.astype(int):
            grey[max(top - 4, 0) : bottom + 4, max(left - 8, 0) : right + 8] = 255
    spot = (box[:2] + box[2:]) / 2 + (box[2:] - box[:2]) * rng.normal(0, (0.3, 0.6))
    scale = at.length / 220 * log_uniform(rng, 0.7, 1.5)
    matrix = np.column_stack([scale * np.eye(2), at.centre - scale * spot])
    return ~cv2.warpAffine(grey, matrix, at.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _captured(
    paper: Paper, own: np.ndarray, pen: np.ndarray, is_grey: bool, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Through a fax, a scanner or a camera. The signature's ink is what survives of it."""
    pixels, shape = cv2.merge(paper.planes), own.shape
    if rng.random() < 0.22:
        grey = cv2.GaussianBlur(paper.planes[1], (0, 0), rng.uniform(0.4, 1.2))
        grey = cv2.subtract(grey, clouds(rng, shape, 1.5, 0) // rng.integers(6, 40).item())
        black = grey < 240 - 255 * pen[1] * rng.uniform(0.15, 0.5)
        if rng.random() < 0.25:  # a fax's rows are twice as tall
            black[1::2] = black[::2]
        return np.where(black, 0, 255).astype(np.uint8), cv2.dilate(own, None) * black
    if rng.random() < 0.4:
        pixels = cv2.GaussianBlur(pixels, (0, 0), log_uniform(rng, 0.5, 1.6))
    if rng.random() < 0.55:
        light = clouds(rng, shape, log_uniform(rng, 60, 500), rng.uniform(0.45, 1))
        if rng.random() < 0.4:
            light = times(
                light, clouds(rng, shape, log_uniform(rng, 1.5, 12), rng.uniform(0.85, 1))
            )
        tint = rng.uniform(0.75, 1, 1 if is_grey else 3) * np.ones(3)
        pixels = times(pixels, cv2.merge([cv2.convertScaleAbs(light, alpha=each) for each in tint]))
    if rng.random() < 0.15:
        grain = cv2.convertScaleAbs(clouds(rng, shape, 1.2, 0), alpha=rng.uniform(0.03, 0.2))
        pixels = cv2.subtract(pixels, cv2.merge([grain] * 3))
    if rng.random() < 0.3:
        quality = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return pixels, own
