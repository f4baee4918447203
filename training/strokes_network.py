"""The strokes network in trainable form, with its matching and its loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from sigapp.arrays import Arrays, Floats, Ints, kernel
from sigapp.engines.strokes.blending import CAUTION, blend
from sigapp.engines.strokes.matching import (
    distance_columns,
    distance_of,
    distance_rows,
    index_of,
    nearest,
)
from sigapp.engines.strokes.network import SHAPE_SIZE, STYLE_SIZE, TRAIT_COUNT
from sigapp.engines.strokes.scoring import REFERENCE_SHARPNESS
from sigapp.engines.strokes.tracing import RADIUS
from training.strokes_data import FORGED, GENUINE, RETINAS

_HIDDEN = 128
_COMPONENTS = 256
_WHITENING = 0.05
_ONE_REFERENCE_WEIGHT = 0.5  # of that loss, beside the one for several references
_SIGNATURES = GENUINE + FORGED


class Learner(nn.Module):
    """Starts as plain principal components of the views, which match well already."""

    def __init__(self, views: Tensor) -> None:
        super().__init__()
        self.mean = views.mean(0)
        variances, axes = torch.linalg.eigh(torch.cov(views.T))
        self.basis = (axes * (variances + 1e-3) ** -_WHITENING).flip(1)[:, :_COMPONENTS]
        self.basis /= ((views - self.mean) @ self.basis).std()
        self.first = nn.Linear(_COMPONENTS, SHAPE_SIZE + _HIDDEN)
        self.second = nn.Linear(_HIDDEN, SHAPE_SIZE + TRAIT_COUNT + STYLE_SIZE + 1)
        self.gains = torch.tensor(
            [1.0] * SHAPE_SIZE + [0.1] * TRAIT_COUNT + [0.5] * STYLE_SIZE + [1.0]
        )
        self.log_place_weight = nn.Parameter(torch.tensor(-0.25))
        with torch.no_grad():
            self.first.weight[:SHAPE_SIZE] = 0.3 * torch.eye(SHAPE_SIZE, _COMPONENTS)
            self.first.bias[:SHAPE_SIZE] = 0
            self.second.weight *= 0.5

    def folded(self) -> dict[str, Tensor]:
        """The weights as `Network.look` uses them."""
        first = self.basis @ self.first.weight.T
        return {
            "first": first,
            "first_bias": self.first.bias - self.mean @ first,
            "second": self.second.weight.T * self.gains,
            "second_bias": self.second.bias * self.gains,
            "place_weight": self.log_place_weight.exp(),
        }

    def arrays(self) -> Arrays:
        return {
            name: value.detach().numpy().astype(np.float16) for name, value in self.folded().items()
        }

    def forward(self, views: Tensor, places: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        w = self.folded()
        with torch.autocast("cpu", torch.bfloat16):
            first = (views - self.mean) @ w["first"]
        first = first.float() + self.first.bias
        second = first[..., SHAPE_SIZE:].relu() @ w["second"] + w["second_bias"]
        shape = normalize(first[..., :SHAPE_SIZE] + second[..., :SHAPE_SIZE], dim=-1)
        salience = normalize(second[..., -1].sigmoid(), p=1, dim=-1)
        pooled = salience[:, None] @ second[..., SHAPE_SIZE:-1]
        style = pooled[..., TRAIT_COUNT:].expand(-1, RETINAS, -1)
        descriptors = torch.cat([shape, places * (w["place_weight"] / RADIUS), style], -1)
        return descriptors, salience, pooled[:, 0, :TRAIT_COUNT]

    def loss(self, views: Tensor, places: Tensor) -> Tensor:
        """Every signature of the lesson is questioned against its genuine ones."""
        descriptors, weights, traits = self(views, places)
        forward, backward, blended = _Match.apply(descriptors.flatten(0, 1))
        backward_means = (backward * weights[:GENUINE]).sum(-1)
        costs = traits.sum(1, keepdim=True) - traits[:GENUINE, 0] + traits[:GENUINE, 1]
        pairs = ((forward * weights[..., None]).sum(1) + backward_means) / 2 + costs
        others = 1 - torch.eye(GENUINE)

        # Fixed margins give every fitted network one scale, so they can share a calibration.
        margins = 27 * (0.663 - pairs)
        one_reference = _logistic(margins[:GENUINE][others > 0], margins[GENUINE:])

        # Column k leaves reference k out, so that it can be questioned itself.
        there = (blended * weights[..., None]).sum(1)
        back = torch.exp(-REFERENCE_SHARPNESS * backward_means) @ others / (GENUINE - 1)
        back = -back.log() / REFERENCE_SHARPNESS
        distances = (2 * there + back) / 3 + 0.8 * costs @ others / (GENUINE - 1)
        level = distances[:GENUINE].diagonal() @ others / (GENUINE - 1)
        margins = 57 * (0.27 + 0.6 * level - distances)
        several = _logistic(margins[:GENUINE].diagonal(), margins[GENUINE:])
        return several + _ONE_REFERENCE_WEIGHT * one_reference


def _logistic(genuine: Tensor, forged: Tensor) -> Tensor:
    return (softplus(-genuine).mean() + softplus(forged).mean()) / 2


_STARTS = RETINAS * np.arange(_SIGNATURES + 1)
_ALL, _KNOWN = np.arange(_STARTS[-1]), np.arange(_STARTS[GENUINE])
_ASKING = np.append(np.repeat(_ALL, GENUINE), np.tile(_KNOWN, _SIGNATURES))
# Each retina, with each reference left out in turn; a reference leaves out only itself.
_BLENDED, _LEFT_OUT = np.nonzero(
    (_ALL[:, None] >= len(_KNOWN)) | (_ALL[:, None] // RETINAS == np.arange(GENUINE))
)
_KEPT = np.array([np.delete(np.arange(GENUINE), each) for each in _LEFT_OUT])


class _Match(torch.autograd.Function):
    """Nearest distances both ways, and those to blends. Only matched pairs have a gradient."""

    @staticmethod
    def forward(context, descriptors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        values, starts = descriptors.detach().numpy(), _STARTS[: GENUINE + 1]
        columns = np.ascontiguousarray(distance_columns(values[: starts[-1]]))
        found = [
            nearest(rows @ columns, starts) for rows in np.split(distance_rows(values), _SIGNATURES)
        ]
        there, back = map(np.array, zip(*found, strict=True))
        ahead = (index_of(there) + starts[:-1]).reshape(-1, GENUINE)
        partners = np.append(ahead, index_of(back) + _STARTS[:-1, None])
        forms = ahead[_BLENDED[:, None], _KEPT]
        to_blends, shares = blend(values[_BLENDED], values, forms)
        blended = np.ones(ahead.shape, np.float32)
        blended[_BLENDED, _LEFT_OUT] = to_blends
        there, back = distance_of(there), distance_of(back)
        context.matched = values, partners, np.append(there, back), forms, to_blends, shares
        parts = there, back.reshape(_SIGNATURES, GENUINE, RETINAS), blended.reshape(there.shape)
        return tuple(map(torch.from_numpy, parts))

    @staticmethod
    def backward(context, there: Tensor, back: Tensor, blended: Tensor) -> Tensor:
        values, partners, distances, forms, to_blends, shares = context.matched
        forces = np.append(there.numpy(), back.numpy()) / distances
        on_blends = blended.numpy().reshape(-1, GENUINE)[_BLENDED, _LEFT_OUT] / to_blends
        gradient = _pull(
            values, _ASKING, partners[:, None], np.ones_like(forces[:, None]), forces, 0.0
        )
        return torch.from_numpy(
            gradient + _pull(values, _BLENDED, forms, shares, on_blends, CAUTION)
        )


@kernel
def _pull(
    values: Floats, asking: Ints, partners: Ints, shares: Floats, forces: Floats, caution: float
) -> Floats:
    """The gradient of the distances to blends. The shares are at their best, so they stay put."""
    gradient, miss = np.zeros_like(values), np.empty((2, values.shape[1]), np.float32)
    whole, part = miss[0], miss[1]
    for row in range(len(forces)):
        own, on_own = values[asking[row]], gradient[asking[row]]
        whole[:] = 0
        for index in range(partners.shape[1]):
            form, share = values[partners[row, index]], shares[row, index]
            for axis in range(len(own)):
                whole[axis] += share * (form[axis] - own[axis])
        for index in range(partners.shape[1]):
            form, on_form = values[partners[row, index]], gradient[partners[row, index]]
            force, alone = (
                forces[row] * shares[row, index],
                np.float32(caution * shares[row, index]),
            )
            for axis in range(len(own)):
                part[axis] = force * (whole[axis] + alone * (form[axis] - own[axis]))
            for axis in range(len(own)):
                on_form[axis] += part[axis]
            for axis in range(len(own)):
                on_own[axis] -= part[axis]
    return gradient
