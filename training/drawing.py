"""Small tools that every generated scene uses. A sprite or a layer is 0 on paper, 255 in ink."""

from collections.abc import Sequence
from pathlib import Path
from pydoc_data.topics import topics

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sigapp.imaging.locating.darkness import resized

TYPE_SIZE = 44  # pixels, in a typeset line
WORDS = [word for word in " ".join(topics.values()).split() if word.isalpha()]
_LATIN = (
    "DejaVu",
    "Nimbus",
    "C059",
    "P052",
    "URW",
    "NotoSans-",
    "NotoSerif-",
    "Liberation",
    "FreeMono",
    "FreeSans",
    "FreeSerif",
)
_SCRIPTS = {
    "Devanagari": (0x915, 0x939),
    "Bengali": (0x995, 0x9A8),
    "CJK": (0x4E00, 0x6FFF),
    "NaskhArabic": (0x627, 0x63A),
    "Symbols2": (0x2720, 0x2748),
}
_CAPTIONS = (
    "Signature",
    "Sign here",
    "Yours sincerely,",
    "Authorised signatory",
    "Date",
    "Name",
    "Sincerely,",
    "Very truly yours,",
    "Director",
    "Received",
    "Paid",
    "Approved",
    "Void",
    "X",
)


def pick[Item](rng: np.random.Generator, items: Sequence[Item]) -> Item:
    return items[rng.integers(len(items))]


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def typeset_lines(fonts: Path, rng: np.random.Generator, count: int = 900) -> list[np.ndarray]:
    """Lines of print as sprites, in many faces, five scripts and dingbats."""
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


def pasted(sprite: np.ndarray, centre: Sequence[float], shape: tuple[int, int]) -> np.ndarray:
    """A layer of this shape with the sprite on it."""
    layer = np.zeros(shape, np.uint8)
    paste(layer, sprite, centre)
    return layer


def paste(layer: np.ndarray, sprite: np.ndarray, centre: Sequence[float]) -> None:
    height, width = sprite.shape
    x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, layer.shape[1]), min(y + height, len(layer))
    if left < right and top < bottom:
        area = layer[top:bottom, left:right]
        np.maximum(area, sprite[top - y : bottom - y, left - x : right - x], out=area)


def scaled(sprite: np.ndarray, factor: float) -> np.ndarray:
    return resized(sprite, sprite.shape[1] * factor, len(sprite) * factor)


def clouds(rng: np.random.Generator, shape: tuple[int, int], span: float, low: float) -> np.ndarray:
    """Values from `low` to 1, in bytes, that change over about `span` pixels."""
    size = int(shape[0] / span) + 2, int(shape[1] / span) + 2
    knots = rng.integers(int(255 * low), 256, size, np.uint8)
    return cv2.resize(knots, shape[::-1], interpolation=cv2.INTER_CUBIC)


def times(image: np.ndarray, factor: np.ndarray) -> np.ndarray:
    return cv2.multiply(image, factor, scale=1 / 255)
