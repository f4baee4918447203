"""Verdicts, and the band of ratios that is too weak for one."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    GENUINE = "genuine"
    FORGED = "forged"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Band:
    """The log10 ratios between which the verdict is inconclusive."""

    lower: float = -1.0
    upper: float = 1.0
