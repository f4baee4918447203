"""What handling, copying and photographing leave on paper."""

import cv2
import numpy as np

from training.drawing import (
    clouds,
    log_uniform,
    pick,
    times,
)
from training.marks.place import (
    CIRCLE,
    RING,
    Place,
    oblong,
    patchy,
    rotated,
    stroked,
    tilt,
)


def _across(at: Place) -> np.ndarray:
    """A slightly wavy path from edge to edge."""
    rng, reach = at.rng, np.hypot(*at.shape)
    x = np.linspace(-reach, reach, 120)
    y = sum(
        np.sin(x / span + 7 * rng.random()) * span * rng.uniform(0, 0.16)
        for span in (log_uniform(rng, 30, 250), log_uniform(rng, 6, 40) * pick(rng, (0.01, 1)))
    )
    angle = pick(rng, (0, 0, np.pi / 2, rng.uniform(0, np.pi))) + rng.normal(0, 0.08)
    return rotated(np.column_stack([x, y]), angle + np.pi * rng.integers(2), at.near(0.7))


def fold(at: Place) -> np.ndarray:
    """A crease, a tear or the edge of a shadow, with the shade on one side of it."""
    rng, path = at.rng, _across(at)
    crease = stroked(at.blank(), [path], 1.3 * at.weight())
    crease = cv2.GaussianBlur(crease, (0, 0), log_uniform(rng, 0.4, 2.5))
    if rng.random() < 0.3:
        crease = times(crease, patchy(at))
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
    return times(layer, patchy(at)) if rng.random() < 0.4 else layer


def specks(at: Place) -> np.ndarray:
    rng, layer = at.rng, at.blank()
    if rng.random() < 0.35:
        count = int(log_uniform(rng, 50, 6000))
        layer.ravel()[rng.integers(layer.size, size=count)] = 255
        layer = cv2.dilate(layer, np.ones((rng.integers(1, 4),) * 2))
        return times(layer, patchy(at)) if rng.random() < 0.4 else layer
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
    rough = 1 + sum(np.sin(k * CIRCLE + 7 * rng.random()) * rng.random() / k for k in (2, 3, 7))
    if kind < 0.35:
        blot = centre + RING * (1 + rough[:, None] / 2) * at.length * log_uniform(rng, 0.015, 0.2)
        layer = cv2.fillPoly(at.blank(), [blot.astype(np.int32)], 255)
    elif kind < 0.75:
        rim = centre + RING * (1 + rough[:, None] / 60) * at.length * rng.uniform(0.3, 0.9)
        layer = cv2.fillPoly(at.blank(), [rim.astype(np.int32)], int(rng.integers(70)))
        layer = times(stroked(layer, [rim], at.length * rng.uniform(0.015, 0.05)), patchy(at))
    else:
        radii = at.length * rng.uniform(0.1, 0.25) * np.linspace(0.05, 1, rng.integers(8, 16))
        whorl = RING * (1 + rough[:, None] / 12) * (0.75, 1)
        whorls = rotated(radii[:, None, None] * whorl, rng.normal(0, 0.5), centre)
        layer = times(stroked(at.blank(), whorls, radii[0] + 0.5), patchy(at))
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
        wires = [oblong(size * np.array(half), size * half[1]) for half in ((3, 0.8), (2.3, 0.5))]
    angle = np.pi * rng.random()
    return stroked(layer, [rotated(wire, angle, centre) for wire in wires], size / 5)


def band(at: Place) -> np.ndarray:
    """Highlighter, tape, a tinted field or a black border."""
    rng = at.rng
    half = at.length * np.array([log_uniform(rng, 0.2, 2), log_uniform(rng, 0.03, 0.3)])
    angle = tilt(rng) + np.pi / 2 * (rng.random() < 0.3)
    outline = rotated(oblong(half, 0), angle, at.near(1))
    layer = cv2.fillPoly(at.blank(), [outline.astype(np.int32)], int(rng.integers(60, 256)))
    return stroked(layer, [outline], 1) if rng.random() < 0.3 else layer


def crumples(at: Place) -> np.ndarray:
    """Straight creases that meet, between facets of different shade."""
    rng, facets = at.rng, cv2.Subdiv2D((0, 0, at.shape[1] + 1, at.shape[0] + 1))
    facets.insert([tuple(at.anywhere()) for _ in range(int(log_uniform(rng, 4, 60)))])
    outlines, layer = facets.getVoronoiFacetList([])[0], at.blank()
    for outline in outlines:
        cv2.fillPoly(layer, [outline.clip(-1e4, 1e4).astype(np.int32)], int(rng.integers(90)))
    creases = times(stroked(at.blank(), outlines, at.weight()), patchy(at))
    return cv2.GaussianBlur(cv2.max(layer, creases), (0, 0), log_uniform(rng, 0.5, 2))


def fibres(at: Place) -> np.ndarray:
    """Of recycled or security paper, or hairs on the scanner's glass."""
    rng, count = at.rng, int(log_uniform(at.rng, 6, 150))
    headings = np.cumsum(rng.normal(0, 0.4, (count, 8)), axis=1) + 7 * rng.random((count, 1))
    steps = (
        np.stack([np.cos(headings), np.sin(headings)], 2) * at.length * rng.uniform(0.003, 0.012)
    )
    return stroked(at.blank(), steps.cumsum(1) + rng.random((count, 1, 2)) * at.shape[::-1], 1)


def halftone(at: Place) -> np.ndarray:
    """A tint or a shadow, as a fax or a copier renders it in dots."""
    rng, dot = at.rng, int(at.rng.integers(1, 4))
    shape = at.shape[0] // dot + 1, at.shape[1] // dot + 1
    tone = clouds(rng, shape, log_uniform(rng, 20, 300), 0) * np.float32(rng.uniform(0.05, 0.35))
    side = pick(rng, (3, 4, 6, 64))
    screen = np.tile(rng.integers(8, 256, (side, side)), np.add(shape, side) // side)
    dots = 255 * (tone > screen[: shape[0], : shape[1]]).view(np.uint8)
    return dots.repeat(dot, 0).repeat(dot, 1)[: at.shape[0], : at.shape[1]]


def desk(at: Place) -> np.ndarray:
    """What lies beyond the paper's edge: grained wood, cloth, or the scanner's lid."""
    rng, (height, width) = at.rng, at.shape
    grain = clouds(rng, (height, width // pick(rng, (1, 8))), log_uniform(rng, 1.5, 20), 0.5)
    grain = cv2.resize(grain, (width, height))
    half = np.maximum(np.array([width, height]) * rng.uniform(0.35, 0.7, 2), 0.53 * at.size)
    paper = rotated(oblong(half, 0), tilt(rng) / 2, at.near(0.03))
    return cv2.fillPoly(grain, [paper.astype(np.int32)], 0, cv2.LINE_AA)
