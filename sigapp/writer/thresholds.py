"""All that is fitted for `identify` and `compare`, by `python -m tests.benchmarks.likeness`."""

import json
from dataclasses import dataclass
from functools import cache

from sigapp.assets import resource

FILE = resource("calibration", "likeness.json")


@dataclass(frozen=True)
class Thresholds:
    pipeline: str  # of the engine that they were fitted for
    search_weights: list[float]  # of a candidate's measures, and a constant
    margin: float  # by which a match leads the next candidate
    rival: float  # the score that the next counts as at least, so that few writers are no help
    pair_weights: list[float]  # of a pair's measures, and a constant, for the log odds of likeness


@cache
def shipped_thresholds() -> Thresholds:
    return Thresholds(**json.loads(FILE.read_text(encoding="utf-8")))
