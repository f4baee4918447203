"""Print and stamps."""

import cv2
import numpy as np

from training.drawing import (
    log_uniform,
    paste,
    pasted,
    pick,
    times,
    turned,
)
from training.marks.ornaments import motif
from training.marks.place import (
    CIRCLE,
    RING,
    Place,
    oblong,
    patchy,
    stroked,
    tilt,
)


def captions(at: Place) -> np.ndarray:
    """A greeting above, a typed name below, a label beside."""
    rng, layer, size = at.rng, at.blank(), at.type_size()
    for side in pick(rng, ((1,), (1,), (-1,), (1, -1))):
        x = at.centre[0] + at.size[0] * rng.uniform(-0.7, 0)
        y = at.centre[1] + side * at.size[1] * rng.uniform(0.15, 0.7)
        for row in range(pick(rng, (1, 1, 2, 3))):
            line = at.text(size)
            paste(layer, line, (x + line.shape[1] / 2, y + side * row * 1.25 * size))
    if rng.random() < 0.3:
        line = at.text(size)
        away = (at.size[0] + line.shape[1]) / 2 * rng.uniform(0.85, 1.2)
        paste(layer, line, at.centre + np.array([pick(rng, (-away, away)), at.size[1] / 4]))
    return _worn(at, layer)


def _worn(at: Place, layer: np.ndarray) -> np.ndarray:
    """As a typewriter's ribbon or a copier leaves it."""
    if at.rng.random() < 0.35:
        layer = cv2.dilate(layer, np.ones((2, 2)))
    return times(layer, patchy(at)) if at.rng.random() < 0.2 else layer


def paragraph(at: Place) -> np.ndarray:
    rng, layer = at.rng, at.blank()
    size = max(at.length * log_uniform(rng, 0.025, 0.12), 7)
    pitch, y = size * rng.uniform(1.15, 2.4), at.near(1.2)[1]
    count = rng.integers(1, 7)
    for row in range(-count, count):
        x = rng.uniform(-60, 20)
        while x < at.shape[1] and -size < y + row * pitch < at.shape[0] + size:
            line = at.text(size)
            paste(layer, line, (x + line.shape[1] / 2, y + row * pitch))
            x += line.shape[1] + size / 3
    return _worn(at, layer)


def watermark(at: Place) -> np.ndarray:
    word = at.text(at.length * log_uniform(at.rng, 0.15, 0.5), 1.5 * at.shape[1])
    if at.rng.random() < 0.25:
        word = cv2.morphologyEx(word, cv2.MORPH_GRADIENT, np.ones((3, 3)))
    return pasted(turned(word, pick(at.rng, (0, at.rng.uniform(-45, 45)))), at.near(), at.shape)


def stamp(at: Place) -> np.ndarray:
    """Round with lettering along its rim, oval, oblong or bare words."""
    rng, side = at.rng, 240
    mark, middle, width = np.zeros((side, side), np.uint8), side / 2, rng.uniform(1, 5.5)
    rows, inner = pick(rng, (1, 1, 2, 2, 3)), 200
    if is_round := rng.random() < 0.5:
        rim, inner = rng.uniform(20, 34), 190
        if rng.random() < 0.65:
            strip = np.zeros((620, side // 2), np.uint8)
            words = np.hstack([np.pad(w, ((0, 60 - len(w)), (0, 9))) for w in _words(at, rim)])
            words = np.rot90(words[: int(rim) - 4, :620], -1)
            strip[: len(words), 110 - words.shape[1] : 110] = words
            flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
            mark, inner = cv2.warpPolar(strip, (side, side), (middle, middle), middle, flags), 140
        radii = (115, pick(rng, (108, 112 - rim, 112 - rim)))[: rng.integers(1, 3)]
        teeth = 1 + (rng.random() < 0.15) * 0.04 * np.cos(CIRCLE * pick(rng, (15, 22, 44)))
        stroked(mark, [middle + radii[0] * RING * teeth[:, None], middle + radii[-1] * RING], width)
    if is_round and rng.random() < 0.25:  # a crest
        rows = 0
        stroked(mark, [middle + 0.42 * inner * each for each in motif(rng)], 0.7 * width)
    size = rng.uniform(16, 40 - 4 * rows)
    for row in range(rows):
        paste(mark, at.text(size, inner), (middle, middle + (row - (rows - 1) / 2) * 1.2 * size))
    if not is_round and rng.random() < 0.85:
        half = np.array([114, 0.6 * size * rows + rng.uniform(8, 25)])
        radius = pick(rng, (0, rng.uniform(3, 14)))
        borders = [oblong(half - inset, radius) + middle for inset in (0, 7)]
        stroked(mark, borders[: pick(rng, (1, 1, 2))], width)
    length = at.length * log_uniform(rng, 0.35, 1.3) * (1 if is_round else 1.7)
    mark = cv2.resize(mark, (int(length), int(length * pick(rng, (1, 1, 1, 0.65)))))
    mark = turned(mark, rng.normal(0, pick(rng, (0, 8, 25))))
    if rng.random() < 0.5:
        mark = times(mark, patchy(at, mark.shape))
    return pasted(mark, at.near(), at.shape)


def _words(at: Place, size: float) -> list[np.ndarray]:
    return [at.text(0.85 * size, 400)[:60] for _ in range(5)]


def code(at: Place) -> np.ndarray:
    """A bar code or a square one."""
    rng = at.rng
    rows, columns = pick(rng, ((1, 50), (1, 90), (21, 21), (13, 13)))
    bars = 255 * rng.integers(0, 2, (rows, columns), np.uint8)
    width = int(at.length * rng.uniform(0.2, 0.7))
    size = width, width if rows > 1 else width // 3
    return pasted(cv2.resize(bars, size, interpolation=cv2.INTER_NEAREST), at.near(1), at.shape)


def dotted_word(at: Place) -> np.ndarray:
    """From a needle printer, or perforated through the paper."""
    rng, rows = at.rng, int(at.rng.integers(7, 14))
    word = at.text(rows, 90) > 100
    pitch = max(round(at.length * log_uniform(rng, 0.06, 0.35) / rows), 3)
    layer = np.zeros(np.multiply(word.shape, pitch), np.uint8)
    layer[pitch // 2 :: pitch, pitch // 2 :: pitch] = 255 * word
    dot = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(pitch * rng.uniform(0.5, 0.9)),) * 2)
    return pasted(turned(cv2.dilate(layer, dot), np.degrees(tilt(rng))), at.near(), at.shape)
