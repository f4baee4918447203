"""Joins references, engines, safeguards and calibration into verdicts."""

import functools
import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from sigapp import imaging
from sigapp.arrays import Arrays
from sigapp.engines import DEFAULT_ENGINE, get_engine
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.document import Source, each_source
from sigapp.imaging.ink import Signature
from sigapp.imaging.reading import read_signature
from sigapp.imaging.region import Box, Edit
from sigapp.progress import Progress, in_parallel, silent
from sigapp.safeguards import sittings
from sigapp.safeguards.cautions import cautions
from sigapp.safeguards.copies import fingerprint
from sigapp.safeguards.references import SURVEY_VERSION, ReferenceSet, survey_references
from sigapp.verdict.calibration import Calibration, shipped_calibration
from sigapp.verdict.scale import Band, judge
from sigapp.writer.result import Result

AnyEngine = Engine[Any]
_DEFAULT_BAND = Band()
_OTHER_SETTINGS = (
    "No calibration was fitted for these settings of the engine, so the ratio is weakened; "
    "calibrate with them."
)
_STALE = (
    "Your own calibration was fitted with another version or other settings, so the shipped one "
    "was used; calibrate again."
)


class ModelCache(Protocol):
    """Keeps trained models. A key covers the references and every version that matters."""

    def get(self, key: str) -> Arrays | None: ...

    def put(self, key: str, arrays: Arrays) -> None: ...


class Writer:
    """One person's references. Each engine is trained when first needed. Thread-safe."""

    def __init__(
        self,
        references: Sequence[Signature],
        engine: str | AnyEngine = DEFAULT_ENGINE,
        *,
        calibrations: Mapping[str, Calibration] | None = None,
        band: Band = _DEFAULT_BAND,
        cache: ModelCache | None = None,
        progress: Progress = silent,
    ) -> None:
        if not references:
            raise InputError("A writer needs at least one reference signature.")
        self.references = tuple(references)
        self.engine = get_engine(engine) if isinstance(engine, str) else engine
        self.band = band
        self._calibrations = dict(calibrations or {})
        self._cache = cache
        self._models: dict[tuple[object, ...], Any] = {}
        self._training = threading.Lock()

        self._strokes = strokes = (
            self.engine if self.engine.name == "strokes" else get_engine("strokes")
        )

        def survey() -> Arrays:
            return survey_references(
                self.references, lambda some: self._trained(strokes, some, progress).distances
            )

        surveyed = self._cached(
            f"survey {SURVEY_VERSION} {strokes.version}", self.references, survey
        )
        self._set = ReferenceSet.from_survey(self.references, surveyed)
        self.checks = self._set.checks
        self.used = self._set.used
        self.notes = tuple(check.note for check in self.checks if check.note)
        self.notes += (sittings.NOTE,) * sittings.one_sitting(self.used)

    def model(self, engine: str | AnyEngine | None = None, progress: Progress = silent) -> Any:
        chosen = self._engine(engine)
        if len(self.used) < chosen.min_references:
            names = ", ".join(reference.name for reference in self.used)
            raise InputError(
                f"The {chosen.name} engine needs at least {chosen.min_references} different "
                f"references, and has only {len(self.used)}: {names}."
            )
        return self._trained(chosen, self.used, progress)

    def verify(
        self,
        source: Source,
        *,
        page: int | None = None,
        box: Box | None = None,
        edits: Sequence[Edit] = (),
        engine: str | AnyEngine | None = None,
    ) -> Result:
        """Examine the one signature in a file; `page` and `box` choose among several."""
        return self.examine(read_signature(source, page=page, box=box, edits=edits), engine)

    def examine(self, signature: Signature, engine: str | AnyEngine | None = None) -> Result:
        chosen, count = self._engine(engine), len(self.used)
        calibration = self.calibration(chosen)
        stale = self._calibrations.get(chosen.name, calibration) is not calibration
        comparison = chosen.compare(self.model(chosen), signature.ink, calibration.tuning(count))

        @functools.cache
        def against_distinct() -> Any:
            if chosen is self._strokes and count == len(self._set.distinct):
                return comparison.evidence
            model = self._trained(self._strokes, self._set.distinct, silent)
            return self._strokes.compare(model, signature.ink, {}).evidence

        found = cautions(signature, self._set, against_distinct)
        if not calibration.is_current(chosen):
            found.append((Flag.UNCALIBRATED, _OTHER_SETTINGS))
        ratio = calibration.log10_lr(comparison.score, count)
        if ratio < 0 and sittings.one_sitting(self.used, signature):
            ratio = calibration.excused(comparison.score, count, sittings.ALLOWANCE)
            found.append((Flag.ONE_SITTING, sittings.NOTE))
        flags = frozenset(flag for flag, _ in found) | signature.ink.flags
        log10_lr, verdict = judge(ratio, flags, self.band)
        return Result(
            verdict=verdict,
            score=float(comparison.score),
            log10_lr=log10_lr,
            flags=flags,
            notes=(*(note for _, note in found), *signature.ink.notes, *[_STALE] * stale),
            engine=chosen.name,
            engine_version=chosen.version,
            calibration=calibration,
            band=self.band,
            signature=signature,
            references=self.used,
            measures=comparison.measures,
            evidence=comparison.evidence,
            fingerprint=fingerprint(signature.ink),
        )

    def calibration(self, engine: str | AnyEngine | None = None) -> Calibration:
        """The user's own if it is current, and otherwise the shipped one."""
        chosen = self._engine(engine)
        own = self._calibrations.get(chosen.name)
        return own if own and own.is_current(chosen) else shipped_calibration(chosen.name)

    def _engine(self, engine: str | AnyEngine | None) -> AnyEngine:
        if engine is None or engine == self.engine.name:
            return self.engine
        return get_engine(engine) if isinstance(engine, str) else engine

    def _trained(
        self, engine: AnyEngine, references: Sequence[Signature], progress: Progress
    ) -> Any:
        what = f"{engine.name} {engine.version}"
        key = what, *references

        def train() -> Any:
            return engine.train([reference.ink for reference in references], progress)

        if key not in self._models:
            with self._training:
                if key not in self._models:
                    self._models[key] = (
                        train()
                        if self._cache is None
                        else engine.unpack(
                            self._cached(what, references, lambda: engine.pack(train()))
                        )
                    )
        return self._models[key]

    def _cached(
        self, what: str, references: Sequence[Signature], compute: Callable[[], Arrays]
    ) -> Arrays:
        if self._cache is None:
            return compute()
        identities = [(each.sha256, each.page, each.box, each.edits) for each in references]
        digest = hashlib.sha256(repr((imaging.LIFT_VERSION, identities)).encode()).hexdigest()
        key = f"{what} {digest}"
        arrays = self._cache.get(key)
        if arrays is None:
            arrays = compute()
            self._cache.put(key, arrays)
        return arrays


def enroll(
    paths: Source | Iterable[Source],
    engine: str | AnyEngine = DEFAULT_ENGINE,
    *,
    band: Band = _DEFAULT_BAND,
    progress: Progress = silent,
) -> Writer:
    """Learn a writer from known signatures: files, folders, regions, images or arrays."""
    sources = each_source(paths)
    references = list(in_parallel(read_signature, sources, "Reading references", progress))
    writer = Writer(references, engine, band=band, progress=progress)
    writer.model(progress=progress)
    return writer
