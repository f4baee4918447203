"""Drops out foreign ink of another colour, as an examiner's filter does.

Inks that lie on each other add up in how much light they absorb. So the strokes under a coloured
stamp come back whole, where a mask could only keep or lose the place of each crossing.
"""

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.lifting.separator import Separation

_INKED, _SURELY_OWN, _SURELY_FOREIGN = 50, 200, 30  # of 255
_FEWEST = 0.05  # foreign pixels for each of the signature's
_ALIKE = 0.975  # the cosine between the colours of two inks that cannot be told apart
_LOG_LIGHT = np.log(np.arange(256, dtype=np.float32) + 4)
_BLACK = np.full(3, 3**-0.5)  # no filter drops it
_GREY = np.array([0.3, 0.59, 0.11])


def dropped_out(pixels: Pixels, dark: Pixels, chances: Separation) -> Pixels | None:
    """The scan without that ink; None where there is none that differs from the pen's."""
    if pixels.ndim == 2:
        return None
    some = np.s_[::2, ::2]
    inked, own = dark[some] > _INKED, chances.own[some]
    is_own, is_foreign = inked & (own > _SURELY_OWN), inked & (own < _SURELY_FOREIGN)
    fewest = _FEWEST * np.count_nonzero(is_own)
    if not 0 < fewest < np.count_nonzero(is_foreign):
        return None
    light = cv2.LUT(pixels, _LOG_LIGHT)
    bare = light[::8, ::8][dark[::8, ::8] <= np.quantile(dark[::8, ::8], 0.3)]
    # Against paper of one tint but of any brightness, so that a shadow is no ink.
    tint = np.median(bare, axis=0)
    grey = cv2.LUT(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), _LOG_LIGHT)
    paper = grey - np.log1p(dark / np.float32(-259)) - np.log(np.exp(tint) @ _GREY)
    absorbed = (paper[..., None] + tint - light).astype(np.float32)
    pen, others = _colour(absorbed[some][is_own]), _unit(absorbed[some][is_foreign])
    others = others[np.maximum(others @ pen, others @ _BLACK) < _ALIKE]
    if len(others) < fewest:
        return None
    ink = _colour(others)
    amounts = (absorbed @ np.linalg.pinv([pen, ink])[:, 1].astype(np.float32)).clip(0)
    left = (absorbed - amounts[..., None] * ink).clip(0)
    return np.asarray(np.exp(light + absorbed - left) - 4).clip(0, 255).astype(np.uint8)


def _colour(absorbed: Floats) -> Floats:
    return _unit(np.median(_unit(absorbed), axis=0))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))
