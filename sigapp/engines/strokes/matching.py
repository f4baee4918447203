"""Matches every retina of one signature with its nearest in each of several others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.strokes.network import Retinas

_INDEX_RANGE = 512  # more than the retinas of one signature


@dataclass(frozen=True, eq=False)
class Matches:
    forward: Floats  # retinas x references: the distance to the nearest retina there
    partners: Ints  # which one that is, counted through all references
    backward: Floats  # for each retina of the references, the distance to the nearest one here
    forward_means: Floats  # weighted, for each reference
    backward_means: Floats

    @property
    def distances(self) -> Floats:
        return (self.forward_means + self.backward_means) / 2


class Gallery:
    """The references' retinas, arranged so that one matrix product gives every distance."""

    def __init__(self, references: Sequence[Retinas]) -> None:
        self.starts = np.cumsum([0] + [len(each.weights) for each in references])
        self.weights = np.concatenate([each.weights for each in references])
        self.places = np.concatenate([each.places for each in references])
        self.points = np.concatenate([each.points for each in references])
        self.traits = np.array([each.traits for each in references])
        self.descriptors = np.concatenate([each.descriptors for each in references])
        self._columns = np.ascontiguousarray(distance_columns(self.descriptors))

    def match(self, retinas: Retinas) -> Matches:
        forward, backward = nearest(distance_rows(retinas.descriptors) @ self._columns, self.starts)
        there, back = distance_of(forward), distance_of(backward)
        # A stroke may be lacking only because foreign ink hid it.
        weights = self.weights * retinas.trust[index_of(backward)]
        sums = np.add.reduceat([back * weights, weights], self.starts[:-1], axis=1)
        return Matches(
            there,
            index_of(forward) + self.starts[:-1],
            back,
            retinas.weights @ there,
            sums[0] / sums[1],
        )


def distance_rows(descriptors: Floats) -> Floats:
    """Times `distance_columns`, these give squared distances, kept above zero."""
    squares = np.square(descriptors).sum(axis=1, keepdims=True)
    return np.hstack([descriptors, squares + 1e-3, np.ones_like(squares)])


def distance_columns(descriptors: Floats) -> Floats:
    squares = np.square(descriptors).sum(axis=1, keepdims=True)
    return np.hstack([-2 * descriptors, np.ones_like(squares), squares]).T


def index_of(packed: Ints) -> Ints:
    return packed & (_INDEX_RANGE - 1)


def distance_of(packed: Ints) -> Floats:
    distance: Floats = np.sqrt(np.abs((packed & -_INDEX_RANGE).view(np.float32)))
    return distance


@kernel
def nearest(costs: Floats, starts: Ints) -> tuple[Ints, Ints]:
    """The least cost of each row within each group of columns, and of each column.

    Positive floats order like their bits. With the index in the lowest bits, one integer minimum
    finds both value and place, and compiles to vector code.
    """
    bits = costs.view(np.int32)
    forward = np.empty((len(costs), len(starts) - 1), np.int32)
    backward = np.full(costs.shape[1], 0x7FFFFFFF, np.int32)
    for index in range(len(costs)):
        row = bits[index]
        for group in range(len(starts) - 1):
            part, best = row[starts[group] : starts[group + 1]], np.int32(0x7FFFFFFF)
            for other in range(len(part)):
                best = min(best, np.int32(part[other] & -_INDEX_RANGE | other))
            forward[index, group] = best
        for other in range(len(row)):
            backward[other] = min(backward[other], np.int32(row[other] & -_INDEX_RANGE | index))
    return forward, backward
