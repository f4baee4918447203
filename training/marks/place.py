"""Where a mark is drawn, and the geometry that several kinds share."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.drawing import TYPE_SIZE, clouds, log_uniform, pick, scaled

CIRCLE = np.linspace(0, 2 * np.pi, 90)
RING = np.column_stack([np.cos(CIRCLE), np.sin(CIRCLE)])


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


def rotated(points: np.ndarray, angle: float, centre: np.ndarray) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array([[cos, sin], [-sin, cos]]) + centre


def tilt(rng: np.random.Generator) -> float:
    return rng.normal(0, pick(rng, (0, 0.01, 0.03, 0.1, 0.25)))


def parallels(at: Place, pitch: float, angle: float) -> np.ndarray:
    """Straight, or bowed and converging as on a photographed pad."""
    rng, reach = at.rng, np.hypot(*at.shape) * 0.6
    x = np.linspace(-reach, reach, 16)
    rows = np.arange(-reach - rng.random() * pitch, reach, pitch)[:, None]
    bow, fan = rng.normal(0, (0.07, 0.12)) * (rng.random(2) < 0.4)
    y = rows * (1 + fan * x / reach) + bow * x**2 / reach
    return rotated(np.stack(np.broadcast_arrays(x, y), 2), angle, np.divide(at.shape[::-1], 2))


def oblong(half: np.ndarray, radius: float) -> np.ndarray:
    arc = np.linspace(0, np.pi / 2, 6)
    corners = [
        (half - radius) * sign + radius * np.column_stack([np.cos(arc + turn), np.sin(arc + turn)])
        for sign, turn in zip(
            ((1, 1), (-1, 1), (-1, -1), (1, -1)), np.arange(4) * np.pi / 2, strict=True
        )
    ]
    return np.vstack([*corners, corners[0][:1]])


def patchy(at: Place, shape: tuple[int, int] | None = None) -> np.ndarray:
    rng = at.rng
    return cv2.convertScaleAbs(clouds(rng, shape or at.shape, log_uniform(rng, 2, 50), 0), alpha=2)
