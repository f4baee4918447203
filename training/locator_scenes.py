"""Parts of pages for the locator to learn from: real ones, re-signed ones and invented ones."""

from collections.abc import Collection
from pathlib import Path

import cv2
import numpy as np

from sigapp.imaging.locating.darkness import resized
from training.drawing import TYPE_SIZE, log_uniform, pick, turned, typeset_lines, warped
from training.locator_canvas import Canvas
from training.locator_data import Material, Sheet, load_material
from training.locator_handwriting import FITTING_HANDS, SIZE, Scribe
from training.marks.kinds import some_marks
from training.marks.ornaments import emblems, pattern, picture
from training.marks.place import Place
from training.marks.wear import halftone

PAGE_SCALE = 0.75  # from a stored page to the size at which the locator sees it


class Scenes:
    def __init__(
        self, material: Material, lines: list[np.ndarray], scribe: Scribe, rng: np.random.Generator
    ) -> None:
        self.material, self.lines, self.rng = material, lines, rng
        self.names = [scribe.name() for _ in range(400)]
        self.dates = [scribe.date() for _ in range(900)]
        kinds = (scribe.amount, scribe.remark, scribe.line, scribe.note, scribe.note)
        self.jottings = self.dates[::2] + [kind() for _ in range(350) for kind in kinds]
        self.signed_letters = [sheet for sheet in material.letters if len(sheet.boxes)]
        self.mistakes: list[tuple[Sheet, np.ndarray]] = []  # boxes taken for a signature

    def any_scene(self, width: int, height: int) -> Canvas:
        kinds = {
            self.signed_letter: 0.19, self.letter_marks: 0.19, self.resigned_letter: 0.06,
            self.real_sheet: 0.04, self.real_cheque: 0.05, self.written_cheque: 0.1,
            self.form: 0.14, self.card: 0.08, self.specimens: 0.09, self.faint_on_a_page: 0.06,
        }  # fmt: skip
        canvas = Canvas(width, height, self.rng)
        list(kinds)[self.rng.choice(len(kinds), p=list(kinds.values()))](canvas)
        if self.rng.random() < 0.35:
            self.scribble_on(canvas)
        if self.rng.random() < 0.15:  # security printing
            layer = pick(self.rng, (pattern, emblems, halftone))(self._place(canvas, (200, 80)))
            canvas.overlay(layer, log_uniform(self.rng, 0.04, 0.25))
        return canvas

    def writer(self) -> list[np.ndarray]:
        return pick(self.rng, pick(self.rng, self.material.signatures))

    def signature(self, length: float, writer=None, tallest: float = 1e9) -> np.ndarray:
        """A sprite of that length, in some pen, posture and spacing."""
        rng = self.rng
        sprite = pick(rng, writer or self.writer())
        gaps = np.flatnonzero(sprite.max(axis=0) < 30)
        if len(gaps) and rng.random() < 0.2:
            wider = np.full(rng.integers(1, 45), pick(rng, gaps))
            sprite = sprite.take(np.sort(np.append(np.arange(sprite.shape[1]), wider)), axis=1)
        if rng.random() < 0.3:
            sprite = cv2.dilate(sprite, np.ones((rng.integers(2, 4),) * 2, np.uint8))
        if rng.random() < 0.2:
            sprite = np.ascontiguousarray(sprite[:, ::-1])
        height, width = sprite.shape * np.array([rng.lognormal(0, 0.12), 1])
        scale = min(length / max(height, width), tallest / height)
        sprite = resized(sprite, width * scale, height * scale)
        sprite = cv2.convertScaleAbs(sprite, alpha=rng.uniform(170, 330) / max(sprite.max(), 1))
        return turned(sprite, rng.normal(0, pick(rng, (2, 4, 10))), rng.normal(0, 0.12))

    def pen(self) -> float:
        return pick(self.rng, (1, 1, self.rng.uniform(0.5, 1), self.rng.uniform(0.2, 0.6)))

    def jotting(self, choices: list[np.ndarray]) -> np.ndarray:
        rng, sprite = self.rng, pick(self.rng, choices)
        scale = log_uniform(rng, 16, 52) / SIZE
        sprite = resized(
            sprite, sprite.shape[1] * scale * rng.lognormal(0, 0.15), len(sprite) * scale
        )
        sprite = cv2.convertScaleAbs(sprite, alpha=rng.uniform(170, 400) / max(sprite.max(), 1))
        return turned(sprite, rng.normal(2, pick(rng, (2, 4, 15))))

    def real_note(self) -> np.ndarray:
        """Something that was taken for a signature, cut from its letter and disguised."""
        rng, (sheet, box) = self.rng, pick(self.rng, self.mistakes)
        left, top, right, bottom = (box + np.array([-8, -8, 8, 8])).clip(0).astype(int)
        sprite = warped(~sheet.grey[top:bottom, left:right], rng, 1.5, 24, 0)
        size = self.page_scale() * rng.lognormal(0, 0.12, 2) * sprite.shape[::-1]
        return turned(resized(sprite, *size), rng.normal(0, 7), rng.normal(0, 0.15))

    def jot(self, canvas: Canvas, sprite: np.ndarray, centre: np.ndarray) -> bool:
        """Write something that is no signature, unless it would run into one."""
        half = np.divide(sprite.shape[::-1], 2)
        for box in canvas.boxes:
            if (np.abs(_centre(box) - centre) < half + (box[2:] - box[:2]) / 2 + (10, 0)).all():
                return False
        canvas.put(sprite, centre, self.pen())
        return True

    def scribble_on(self, canvas: Canvas) -> None:
        """A date beside a signature, or a note anywhere."""
        rng = self.rng
        if canvas.boxes and rng.random() < 0.5:
            box, sprite = pick(rng, canvas.boxes), self.jotting(self.dates)
            away = (box[2] - box[0] + sprite.shape[1]) / 2 + rng.uniform(11, 70)
            centre = np.add(_centre(box), (pick(rng, (1, 1, -1)) * away, rng.normal(3, 6)))
        else:
            is_real = self.mistakes and rng.random() < 0.45
            sprite = self.real_note() if is_real else self.jotting(self.jottings)
            centre = canvas.anywhere() if canvas.boxes else self._central(canvas)
        if self.jot(canvas, sprite, centre) and rng.random() < 0.3:
            reach = np.array([sprite.shape[1] * rng.uniform(0.5, 1), 0])
            base = np.add(centre, (0, len(sprite) * rng.uniform(0.2, 0.6)))
            canvas.rule(base - reach, base + reach, rng.integers(120))
            if rng.random() < 0.5:
                size = rng.uniform(8, 14)
                canvas.write(pick(rng, self.lines)[:, :200], base - reach + (0, size), size)

    def show(self, canvas: Canvas, sheet: Sheet, at, scale: float, spread: float = 0.3) -> list:
        """Copy the page around `at` to the canvas, and return its boxes there."""
        rng = self.rng
        degrees = rng.normal(0, 1.5) + (90 * rng.integers(1, 4) if rng.random() < 0.06 else 0)
        grey, shrunk = sheet.grey, 1.0
        while scale / shrunk < 0.55:
            shrunk /= 2
            grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        linear = cv2.getRotationMatrix2D((0, 0), degrees, scale)[:, :2]
        linear[0] *= rng.lognormal(0, 0.1)
        size = np.array([canvas.width, canvas.height])
        shift = size * rng.uniform(0.5 - spread, 0.5 + spread, 2) - linear @ at
        matrix = np.column_stack([linear / shrunk, shift])
        paper = int(np.median(grey[::16, ::16]))
        canvas.grey = cv2.warpAffine(grey, matrix, tuple(size), borderValue=paper)
        corners = sheet.boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2) @ linear.T + shift
        return list(np.hstack([corners.min(axis=1), corners.max(axis=1)]))

    def page_scale(self) -> float:
        return PAGE_SCALE * log_uniform(self.rng, *pick(self.rng, [(0.75, 1.3)] * 5 + [(0.4, 2)]))

    def scan(self, canvas: Canvas, sheet: Sheet, at) -> None:
        canvas.scanned = self.show(canvas, sheet, at, self.page_scale())
        canvas.boxes = list(canvas.scanned)
        if self.rng.random() < 0.5:  # or the few hundred real pages would be learnt by heart
            canvas.grey = warped(canvas.grey, self.rng, 1.5, 28, int(np.median(canvas.grey[::8])))
        gamma = log_uniform(self.rng, 0.5, 2)
        canvas.grey = cv2.LUT(canvas.grey, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8))

    def signed_letter(self, canvas: Canvas) -> None:
        sheet = pick(self.rng, self.signed_letters)
        self.scan(canvas, sheet, _centre(pick(self.rng, sheet.boxes)))

    def letter_marks(self, canvas: Canvas) -> None:
        if self.mistakes and self.rng.random() < 0.6:
            sheet, box = pick(self.rng, self.mistakes)
            self.scan(canvas, sheet, _centre(box))
            return
        sheet = max((pick(self.rng, self.material.letters) for _ in range(2)), key=self._appeal)
        self.scan(canvas, sheet, pick(self.rng, sheet.marks))

    def _appeal(self, sheet: Sheet) -> float:
        return min(len(sheet.marks), 20) * self.rng.random()

    def resigned_letter(self, canvas: Canvas) -> None:
        """Another signature in place of a letter's own, or anywhere on a page of text."""
        rng = self.rng
        if rng.random() < 0.3:
            sheet = pick(rng, self.material.letters)
            self.scan(canvas, sheet, sheet.grey.shape[::-1] * rng.uniform((0.2, 0.5), (0.8, 0.9)))
            if not any(0 < _centre(box)[1] < canvas.height for box in canvas.boxes):
                sprite = self.signature(log_uniform(rng, 50, 260))
                canvas.put(sprite, self._central(canvas), self.pen(), signature=True)
            return
        sheet = pick(rng, self.signed_letters)
        for box in self.show(canvas, sheet, _centre(sheet.boxes[0]), self.page_scale()):
            canvas.frame(box + np.array([-4, -2, 4, 2]), 255, -1)
            width, height = box[2:] - box[:2]
            sprite = self.signature(width * rng.uniform(0.7, 1.2), tallest=1.6 * height)
            canvas.put(sprite, _centre(box), self.pen(), signature=True)

    def faint_on_a_page(self, canvas: Canvas) -> None:
        """A small signature in a pale pen, in the blank above, below or beside black print."""
        rng, centre = self.rng, self._central(canvas)
        sheet = pick(rng, self.material.letters)
        self.scan(canvas, sheet, sheet.grey.shape[::-1] * rng.uniform(0.2, 0.6, 2))
        sprite = self.signature(log_uniform(rng, 42, 110))
        sprite = turned(sprite, rng.normal(0, 25) + 180 * (rng.random() < 0.2))
        reach = np.array(sprite.shape[::-1]) / 2 + rng.uniform(5, 250, (2, 2))
        if not any(
            (box[:2] < (canvas.width, canvas.height)).all() and (box[2:] > 0).all()
            for box in canvas.boxes
        ):
            canvas.frame([*centre - reach[0], *centre + reach[1]], 255, -1)
            canvas.put(sprite, centre, log_uniform(rng, 0.12, 0.6), signature=True)

    def real_sheet(self, canvas: Canvas) -> None:
        sheet = pick(self.rng, self.material.sheets)
        heading = np.array([0.7, 0.07]) * sheet.grey.shape[::-1]
        self.scan(canvas, sheet, pick(self.rng, (heading, _centre(pick(self.rng, sheet.boxes)))))

    def real_cheque(self, canvas: Canvas) -> None:
        rng, sheet = self.rng, pick(self.rng, self.material.cheques)
        at = pick(rng, (_centre(sheet.boxes[0]), rng.random(2) * sheet.grey.shape[::-1]))
        (box,) = self.show(canvas, sheet, at, self.page_scale())
        if rng.random() < 0.8:
            width, height = (box[2:] - box[:2]) * rng.uniform(0.6, 1.3)
            sprite = self.signature(width, tallest=height)
            canvas.put(sprite, _centre(box) + rng.normal(0, 6, 2), self.pen(), signature=True)

    def written_cheque(self, canvas: Canvas) -> None:
        """Names and sums in a real hand, which are no signatures."""
        rng, sheet = self.rng, pick(self.rng, self.material.written_cheques)
        at = rng.uniform((0.1, 0.1), (0.95, 0.5)) * sheet.grey.shape[::-1]
        self.scan(canvas, sheet, _centre(sheet.boxes[0]) if rng.random() < 0.3 else at)

    def printed_matter(self, canvas: Canvas, size: float) -> None:
        """Paragraphs, headings, rules, boxes, stamps and bar codes, in type of about `size`."""
        rng = self.rng
        shade = pick(rng, (0, 0, int(rng.integers(150))))
        for _ in range(rng.integers(0, 5)):
            x, y = canvas.anywhere() - (60, 0)
            type_size = size * pick(rng, (1, 1, 1, 1.4, log_uniform(rng, 0.7, 4)))
            for row in range(pick(rng, (1, 1, 1, 2, 4))):
                at = x, y + 1.3 * row * type_size
                canvas.write(pick(rng, self.lines), at, type_size, 1 - shade / 255)
        for _ in range(rng.integers(0, 4)):
            at, extent = canvas.anywhere(), rng.uniform((40, 15), (400, 120))
            if rng.random() < 0.6:
                ends = at - (extent[0], 0), at + np.array([extent[0], 0])
                canvas.rule(*ends, shade, rng.integers(1, 3), pick(rng, (0, 0, 2, 4)))
            else:
                canvas.frame([*at - extent / 2, *at + extent / 2], shade, rng.integers(1, 3))

    def sign_on_form(self, canvas: Canvas, sprite: np.ndarray, centre, size: float) -> None:
        """Sign over a line, in a box or under a stamp, with a caption in type of `size`."""
        rng = self.rng
        left, top, right, bottom = canvas.put(sprite, centre, self.pen(), signature=True)
        margin = rng.uniform(0.02, 0.25, 4) * (right - left)
        base = bottom - rng.uniform(-0.15, 0.4) * (bottom - top)
        shade, thickness = rng.integers(120), rng.integers(1, 3)
        if rng.random() < 0.55:
            ends = (left - margin[0], base), (right + margin[2], base + rng.normal(0, 1))
            canvas.rule(*ends, shade, thickness, pick(rng, (0, 0, 0, 2, 4)))
        if rng.random() < 0.3:
            canvas.frame((left, top, right, bottom) + margin * (-1, -0.6, 1, 0.6), shade, thickness)
        for y in (base + size * rng.uniform(0.7, 2), top - size * rng.uniform(-0.5, 1.5)):
            if rng.random() < 0.4:
                caption = pick(rng, self.lines)[:, : int(TYPE_SIZE * (right - left) / size) + 1]
                canvas.write(caption, (left + rng.normal(0, size), y), size)

    def form(self, canvas: Canvas) -> None:
        rng, size, centre = self.rng, log_uniform(self.rng, 8, 22), self._central(canvas)
        if rng.random() < 0.6:
            self.printed_matter(canvas, size)
        sprite = self.signature(log_uniform(rng, 42, 300), tallest=190)
        if rng.random() < 0.15:
            sprite = turned(sprite, pick(rng, (90, 180, 270, *rng.uniform(-50, 50, 3))))
        if rng.random() < 0.8:
            self.sign_on_form(canvas, sprite, centre, size)
        place = self._place(canvas, sprite.shape[::-1], centre)
        for layer, strength in some_marks(place, pick(rng, (0, 1, 1, 2, 3))):
            canvas.overlay(layer, strength)

    def card(self, canvas: Canvas) -> None:
        """A portrait or a logo, with print, and often a signature beside it."""
        rng, centre = self.rng, canvas.anywhere()
        self.printed_matter(canvas, log_uniform(rng, 10, 30))
        sprite = self.signature(log_uniform(rng, 80, 260), tallest=170)
        if rng.random() < 0.3:
            sprite = turned(sprite, rng.normal(0, 30))
        if rng.random() < 0.6:
            centre = self._central(canvas)
            canvas.put(sprite, centre, self.pen(), signature=True)
        canvas.overlay(picture(self._place(canvas, sprite.shape[::-1], centre)), 1)

    def specimens(self, canvas: Canvas) -> None:
        """Rows and columns of signatures, mostly by one writer, with or without a grid."""
        rng = self.rng
        writer = self.writer() if rng.random() < 0.75 else None
        length, pen = log_uniform(rng, 60, 280), self.pen()
        sprites = [self.signature(length * rng.uniform(0.9, 1.1), writer, 170) for _ in range(4)]
        if rng.random() < 0.2:
            sprites = [turned(sprite, rng.normal(0, 30)) for sprite in sprites]
        if rng.random() < 0.06:
            sprites = [np.ascontiguousarray(np.rot90(sprite)) for sprite in sprites]
        extent = np.max([sprite.shape[::-1] for sprite in sprites], axis=0)
        grid = rng.random() < 0.45
        gap = length * np.array(
            [log_uniform(rng, 0.1 if grid else 0.25, 1.3), log_uniform(rng, 0.05, 0.8)]
        )
        pitch, first = extent + gap, self._central(canvas)
        shade, thickness = rng.integers(170), rng.integers(1, 4)
        for cell in np.ndindex(3, 5):
            centre = first + pitch * np.subtract(cell, (1, 2))
            if grid:
                canvas.frame([*centre - pitch / 2, *centre + pitch / 2], shade, thickness)
            if rng.random() < 0.85:
                at = centre + gap * rng.uniform(-0.15, 0.15, 2)
                canvas.put(pick(rng, sprites), at, pen * rng.uniform(0.7, 1), signature=True)

    def _place(self, canvas: Canvas, size, centre: np.ndarray | None = None) -> Place:
        centre = self._central(canvas) if centre is None else centre
        return Place(canvas.grey.shape, centre, np.maximum(size, 30.0), self.lines, self.rng)

    def _central(self, canvas: Canvas) -> np.ndarray:
        return self.rng.uniform(0.3, 0.7, 2) * (canvas.width, canvas.height)


def scenes_from(data: Path, fonts: Path, thirds: Collection[int]) -> Scenes:
    rng = np.random.default_rng(0)
    material, scribe = load_material(data, thirds), Scribe(fonts, FITTING_HANDS, rng)
    return Scenes(material, typeset_lines(fonts, rng), scribe, rng)


def _centre(box: np.ndarray) -> np.ndarray:
    return (box[:2] + box[2:]) / 2
