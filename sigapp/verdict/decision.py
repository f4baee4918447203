"""The one place where a score becomes a ratio and a verdict."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sigapp.flags import Flag
from sigapp.verdict.calibration import Effect, Fit
from sigapp.verdict.scale import MAX_LOG10_LR, Band, Verdict

MEASURED = (
    Flag.CLUTTER,
    Flag.CROSSED,
    Flag.CUT,
    Flag.SIMPLE,
    Flag.LOW_RESOLUTION,
    Flag.ONE_SITTING,
)
"""These leave the share of the ratio that trials with the same fault bore out; or none of it."""

NO_VERDICT = (Flag.COPY, Flag.DISCORDANT_REFERENCES, Flag.EXTRA_INK, Flag.UNCALIBRATED)
"""No trial says what a score means under these."""


class Decision(NamedTuple):
    verdict: Verdict
    log10_lr: float
    unweakened: float  # the ratio that the score would give with no flag
    weakened_by: tuple[Flag, ...]


def decide(
    score: float,
    references: int,
    flags: Collection[Flag],
    fit: Fit,
    effects: Mapping[Flag, Effect],
    band: Band,
) -> Decision:
    """`fit` is the calibration's for this number of references."""
    plain = 0.0 if math.isnan(score) else fit.log10_lr(score, references)
    plain = max(min(plain, MAX_LOG10_LR), -MAX_LOG10_LR)
    shares = {flag: 0.0 for flag in NO_VERDICT if flag in flags} or {
        flag: effects[flag].share(plain) if flag in effects else 0.0
        for flag in MEASURED
        if flag in flags
    }
    ratio = _hundredths(plain * math.prod(shares.values()))
    verdict = Verdict.INCONCLUSIVE
    if all(shares.values()) and not math.isnan(score):
        if ratio >= band.upper and plain > 0:
            verdict = Verdict.GENUINE
        elif ratio <= band.lower and plain < 0:
            verdict = Verdict.FORGED
    causes = tuple(flag for flag, share in shares.items() if share < 1)
    return Decision(verdict, ratio, _hundredths(plain), causes)


def _hundredths(log10_lr: float) -> float:
    """Towards zero, so that the number shown never claims a verdict that was not reached."""
    return math.trunc(round(100 * log10_lr, 6)) / 100
