"""One writer's trials at one number of references, made as the product makes its verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Any

import numpy as np

from sigapp.arrays import Arrays
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation.corpus import Kind, Omission, Reason, Sample, duplicate
from sigapp.evaluation.protocol import MIN_QUESTIONED
from sigapp.evaluation.trials import Trials, flags_as_text
from sigapp.imaging.ink import Signature
from sigapp.verdict.calibration import stand_ins
from sigapp.writer import Writer

_COLUMNS = [f"trials.{column.name}" for column in fields(Trials)]

Reading = Signature | str
"""A file's signature, or why it has none."""


@dataclass(frozen=True, eq=False)
class Scored:
    """What came of one engine at one number of references."""

    trials: Trials | None  # None if no writer could be enrolled
    omissions: tuple[Omission, ...]

    @classmethod
    def joined(cls, parts: Sequence[Scored]) -> Scored:
        trials = [part.trials for part in parts if part.trials]
        omissions = {omission for part in parts for omission in part.omissions}
        return cls(Trials.joined(trials) if trials else None, tuple(sorted(omissions)))

    def trials_of(self, corpora: Sequence[str], references: int) -> Trials:
        """All the trials, provided that each of these corpora has some to be measured by."""
        lacking = [name for name in corpora if not self.trials or name not in self.trials.corpora]
        if self.trials is None or lacking:
            raise InputError(
                f"{', '.join(lacking)}: no writer could be tested with {references} references; "
                f"that takes {references + MIN_QUESTIONED} usable genuine signatures and a forgery."
            )
        return self.trials

    def measurable(self) -> Scored:
        """Without the trials of a corpus in which no forgery or no genuine signature was tried."""
        trials = self.trials
        for kind in (Kind.GENUINE, Kind.SKILLED):
            trials = trials and trials[np.isin(trials.corpus, trials[trials.of(kind)].corpora)]
        return Scored(trials or None, self.omissions)

    def pack(self) -> Arrays:
        omissions = np.array([astuple(omission) for omission in self.omissions], np.str_)
        columns = vars(self.trials).values() if self.trials else ()
        return {"omissions": omissions, **dict(zip(_COLUMNS, columns, strict=False))}

    @classmethod
    def unpack(cls, arrays: Arrays) -> Scored:
        rows = arrays["omissions"].tolist()
        columns = [arrays[name] for name in _COLUMNS if name in arrays]
        omissions = tuple(Omission(Reason(reason), *rest) for reason, *rest in rows)
        return cls(Trials(*columns) if columns else None, omissions)


class TrialRun:
    """Call `enroll`, then `examine` for each sample from any thread, then `scored`."""

    def __init__(
        self,
        corpus: str,
        writer: str,
        references: int,
        samples: Sequence[Sample],
        engines: Sequence[Engine[Any]],
        across_days: bool,
    ) -> None:
        """Across days, the first `references` samples are the only ones that may be enrolled."""
        self._across_days = across_days
        self.samples = samples
        self._names, self._count = (corpus, writer), references
        self._rows: dict[Engine[Any], dict[Sample, tuple[object, ...]]]
        self._rows = {engine: {} for engine in engines}
        self._omissions: dict[Engine[Any], list[Omission]] = {engine: [] for engine in engines}
        self._trained: list[tuple[Writer, Engine[Any]]] = []
        self._questioned: dict[Sample, Signature] = {}

    def enroll(self, readings: Mapping[Sample, Reading]) -> None:
        usable = self._usable(readings)
        genuine = [sample for sample in usable if sample.kind == Kind.GENUINE]
        eligible = self.samples[: self._count] if self._across_days else genuine[: self._count]
        chosen = [sample for sample in eligible if sample in usable]
        if not chosen or len(genuine) < len(chosen) + MIN_QUESTIONED:
            needed = f"This takes {self._count + MIN_QUESTIONED} usable genuine signatures."
            self._omit(Omission(Reason.TOO_FEW, *self._names, "", needed))
            return
        references = [usable.pop(sample) for sample in chosen]
        writer = Writer(references, calibrations=stand_ins(self._rows))
        self._questioned = usable
        for engine, omissions in self._omissions.items():
            try:
                writer.model(engine)
            except InputError as error:
                omissions.append(Omission(Reason.NOT_ENROLLED, *self._names, "", str(error)))
            else:
                self._trained.append((writer, engine))

    def examine(self, sample: Sample) -> None:
        for writer, engine in self._trained if sample in self._questioned else ():
            try:
                result = writer.examine(self._questioned[sample], engine)
            except InputError as error:
                failure = Omission(Reason.UNREADABLE, *self._names, sample.file, str(error))
                self._omissions[engine].append(failure)
            else:
                seen = len(result.references), flags_as_text(result.flags), result.measures
                self._rows[engine][sample] = (sample.file, sample.kind.value, *seen)

    def scored(self, engine: Engine[Any], network: str) -> Scored:
        made = self._rows[engine]
        rows = [
            (*self._names, network, self._across_days, *made[each])
            for each in self.samples
            if each in made
        ]
        trials = Trials(*map(np.array, zip(*rows, strict=True))) if rows else None
        return Scored(trials, tuple(self._omissions[engine]))

    def _usable(self, readings: Mapping[Sample, Reading]) -> dict[Sample, Signature]:
        """Without unreadable files, and without those that are another saved in a new form."""
        usable: dict[Sample, Signature] = {}
        seen: dict[tuple[object, ...], Sample] = {}
        for sample in self.samples:
            reading = readings[sample]
            if isinstance(reading, str):
                if sample.kind != Kind.RANDOM:  # that is reported under its own writer
                    self._omit(Omission(Reason.UNREADABLE, *self._names, sample.file, reading))
                continue
            mask = reading.ink.mask
            first = seen.setdefault((mask.shape, np.packbits(mask).tobytes()), sample)
            if first is sample:
                usable[sample] = reading
            else:
                self._omit(duplicate(*self._names, sample, first))
        return usable

    def _omit(self, omission: Omission) -> None:
        for omissions in self._omissions.values():
            omissions.append(omission)
