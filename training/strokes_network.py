"""The strokes network in trainable form, with its matching and its loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus

from sigapp.arrays import Arrays, Floats, Ints, kernel
from sigapp.engines.strokes.matching import (
    distance_columns,
    distance_of,
    distance_rows,
    index_of,
    nearest,
)
from sigapp.engines.strokes.network import SHAPE_SIZE, STYLE_SIZE, TRAIT_COUNT
from sigapp.engines.strokes.scoring import REFERENCE_SHARPNESS, STROKE_SHARPNESS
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
        first = views @ w["first"] + w["first_bias"]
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
        forward, backward = _Match.apply(descriptors.flatten(0, 1)).chunk(2)
        forward = forward.view(_SIGNATURES, RETINAS, GENUINE)
        backward = backward.view(_SIGNATURES, GENUINE, RETINAS)
        backward_means = (backward * weights[:GENUINE]).sum(-1)
        costs = traits.sum(1, keepdim=True) - traits[:GENUINE, 0] + traits[:GENUINE, 1]
        pairs = ((forward * weights[..., None]).sum(1) + backward_means) / 2 + costs
        others = 1 - torch.eye(GENUINE)

        # Fixed margins give every fitted network one scale, so they can share a calibration.
        margins = 27 * (0.663 - pairs)
        one_reference = _logistic(margins[:GENUINE][others > 0], margins[GENUINE:])

        # Column k leaves reference k out, so that it can be questioned itself.
        def soft_minimum(distances: Tensor, sharpness: float) -> Tensor:
            return (
                -torch.log(torch.exp(-sharpness * distances) @ others / (GENUINE - 1)) / sharpness
            )

        there = (soft_minimum(forward, STROKE_SHARPNESS) * weights[..., None]).sum(1)
        back = soft_minimum(backward_means, REFERENCE_SHARPNESS)
        distances = (there + back) / 2 + costs @ others / (GENUINE - 1)
        own = pairs[:GENUINE] * others
        level = (own.sum() - own.sum(0) - own.sum(1)) / ((GENUINE - 1) * (GENUINE - 2))
        margins = 51 * (0.287 + 0.6 * level - distances)
        several = _logistic(margins[:GENUINE].diagonal(), margins[GENUINE:])
        return several + _ONE_REFERENCE_WEIGHT * one_reference


def _logistic(genuine: Tensor, forged: Tensor) -> Tensor:
    return (softplus(-genuine).mean() + softplus(forged).mean()) / 2


_STARTS = RETINAS * np.arange(_SIGNATURES + 1)
_ASKING = np.append(
    np.repeat(np.arange(_STARTS[-1]), GENUINE), np.tile(np.arange(_STARTS[GENUINE]), _SIGNATURES)
)


class _Match(torch.autograd.Function):
    """Nearest distances both ways. Only the matched pairs have a gradient."""

    @staticmethod
    def forward(context, descriptors: Tensor) -> Tensor:
        values, starts = descriptors.detach().numpy(), _STARTS[: GENUINE + 1]
        columns = np.ascontiguousarray(distance_columns(values[: starts[-1]]))
        found = [
            nearest(rows @ columns, starts) for rows in np.split(distance_rows(values), _SIGNATURES)
        ]
        there, back = map(np.array, zip(*found, strict=True))
        partners = np.append(index_of(there) + starts[:-1], index_of(back) + _STARTS[:-1, None])
        distances = distance_of(np.append(there, back))
        context.matched = values, partners, distances
        return torch.tensor(distances)

    @staticmethod
    def backward(context, slopes: Tensor) -> Tensor:
        values, partners, distances = context.matched
        return torch.from_numpy(_pull(values, _ASKING, partners, slopes.numpy() / distances))


@kernel
def _pull(values: Floats, asking: Ints, partners: Ints, forces: Floats) -> Floats:
    gradient = np.zeros_like(values)
    for pair in range(len(forces)):
        one, other, force = values[asking[pair]], values[partners[pair]], forces[pair]
        on_one, on_other = gradient[asking[pair]], gradient[partners[pair]]
        for axis in range(len(one)):
            on_one[axis] += force * (one[axis] - other[axis])
        for axis in range(len(one)):
            on_other[axis] -= force * (one[axis] - other[axis])
    return gradient
