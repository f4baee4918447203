"""Everything on paper that is no signature, each kind as a layer round a signature's place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from training.drawing import (
    TYPE_SIZE,
    clouds,
    log_uniform,
    paste,
    pasted,
    pick,
    scaled,
    times,
    turned,
)

_CIRCLE = np.linspace(0, 2 * np.pi, 90)


@dataclass(frozen=True)
class Place:
    """Where on a scene the signature lies, and what to draw with."""

    shape: tuple[int, int]
    centre: np.ndarray
    size: np.ndarray  # width, height
    lines: list[np.ndarray]  # of print
    rng: np.random.Generator

    @property
    def length(self) -> float:
        return float(self.size.max())

    def blank(self) -> np.ndarray:
        return np.zeros(self.shape, np.uint8)

    def anywhere(self) -> np.ndarray:
        return self.rng.random(2) * self.shape[::-1]

    def near(self, reach: float = 0.6) -> np.ndarray:
        return self.centre + self.size * self.rng.uniform(-reach, reach, 2)

    def weight(self) -> float:
        """The width of a printed line."""
        return max(self.length * log_uniform(self.rng, 0.002, 0.016), 1)

    def text(self, size: float, longest: float = 2000) -> np.ndarray:
        line = pick(self.rng, self.lines)
        return scaled(line[:, : int(longest * TYPE_SIZE / size) + 1], size / TYPE_SIZE)

    def type_size(self) -> float:
        return max(self.length * log_uniform(self.rng, 0.045, 0.2), 8)


def stroked(layer: np.ndarray, curves, width: float) -> np.ndarray:
    points = [np.clip(8 * np.asarray(curve), -1e5, 1e5).astype(np.int32) for curve in curves]
    return cv2.polylines(layer, points, False, 255, max(round(width), 1), cv2.LINE_AA, 3)


def _rotated(points: np.ndarray, angle: float, centre: np.ndarray) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array([[cos, sin], [-sin, cos]]) + centre


def _tilt(rng: np.random.Generator) -> float:
    return rng.normal(0, pick(rng, (0, 0.01, 0.03, 0.1, 0.25)))


def _parallels(at: Place, pitch: float, angle: float) -> np.ndarray:
    """Straight, or bowed and converging as on a photographed pad."""
    rng, reach = at.rng, np.hypot(*at.shape) * 0.6
    x = np.linspace(-reach, reach, 16)
    rows = np.arange(-reach - rng.random() * pitch, reach, pitch)[:, None]
    bow, fan = rng.normal(0, (0.07, 0.12)) * (rng.random(2) < 0.4)
    y = rows * (1 + fan * x / reach) + bow * x**2 / reach
    return _rotated(np.stack(np.broadcast_arrays(x, y), 2), angle, np.divide(at.shape[::-1], 2))


def _dashed(at: Place, layer: np.ndarray, period: float) -> np.ndarray:
    layer[:, np.arange(at.shape[1]) % period > period * at.rng.uniform(0.3, 0.7)] = 0
    return layer


def rules(at: Place) -> np.ndarray:
    rng, angle = at.rng, _tilt(at.rng)
    pitch = max(at.length * log_uniform(rng, 0.07, 0.6), 9)
    layer = stroked(at.blank(), _parallels(at, pitch, angle), min(at.weight(), pitch / 7))
    if rng.random() < 0.15:
        layer = _dashed(at, layer, log_uniform(rng, 4, 25))
    if rng.random() < 0.3:
        stroked(layer, _parallels(at, 2 * at.shape[1], angle + np.pi / 2), at.weight())
    return layer


def grid(at: Place) -> np.ndarray:
    rng, angle = at.rng, _tilt(at.rng) + np.pi / 4 * (at.rng.random() < 0.12)
    pitch = max(at.length * log_uniform(rng, 0.04, 0.5), 9)
    width = min(at.weight(), pitch / 9)
    across = pitch * pick(rng, (1, 1, log_uniform(rng, 0.7, 5)))
    layers = [
        stroked(at.blank(), _parallels(at, each, angle + turn), width)
        for each, turn in ((pitch, 0), (across, np.pi / 2))
    ]
    if rng.random() < 0.15:  # dots where the lines would cross
        return cv2.dilate(np.minimum(*layers), np.ones((rng.integers(2, 5),) * 2))
    return np.maximum(*layers)


def baseline(at: Place) -> np.ndarray:
    """A line to sign on. It runs past the signature, as the writer's own underline seldom does."""
    rng, width = at.rng, at.weight()
    left, right = at.size[0] * (0.5 + rng.uniform(0.04, 0.6, 2))
    y = at.size[1] * rng.uniform(-0.05, 0.65)
    rows = (y, y + 3 * width)[: 1 + (rng.random() < 0.1)]
    ends = np.array([[(-left, row), (right, row)] for row in rows])
    layer = stroked(at.blank(), _rotated(ends, _tilt(rng) / 3, at.centre), width)
    return _dashed(at, layer, width * rng.uniform(2, 9) + 1) if rng.random() < 0.35 else layer


def _oblong(half: np.ndarray, radius: float) -> np.ndarray:
    arc = np.linspace(0, np.pi / 2, 6)
    corners = [
        (half - radius) * sign + radius * np.column_stack([np.cos(arc + turn), np.sin(arc + turn)])
        for sign, turn in zip(
            ((1, 1), (-1, 1), (-1, -1), (1, -1)), np.arange(4) * np.pi / 2, strict=True
        )
    ]
    return np.vstack([*corners, corners[0][:1]])


def box(at: Place) -> np.ndarray:
    """Round the signature or cutting it, or what a crop leaves of one along its edges."""
    rng, half, centre = at.rng, at.size * at.rng.uniform(0.35, 0.9, 2), at.near(0.15)
    if rng.random() < 0.5:
        middle = np.divide(at.shape[::-1], 2)
        half, centre = middle * rng.uniform(0.9, 1.03, 2), middle * rng.normal(1, 0.04, 2)
    outline = _oblong(half, half.min() * pick(rng, (0, 0, rng.uniform(0.05, 0.4))))
    layer = stroked(at.blank(), [_rotated(outline, _tilt(rng) / 4, centre)], 1.3 * at.weight())
    return times(layer, _patchy(at)) if rng.random() < 0.25 else layer


def cells(at: Place) -> np.ndarray:
    """A comb of boxes for single letters, or boxes to tick."""
    rng, side = at.rng, at.length * log_uniform(at.rng, 0.05, 0.2)
    start, pitch = at.near(0.9), side * pick(rng, (1, 1, 1.3, 4))
    square = _oblong(np.array([side, side * rng.uniform(1, 1.4)]) / 2, 0)
    count = rng.integers(1, 9)
    boxes = [square + start + (index * pitch, 0) for index in range(-count, count)]
    return stroked(at.blank(), boxes, min(at.weight(), side / 8))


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
    return times(layer, _patchy(at)) if at.rng.random() < 0.2 else layer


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


def _patchy(at: Place, shape: tuple[int, int] | None = None) -> np.ndarray:
    rng = at.rng
    return cv2.convertScaleAbs(clouds(rng, shape or at.shape, log_uniform(rng, 2, 50), 0), alpha=2)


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
        ring = np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)])
        stroked(mark, [middle + radius * ring for radius in radii], width)
    size = rng.uniform(16, 40 - 4 * rows)
    for row in range(rows):
        paste(mark, at.text(size, inner), (middle, middle + (row - (rows - 1) / 2) * 1.2 * size))
    if not is_round and rng.random() < 0.85:
        half = np.array([114, 0.6 * size * rows + rng.uniform(8, 25)])
        radius = pick(rng, (0, rng.uniform(3, 14)))
        borders = [_oblong(half - inset, radius) + middle for inset in (0, 7)]
        stroked(mark, borders[: pick(rng, (1, 1, 2))], width)
    length = at.length * log_uniform(rng, 0.35, 1.3) * (1 if is_round else 1.7)
    mark = cv2.resize(mark, (int(length), int(length * pick(rng, (1, 1, 1, 0.65)))))
    mark = turned(mark, rng.normal(0, pick(rng, (0, 8, 25))))
    if rng.random() < 0.5:
        mark = times(mark, _patchy(at, mark.shape))
    return pasted(mark, at.near(), at.shape)


def _words(at: Place, size: float) -> list[np.ndarray]:
    return [at.text(0.85 * size, 400)[:60] for _ in range(5)]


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
        return stroked(at.blank(), _parallels(at, log_uniform(rng, 5, 30), 3.2 * rng.random()), 1)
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


def _across(at: Place) -> np.ndarray:
    """A slightly wavy path from edge to edge."""
    rng, reach = at.rng, np.hypot(*at.shape)
    x = np.linspace(-reach, reach, 120)
    y = sum(
        np.sin(x / span + 7 * rng.random()) * span * rng.uniform(0, 0.16)
        for span in (log_uniform(rng, 30, 250), log_uniform(rng, 6, 40) * pick(rng, (0.01, 1)))
    )
    angle = pick(rng, (0, 0, np.pi / 2, rng.uniform(0, np.pi))) + rng.normal(0, 0.08)
    return _rotated(np.column_stack([x, y]), angle + np.pi * rng.integers(2), at.near(0.7))


def fold(at: Place) -> np.ndarray:
    """A crease, a tear or the edge of a shadow, with the shade on one side of it."""
    rng, path = at.rng, _across(at)
    crease = stroked(at.blank(), [path], 1.3 * at.weight())
    crease = cv2.GaussianBlur(crease, (0, 0), log_uniform(rng, 0.4, 2.5))
    if rng.random() < 0.3:
        crease = times(crease, _patchy(at))
    along = path[-1] - path[0]
    side = np.vstack([path, path[[-1, 0]] + along[::-1] * (1, -1)])
    shade = cv2.fillPoly(at.blank(), [side.astype(np.int32)], 255)
    shade = times(shade, ~cv2.blur(shade, (int(log_uniform(rng, 20, 200)),) * 2))
    return cv2.addWeighted(crease, 1, shade, pick(rng, (0, rng.random())), 0)


def streaks(at: Place) -> np.ndarray:
    """Of a dirty scanner or fax."""
    rng, layer = at.rng, at.blank()
    target = layer.T if rng.random() < 0.6 else layer
    for row in rng.integers(len(target), size=rng.integers(1, 7)):
        target[row : row + rng.integers(1, 5)] = rng.integers(100, 256)
    return times(layer, _patchy(at)) if rng.random() < 0.4 else layer


def specks(at: Place) -> np.ndarray:
    rng, layer = at.rng, at.blank()
    if rng.random() < 0.35:
        count = int(log_uniform(rng, 50, 6000))
        layer.ravel()[rng.integers(layer.size, size=count)] = 255
        layer = cv2.dilate(layer, np.ones((rng.integers(1, 4),) * 2))
        return times(layer, _patchy(at)) if rng.random() < 0.4 else layer
    largest = at.length * log_uniform(rng, 0.004, 0.03)
    for _ in range(int(log_uniform(rng, 1, 90))):
        x, y = spot = at.anywhere()
        if (np.abs(spot - at.centre) < at.size / 2).all() and rng.random() < 0.5:
            continue  # a lone one there could be the writer's dot
        axes = 2 * largest * rng.uniform(0.3, 1) * rng.uniform(0.7, 1.3, 2)
        cv2.ellipse(layer, ((x, y), tuple(axes + 1), 180 * rng.random()), 255, -1, cv2.LINE_AA)
    return layer


def stain(at: Place) -> np.ndarray:
    """A blot, the ring of a cup, or a fingerprint."""
    rng, kind, centre = at.rng, at.rng.random(), at.near(0.9)
    ring = np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)])
    rough = 1 + sum(np.sin(k * _CIRCLE + 7 * rng.random()) * rng.random() / k for k in (2, 3, 7))
    if kind < 0.35:
        blot = centre + ring * (1 + rough[:, None] / 2) * at.length * log_uniform(rng, 0.015, 0.2)
        layer = cv2.fillPoly(at.blank(), [blot.astype(np.int32)], 255)
    elif kind < 0.75:
        rim = centre + ring * (1 + rough[:, None] / 60) * at.length * rng.uniform(0.3, 0.9)
        layer = cv2.fillPoly(at.blank(), [rim.astype(np.int32)], int(rng.integers(70)))
        layer = times(stroked(layer, [rim], at.length * rng.uniform(0.015, 0.05)), _patchy(at))
    else:
        radii = at.length * rng.uniform(0.1, 0.25) * np.linspace(0.05, 1, rng.integers(8, 16))
        whorl = ring * (1 + rough[:, None] / 12) * (0.75, 1)
        whorls = _rotated(radii[:, None, None] * whorl, rng.normal(0, 0.5), centre)
        layer = times(stroked(at.blank(), whorls, radii[0] + 0.5), _patchy(at))
    return cv2.GaussianBlur(layer, (0, 0), log_uniform(rng, 0.5, 3))


def fastener(at: Place) -> np.ndarray:
    """Punched holes, a staple or a paper clip."""
    rng, layer, kind = at.rng, at.blank(), at.rng.random()
    size, centre = at.length * rng.uniform(0.04, 0.12), at.near(1)
    if kind < 0.4:
        for y in centre[1] + size * rng.uniform(3, 12) * np.arange(-3, 4):
            spot = int(centre[0]), int(y)
            cv2.circle(layer, spot, int(size), 255, pick(rng, (-1, -1, 2)), cv2.LINE_AA)
        return layer
    wires = [np.array([(-size, 0), (size, 0)]) * 1.5]
    if kind > 0.7:
        wires = [_oblong(size * np.array(half), size * half[1]) for half in ((3, 0.8), (2.3, 0.5))]
    angle = np.pi * rng.random()
    return stroked(layer, [_rotated(wire, angle, centre) for wire in wires], size / 5)


def band(at: Place) -> np.ndarray:
    """Highlighter, tape, a tinted field or a black border."""
    rng = at.rng
    half = at.length * np.array([log_uniform(rng, 0.2, 2), log_uniform(rng, 0.03, 0.3)])
    angle = _tilt(rng) + np.pi / 2 * (rng.random() < 0.3)
    outline = _rotated(_oblong(half, 0), angle, at.near(1))
    layer = cv2.fillPoly(at.blank(), [outline.astype(np.int32)], int(rng.integers(60, 256)))
    return stroked(layer, [outline], 1) if rng.random() < 0.3 else layer


def code(at: Place) -> np.ndarray:
    """A bar code or a square one."""
    rng = at.rng
    rows, columns = pick(rng, ((1, 50), (1, 90), (21, 21), (13, 13)))
    bars = 255 * rng.integers(0, 2, (rows, columns), np.uint8)
    width = int(at.length * rng.uniform(0.2, 0.7))
    size = width, width if rows > 1 else width // 3
    return pasted(cv2.resize(bars, size, interpolation=cv2.INTER_NEAREST), at.near(1), at.shape)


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


@dataclass(frozen=True)
class Kind:
    draw: Callable[[Place], np.ndarray]
    odds: float
    faintest: float  # of full ink
    darkest: float


KINDS = (
    Kind(rules, 12, 0.12, 1),
    Kind(grid, 6, 0.1, 0.9),
    Kind(baseline, 11, 0.3, 1),
    Kind(box, 11, 0.3, 1),
    Kind(cells, 2, 0.3, 1),
    Kind(captions, 19, 0.5, 1),
    Kind(paragraph, 5, 0.15, 1),
    Kind(watermark, 3, 0.08, 0.55),
    Kind(stamp, 24, 0.4, 1),
    Kind(pattern, 7, 0.08, 0.5),
    Kind(fold, 9, 0.15, 0.9),
    Kind(streaks, 3, 0.15, 1),
    Kind(specks, 10, 0.4, 1),
    Kind(stain, 5, 0.2, 0.9),
    Kind(fastener, 3, 0.5, 1),
    Kind(band, 3, 0.15, 0.7),
    Kind(code, 2, 0.7, 1),
    Kind(picture, 4, 0.7, 1),
)
_ODDS = np.array([kind.odds for kind in KINDS]) / sum(kind.odds for kind in KINDS)


def some_marks(at: Place, count: int) -> Iterator[tuple[np.ndarray, float]]:
    """Layers of kinds drawn at random, each with the strength of its ink."""
    for index in at.rng.choice(len(KINDS), count, p=_ODDS):
        kind = KINDS[index]
        strength = min(at.rng.uniform(kind.faintest, kind.darkest * 1.15), kind.darkest)
        yield kind.draw(at), strength
