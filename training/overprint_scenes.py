"""Lifted signatures with type and stamps over them, as the overprint network sees them."""

from pathlib import Path

import cv2
import numpy as np

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.document import Source, open_document
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.lifting.overprint import view_of
from sigapp.imaging.locating.darkness import resized
from sigapp.imaging.region import Box
from training.locator_canvas import TYPE_SIZE, Canvas, log_uniform, pick, turned, typeset_lines
from training.locator_data import boxes_in, corpus_writers, labelled, read_grey, third_of


class Overprinter:
    def __init__(self, data: Path, fonts: Path, rng: np.random.Generator) -> None:
        self.rng = rng
        self.signatures = [
            [_seen(path) for files in writers for path in files[:: len(files) // 16]]
            for writers in corpus_writers(data, False).values()
        ]
        sheets = labelled(data, "sheets", False).items()
        others = [_seen(path, Box(*box)) for path, boxes in sheets for box in boxes]
        others += [_seen(SyntheticWriter(seed).genuine(0)) for seed in range(1000, 1200)]
        self.signatures.append(others)
        lines = typeset_lines(fonts, rng, 2500)
        letters = (path for path in boxes_in(data / "letters") if third_of(path) != 1)
        self.lines = lines + [line for path in letters for line in self._typed_in(path)]
        self.stamps = [self._stamp(lines) for _ in range(1200)]

    def scene(self, width: int, height: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ink of everything, of the letters alone, and of all that is not the signature."""
        rng = self.rng
        pen, letters, borders = (Canvas(width, height, rng) for _ in range(3))
        signature = self._signature()
        slack = (np.array(signature.shape[::-1]) - (width, height)).clip(0) / 2 + 12
        pen.put(signature, np.divide((width, height), 2) + rng.uniform(-slack, slack))
        kind, at = rng.random(), rng.uniform(0.15, 0.85, 2) * (width, height)
        if kind < 0.35:
            line, scale = pick(rng, self.lines), log_uniform(rng, 9, 32) / TYPE_SIZE
            line = line[:, : int(1.2 * width / scale)]
            line = resized(line, line.shape[1] * scale * rng.lognormal(0, 0.1), len(line) * scale)
            letters.put(turned(line, rng.normal(0, pick(rng, (0.5, 1, 3)))), at)
        elif kind < 0.6:
            stamp = pick(rng, self.stamps)
            placing = cv2.getRotationMatrix2D((160, 160), rng.normal(0, 15), 1)
            placing[:, 2] -= 160
            size = log_uniform(rng, 50, 220)
            placing[:, 2] = placing[:, 2] * size / 320 + at
            for canvas, part in zip((letters, borders), stamp, strict=True):
                canvas.grey = ~cv2.warpAffine(resized(part, size, size), placing, (width, height))
        foreign = ~cv2.min(letters.grey, borders.grey)
        return self._printed(~pen.grey, foreign), ~letters.grey, foreign

    def _signature(self) -> np.ndarray:
        rng, view = self.rng, pick(self.rng, pick(self.rng, self.signatures))
        size = np.array(view.shape[::-1]) * log_uniform(rng, 0.55, 1.15) * rng.lognormal(0, 0.08, 2)
        if rng.random() < 0.25:
            view = cv2.dilate(view, np.ones((rng.integers(2, 4),) * 2, np.uint8))
        view = resized(view[:, :: pick(rng, (1, 1, -1))], *size)
        return turned(view, rng.normal(0, 6), rng.normal(0, 0.1)) if rng.random() < 0.5 else view

    def _printed(self, pen: np.ndarray, foreign: np.ndarray) -> np.ndarray:
        """Either may be the darker, the print may be worn, and the scan coarse."""
        rng = self.rng
        if rng.random() < 0.3:
            wear = cv2.resize(rng.integers(90, 256, (12, 20), np.uint8), pen.shape[::-1])
            foreign = cv2.multiply(foreign, wear, scale=1 / 220)
        pen, foreign = (
            cv2.convertScaleAbs(ink, alpha=pick(rng, (1, 1, rng.uniform(0.5, 1.5))))
            for ink in (pen, foreign)
        )
        view = ~cv2.multiply(~pen, ~foreign, scale=1 / 255)
        if rng.random() < 0.35:
            view = cv2.GaussianBlur(view, (3, 3), rng.uniform(0.4, 0.9))
        return cv2.convertScaleAbs(view, alpha=rng.uniform(1, pick(rng, (1.1, 1.1, 2))))

    def _stamp(self, lines: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Its words and its border, on a square of 320 pixels."""
        rng, words = self.rng, Canvas(320, 320, self.rng)
        border, depth = np.zeros((320, 320), np.uint8), int(pick(rng, (150, rng.uniform(60, 110))))
        is_round, thickness = rng.random() < 0.6, int(rng.integers(2, 9))
        for inset in (0, int(rng.integers(10, 45)))[: rng.integers(1, 3)]:
            if is_round:
                cv2.ellipse(
                    border, (160, 160), (150 - inset, depth - inset), 0, 0, 360, 255, thickness
                )
            else:
                corner = np.array([150, depth]) - inset // 3
                cv2.rectangle(border, 160 - corner, 160 + corner, 255, thickness)
        rows, size = rng.integers(1, 4), rng.uniform(30, 56)
        for row in range(rows):
            line = pick(rng, lines)[:, : int(240 * TYPE_SIZE / size)]
            start = (
                160 - line.shape[1] * size / TYPE_SIZE / 2,
                160 + 1.2 * size * (row - (rows - 1) / 2),
            )
            words.write(line, start, size)
        if is_round and depth == 150 and rng.random() < 0.5:  # words round the rim
            ring = Canvas(760, 160, rng)
            ring.write(pick(rng, lines), (rng.uniform(0, 300), 32), rng.uniform(26, 40))
            flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
            rim = cv2.warpPolar(~ring.grey[::-1].T.copy(), (320, 320), (160, 160), 160, flags)
            words.put(rim, (160, 160))
        return ~words.grey, border

    def _typed_in(self, letter: Path) -> list[np.ndarray]:
        """A few lines of a real typewriter, at the size of the typeset ones."""
        grey = read_grey(letter)
        ink = ~resized(grey, *(np.array(grey.shape[::-1]) * 2000 / len(grey)))
        joined = cv2.dilate((ink > 128).view(np.uint8), np.ones((1, 25), np.uint8))
        x, y, width, height, _ = cv2.connectedComponentsWithStats(joined)[2].T
        rows = np.flatnonzero((height > 17) & (height < 34) & (width > 250))
        cuts = (
            ink[y[r] : y[r] + height[r], x[r] : x[r] + width[r]] for r in self.rng.permutation(rows)
        )
        lines = [cut for cut in cuts if 25 < cut.mean() < 100][:4]
        return [resized(line, 1.5 * line.shape[1], 1.5 * len(line)) for line in lines]


def _seen(source: Source, box: Box | None = None) -> np.ndarray:
    return view_of(lift(open_document(source).page(1), box).density)
