"""The threshold transformation, and the exhaustive search for the best ensemble."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, kernel
from sigapp.engines.radon_hmm.ensemble import Ensemble
from sigapp.errors import InputError

RHOS = np.round((np.arange(900) + 0.5) / 10, 2)
"""The angles, in degrees, of the lines from the corner (1, 0) of ROC space."""

_MOST_RETINAS = 16  # what the vote counter holds
_KEPT_RHOS = np.arange(10, len(RHOS), 40)  # enough of the table to interpolate a score
_TAU_DECIMALS = 4


def transform_thresholds(z_scores: Floats, genuine: Bools) -> Floats:
    """For each retina, the tau whose operating point lies at each of `RHOS`."""
    taus = np.empty((z_scores.shape[1], len(RHOS)))
    for retina, column in enumerate(z_scores.T):
        order = np.argsort(column, kind="stable")
        true_accepts = np.cumsum(genuine[order]) / np.count_nonzero(genuine)
        false_accepts = np.cumsum(~genuine[order]) / np.count_nonzero(~genuine)
        rhos = np.degrees(np.arctan2(true_accepts, 1 - false_accepts))
        ordered = column[order]
        # A threshold lies midway between the last sample it accepts and the first it rejects.
        between = (ordered + np.append(ordered[1:], ordered[-1])) / 2
        taus[retina] = np.interp(RHOS, rhos, between)
    # Rounded as they will be stored, and then made to rise strictly.
    ramp = np.arange(len(RHOS))
    units = np.maximum.accumulate(np.round(taus * 10**_TAU_DECIMALS) - ramp, axis=1) + ramp
    return np.asarray(units / 10**_TAU_DECIMALS)


def _vote_bits(z_scores: Floats, taus: Floats) -> Ints:
    """Bit sets of the trials that are accepted: rhos x retinas x words."""
    trials, retinas = z_scores.shape
    bits = np.zeros((len(RHOS), retinas, -(-trials // 64)), np.uint64)
    word, place = np.divmod(np.arange(trials), 64)
    for retina in range(retinas):
        first = np.searchsorted(taus[retina], z_scores[:, retina], side="right")
        ever = first < len(RHOS)
        flags = np.uint64(1) << place[ever].astype(np.uint64)
        np.bitwise_or.at(bits[:, retina], (first[ever], word[ever]), flags)
    return np.bitwise_or.accumulate(bits, axis=0)


@kernel
def _accepted(votes: Ints, members: Ints, counter: Ints) -> int:
    """How many trials win a majority. `counter` holds a binary digit of each tally in each row."""
    words = votes.shape[1]
    ones, twos, fours, won = counter[0], counter[1], counter[2], counter[3]
    # The tally starts so that it overflows its three digits on reaching the majority.
    start = 8 - (len(members) + 1) // 2
    for digit in range(4):
        counter[digit, :words] = ~np.uint64(0) if start >> digit & 1 else np.uint64(0)
    for member in members:
        vote = votes[member]
        for word in range(words):
            into_twos = ones[word] & vote[word]
            into_fours = twos[word] & into_twos
            won[word] |= fours[word] & into_fours
            ones[word] ^= vote[word]
            twos[word] ^= into_twos
            fours[word] ^= into_fours
    total = 0
    for word in range(words):
        bits = won[word]
        bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
        pairs = np.uint64(0x3333333333333333)
        bits = (bits & pairs) + (bits >> np.uint64(2) & pairs)
        bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
        total += int(bits * np.uint64(0x0101010101010101) >> np.uint64(56))
    return total


@kernel
def _search(genuine: Ints, forged: Ints, trials: tuple[int, int], limit: float) -> Floats:
    """Each subset's (step of rho, false accepts, false rejects); a negative limit means EER."""
    steps, retinas, _ = genuine.shape
    found = np.empty((2**retinas - 1, 3))
    counter = np.empty((4, max(genuine.shape[2], forged.shape[2])), np.uint64)
    numbers = np.arange(retinas)
    for subset in range(1, 2**retinas):
        members = numbers[(subset >> numbers) & 1 == 1]
        # Both rates are monotone in rho, so bisection visits the best of all its values.
        low, high, least = 0, steps - 1, np.inf
        while low <= high:
            step = (low + high) // 2
            accepts = _accepted(forged[step], members, counter) / trials[1]
            rejects = 1 - _accepted(genuine[step], members, counter) / trials[0]
            too_lenient = accepts > (rejects if limit < 0 else limit)
            loss = max(accepts, rejects) if limit < 0 else (1 + accepts if too_lenient else rejects)
            if loss < least:
                least = loss
                found[subset - 1] = (float(step), accepts, rejects)
            if too_lenient:
                high = step - 1
            else:
                low = step + 1
    return found


@dataclass(frozen=True, eq=False)
class Candidates:
    """Every subset of the retinas at its best rho. Row i is the subset whose bits spell i + 1."""

    taus: Floats  # retinas x RHOS
    steps: Ints  # into RHOS
    false_accepts: Floats
    false_rejects: Floats
    losses: Floats  # what the selection minimises
    genuine_trials: int

    @cached_property
    def sizes(self) -> Ints:
        return np.bitwise_count(np.arange(1, len(self.steps) + 1)).astype(np.int64)

    def best_of(self, size: int) -> int:
        """The row with the least loss among the ensembles of one size."""
        rows = np.flatnonzero(self.sizes == size)
        total = self.false_accepts[rows] + self.false_rejects[rows]
        return int(rows[np.lexsort((total, self.losses[rows]))[0]])

    def best(self) -> int:
        """The best of the largest size that comes within a standard error of the least loss.

        Among so many candidates some small ensemble always wins by luck, and then does worse on
        other writers.
        """
        least = min(float(self.losses.min()), 1.0)
        bound = self.losses.min() + np.sqrt(least * (1 - least) / self.genuine_trials)
        return self.best_of(int(self.sizes[self.losses <= bound].max()))

    def ensemble(self, row: int) -> Ensemble:
        members = tuple(retina for retina in range(len(self.taus)) if (row + 1) >> retina & 1)
        kept = np.union1d(_KEPT_RHOS, self.steps[row])
        return Ensemble(members, float(RHOS[self.steps[row]]), RHOS[kept], self.taus[:, kept])


def generate(z_scores: Floats, genuine: Bools, false_accepts: float | None = None) -> Candidates:
    """Try every ensemble on these trials, at the equal error rate or at `false_accepts`."""
    if genuine.all() or not genuine.any():
        raise InputError("Selecting an ensemble needs both genuine and forged signatures.")
    if z_scores.shape[1] > _MOST_RETINAS:
        raise InputError(f"An ensemble can be selected from at most {_MOST_RETINAS} retinas.")
    if false_accepts is not None and not 0 <= false_accepts <= 1:
        raise InputError("A false acceptance rate must lie between 0 and 1.")
    taus = transform_thresholds(z_scores, genuine)
    positive, negative = z_scores[genuine], z_scores[~genuine]
    limit = -1.0 if false_accepts is None else float(false_accepts)
    trials = (len(positive), len(negative))
    found = _search(_vote_bits(positive, taus), _vote_bits(negative, taus), trials, limit)
    steps, accepts, rejects = found.T
    if false_accepts is None:
        losses = np.maximum(accepts, rejects)
    else:
        losses = np.where(accepts > limit, 1 + accepts, rejects)
    return Candidates(taus, steps.astype(np.int64), accepts, rejects, losses, len(positive))
