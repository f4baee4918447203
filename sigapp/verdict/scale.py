"""Verdicts, the band of ratios that is too weak for one, and the words for a ratio."""

import math
from dataclasses import dataclass
from enum import StrEnum

from sigapp.errors import InputError

MAX_LOG10_LR = 4.0
"""No ratio passes 10,000 or its reciprocal, whatever it was fitted on."""

VERBAL_SCALE = (
    (0.0, "no"),
    (math.log10(2), "weak"),
    (1.0, "moderate"),
    (2.0, "moderately strong"),
    (3.0, "strong"),
)
"""Each degree of support, after the absolute log10 ratio at which it begins."""

PROPOSITIONS = (
    "The enrolled writer signed naturally.",
    "Someone else made the signature, or the writer disguised it.",
)

CAVEATS = (
    "The ratio is the weight of the evidence, not the chance of fraud: where forgeries are rare, "
    "most results that point to imitation are honest signatures.",
    "A writer who disguises their own signature, or signs when ill, hurried or many years later, "
    "can look like a forger.",
    "A copy or tracing of a genuine signature that the library has never seen may pass as genuine.",
    "The ratio was fitted on other writers and their imitators. It holds as far as this case "
    "resembles theirs.",
)


class Verdict(StrEnum):
    GENUINE = "genuine"
    FORGED = "forged"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Band:
    """The log10 ratios between which the verdict is inconclusive."""

    lower: float = -1.0
    upper: float = 1.0

    def __post_init__(self) -> None:
        if not self.lower <= 0 <= self.upper:
            raise InputError(
                f"The inconclusive band must include 0, and {self.lower:g} to {self.upper:g} "
                "does not."
            )


def strength(log10_lr: float) -> str:
    """The degree of support on the verbal scale, such as "moderately strong"."""
    return next(words for start, words in reversed(VERBAL_SCALE) if abs(log10_lr) >= start)


def wording(log10_lr: float, verdict: Verdict) -> str:
    """The result as people read it, such as "Moderate support for a genuine signature"."""
    degree = strength(log10_lr)
    side = "a genuine signature" if log10_lr > 0 else "imitation or disguise"
    support = f"{degree} support for {'either proposition' if degree == 'no' else side}"
    return f"Inconclusive: {support}" if verdict == Verdict.INCONCLUSIVE else support.capitalize()


def odds(log10_lr: float) -> str:
    """The ratio to two figures, such as "350 to 1" or "1 to 12". It is never rounded up."""
    unit = 10.0 ** (math.floor(abs(log10_lr)) - 1)
    times = f"{math.floor(10 ** abs(log10_lr) / unit + 1e-9) * unit:,g}"
    return f"{times} to 1" if log10_lr >= 0 else f"1 to {times}"
