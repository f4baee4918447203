"""The choices of an evaluation, apart so that offering them loads nothing heavy."""

from enum import StrEnum


class Draw(StrEnum):
    """Where a writer's references and questioned signatures come from."""

    CASEWORK = "casework"  # different sittings, in each corpus that tells them
    STANDARD = "standard"  # one pool, as in papers


class Fitting(StrEnum):
    """Where an evaluation takes the engine's tuning and the ratio from."""

    IN_FORCE = "in-force"
    WRITERS = "writers"
    CORPORA = "corpora"

    @property
    def meaning(self) -> str:
        return {
            Fitting.IN_FORCE: "the calibration in force",
            Fitting.WRITERS: "cross-fitted on other writers",
            Fitting.CORPORA: "fitted on the other corpora",
        }[self]
