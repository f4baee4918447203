"""The strokes engine's two networks in trainable form, with their loss."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from sigapp.engines.strokes import differences as d
from sigapp.engines.strokes.matching import distance_columns, distance_rows, index_of, nearest
from sigapp.engines.strokes.scoring import REFERENCE_SHARPNESS
from training.convolutional import half_precision
from training.strokes_data import QUESTIONED, RETINAS, Lesson

_HIDDEN, _COMPONENTS, _WHITENING = 192, 256, 0.05
_GAINS = [1.0] * d.SHAPE_SIZE + [0.1] * d.TRAIT_COUNT + [0.5] * d.STYLE_SIZE


class Eye(nn.Module):
    """Starts as plain principal components of the views, which match well already."""

    def __init__(self, views: Tensor) -> None:
        super().__init__()
        self.mean = views.mean(0)
        variances, axes = torch.linalg.eigh(torch.cov(views.T))
        self.basis = (axes * (variances + 1e-3) ** -_WHITENING).flip(1)[:, :_COMPONENTS]
        self.basis /= ((views - self.mean) @ self.basis).std()
        self.first = nn.Linear(_COMPONENTS, d.SHAPE_SIZE + _HIDDEN)
        self.middle, self.last = nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(_HIDDEN, d.OUTPUT_SIZE)
        self.gains = torch.tensor(_GAINS + [1.0] * (d.CONTEXT_SIZE + 1))
        with torch.no_grad():
            self.first.weight[: d.SHAPE_SIZE] = 0.3 * torch.eye(d.SHAPE_SIZE, _COMPONENTS)
            self.first.bias[: d.SHAPE_SIZE] = 0
            self.last.weight *= 0.5

    def fold(self) -> None:
        """Make the components part of the first layer, which is all that is stored."""
        self.first.weight.data = self.first.weight.data @ self.basis.T
        self.first.bias.data -= self.first.weight.data @ self.mean
        self.basis = None

    def forward(self, views: Tensor) -> Tensor:
        with half_precision(self.training):
            if self.basis is None:
                first = self.first(views)
            else:
                first = (views - self.mean) @ (self.basis @ self.first.weight.T) + self.first.bias
            hidden = first[:, d.SHAPE_SIZE :].relu()
            output = self.last(hidden + self.middle(hidden).relu()) * self.gains
        shape = output[:, : d.SHAPE_SIZE] + first[:, : d.SHAPE_SIZE]
        return torch.cat([shape, output[:, d.SHAPE_SIZE :]], 1)


class Learner(nn.Module):
    def __init__(self, views: Tensor) -> None:
        super().__init__()
        self.eye = Eye(views)
        self.judge = nn.Sequential(nn.Linear(d.JUDGED_SIZE, 48), nn.ReLU(), nn.Linear(48, 2))

    def losses(self, lesson: Lesson) -> Tensor:
        """Of the distances against all references and against each, and of the judge.

        Fixed margins give every fitted network one scale, so that they can share a calibration.
        """
        count, places = lesson.references, lesson.places
        output = self.eye(torch.from_numpy(lesson.views).flatten(0, 1)).view(*places.shape[:2], -1)
        known = torch.from_numpy(places), torch.from_numpy(lesson.trust)
        descriptors, weights, traits, context = d.describe(torch, output, *known)
        flat = descriptors.flatten(0, 1)
        ahead, back = _matches(flat.detach().numpy(), count)

        def differences(signatures: slice, partners: np.ndarray) -> tuple[Tensor, Tensor]:
            partners = partners.reshape(-1, partners.shape[2])
            offsets = _rows(flat, partners) - descriptors[signatures].flatten(0, 1)[:, None]
            slip = d.slips(places[signatures].reshape(-1, 2), places.reshape(-1, 2)[partners])
            shares = d.blend_shares(offsets.detach().numpy())
            found = d.differences(torch, offsets, torch.from_numpy(shares), torch.from_numpy(slip))
            return found, offsets

        def pooled(values: Tensor, signatures: slice) -> Tensor:
            return (weights[signatures, None] @ values.view(-1, RETINAS, values.shape[-1]))[:, 0]

        lacking = (_rows(flat, back) - flat[: count * RETINAS]).square().sum(-1).add(1e-3).sqrt()
        lacking = (lacking.view(-1, count, RETINAS) * weights[:count]).sum(-1)
        costs = traits.sum(1, keepdim=True) - traits[:count, 0] + traits[:count, 1]

        def distance(found: Tensor, signatures: slice, among: Tensor) -> tuple[Tensor, Tensor]:
            share = among / among.sum(-1, keepdim=True)
            nearness = (torch.exp(-REFERENCE_SHARPNESS * lacking[signatures]) * share).sum(1)
            there, cost = (
                pooled(found, signatures)[:, d.BLENDED],
                (costs[signatures] * share).sum(1),
            )
            return (2 * there - nearness.log() / REFERENCE_SHARPNESS) / 3 + 0.8 * cost, cost

        asked, given = slice(count, None), slice(count)
        found, offsets = differences(asked, ahead[asked])
        apart, cost = distance(found, asked, torch.ones(count))
        pairs = (pooled(offsets.square().sum(-1).add(1e-3).sqrt(), asked) + lacking[asked]) / 2
        usual, together = torch.from_numpy(d.TYPICAL).expand(RETINAS, -1), torch.zeros(())
        if count > 1:
            others = np.stack([np.delete(ahead[index], index, 1) for index in range(count)])
            usual, _ = differences(given, others)
            level, own_cost = distance(usual, given, 1 - torch.eye(count))
            together = _logistic(40 * (0.27 + 0.6 * level.mean() - apart))
            cost = cost - own_cost.mean() / 2
        overall, partners = pooled(usual, given).mean(0), ahead[asked].reshape(-1, count)
        shown = d.for_the_judge(
            torch, found, usual, overall, context[asked].flatten(0, 1), partners
        )
        vote, weight = d.votes(torch, self.judge(shown).view(-1, RETINAS, 2), weights[asked])
        each = _logistic(20 * (0.68 - pairs - costs[asked]))
        return torch.stack([together, each / 2, _logistic(20 * ((vote * weight).sum(1) - cost))])


def _matches(descriptors: np.ndarray, references: int) -> tuple[np.ndarray, np.ndarray]:
    """Each retina's nearest in each reference, and each reference retina's in each signature."""
    starts = RETINAS * np.arange(references + 1)
    columns = torch.from_numpy(distance_columns(descriptors[: starts[-1]]))
    rows = torch.from_numpy(distance_rows(descriptors)).split(RETINAS)
    found = [nearest((each @ columns).numpy(), starts) for each in rows]
    ahead, back = (index_of(np.array(each)) for each in zip(*found, strict=True))
    return ahead + starts[:-1], back + RETINAS * np.arange(len(rows))[:, None]


def _rows(table: Tensor, indexes: np.ndarray) -> Tensor:
    return table.index_select(0, torch.from_numpy(indexes).flatten()).view(*indexes.shape, -1)


def _logistic(margins: Tensor) -> Tensor:
    return (softplus(-margins[:QUESTIONED]).mean() + softplus(margins[QUESTIONED:]).mean()) / 2
