"""Applies the brush strokes of a manual clean-up."""

from collections.abc import Sequence

import cv2
import numpy as np

from sigapp.arrays import Bools
from sigapp.imaging.lifting.window import Window
from sigapp.imaging.region import Edit

_ERASED, _RESTORED = 1, 2
_FAR = 30_000  # OpenCV draws nothing wider, and a window is far smaller


def brushed(edits: Sequence[Edit], window: Window) -> tuple[Bools, Bools]:
    """Where in the window the last brush to pass erased, and where it restored."""
    canvas = np.zeros(window.pixels.shape[:2], np.uint8)
    scale, origin = window.to_page.diagonal(), window.to_page[:, 2]
    for edit in edits:
        path = (np.reshape(edit.path, (-1, 2)) - origin) / scale
        path = np.rint(np.clip(path[np.isfinite(path).all(axis=1)], -_FAR, _FAR)).astype(np.int32)
        if len(path) and edit.radius > 0:
            width = round(min(max(2 * edit.radius / float(scale.min()), 1), _FAR))
            # Repeating the last point makes a single click a dot.
            line = np.vstack([path, path[-1:]])
            cv2.polylines(canvas, [line], False, (_ERASED if edit.erase else _RESTORED,), width)
    return canvas == _ERASED, canvas == _RESTORED
