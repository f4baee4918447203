"""A scrap of paper as the separator sees it."""

import cv2
import numpy as np

from sigapp.arrays import Pixels

_WIDER_THAN_A_STROKE = np.ones((11, 11), np.uint8)
_ROOT = np.sqrt(np.arange(256) * 255).astype(np.uint8)
_HUE_GAIN = 220 / (np.arange(256, dtype=np.float32) + 30)
# From each colour's darkness: that of grey, and how much redder and bluer it is, about 128.
_OPPONENTS = np.array([[0.3, 0.59, 0.11, 0], [0.7, -0.7, 0, 128], [-0.35, -0.35, 0.7, 128]])


def with_margin(planes: Pixels, width: int) -> Pixels:
    """A view, or one with more planes after its four, on bare paper."""
    framed = np.zeros(np.add(planes.shape, (0, 2 * width, 2 * width)), np.uint8)
    framed[1:3] = 128
    framed[:, width : width + planes.shape[1], width : width + planes.shape[2]] = planes
    return framed


def view_of(pixels: Pixels) -> Pixels:
    """Four planes: darkness against the paper nearby, two of its hue, and that paper's shade."""
    if pixels.ndim == 2:
        pixels = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB))
    paper = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, _WIDER_THAN_A_STROKE)
    dark = cv2.divide(cv2.subtract(paper, pixels), cv2.max(paper, (48, 48, 48, 0)), scale=255)
    grey, red, blue = cv2.split(cv2.transform(dark, _OPPONENTS))
    # Hue as a share of the darkness is the same for a hairline and for a broad stroke.
    gain = _HUE_GAIN.take(np.asarray(grey, np.uint8))
    red, blue = (((hue - np.float32(128)) * gain + 128).clip(0, 255) for hue in (red, blue))
    light = cv2.cvtColor(paper, cv2.COLOR_RGB2GRAY)
    shade = cv2.bitwise_not(cv2.convertScaleAbs(light, alpha=255 / max(int(light.max()), 1)))
    # The root lifts hairlines, which reduction has all but washed out.
    return np.stack([cv2.LUT(grey, _ROOT), red.astype(np.uint8), blue.astype(np.uint8), shade])
