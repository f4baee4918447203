"""Copies and tracings of a signature, for the tests and the benchmark."""

import io

import cv2
import numpy as np
from PIL import Image


def photocopy(image, random):
    """Rescaled, turned and recompressed."""
    grey = image.convert("L")
    paper = int(np.median(grey))
    scale = random.uniform(0.6, 1.5)
    grey = grey.resize([round(side * scale) for side in grey.size], Image.Resampling.LANCZOS)
    grey = grey.rotate(random.uniform(-30, 30), Image.Resampling.BICUBIC, True, fillcolor=paper)
    saved = io.BytesIO()
    grey.save(saved, "JPEG", quality=50)
    return Image.open(saved)


def tracing(ink, tremor, random):
    """Redrawn with an even pen by a hand that strays `tremor` pixels (RMS) to either side."""
    margin, pixel = 30, ink.to_page[0, 0]
    points = ink.centre_line * pixel + margin
    width, height = (points.max(axis=0) + margin).astype(int)
    # The hand strays smoothly, coming back every millimetre or two.
    stray = cv2.GaussianBlur(random.normal(size=(height, width, 2)), (0, 0), 8)
    x, y = points.astype(int).T
    points = points + tremor * stray[y, x] / stray[y, x].std()
    page = np.full((height, width), 250, np.uint8)
    for point in np.rint(16 * points).astype(int).tolist():
        cv2.circle(page, point, 28, 40, -1, cv2.LINE_AA, shift=4)
    return Image.fromarray(page)
