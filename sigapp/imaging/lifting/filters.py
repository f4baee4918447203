"""The few OpenCV filters that every cleaning step uses, with their types."""

from typing import cast

import cv2
import numpy as np

from sigapp.arrays import Bools, Pixels


def _square(radius: float) -> Pixels:
    return np.ones((2 * max(round(radius), 1) + 1,) * 2, np.uint8)


def local_maximum(image: Pixels, radius: float) -> Pixels:
    return cast(Pixels, cv2.dilate(image, _square(radius)))


def closed(image: Pixels, radius: float) -> Pixels:
    """With every dip narrower than twice the radius filled."""
    return cast(Pixels, cv2.morphologyEx(image, cv2.MORPH_CLOSE, _square(radius)))


def widened(mask: Bools, radius: float) -> Bools:
    return local_maximum(mask.view(np.uint8), radius).view(np.bool_)


def blurred(image: Pixels, sigma: float) -> Pixels:
    side = 2 * max(round(2 * sigma), 1) + 1
    return cast(Pixels, cv2.GaussianBlur(image, (side, side), sigma))


def quantiles(image: Pixels, *shares: float) -> list[int]:
    """Faster than sorting, for bytes."""
    if image.size == 0:
        return [0] * len(shares)
    counts = cv2.calcHist([image.ravel()], [0], None, [256], [0, 256]).cumsum()
    return [int(counts.searchsorted(share * image.size)) for share in shares]
