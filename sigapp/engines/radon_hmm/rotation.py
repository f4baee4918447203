"""How far a signature is turned, read from its path through the global model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.pen_path import PenPath
from sigapp.engines.radon_hmm.ring import Ring, emission_costs, even_ring, viterbi
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import observe, whole_turn
from sigapp.engines.radon_hmm.zoning import global_retina

_FAR = 45.0  # degrees; a signature that seems turned this far may just resemble its own reverse
_DECISIVE = 1.25  # how much worse a reference must fit as it lies before it is turned over


@dataclass(frozen=True)
class Turn:
    degrees: float  # anticlockwise
    cost: float


def _observe_whole(trace: PenPath, settings: Settings) -> Floats:
    return observe(global_retina(trace.fitted(settings.size), settings), settings)


def _angles(steps: int) -> Floats:
    return 2 * np.pi * np.arange(steps) / steps


def state_angles(ring: Ring) -> Floats:
    """The mean angle, in radians, of the projections that each state was trained on."""
    totals = np.zeros(2 * len(ring.counts), complex)
    for path in ring.paths:
        np.add.at(totals, path, np.exp(1j * _angles(len(path))))
    return np.angle(totals - np.roll(totals, len(ring.counts)))


def _turns(whole: Floats, means: Floats, angles: Floats, settings: Settings) -> list[Turn]:
    costs = emission_costs(whole, means, settings)
    leads = _angles(len(costs))[:, None] - angles
    # Where neighbouring states look alike, the path says little about the angle.
    states = whole_turn(means)
    sharpness = ((np.roll(states, 1, axis=0) - np.roll(states, -1, axis=0)) ** 2).sum(axis=1)

    def best_turn(allowed: Floats) -> Turn:
        cost, path = viterbi(allowed)
        lead = np.exp(1j * leads[np.arange(len(path)), path]) @ sharpness[path]
        return Turn(float(np.angle(lead, deg=True)), cost)

    best = best_turn(costs)
    if abs(best.degrees) < _FAR:
        return [best]
    same_way = np.cos(leads - np.radians(best.degrees)) > 0
    return [best, best_turn(np.where(same_way, np.float32(np.inf), costs))]


def likely_turns(trace: PenPath, means: Floats, angles: Floats, settings: Settings) -> list[Turn]:
    """The turn that fits best and, if that is a large one, the best the other way up."""
    return _turns(_observe_whole(trace, settings), means, angles, settings)


def straighten(traces: Sequence[PenPath], settings: Settings) -> list[PenPath]:
    """Turn each reference to lie as the others do."""
    traces = list(traces)
    wholes = [_observe_whole(trace, settings) for trace in traces]
    for _ in traces:
        turns = _turns_from_the_rest(wholes, settings)
        astray = [index for index, turn in enumerate(turns) if abs(turn.degrees) >= _FAR]
        if not astray:
            break
        # One at a time, or references that lie in two ways would merely swap.
        surest = min(astray, key=lambda index: turns[index].cost)
        traces[surest] = traces[surest].turned(-turns[surest].degrees)
        wholes[surest] = _observe_whole(traces[surest], settings)
        turns[surest] = Turn(0.0, 0.0)
    return [trace.turned(-turn.degrees) for trace, turn in zip(traces, turns, strict=True)]


def _turns_from_the_rest(wholes: Sequence[Floats], settings: Settings) -> list[Turn]:
    ring = even_ring(wholes, settings)
    angles = state_angles(ring)
    turns = []
    for index, whole in enumerate(wholes):
        options = _turns(whole, ring.without(index, whole), angles, settings)
        best, other = options[0], options[-1]
        unsure = abs(other.degrees) < _FAR and other.cost < _DECISIVE * best.cost
        turns.append(other if unsure else best)
    return turns
