"""Takes the paper away: its tone, the light on it and its pattern."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from sigapp.arrays import Pixels
from sigapp.imaging.lifting.filters import closed, local_maximum, quantiles, widened
from sigapp.imaging.lifting.window import Window

_EVEN = 0.04  # paper whose tone varies by less than this share counts as one tone
_PATTERNED = 12  # darkness of the grain above which the paper is taken to carry a pattern
_CELL = 7  # pixels; the grain is the darkest point of a typical empty cell


@dataclass(frozen=True, eq=False)
class Darkness:
    dark: Pixels  # the share of the paper's light that each pixel takes away, of 255
    grain: float  # how dark the paper itself gets
    positive: Pixels  # the window's pixels, dark on light
    steps: tuple[str, ...]


def remove_paper(window: Window) -> Darkness:
    pixels, steps = window.pixels, []
    grey = cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)) if pixels.ndim == 3 else pixels
    if _is_negative(grey[window.inside.slices]):
        pixels, grey = ~pixels, ~grey
        steps.append("Inverted a negative image.")

    reach = widest_stroke(window)
    dark = _on_even_paper(grey, reach)
    if dark is None:
        dark = on_uneven_paper(grey, reach)
        steps.append("Evened out the light and the paper's tone.")
    grain, top = _grain_and_top(dark[window.inside.slices])

    if grain > _PATTERNED:
        # A tinted pattern all but vanishes in the channel of its own colour.
        channels = np.moveaxis(pixels, 2, 0) if pixels.ndim == 3 else ()
        for channel in channels:
            other = on_uneven_paper(np.ascontiguousarray(channel), reach)
            other_grain, other_top = _grain_and_top(other[window.inside.slices])
            if other_top / (other_grain + 4) > 1.1 * top / (grain + 4):
                dark, grain, top = other, other_grain, other_top
        dark = _without_texture(dark, reach, grain)
        steps.append("Suppressed the paper's pattern or grain.")
    return Darkness(dark, grain, pixels, tuple(steps))


def widest_stroke(window: Window) -> int:
    """Half the width past which a dark area is shadow or tint, and no longer ink."""
    return max(max(window.inside[2:]) // 36, 7)


def on_uneven_paper(pixels: Pixels, reach: int) -> Pixels:
    """Darkness against the paper nearby, for each channel."""
    paper = closed(cast(Pixels, cv2.blur(pixels, (3, 3))), reach)
    # On a black table or scanner lid, a ratio would be all noise.
    lit = np.maximum(paper, max(int(paper.max()) // 4, 1))
    dark = cast(Pixels, cv2.divide(cv2.subtract(paper, pixels), lit, scale=255))
    # Closing follows the paper's lightest points, which leaves the rest slightly dark.
    (haze,) = quantiles(dark[::3, ::3], 0.3)
    return np.maximum(dark, haze) - np.uint8(haze)


def _without_texture(dark: Pixels, reach: int, grain: float) -> Pixels:
    """Where a pattern's lines crowd together, ink has to be darker than they are."""
    crests = local_maximum(dark, 1)
    # The pen's strokes must not count as texture, however densely they lie.
    is_pen = widened(dark > max(0.4 * _grain_and_top(dark)[1], 2 * grain), 2)
    weight = (~is_pen).astype(np.float32)
    total, count = (cv2.blur(image, (reach + 2,) * 2) for image in (crests * weight, weight))
    texture = np.minimum((total + 0.05 * grain) / (count + 0.05), 3 * grain)
    excess = 1.4 * np.maximum(texture - grain, 0)
    rest: Pixels = np.clip((dark - excess) / np.maximum(1 - excess / 255, 0.5), 0, 255).astype(
        np.uint8
    )
    return rest


def _on_even_paper(grey: Pixels, reach: int) -> Pixels | None:
    sample = np.ascontiguousarray(grey[::4, ::4])
    paper = closed(sample, reach / 4)
    dimmest, brightest = quantiles(paper[::2, ::2], 0.005, 0.99)
    if brightest - dimmest > _EVEN * brightest:
        return None
    tone = max(quantiles(sample[::2], 0.6)[0], 1)
    table = np.clip(255.5 - np.arange(256) * (255 / tone), 0, 255).astype(np.uint8)
    return cast(Pixels, cv2.LUT(grey, table))


def _is_negative(grey: Pixels) -> bool:
    """Whether the thin marks are lighter than their surroundings."""
    step = max(max(grey.shape) // 200, 1)
    if quantiles(grey[:: 3 * step, :: 3 * step], 0.35)[0] > 200:
        return False
    sample = np.ascontiguousarray(grey[::step, ::step])
    detail = sample.astype(np.float32) - cv2.medianBlur(sample, 21)
    lighter, darker = np.maximum(detail, 0), np.maximum(-detail, 0)
    return bool((lighter**3).sum() > 2 * (darker**3).sum())


def _grain_and_top(dark: Pixels) -> tuple[float, float]:
    """How dark the empty paper gets, and how dark the darkest strokes are."""
    cells = local_maximum(dark, _CELL // 2)[::_CELL, ::_CELL].ravel()
    (top,) = quantiles(cells, 1 - min(0.03, 40 / len(cells)))
    (grain,) = quantiles(cells[cells <= 0.5 * top], 0.5)
    return (grain, top) if cells.min() <= 0.5 * top else (top, top)
