"""Drops out foreign ink of another colour, as an examiner's filter does.

Inks that lie on each other add up in how much light they absorb. So the strokes under a coloured
stamp come back whole, where a mask could only keep or lose the place of each crossing.
"""

import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.lifting.separator import Separation

_INKED, _SURELY_OWN, _SURELY_FOREIGN = 50, 200, 30  # of 255
_FEWEST = 0.05  # foreign pixels for each of the signature's
_ALIKE = 0.975  # the cosine between the colours of two inks that cannot be told apart
_LOG_LIGHT = np.log(np.arange(256, dtype=np.float32) + 4)
_BLACK = np.full(3, 3**-0.5)  # no filter drops it
_GREY = np.array([0.3, 0.59, 0.11], np.float32)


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
    sparse = dark[::8, ::8]
    tint = np.median(_LOG_LIGHT[pixels[::8, ::8][sparse <= np.quantile(sparse, 0.3)]], axis=0)
    pen, others = (
        _absorbed(pixels[some][where], dark[some][where], tint) for where in (is_own, is_foreign)
    )
    pen, others = _colour(pen), _unit(others)
    others = others[np.maximum(others @ pen, others @ _BLACK) < _ALIKE]
    if len(others) < fewest:
        return None
    ink, absorbed = _colour(others), _absorbed(pixels, dark, tint)
    amounts = (absorbed @ np.linalg.pinv([pen, ink])[:, 1]).clip(0)
    given_back = np.minimum(amounts[..., None] * ink, absorbed)
    return np.asarray(np.exp(_LOG_LIGHT[pixels] + given_back) - 4).clip(0, 255).astype(np.uint8)


def _absorbed(pixels: Pixels, dark: Pixels, tint: Floats) -> Floats:
    """Against paper of one tint but of any brightness, so that a shadow is no ink."""
    paper = np.log((pixels @ _GREY + 4) / (1 - dark / np.float32(259)) / (np.exp(tint) @ _GREY))
    return np.asarray(paper[..., None] + tint - _LOG_LIGHT[pixels])


def _colour(absorbed: Floats) -> Floats:
    return _unit(np.median(_unit(absorbed), axis=0))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6))
