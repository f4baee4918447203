"""Examining a questioned signature, and going back to what was examined."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import math
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from sigapp import __version__
from sigapp.engines import DEFAULT_ENGINE, ENGINES
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.library import (
    cases,
    documents,
    examinations,
    exhibits,
    filings,
    searches,
    settings,
    writers,
)
from sigapp.library.columns import now
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Examination, Filing, Finding, Item, WriterKey
from sigapp.notes import Code, note
from sigapp.progress import Progress, silent
from sigapp.workbench.loader import Conditions, Loader, engine_for, item_of, lift_again
from sigapp.workbench.reading import read
from sigapp.workbench.searching import search_note
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.library import fingerprints
lazy from sigapp.library.fingerprints import FingerprintIndex
lazy from sigapp.safeguards.copies import is_copy
lazy from sigapp.workbench import copies

if TYPE_CHECKING:  # a dataclass would load a lazy name that begins an annotation
    from sigapp.imaging.document import Document, Source
    from sigapp.safeguards.copies import Fingerprint
    from sigapp.writer import Result, Writer

_UNFILED = Filing()
_A_COPY = note(Code.COPY_OF_RECORD)


@dataclass(frozen=True, eq=False)
class Examined:
    """An examination with its evidence. Show `record.finding`, and draw from `result`."""

    record: Examination
    result: Result
    document: Document
    writer: Writer
    reproduced: bool = True  # False if the engine no longer gives the stored score
    others: Mapping[str, Result | InputError] = field(default_factory=dict)  # by engine, once asked


@dataclass(frozen=True, eq=False)
class Compared:
    """A result that is not yet recorded."""

    conditions: Conditions
    used: tuple[int, ...]
    item: Item
    signed_on: str | None
    steps: tuple[str, ...]
    fingerprint: Fingerprint
    finding: Finding
    if_a_copy: Finding  # only the library can tell whether it is one


class Examinations:
    def __init__(self, database: Database, loader: Loader) -> None:
        self._database, self._loader = database, loader
        self._index: FingerprintIndex | None = None

    def examine(
        self,
        writer: WriterKey,
        source: Source,
        *,
        page: int | None = None,
        box: Box | None = None,
        edits: Sequence[Edit] = (),
        engine: str = DEFAULT_ENGINE,
        filing: Filing = _UNFILED,
        progress: Progress = silent,
    ) -> Examined:
        """Compare and record. A manual clean-up is never recorded without the unedited result."""
        conditions = self._loader.conditions(writer)
        document, (signature,) = read(source, page, box, edits)
        enrolled = self._loader.writer(conditions, progress)
        enrolled.model(engine_for(engine, conditions.settings), progress)
        attempts = [signature]
        if edits and not self._has_unedited(conditions, item_of(signature), engine):
            with suppress(InputError):  # without the edits there may be no ink at all
                attempts.insert(0, lift_again(document, replace(item_of(signature), edits=())))
        compared = [self.compare(conditions, attempt, engine, filing) for attempt in attempts]
        progress("Recording", 0, 1)
        with self._database.writing() as db:
            record = [self.record(db, each, document.data, filing) for each, _ in compared][-1]
        result = compared[-1][1]
        if Flag.COPY in record.finding.flags - result.flags:
            result = result.noting(_A_COPY)
        return Examined(record, result, document, enrolled)

    def compare(
        self, conditions: Conditions, signature: Signature, engine: str, filing: Filing = _UNFILED
    ) -> tuple[Compared, Result]:
        """The half of `examine` that can run on many threads."""
        enrolled = self._loader.writer(conditions)
        if filing.case:
            with self._database.reading() as db:
                exhibit = exhibits.named_by(db, filing, signature.sha256)
            signature = replace(signature, signed_on=(exhibit.dated or None) if exhibit else None)
        result = enrolled.examine(signature, engine_for(engine, conditions.settings))
        for name, strokes in self._loader.set_aside(conditions):
            if Flag.COPY not in result.flags and is_copy(result.fingerprint, strokes):
                result = result.noting(note(Code.COPY_OF_SET_ASIDE, name=name))
        numbers = dict(zip(enrolled.references, conditions.references, strict=True))
        used = tuple(numbers[reference] for reference in result.references)
        questioned = item_of(signature), signature.signed_on, signature.ink.steps
        findings = _finding_of(result), _finding_of(result.noting(_A_COPY))
        return Compared(conditions, used, *questioned, result.fingerprint, *findings), result

    def record(
        self,
        db: sqlite3.Connection,
        compared: Compared,
        original: bytes,
        filing: Filing,
        job: str | None = None,
    ) -> Examination:
        """The other half, inside a write transaction: look for the same strokes, and store."""
        conditions, item, finding = compared.conditions, compared.item, compared.finding
        writer = writers.get(db, conditions.writer_id)
        self._index = self._index or fingerprints.FingerprintIndex()
        matches = self._index.matches(db, writer.id, item, compared.fingerprint)
        exhibit = exhibits.named_by(db, filing, item.sha256)
        rescanned, copied = copies.sort_out(db, matches, item, exhibit.id if exhibit else None)
        if copied and Flag.COPY not in finding.flags:
            named = str(copies.copy_note(copied, writer.id))
            finding = replace(compared.if_a_copy, notes=(named, *compared.if_a_copy.notes[1:]))
        if rescanned:
            seen = note(Code.RESCANNED, number=rescanned.id)
            finding = replace(finding, notes=(*finding.notes, str(seen)))
        if searched := searches.found_by(db, writer.id, item):
            finding = replace(finding, notes=(*finding.notes, search_note(*searched)))
        earlier = examinations.of_place(db, writer.id, item, limit=1)
        item_id = earlier[0].item_id if earlier else 0
        if rescanned and rescanned.writer_id == writer.id and rescanned.item_id != item_id:
            item_id = rescanned.item_id
            for record in earlier:
                filings.join(db, record, item_id)
        draft = Examination(
            id=0,
            writer_id=writer.id,
            writer=writer.name,
            made=datetime.fromisoformat(now()),
            filing=replace(filing, examiner=settings.examiner(db, filing.examiner)),
            item=item,
            steps=compared.steps,
            references=conditions.references,
            used=compared.used,
            settings=conditions.settings,
            release=__version__,
            finding=finding,
            signed_on=compared.signed_on,
            reference_dates=conditions.dates,
            item_id=item_id,
        )
        documents.store(db, item.sha256, original)
        record = examinations.add(db, draft, job)
        fingerprints.store(db, record.id, compared.fingerprint)
        if copied:
            filings.add_copy(db, record, copied)
        return record

    def ask_other_engines(self, examined: Examined, progress: Progress = silent) -> Examined:
        """On the same ink and references. Each one's first answer is stored."""
        record, signature = self.get(examined.record.id), examined.result.signature
        findings = {finding.engine: finding for finding in record.other_findings}
        others: dict[str, Result | InputError] = {}
        for name in (name for name in ENGINES if name != record.finding.engine):
            try:
                result = _as_recorded(examined.writer, signature, name, record, progress)
            except LibraryError:
                raise
            except InputError as error:
                others[name] = error
                continue
            others[name] = result
            if name not in findings:
                findings[name] = _finding_of(result)
                if self._database.live:
                    with self._database.writing() as db:
                        stored = examinations.add_other_finding(db, record.id, findings[name])
                    findings[name] = stored
        record = replace(record, other_findings=tuple(findings.values()))
        return replace(examined, record=record, others=others)

    def get(self, number: int) -> Examination:
        with self._database.reading() as db:
            return examinations.get(db, number)

    def history(
        self, writer: WriterKey | None = None, *, case: str | None = None, limit: int | None = None
    ) -> list[Examination]:
        """Newest first, with those that are void. An empty `case` asks for those in none."""
        with self._database.reading() as db:
            writer_id = None if writer is None else writers.get(db, writer).id
            if case is None:
                return examinations.select(db, limit, writer_id=writer_id)
            if not case.strip():
                every = examinations.select(db, writer_id=writer_id)
                return [record for record in every if not record.exhibit_id][:limit]
            found = cases.find(db, case)
            return (
                examinations.select(db, limit, writer_id=writer_id, case_id=found.id)
                if found
                else []
            )

    def attempts(self, number: int) -> list[Examination]:
        """Every examination of the same item, oldest first."""
        with self._database.reading() as db:
            return examinations.select(db, item_id=examinations.get(db, number).item_id)[::-1]

    def current(self, number: int) -> Examination | None:
        """The latest examination of the same item. None if all are void."""
        with self._database.reading() as db:
            return examinations.current(db, examinations.get(db, number))

    def reopen(self, number: int, progress: Progress = silent) -> Examined:
        """Rebuild the evidence from the originals, with the references and settings of the day."""
        record = self.get(number)
        enrolled = self._loader.writer(self._loader.conditions_of(record), progress)
        document = self._loader.document(record.item.sha256, record.item.file)
        signature = replace(lift_again(document, record.item), signed_on=record.signed_on)
        result = _as_recorded(enrolled, signature, record.finding.engine, record, progress)
        same = math.isclose(result.score, record.finding.score, rel_tol=1e-4, abs_tol=1e-4)
        return Examined(record, result, document, enrolled, reproduced=same)

    def _has_unedited(self, conditions: Conditions, item: Item, engine: str) -> bool:
        with self._database.reading() as db:
            attempts = examinations.of_place(db, conditions.writer_id, item)
        return any(
            not (other.item.edits or other.voided)
            and (other.finding.engine, other.references) == (engine, conditions.references)
            for other in attempts
        )


def _as_recorded(
    enrolled: Writer, signature: Signature, name: str, record: Examination, progress: Progress
) -> Result:
    engine = engine_for(name, record.settings)
    enrolled.model(engine, progress)
    result = enrolled.examine(signature, engine)
    if Flag.COPY in record.finding.flags - result.flags:
        return result.noting(_A_COPY)
    return result


def _finding_of(result: Result) -> Finding:
    calibration = result.calibration
    rates = calibration.rates(len(result.references))
    return Finding(
        engine=result.engine,
        engine_version=result.engine_version,
        calibration_version=calibration.version,
        verdict=result.verdict,
        score=float(result.score),
        log10_lr=float(result.log10_lr),
        wording=result.wording,
        flags=frozenset(result.flags),
        notes=tuple(result.notes),
        basis={
            "origin": calibration.origin,
            "pipeline": calibration.pipeline,
            "across_days": calibration.across_days,
            **asdict(rates),
        },
    )
