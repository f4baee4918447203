"""A page as the locator sees it: small, and free of the paper's tint and lighting."""

import cv2
import numpy as np

from sigapp.arrays import Pixels

MARK = 75  # the darkness from which something counts as a mark
_WIDER_THAN_A_STROKE = np.ones((13, 13), np.uint8)
_GRAIN = 6  # of 255: what paper and compression add to a reduced page
_FAINTEST_INK = 40


def halved(pixels: Pixels, longest: int) -> Pixels:
    """Grey pixels, halved until no side exceeds `longest`: far quicker than any other ratio."""
    while max(pixels.shape[:2]) > longest and min(pixels.shape[:2]) > 1:
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        even = pixels[: 2 * height, : 2 * width]
        pixels = np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def resized(pixels: Pixels, width: float, height: float) -> Pixels:
    """Grey pixels at any size, averaged so that thin strokes survive."""
    size = max(round(width), 1), max(round(height), 1)
    grey = halved(pixels, 2 * max(size))
    shrinking = size[0] <= grey.shape[1] or size[1] <= grey.shape[0]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, size, interpolation=method))


def darkness(grey: Pixels) -> Pixels:
    """0 on paper and 255 on the darkest mark, with faint marks raised by a square root."""
    if _is_negative(grey):
        grey = ~grey
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _WIDER_THAN_A_STROKE)
    dark = cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, np.full_like(paper, 64)), scale=255)
    levels = (np.arange(256) - _GRAIN) / max(int(dark.max()) - _GRAIN, _FAINTEST_INK)
    return np.asarray(cv2.LUT(dark, (255 * np.sqrt(levels.clip(0, 1))).astype(np.uint8)))


def _is_negative(grey: Pixels) -> bool:
    """Whether the paper is dark, and what stands out from it is light."""
    if cv2.mean(grey)[0] > 150:
        return False
    detail = grey.astype(np.float32) - cv2.blur(grey, (13, 13))
    return bool((detail * detail * detail).sum() > 0)
