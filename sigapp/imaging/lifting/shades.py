"""Sharpens the separator's answer by this scan's own shades of ink.

The separator sees a reduced view, so it leaves a stub of each rule at every crossing. But where it
is sure, it shows what the pen and the foreign ink look like here, whichever colours they are.
"""

import cv2
import numpy as np

from sigapp.arrays import Floats, Ints, Pixels
from sigapp.imaging.lifting.filters import local_maximum

_INKED, _SHOWS_HUE = 20, 60  # of 255
_SURELY_OWN, _BRIDGED, _LIKELY, _POSSIBLE, _SURELY_FOREIGN = 245, 200, 128, 50, 6
_CROSSING = 0.008  # of the image's length
_FEWEST = 0.05  # foreign pixels for each of the signature's, to learn a shade from
_RARE, _MOST = 0.002, 4.0  # a share of the pixels; log odds
_HUE_WEIGHT = 3.0
_CHANCES = (np.arange(256) + 0.5) / 256
_LOG_ODDS = np.log(_CHANCES / (1 - _CHANCES))
_LOG_LIGHT = 7 * np.log(np.arange(256) + 25.0)
_DARKNESSES, _HUES = 11, 13


def sharpen(own: Pixels, pixels: Pixels, dark: Pixels) -> None:
    """Change each pixel's chance of being the signature's by the evidence of its shade."""
    inked = np.flatnonzero(dark > _INKED)
    chances = own.ravel()[inked]
    is_own, is_foreign = chances > _SURELY_OWN, chances < _SURELY_FOREIGN
    if not 0 < _FEWEST * np.count_nonzero(is_own) < np.count_nonzero(is_foreign):
        return

    def evidence(kinds: Ints) -> Floats:
        ours, theirs = (
            np.bincount(kinds[sure], minlength=_DARKNESSES * _HUES**2) / np.count_nonzero(sure)
            for sure in (is_own, is_foreign)
        )
        return np.asarray(np.log((ours + _RARE) / (theirs + _RARE)).clip(-_MOST, _MOST)[kinds])

    # The darkest nearby, or the soft edge of black print would pass for a grey pen.
    darkness, hues = local_maximum(dark, 1).ravel()[inked].astype(np.int64), _hues(pixels, inked)
    odds = _LOG_ODDS[chances] + evidence(hues * _DARKNESSES + darkness * _DARKNESSES // 256)
    # A pen's darkness varies along its strokes, but its hue does not, so hue can overrule.
    odds += np.minimum(_HUE_WEIGHT * evidence(hues), _MOST / 2) * (darkness > _SHOWS_HUE)
    may_be_own = own > _POSSIBLE
    own.ravel()[inked] = 255.9 / (1 + np.exp(-odds)) * (chances > 1)
    # A crossing has the foreign ink's shade too. Unlike a stub, it lies between two strokes' ends.
    side = 2 * max(round(_CROSSING * max(own.shape)), 2) + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    kept = (own > _LIKELY) & (dark > _INKED)
    between = cv2.morphologyEx(kept.view(np.uint8), cv2.MORPH_CLOSE, disc) > 0
    np.maximum(own, _BRIDGED, out=own, where=between & may_be_own)


def _hues(pixels: Pixels, inked: Ints) -> Ints:
    """From the ratios of the colours against the paper's, which no shadow changes."""
    if pixels.ndim == 2:
        return np.zeros_like(inked)
    paper = _LOG_LIGHT[pixels[::16, ::16]].mean(axis=(0, 1))
    red, green, blue = (_LOG_LIGHT[pixels.reshape(-1, 3)[inked]] - paper).T
    steps = (np.array([red - green, blue - green]) + _HUES / 2).clip(0, _HUES - 1).astype(np.int64)
    return np.asarray(steps[0] * _HUES + steps[1])
