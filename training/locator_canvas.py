"""A scrap of paper on which training scenes are composed, and the printed matter for it."""

from pathlib import Path
from pydoc_data.topics import topics

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sigapp.imaging.locating.darkness import resized

TYPE_SIZE = 44  # pixels, in a typeset line
WORDS = [word for word in " ".join(topics.values()).split() if word.isalpha()]
_LATIN = ("DejaVu", "Nimbus", "C059", "P052", "URW", "NotoSans-", "NotoSerif-", "Liberation")
_SCRIPTS = {
    "Devanagari": (0x915, 0x939),
    "Bengali": (0x995, 0x9A8),
    "CJK": (0x4E00, 0x6FFF),
    "NaskhArabic": (0x627, 0x63A),
}
_CAPTIONS = ("Signature", "Sign here", "Yours sincerely,", "Authorised signatory", "Date", "Name")


def pick(rng: np.random.Generator, items):
    return items[rng.integers(len(items))]


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def typeset_lines(fonts: Path, rng: np.random.Generator, count: int = 900) -> list[np.ndarray]:
    """Lines of print as sprites, in many faces and five scripts."""
    files = sorted(path for path in fonts.rglob("*") if path.suffix in (".ttf", ".otf", ".ttc"))
    latin = [path for path in files if path.name.startswith(_LATIN) and "Math" not in path.name]
    lines = []
    for _ in range(count):
        face, length, kind = pick(rng, latin), pick(rng, (1, 2, 2, 3, 5, 9)), rng.random()
        text = " ".join(pick(rng, WORDS) for _ in range(length))
        if kind < 0.15:
            script = pick(rng, list(_SCRIPTS))
            face = pick(rng, [path for path in files if script in path.name])
            letters = (map(chr, rng.integers(*_SCRIPTS[script], 4)) for _ in range(length))
            text = " ".join(map("".join, letters))
        elif kind < 0.27:
            text = pick(rng, ("", "$", "No. ")) + str(rng.integers(10 ** (length + 3)))
        elif kind < 0.35:
            text = pick(rng, _CAPTIONS)
        text = pick(rng, (str, str.title, str.title, str.upper))(text)
        font = ImageFont.truetype(face, TYPE_SIZE)
        left, top, right, bottom = font.getbbox(text)
        image = Image.new("L", (right - left + 2, bottom - top + 2))
        ImageDraw.Draw(image).text((1 - left, 1 - top), text, 255, font)
        lines.append(np.asarray(image))
    return lines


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
        self.put(layer, (self.width / 2, self.height / 2), log_uniform(rng, 0.04, 0.22))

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
        return grey


def turned(sprite: np.ndarray, degrees: float, slant: float = 0) -> np.ndarray:
    """The sprite rotated and sheared, and cropped to its ink again."""
    height, width = sprite.shape
    linear = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] @ [[1, slant], [0, 1]]
    corners = linear @ [[0, width, 0, width], [0, 0, height, height]]
    matrix = np.column_stack([linear, -corners.min(axis=1)])
    result = cv2.warpAffine(sprite, matrix, tuple(np.ptp(corners, axis=1).astype(int) + 1))
    x, y, width, height = cv2.boundingRect((result > 0.1 * result.max()).view(np.uint8))
    return result[y : y + max(height, 1), x : x + max(width, 1)]


def warped(
    image: np.ndarray, rng: np.random.Generator, reach: float, span: int, border: int
) -> np.ndarray:
    """Each place moved by about `reach` pixels, in a way that changes over `span`."""
    height, width = image.shape
    knots = rng.normal(0, reach, (height // span + 2, width // span + 2, 2)).astype(np.float32)
    moved = cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    moved[..., 0] += np.arange(width, dtype=np.float32)
    moved[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(image, moved, None, cv2.INTER_LINEAR, borderValue=border)
