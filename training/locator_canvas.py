"""A scrap of paper on which training scenes are composed, and the printed matter for it."""

import cv2
import numpy as np

from sigapp.imaging.locating.darkness import resized
from training.drawing import TYPE_SIZE, log_uniform, pick, turned


class Canvas:
    """Grey paper that remembers where signatures were put."""

    def __init__(self, width: int, height: int, rng: np.random.Generator) -> None:
        self.width, self.height, self.rng = width, height, rng
        self.grey = np.full((height, width), 255, np.uint8)
        self.ink = np.zeros((height, width), np.uint8)  # of the signatures put here
        self.boxes: list[np.ndarray] = []  # left, top, right, bottom
        self.scanned: list[np.ndarray] = []  # the boxes whose ink came with the page

    def anywhere(self) -> np.ndarray:
        return self.rng.random(2) * (self.width, self.height)

    def put(self, sprite: np.ndarray, centre, strength: float = 1, signature: bool = False):
        height, width = sprite.shape
        x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
        box = np.array([x, y, x + width, y + height], float)
        left, top = max(x, 0), max(y, 0)
        right, bottom = min(x + width, self.width), min(y + height, self.height)
        if left < right and top < bottom:
            part, area = (
                sprite[top - y : bottom - y, left - x : right - x],
                np.s_[top:bottom, left:right],
            )
            light = ~cv2.convertScaleAbs(part, alpha=strength)
            self.grey[area] = cv2.multiply(self.grey[area], light, scale=1 / 255)
            if signature:
                self.ink[area] |= part > 0.2 * sprite.max()
                self.boxes.append(box)
        return box

    def overlay(self, layer: np.ndarray, strength: float) -> None:
        self.put(layer, (self.width / 2, self.height / 2), strength)

    def write(self, line: np.ndarray, start, size: float, strength: float = 1) -> None:
        """Print a line in type of `size` pixels, from the middle of its left end."""
        scale = size / TYPE_SIZE
        line = line[:, : int(2 * self.width / scale) + 1]
        small = resized(line, line.shape[1] * scale, line.shape[0] * scale)
        self.put(small, (start[0] + small.shape[1] / 2, start[1]), strength)

    def rule(self, start, end, shade: int, thickness: int = 1, dash: int = 0) -> None:
        stops = np.linspace(
            start, end, 2 + (int(np.hypot(*np.subtract(end, start)) / dash) if dash else 0)
        )
        pairs = stops[: len(stops) // 2 * 2].reshape(-1, 2, 2).astype(np.int32)
        cv2.polylines(self.grey, list(pairs), False, int(shade), int(thickness))

    def frame(self, box, shade: int, thickness: int = 1) -> None:
        left, top, right, bottom = map(int, box)
        cv2.rectangle(self.grey, (left, top), (right, bottom), int(shade), int(thickness))

    def stamp(self, line: np.ndarray, centre, size: float) -> None:
        """A round or oblong rubber stamp, or a logo."""
        rng, mark = self.rng, np.zeros((120, 120), np.uint8)
        word = line[:, :260]
        word = resized(word, 90, min(90 * len(word) / word.shape[1], 40))
        mark[60 - len(word) // 2 :][: len(word), 15:105] = word
        if rng.random() < 0.6:
            for radius in (56, 48)[: rng.integers(1, 3)]:
                axes = radius, int(radius * pick(rng, (1, 1, 0.7)))
                cv2.ellipse(mark, (60, 60), axes, 0, 0, 360, 255, int(rng.integers(1, 5)))
        else:
            cv2.rectangle(mark, (8, 35), (112, 85), 255, int(rng.integers(1, 4)))
        self.put(turned(resized(mark, size, size), rng.normal(0, 15)), centre, rng.uniform(0.4, 1))

    def pattern(self) -> None:
        """Security printing: waves, a fan of curves, or tiles."""
        rng, layer = self.rng, np.zeros_like(self.grey)
        if rng.random() < 0.55:
            x = np.arange(0, self.width + 6, 6)
            wave, height = log_uniform(rng, 3, 120), log_uniform(rng, 2, 70)
            rows = np.arange(-height, self.height + height, rng.uniform(4, 14))[:, None]
            y = rows + min(height, 1.5 * wave) * np.sin(x / wave + rows * rng.normal(0, 0.03))
            curves = np.stack(np.broadcast_arrays(x, y), axis=2)
            cv2.polylines(layer, list((curves * 8).astype(np.int32)), False, 255, 1, cv2.LINE_AA, 3)
        else:
            side = int(rng.integers(8, 50))
            tile = np.zeros((side, side), np.uint8)
            corners = rng.integers(0, side, (rng.integers(2, 7), 2)).astype(np.int32)
            cv2.polylines(tile, [corners], False, 255, int(rng.integers(1, 2 + side // 5)))
            tile = np.hstack([tile, tile[::-1, ::-1]])
            layer = np.tile(tile, (self.height // side + 1, self.width // side + 1))
        layer = layer[: self.height, : self.width]
        self.overlay(layer, log_uniform(rng, 0.04, 0.22))

    def photographed(self) -> np.ndarray:
        """The paper under some lamp and lens, with dust and noise."""
        rng, grey = self.rng, self.grey.copy()
        if rng.random() < 0.2:
            for _ in range(rng.integers(1, 25)):
                at = tuple(map(int, self.anywhere()))
                cv2.circle(grey, at, pick(rng, (0, 0, 0, 1, 2)), int(rng.integers(200)), -1)
        if rng.random() < 0.3:
            grey = cv2.GaussianBlur(grey, (3, 3), rng.uniform(0.4, 0.9))
        if rng.random() < 0.35:
            light = rng.integers(rng.integers(110, 240), 250, (3, 3), np.uint8)
            grey = cv2.multiply(grey, cv2.resize(light, grey.shape[::-1]), scale=1 / 255)
            grey = cv2.add(grey, rng.integers(0, rng.integers(2, 10), grey.shape, np.uint8))
        if rng.random() < 0.3:
            quality = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))
            grey = cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], cv2.IMREAD_GRAYSCALE)
        return grey
