"""Joins references, engines, safeguards and calibration into verdicts."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from sigapp import imaging
from sigapp.arrays import Arrays
from sigapp.engines import DEFAULT_ENGINE, get_engine
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.imaging.document import Source, each_source
from sigapp.imaging.ink import Signature
from sigapp.imaging.reading import read_signature
from sigapp.imaging.region import Box, Edit
from sigapp.notes import Code, note, sentences
from sigapp.progress import Progress, in_parallel, silent, without_blas_threads
from sigapp.safeguards import SURVEY_VERSION, sittings
from sigapp.safeguards.cautions import cautions, innocent_causes
from sigapp.safeguards.choosing import choose
from sigapp.safeguards.copies import fingerprint
from sigapp.safeguards.extra_writing import without_extra_writing
from sigapp.safeguards.references import ReferenceSet, survey_references
from sigapp.verdict.calibration import Calibration, shipped_calibration
from sigapp.verdict.scale import Band
from sigapp.writer.result import Result

AnyEngine = Engine[Any]
_DEFAULT_BAND = Band()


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

        survey = self._cached(
            f"survey {SURVEY_VERSION}", self.references, lambda: survey_references(self.references)
        )
        self._set = ReferenceSet.from_survey(self.references, survey)
        self.checks = self._set.checks
        self.used = self._set.used

    @property
    def forms(self) -> list[list[int]]:
        """The indexes of each form's references, largest first. A stray is in none."""
        return [list(form) for form in self._set.forms]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the examiner should know of the references."""
        notes = [check.remark for check in self.checks if check.remark]
        if len(self.forms) > 1:
            sizes = " and ".join(str(len(form)) for form in self.forms)
            notes.append(note(Code.SEVERAL_FORMS, forms=len(self.forms), sizes=sizes))
        return sentences(notes + [note(Code.ONE_SITTING)] * sittings.one_sitting(self.used))

    def model(self, engine: str | AnyEngine | None = None, progress: Progress = silent) -> Any:
        """Of the largest form. Raises InputError if the engine needs more references."""
        chosen = self._engine(engine)
        if len(self.used) < chosen.min_references:
            names = ", ".join(reference.name for reference in self.used)
            raise InputError(
                f"The {chosen.name} engine needs at least {chosen.min_references} different "
                f"references, and has only {len(self.used)}: {names}."
            )
        largest = self._set.used_of(self._set.forms[0]) if self._set.forms else ()
        is_enough = len(largest) >= chosen.min_references
        return self._trained(chosen, largest if is_enough else self.used, progress)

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

    @without_blas_threads()
    def examine(self, signature: Signature, engine: str | AnyEngine | None = None) -> Result:
        chosen = self._engine(engine)
        self.model(chosen)
        as_lifted, signature = signature, without_extra_writing(signature, self._set)
        used, of_references = choose(signature, self._set, chosen.min_references)
        calibration, model = self.calibration(chosen), self._trained(chosen, used, silent)
        comparison = chosen.compare(model, signature.ink, calibration.tuning(len(used)))
        notes = [*cautions(signature, self._set, used), *signature.ink.cautions, *of_references]
        if signature is not as_lifted:
            notes.append(note(Code.TRIMMED))
        if calibration.log10_lr(comparison.score, len(used)) < Band().upper:
            notes += innocent_causes(signature, used)
        if sittings.one_sitting(used, signature):
            notes.append(note(Code.ONE_SITTING))
        if not calibration.is_current(chosen):
            notes.append(note(Code.OTHER_SETTINGS))
        if self._calibrations.get(chosen.name, calibration) is not calibration:
            notes.append(note(Code.STALE_CALIBRATION))
        return Result(
            score=float(comparison.score),
            observations=tuple(notes),
            engine=chosen.name,
            engine_version=chosen.version,
            calibration=calibration,
            band=self.band,
            signature=signature,
            references=used,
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
    writer = Writer(references, engine, band=band)
    writer.model(progress=progress)
    return writer
