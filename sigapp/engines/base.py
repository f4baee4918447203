"""What every engine provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

from sigapp.arrays import Arrays, Bools, Floats
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent

Tuning = Mapping[str, Any]
"""What an engine fits on other writers for one number of references, as JSON. May be empty."""


def once_per_ink[Features](derive: Callable[[Ink], Features]) -> Callable[[Ink], Features]:
    """Keep what `derive` returns for as long as the ink is in use. It must not refer to the ink."""
    known: WeakKeyDictionary[Ink, Features] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(ink: Ink) -> Features:
        if ink not in known:
            known[ink] = derive(ink)
        return known[ink]

    return remembered


def in_fixed_order(references: Sequence[Ink]) -> list[Ink]:
    """So that a model does not depend on the order in which its references were given."""
    return sorted(references, key=lambda ink: ink.digest)


@dataclass(frozen=True, eq=False)
class Comparison:
    score: float  # higher is more genuine; one scale for all writers
    measures: Floats  # the vector that `Engine.score` reads; no tuning affects it
    evidence: Any  # the engine's own record of what it saw, for the window and the report


class Engine[Model](ABC):
    """A way of comparing signatures. Its methods may be called from several threads at once."""

    name: str
    version: str  # changes whenever the scores do, the settings included
    min_references: int

    @abstractmethod
    def train(self, references: Sequence[Ink], progress: Progress = silent) -> Model: ...

    @abstractmethod
    def compare(self, model: Model, questioned: Ink, tuning: Tuning) -> Comparison: ...

    @abstractmethod
    def pack(self, model: Model) -> Arrays: ...

    @abstractmethod
    def unpack(self, arrays: Arrays) -> Model:
        """The model that was packed, giving the very same scores."""

    def tune(self, measures: Floats, genuine: Bools, false_accepts: float | None = None) -> Tuning:
        """Fit on other writers' comparisons, at the equal error rate or at `false_accepts`."""
        return {}

    def score(self, measures: Floats, tuning: Tuning) -> Floats:
        """The score of each row of `measures`."""
        return measures[:, 0]
