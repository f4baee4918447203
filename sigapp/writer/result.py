"""The answer on one questioned signature."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sigapp.arrays import Floats
from sigapp.flags import Flag
from sigapp.imaging.ink import Signature
from sigapp.notes import Code, Note, flags_of, note, sentences
from sigapp.safeguards.copies import Fingerprint
from sigapp.safeguards.sittings import days_among
from sigapp.verdict.calibration import Calibration
from sigapp.verdict.decision import NO_VERDICT, Decision, decide
from sigapp.verdict.scale import Band, Verdict, odds, wording

_AMPLE_REFERENCES, _AMPLE_DAYS = 8, 3


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    score: float  # higher is more genuine; one scale for all writers
    observations: tuple[Note, ...]
    engine: str
    engine_version: str
    calibration: Calibration
    band: Band
    signature: Signature
    references: tuple[Signature, ...]  # those that were used
    measures: Floats
    evidence: Any  # the engine's own record of what it saw
    fingerprint: Fingerprint

    @cached_property
    def flags(self) -> frozenset[Flag]:
        return flags_of(self.observations)

    @property
    def verdict(self) -> Verdict:
        return self._decision.verdict

    @property
    def log10_lr(self) -> float:
        """Above 0 supports a genuine signature."""
        return self._decision.log10_lr

    @property
    def notes(self) -> tuple[str, ...]:
        """The flags in sentences, what they cost, and what would settle an inconclusive result."""
        return sentences([*self.observations, *self._weakening(), *self._remedy()])

    @property
    def wording(self) -> str:
        """The result as people should read it."""
        return wording(self.log10_lr, self.verdict)

    def noting(self, seen: Note) -> Result:
        """The result, given something more that only a library can know."""
        return replace(self, observations=(seen, *self.observations))

    def __repr__(self) -> str:
        shown = ("verdict", "score", "log10_lr", "flags", "notes", "engine")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    @cached_property
    def _decision(self) -> Decision:
        count, fitted = len(self.references), self.calibration
        return decide(self.score, count, self.flags, fitted.fit(count), fitted.effects, self.band)

    def _weakening(self) -> list[Note]:
        _, ratio, unweakened, causes = self._decision
        if ratio == unweakened or self.flags.intersection(NO_VERDICT):
            return []
        causes_named = " and ".join(flag.cause for flag in causes)
        return [
            note(Code.WEAKENED, causes=causes_named, before=odds(unweakened), after=odds(ratio))
        ]

    def _remedy(self) -> list[Note]:
        """A flag that stands in the way names its own."""
        if self.verdict != Verdict.INCONCLUSIVE or self.flags.intersection(NO_VERDICT):
            return []
        if len(self.references) < _AMPLE_REFERENCES:
            count = len(self.references)
            return [note(Code.NEEDS_REFERENCES, count=count, enough=_AMPLE_REFERENCES)]
        is_varied = days_among(self.references) >= _AMPLE_DAYS
        return [note(Code.NEEDS_EXAMINER if is_varied else Code.NEEDS_DAYS)]
