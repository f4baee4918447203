"""How each retina differs from its matches.

`xp` is numpy here and PyTorch in training, so the network is fitted through this very code.
"""

from types import ModuleType
from typing import Any

import numpy as np

from sigapp.arrays import Floats, Ints
from sigapp.engines.strokes.tracing import RADIUS

SHAPE_SIZE, STYLE_SIZE, TRAIT_COUNT, CONTEXT_SIZE = 64, 12, 2, 8
OUTPUT_SIZE = SHAPE_SIZE + TRAIT_COUNT + STYLE_SIZE + CONTEXT_SIZE + 1
_PLACE_WEIGHT = 1.35

# The columns of `differences`. The first six are the blend's miss in parts of the descriptor.
PLACE, BLENDED, NEAREST, SLIP = 4, 6, 7, 9
TYPICAL = np.array([0.25, 0.25, 0.25, 0.25, 0.1, 0.1, 0.55, 0.6, 0.7, 0.1], np.float32)
JUDGED_SIZE = 3 * len(TYPICAL) + CONTEXT_SIZE + 1

MOST_FORMS = 8
"""Of a stroke that are blended, so that cost stays linear in the references."""

_CAUTION = 0.3  # how much each form's own distance counts, lest remote ones be blended to fit
_PARTS = np.eye(6, dtype=np.float32)[[*np.arange(SHAPE_SIZE) % 4, 4, 4, *[5] * STYLE_SIZE]]


def describe(xp: ModuleType, output: Any, places: Any, trust: Any) -> tuple[Any, Any, Any, Any]:
    """From the network's output for each retina: descriptors, weights, traits and context."""
    shape, rest = output[..., :SHAPE_SIZE], output[..., SHAPE_SIZE:]
    shape = shape / ((shape * shape).sum(-1)[..., None] + 1e-9) ** 0.5
    weights = (1.0001 + xp.tanh(rest[..., -1] / 2)) * trust
    weights = weights / weights.sum(-1)[..., None]
    pooled = weights[..., None, :] @ rest[..., : TRAIT_COUNT + STYLE_SIZE]
    style = xp.broadcast_to(pooled[..., TRAIT_COUNT:], (*weights.shape, STYLE_SIZE))
    descriptors = xp.concatenate([shape, places * (_PLACE_WEIGHT / RADIUS), style], -1)
    return descriptors, weights, pooled[..., 0, :TRAIT_COUNT], rest[..., -1 - CONTEXT_SIZE : -1]


def blend_shares(offsets: Floats) -> Floats:
    """A writer's stroke may lie anywhere between the forms that it takes in the references.

    From retinas x forms x descriptor, each form's share in the closest blend. They sum to 1.
    """
    products = offsets @ offsets.transpose(0, 2, 1)
    own = np.einsum("ijj->ij", products)
    own += _CAUTION * own + 1e-3
    shares = np.linalg.solve(products, np.ones_like(own)[..., None])[..., 0]
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def slips(places: Floats, matched: Floats) -> Floats:
    """From 0 to 1 for each retina: how far the matches of its two neighbours drift apart."""
    here, shifts = places.view(np.complex64), matched.view(np.complex64)[..., 0]
    shifts = shifts - here
    gap, drift = (np.abs(np.roll(each, 1, 0) - np.roll(each, -1, 0)) for each in (here, shifts))
    return np.asarray(np.minimum(drift / (gap + 3), 1).mean(axis=1))


def differences(xp: ModuleType, offsets: Any, shares: Any, slip: Any) -> Any:
    """For each retina: the blend's miss by part and in all, the least and the mean distance to its
    matches, and its slip."""
    squares = (offsets * offsets).sum(-1) + 1e-3
    miss = (shares[:, None] @ offsets)[:, 0]
    parts = (miss * miss) @ xp.asarray(_PARTS) + 1e-3
    blended = (parts.sum(1) + _CAUTION * (shares * shares * squares).sum(1)) ** 0.5
    each = squares**0.5
    sums = xp.stack([blended, xp.amin(each, 1), each.mean(1), 0.3 * slip], 1)
    return xp.concatenate([parts**0.5, sums], 1)


def for_the_judge(
    xp: ModuleType, found: Any, usual: Any, overall: Any, context: Any, partners: Ints
) -> Any:
    """Each retina's differences, the writer's own at its matches and overall, and what it is on."""
    own = 5 * (
        xp.stack([found, usual[partners].mean(1), overall + 0 * found]) - xp.asarray(TYPICAL)
    )
    count = 0 * found[:, :1] + (2 * partners.shape[1] ** -0.5 - 1)
    return xp.concatenate([*own, 0.3 * context, count], 1)


def votes(xp: ModuleType, judged: Any, weights: Any) -> tuple[Any, Any]:
    """The judge's vote at each retina, and that vote's weight. The weights sum to 1."""
    weights = weights * (1.0001 + xp.tanh(judged[..., 1] / 2))
    return judged[..., 0] / 2, weights / weights.sum(-1)[..., None]
