"""The answer on one questioned signature."""

from dataclasses import dataclass, field, replace
from typing import Any

from sigapp.arrays import Floats
from sigapp.flags import Flag
from sigapp.imaging.ink import Signature
from sigapp.safeguards.copies import Fingerprint
from sigapp.verdict.calibration import Calibration
from sigapp.verdict.scale import Band, Verdict, judge, wording


@dataclass(frozen=True, eq=False)
class Result:
    verdict: Verdict
    score: float  # higher is more genuine; one scale for all writers
    log10_lr: float  # above 0 supports a genuine signature
    flags: frozenset[Flag]
    notes: tuple[str, ...]  # the flags in sentences, and anything else worth knowing
    engine: str
    engine_version: str = field(repr=False)
    calibration: Calibration = field(repr=False)
    band: Band = field(repr=False)
    signature: Signature = field(repr=False)
    references: tuple[Signature, ...] = field(repr=False)  # those that were used
    measures: Floats = field(repr=False)
    evidence: Any = field(repr=False)  # the engine's own record of what it saw
    fingerprint: Fingerprint = field(repr=False)

    @property
    def wording(self) -> str:
        """The result as people should read it."""
        return wording(self.log10_lr, self.verdict)

    def as_copy(self, note: str) -> Result:
        """The result, given that the signature is a copy of the one that `note` names."""
        flags = self.flags | {Flag.COPY}
        log10_lr, verdict = judge(self.log10_lr, flags, self.band)
        notes = (note, *self.notes)
        return replace(self, verdict=verdict, log10_lr=log10_lr, flags=flags, notes=notes)
