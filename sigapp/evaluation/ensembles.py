"""The first paper's experiments: candidate ensembles, and error against ensemble size.

`measures` are the `radon-hmm` engine's z-scores, with a row for each trial.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints
from sigapp.engines.radon_hmm.ensemble import Ensemble
from sigapp.engines.radon_hmm.selection import generate
from sigapp.engines.radon_hmm.zoning import GLOBAL
from sigapp.errors import InputError
from sigapp.progress import Progress, in_parallel, silent

FOLDS = 3
SHUFFLES = 10


@dataclass(frozen=True, eq=False)
class RocCloud:
    """Each subset of the retinas at its best rho, scored on the trials it was chosen on."""

    false_accepts: Floats
    true_accepts: Floats
    sizes: Ints
    selected: int  # an index into the above
    members: tuple[int, ...]  # of the selected ensemble; retina 0 is the global one


def candidates_in_roc(
    measures: Floats, genuine: Bools, false_accepts: float | None = None
) -> RocCloud:
    candidates = generate(measures, genuine, false_accepts)
    best = candidates.best()
    return RocCloud(
        candidates.false_accepts,
        1 - candidates.false_rejects,
        candidates.sizes,
        best,
        candidates.ensemble(best).members,
    )


@dataclass(frozen=True, eq=False)
class ErrorBySize:
    """Mean error rates on writers whom the selection did not see."""

    sizes: tuple[int, ...]
    errors: Floats  # of the best ensemble of each size
    selected: float  # of the ensemble that `tune` chooses, size and all
    global_alone: float

    @property
    def gain(self) -> float:
        """The share of the global retina's errors that the selected ensemble avoids."""
        return 1 - self.selected / self.global_alone if self.global_alone else 0.0


def _error(ensemble: Ensemble, measures: Floats, genuine: Bools) -> float:
    """As in the paper, the mean of both rates at the threshold that was chosen beforehand."""
    accepted = ensemble.score(measures) > 0
    return float(accepted[~genuine].mean() + 1 - accepted[genuine].mean()) / 2


def error_by_size(
    measures: Floats,
    genuine: Bools,
    writers: Sequence[str] | Ints,
    *,
    shuffles: int = SHUFFLES,
    seed: int = 0,
    progress: Progress = silent,
) -> ErrorBySize:
    """The paper's protocol: select on two folds of the writers, score the third, and reshuffle.

    `writers` names the writer of each trial. Those without both kinds of trial are left out.
    """
    owners = np.asarray(writers)
    usable = np.intersect1d(owners[genuine], owners[~genuine])
    if len(usable) < FOLDS:
        raise InputError(f"Comparing ensembles needs forgeries of at least {FOLDS} writers.")
    kept = np.isin(owners, usable)
    measures, genuine, owners = measures[kept], genuine[kept], owners[kept]
    retinas = measures.shape[1]
    sizes = (*range(1, retinas, 2), retinas)

    def run(evaluation_writers: Ints) -> list[float]:
        held = np.isin(owners, evaluation_writers)
        candidates = generate(measures[~held], genuine[~held])
        rows = [*map(candidates.best_of, sizes), candidates.best(), 2**GLOBAL - 1]
        return [_error(candidates.ensemble(row), measures[held], genuine[held]) for row in rows]

    random = np.random.default_rng(seed)
    orders = [random.permutation(usable) for _ in range(shuffles)]
    folds = [fold for order in orders for fold in np.array_split(order, FOLDS)]
    errors = np.mean(list(in_parallel(run, folds, "Selecting ensembles", progress)), axis=0)
    return ErrorBySize(sizes, errors[:-2], float(errors[-2]), float(errors[-1]))
