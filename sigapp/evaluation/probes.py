"""Fixed scribbles whose scores show whether the code has changed without a new version."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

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
    time = np.linspace(0, 1, 600)
    wobble = unsteadiness * np.sin(np.outer((7, 11), time) + np.array([[2.4], [1.3]]) * variant)
    x = 70 + 490 * time + 30 * np.cos(44 * time) + 4 * wobble[0]
    y = 130 + (45 + 30 * np.cos(13 * time)) * np.sin(44 * time) + 4 * wobble[1]
    paper = Image.new("L", (_PAGE.width * _OVERSAMPLING, _PAGE.height * _OVERSAMPLING), 240)
    path = (np.column_stack([x, y]) * _OVERSAMPLING).ravel().tolist()
    ImageDraw.Draw(paper).line(path, fill=50, width=4 * _OVERSAMPLING, joint="curve")
    return read_signature(paper.reduce(_OVERSAMPLING), box=_PAGE).ink
