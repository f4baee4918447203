"""Ring HMMs: each state leads to itself or to the next, and a path may start anywhere.

Starts and transitions are uniform and the covariance is fixed, so minus the log-likelihood of a
path is, up to constants that the z-score removes, the sum of its distances from the state means.
Observations and means are folded (see `sinogram.fold`). The second half turn of a sequence is the
first one reflected, so the same holds of the states, and only the first half of each is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.radon_hmm.settings import Settings


@dataclass(frozen=True, eq=False)
class Alignment:
    dissimilarity: float  # the paper's D, per observation
    path: Ints  # the state of each observation over the whole turn


@kernel
def viterbi(costs: Floats) -> tuple[float, Ints]:
    """The cheapest path through `costs[time, state]`, and what it costs."""
    steps, states = costs.shape
    # Column 0 repeats the last state, which closes the ring.
    best = np.empty((steps, states + 1), np.float32)
    best[0, 1:] = costs[0]
    for time in range(1, steps):
        before, now, cost = best[time - 1], best[time], costs[time]
        before[0] = before[states]
        for state in range(states):
            stay, advance = before[state + 1], before[state]
            now[state + 1] = (advance if advance < stay else stay) + cost[state]
    path = np.empty(steps, np.int32)
    state = int(np.argmin(best[steps - 1, 1:]))
    total = float(best[steps - 1, state + 1])
    for time in range(steps - 1, -1, -1):
        path[time] = state
        if time and best[time - 1, state] < best[time - 1, state + 1]:
            state = state - 1 if state else states - 1
    return total, path


@kernel
def _squared_norms(folded: Floats) -> Floats:
    norms = np.empty(folded.shape[1], np.float32)
    for index in range(len(norms)):
        even, odd, total = folded[0, index], folded[1, index], np.float32(0)
        for place in range(len(even)):
            total += even[place] * even[place] + odd[place] * odd[place]
        norms[index] = total
    return norms


@kernel
def _distances(products: Floats, observations: Floats, means: Floats) -> Floats:
    _, steps, states = products.shape
    own, others = _squared_norms(observations), _squared_norms(means)
    costs = np.empty((2 * steps, 2 * states), np.float32)
    two, zero = np.float32(2), np.float32(0)
    for time in range(steps):
        even, odd, norm = products[0, time], products[1, time], own[time]
        direct, reflected = costs[time, :states], costs[time, states:]
        for state in range(states):
            shared = norm + others[state] - two * even[state]
            direct[state] = max(shared - two * odd[state], zero)
            reflected[state] = max(shared + two * odd[state], zero)
        both_reflected, state_direct = costs[steps + time, states:], costs[steps + time, :states]
        for state in range(states):
            both_reflected[state], state_direct[state] = direct[state], reflected[state]
    return costs


def emission_costs(observations: Floats, means: Floats, settings: Settings) -> Floats:
    """The distance of every observation of the whole turn from every state."""
    costs = _distances(observations @ means.transpose(0, 2, 1), observations, means)
    return np.sqrt(costs, out=costs) if settings.distance == "plain" else costs


def align(observations: Floats, means: Floats, settings: Settings) -> Alignment:
    total, path = viterbi(emission_costs(observations, means, settings))
    return Alignment(total / len(path), path)


@kernel
def _tally(observations: Floats, path: Ints, sums: Floats, counts: Ints, sign: int) -> None:
    """Add each observation to its state's sum, or with a sign of -1 take it out again."""
    steps, states = observations.shape[1], len(counts)
    for time in range(2 * steps):
        state = path[time] % states
        reflected = (time >= steps) != (path[time] >= states)
        counts[state] += sign
        for part in range(2):
            factor = np.float32(-sign if part and reflected else sign)
            source, target = observations[part, time % steps], sums[part, state]
            for place in range(len(source)):
                target[place] += factor * source[place]


@kernel
def _means(sums: Floats, counts: Ints, fallback: Floats) -> Floats:
    means = fallback.copy()
    for state in range(len(counts)):
        if counts[state]:
            share = np.float32(1 / counts[state])
            for part in range(2):
                source, target = sums[part, state], means[part, state]
                for place in range(len(source)):
                    target[place] = source[place] * share
    return means


@dataclass(frozen=True, eq=False)
class Ring:
    """State means, with the sums behind them so that a sequence can be left out."""

    means: Floats
    sums: Floats
    counts: Ints
    paths: tuple[Ints, ...]  # of the sequences that it was estimated from

    def without(self, index: int, observations: Floats) -> Floats:
        """The means that the other training sequences give."""
        sums, counts = self.sums.copy(), self.counts.copy()
        _tally(observations, self.paths[index], sums, counts, -1)
        return _means(sums, counts, self.means)


def _estimate(sequences: Sequence[Floats], paths: Sequence[Ints], previous: Floats) -> Ring:
    sums, counts = np.zeros_like(previous), np.zeros(previous.shape[1], np.int64)
    for observations, path in zip(sequences, paths, strict=True):
        _tally(observations, path, sums, counts, 1)
    return Ring(_means(sums, counts, previous), sums, counts, tuple(paths))


def even_ring(sequences: Sequence[Floats], settings: Settings) -> Ring:
    """The starting point: an equal share of each sequence for every state."""
    steps = 2 * settings.angles
    path = (np.arange(steps) * settings.states // steps).astype(np.int32)
    blank = np.zeros((2, settings.states // 2, sequences[0].shape[2]), np.float32)
    return _estimate(sequences, [path] * len(sequences), blank)


def train_ring(sequences: Sequence[Floats], settings: Settings) -> Ring:
    """Viterbi re-estimation, until no path changes or the iterations are spent."""
    ring = even_ring(sequences, settings)
    for _ in range(settings.iterations):
        paths = [align(observations, ring.means, settings).path for observations in sequences]
        if all(map(np.array_equal, paths, ring.paths, strict=False)):
            break
        ring = _estimate(sequences, paths, ring.means)
    return ring
