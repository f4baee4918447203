"""Decoration: security printing, emblems, borders and pictures."""

import cv2
import numpy as np

from training.drawing import (
    clouds,
    log_uniform,
    paste,
    pasted,
    pick,
    times,
)
from training.marks.place import (
    RING,
    Place,
    parallels,
    rotated,
    stroked,
    tilt,
)


def pattern(at: Place) -> np.ndarray:
    """Security printing: waves, rosettes, hatching, a screen of dots, or tiles."""
    rng, kind = at.rng, at.rng.random()
    height, width = at.shape
    if kind < 0.4:
        x = np.arange(0, width + 6, 6)
        wave, rise = log_uniform(rng, 4, 120), log_uniform(rng, 2, 70)
        rows = np.arange(-rise, height + rise, log_uniform(rng, 6, 40))[:, None]
        y = rows + min(rise, 1.5 * wave) * np.sin(x / wave + rows * rng.normal(0, 0.03))
        return stroked(at.blank(), np.stack(np.broadcast_arrays(x, y), 2), pick(rng, (1, 1, 2)))
    if kind < 0.55:
        angle = np.linspace(0, 2 * np.pi * 9, 1200)
        petals = np.sin(angle * (rng.integers(4, 14) + 1 / 9)) * rng.uniform(0.15, 0.6)
        radius = at.length * rng.uniform(0.2, 0.8) * (1 + petals)
        rose = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
        return stroked(at.blank(), [rose + at.near()], 1)
    if kind < 0.67:
        return stroked(at.blank(), parallels(at, log_uniform(rng, 5, 30), 3.2 * rng.random()), 1)
    side = int(log_uniform(rng, 4, 70))
    tile = np.zeros((side, side), np.uint8)
    if side < 10:
        tile[: 1 + side // 4, : 1 + side // 4] = 255
    elif rng.random() < 0.4:
        tile = np.pad(at.text(side / 3 + 4, 150), 3)
    else:
        stroked(tile, [rng.uniform(0, side, (rng.integers(2, 7), 2))], rng.uniform(1, side / 9))
        tile = np.hstack([tile, tile[::-1, ::-1]])
    return np.tile(tile, (height // len(tile) + 1, width // tile.shape[1] + 1))[:height, :width]


def picture(at: Place) -> np.ndarray:
    """A portrait or a logo beside the signature: shapes of many tones in a frame."""
    rng, side = at.rng, int(at.length * log_uniform(at.rng, 0.25, 1.5))
    image = np.full((side, int(side * 0.8)), pick(rng, (0, rng.integers(120))), np.uint8)
    for index in range(rng.integers(3, 14)):
        centre, axes = side * rng.normal((0.4, 0.5), 0.16), side * rng.uniform(0.1, 1, 2)
        shape = tuple(centre), tuple(axes / (1 + index)), rng.normal(0, 25)
        cv2.ellipse(image, shape, int(rng.integers(256)), pick(rng, (-1, -1, -1, 2)), cv2.LINE_AA)
    if rng.random() < 0.5:
        image = times(image, clouds(rng, image.shape, log_uniform(rng, 3, 20), 0.4))
    away = (at.size[0] + image.shape[1]) / 2 * rng.uniform(0.95, 1.4) * pick(rng, (-1, 1))
    return pasted(image, at.near(0.1) + np.array([away, rng.normal(0, side / 3)]), at.shape)


def motif(rng: np.random.Generator) -> list[np.ndarray]:
    """The curves of a figure of radius 1, too regular for any hand."""
    kind, folds = rng.random(), pick(rng, (3, 4, 5, 6, 6, 8, 12, 20, 30))
    if kind < 0.35:  # a polygon or a star
        angles = np.linspace(0, 2 * np.pi, 2 * folds + 1)
        inner = pick(rng, (np.cos(np.pi / folds), rng.uniform(0.35, 0.9)))
        radii = np.where(np.arange(len(angles)) % 2, inner, 1)
        return [radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])]
    if kind < 0.5:
        return [RING * radius for radius in np.linspace(1, 0.3, pick(rng, (1, 1, 2, 3, 6)))]
    if kind < 0.7:  # an arrow, a shield or a tag
        x = np.sort(rng.uniform(-1, 1, 3))[[0, 1, 1, 2]]
        half = np.column_stack([[-1, *x, 1], [0, *rng.uniform(0.1, 0.8, 2).repeat(2), 0]])
        return [half, half * (1, -1)]
    spoke = rng.uniform((0, -0.4), (1, 0.4), (rng.integers(2, 5), 2))
    if rng.random() < 0.5:  # a petal
        spoke = RING[::4] * (0.4, rng.uniform(0.05, 0.3)) + (0.55, 0)
    return [rotated(spoke, 2 * np.pi * turn / folds, np.zeros(2)) for turn in range(folds)]


def emblems(at: Place) -> np.ndarray:
    """One large figure, a row of small ones, or a wallpaper of them."""
    rng, kind, curves = at.rng, at.rng.random(), motif(at.rng)
    radius = at.length * log_uniform(rng, *((0.08, 0.9) if kind < 0.5 else (0.03, 0.2)))
    radius, width = max(radius, 5), min(at.weight(), radius / 6)
    side, turn = int(2 * (radius + width) + 3), pick(rng, (0, 0, np.pi / 2, 7 * rng.random()))
    figure = np.zeros((side, side), np.uint8)
    curves = [rotated(radius * each, turn, np.full(2, side / 2)) for each in curves]
    stroked(figure, curves, width)
    if kind < 0.75 and radius < 0.15 * at.length and rng.random() < 0.25:
        cv2.fillPoly(figure, [each.astype(np.int32) for each in curves], 255)
    layer, start = at.blank(), at.near(0.8)
    pitch = radius * pick(rng, (1.5, 3**0.5, 2, rng.uniform(1, 4)))
    count, shift = int(max(at.shape) / pitch) + 1, pick(rng, (0, 0.5))
    every = range(-count, count + 1)
    across, down = ([0], [0]) if kind < 0.5 else pick(rng, ((every, [0]), ([0], every)))
    for x in every if kind > 0.75 else across:
        for y in every if kind > 0.75 else down:
            paste(layer, figure, start + pitch * np.array([x + shift * (y % 2), y]))
    return layer


def border(at: Place) -> np.ndarray:
    """Loops, waves or zigzags that repeat exactly: a certificate's edge, a binding, a postmark."""
    rng, size = at.rng, at.length * log_uniform(at.rng, 0.012, 0.08)
    period, reach = max(size * log_uniform(rng, 1, 10), 5), np.hypot(*at.shape)
    turns = np.arange(-reach / period, reach / period, 1 / pick(rng, (4, 16, 16)))
    angle, loop = 2 * np.pi * turns, pick(rng, (0, 1, rng.uniform(0.3, 1.5)))
    curve = np.column_stack([period * turns + loop * size * np.cos(angle), size * np.sin(angle)])
    step = pick(rng, ((period / 3, 0), (0, size * rng.uniform(1, 3))))
    curves = curve + np.multiply.outer(np.arange(pick(rng, (1, 1, 2, 3, 6))), step)[:, None]
    way = tilt(rng) + np.pi / 2 * (rng.random() < 0.3)
    return stroked(at.blank(), rotated(curves, way, at.near(0.8)), min(at.weight(), period / 6))
