"""Fixed scribbles whose scores show whether the code has changed without a new version."""

from typing import Any

import cv2
import numpy as np

from sigapp.engines.base import Comparison, Engine, Tuning
from sigapp.imaging.ink import Ink
from sigapp.imaging.reading import read_signature
from sigapp.imaging.region import Box

_PAGE = Box(0, 0, 640, 260)
_OVERSAMPLING = 3


def probe(engine: Engine[Any], tuning: Tuning) -> list[Comparison]:
    """A close, a fair and a poor likeness, each compared with the same references."""
    model = engine.train([_scribble(variant, 1) for variant in range(5)])
    return [engine.compare(model, _scribble(5, size), tuning) for size in (1, 2, 5)]


def _scribble(variant: int, unsteadiness: float) -> Ink:
    time = np.linspace(0, 1, 20_000)
    wobble = unsteadiness * np.sin(np.outer((7, 11), time) + np.array([[2.4], [1.3]]) * variant)
    x = 70 + 490 * time + 30 * np.cos(44 * time) + 4 * wobble[0]
    y = 130 + (45 + 30 * np.cos(13 * time)) * np.sin(44 * time) + 4 * wobble[1]
    # Inked by distance from the path: libraries change how they draw wide lines.
    off_path = np.ones((_PAGE.height * _OVERSAMPLING, _PAGE.width * _OVERSAMPLING), np.uint8)
    off_path[(y * _OVERSAMPLING).astype(int), (x * _OVERSAMPLING).astype(int)] = 0
    inked = cv2.distanceTransform(off_path, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) < 5.9
    cover = inked.reshape(_PAGE.height, _OVERSAMPLING, _PAGE.width, _OVERSAMPLING).mean(axis=(1, 3))
    return read_signature((240 - 190 * cover).astype(np.uint8), box=_PAGE).ink
