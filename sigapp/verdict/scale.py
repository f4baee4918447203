"""Verdicts, the band of ratios that is too weak for one, and the words for a ratio."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from sigapp.errors import InputError
from sigapp.flags import Flag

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
    "Someone else imitated the signature.",
)

CAVEATS = (
    "The ratio is the weight of the evidence, not the chance of fraud: where forgeries are rare, "
    "most results that point to imitation are honest signatures.",
    "A writer who disguises their own signature, or signs when ill, hurried or many years later, "
    "can look like a forger.",
    "A copy or tracing of a genuine signature that the library has never seen may pass as genuine.",
    "The ratio was fitted on other writers and their imitators. It holds as far as this case "
    "resembles theirs.",
    "References from one sitting understate how a writer varies: an honest signature of another "
    "day, or with another pen, can then look imitated far more often than the stated rates.",
)

# The share of the log ratio that a flag leaves: (for a genuine signature, against one).
# A poor image makes an honest signature look wrong; a simple one makes an imitation look right.
_SHARE_LEFT = {
    Flag.CLUTTER: (0.8, 0.25),
    Flag.CROSSED: (1.0, 0.45),
    Flag.SIMPLE: (0.5, 0.7),
    Flag.LOW_RESOLUTION: (0.7, 0.4),
    Flag.UNCALIBRATED: (0.6, 0.3),
}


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


def judge(log10_lr: float, flags: Collection[Flag], band: Band) -> tuple[float, Verdict]:
    """The ratio as weakened by the flags, and the verdict that it supports."""
    shares = [left for flag, left in _SHARE_LEFT.items() if flag in flags]
    if math.isnan(log10_lr) or Flag.COPY in flags or Flag.DISCORDANT_REFERENCES in flags:
        return 0.0, Verdict.INCONCLUSIVE
    if log10_lr > 0:
        ratio = min(log10_lr, MAX_LOG10_LR) * math.prod(share for share, _ in shares)
        return ratio, Verdict.GENUINE if ratio >= band.upper else Verdict.INCONCLUSIVE
    ratio = max(log10_lr, -MAX_LOG10_LR) * math.prod(share for _, share in shares)
    # Foreign marks alone can make a signature look wrong, however narrow the band.
    forged = ratio < 0 and ratio <= band.lower and Flag.CLUTTER not in flags
    return ratio, Verdict.FORGED if forged else Verdict.INCONCLUSIVE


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
    """The ratio to two figures, such as "350 to 1" or "1 to 12"."""
    times = f"{float(f'{10 ** abs(log10_lr):.2g}'):,g}"
    return f"{times} to 1" if log10_lr >= 0 else f"1 to {times}"
