"""Lifts the ink of one signature off a page."""

from collections.abc import Sequence

import cv2
import numpy as np

from sigapp.errors import InputError
from sigapp.imaging.ink import Ink
from sigapp.imaging.page import Page
from sigapp.imaging.region import Box, Edit


def lift(page: Page, box: Box | None = None, edits: Sequence[Edit] = ()) -> Ink:
    x0, y0, w, h = box or (0, 0, page.pixels.shape[1], page.pixels.shape[0])
    grey = page.pixels[max(y0, 0) : y0 + h, max(x0, 0) : x0 + w]
    if min(grey.shape[:2]) < 12:
        raise InputError(f"{page.name} is too small to hold a signature.")
    if grey.ndim == 3:
        grey = cv2.cvtColor(grey, cv2.COLOR_RGB2GRAY)
    scale = min(1, 1100 / max(grey.shape))
    if scale < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey = cv2.GaussianBlur(grey, (3, 3), 0)
    h, w = grey.shape
    small = cv2.morphologyEx(grey[::4, ::4], cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    dark = ~cv2.divide(grey, cv2.resize(small, (w, h)), scale=255)
    level = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)[0]
    peak = cv2.dilate(dark, np.ones((5, 5), np.uint8))
    mask = (dark > peak // 2) & (dark > max(16, int(0.4 * level)))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    keep = np.bincount(labels[dark > max(level, 28)], minlength=count) >= 4
    left, top, wide, high, area = stats.T
    edge = (np.minimum(left, w - left - wide) < 15) & (wide < 12) & (high > 6 * wide)
    edge |= (np.minimum(top, h - top - high) < 15) & (high < 12) & (wide > 8 * high)
    keep &= ~edge & (area >= 8)
    keep[0] = False
    body = keep & (area > 0.02 * area[keep].sum())
    if not body.any() or np.maximum(wide, high)[body].max() < 20:
        raise InputError(f"{page.name} holds no signature.")
    pad = 0.06 * ((left + wide)[body].max() - left[body].min())
    keep &= (left + wide > left[body].min() - pad) & (left < (left + wide)[body].max() + pad)
    keep &= (top + high > top[body].min() - pad) & (top < (top + high)[body].max() + pad)
    x, y = left[keep].min(), top[keep].min()
    crop = np.s_[y : (top + high)[keep].max(), x : (left + wide)[keep].max()]
    mask = np.pad(keep[labels[crop]], 4)
    dark = np.pad(dark[crop], 4) * cv2.dilate(mask.view(np.uint8), np.ones((3, 3), np.uint8))
    density = cv2.convertScaleAbs(dark, alpha=255 / np.percentile(dark[mask], 80))
    to_page = np.array(
        [[1 / scale, 0, max(x0, 0) + (x - 4) / scale], [0, 1 / scale, max(y0, 0) + (y - 4) / scale]]
    )
    return Ink(density, mask, to_page, page.dpi[0] * scale if page.dpi else None)
