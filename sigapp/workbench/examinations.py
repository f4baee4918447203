"""Examining a questioned signature, and going back to what was examined."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import math
import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sigapp import __version__
from sigapp.engines import DEFAULT_ENGINE, ENGINES
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.library import audit, documents, examinations, references, settings, writers
from sigapp.library.columns import now
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Examination, Filing, Finding, Item, Settings, WriterKey
from sigapp.progress import Progress, silent
from sigapp.verdict.scale import Verdict
from sigapp.workbench.loader import Conditions, Loader, engine_for, item_of, lift_again
from sigapp.workbench.outputs import REPORT, check_output
from sigapp.workbench.reading import read
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.library import fingerprints
lazy from sigapp.library.fingerprints import FingerprintIndex
lazy from sigapp.report.content import Dossier
lazy from sigapp.report.pdf import write_report

if TYPE_CHECKING:  # a dataclass would load a lazy name that begins an annotation
    from sigapp.imaging.document import Document, Source
    from sigapp.safeguards.copies import Fingerprint
    from sigapp.writer import Result, Writer

_UNFILED = Filing()
_COPY = "This signature is a copy of one that was examined earlier"


@dataclass(frozen=True, eq=False)
class Examined:
    """An examination with its evidence. Show `record.finding`, and draw from `result`."""

    record: Examination
    result: Result
    document: Document
    writer: Writer
    reproduced: bool = True  # False if the engine no longer gives the stored score


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    engine: str
    finding: Finding | None
    result: Result | None
    problem: str = ""  # why the engine has no opinion


@dataclass(frozen=True, eq=False)
class Compared:
    """A result that is not yet recorded."""

    conditions: Conditions
    used: tuple[int, ...]
    item: Item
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
        compared = [self.compare(conditions, attempt, engine) for attempt in attempts]
        progress("Recording", 0, 1)
        with self._database.writing() as db:
            record = [self.record(db, each, document.data, filing) for each, _ in compared][-1]
        result = compared[-1][1]
        if Flag.COPY in record.finding.flags - result.flags:
            result = result.as_copy(record.finding.notes[0])
        return Examined(record, result, document, enrolled)

    def compare(
        self, conditions: Conditions, signature: Signature, engine: str
    ) -> tuple[Compared, Result]:
        """The half of `examine` that can run on many threads."""
        enrolled = self._loader.writer(conditions)
        result = enrolled.examine(signature, engine_for(engine, conditions.settings))
        pairs = zip(conditions.references, enrolled.checks, strict=True)
        used = tuple(number for number, check in pairs if check.used)
        item, steps = item_of(signature), signature.ink.steps
        findings = _finding_of(result), _finding_of(result.as_copy(_COPY))
        return Compared(conditions, used, item, steps, result.fingerprint, *findings), result

    def record(
        self,
        db: sqlite3.Connection,
        compared: Compared,
        original: bytes,
        filing: Filing,
        job: str | None = None,
    ) -> Examination:
        """The other half, inside a write transaction: look for an earlier copy, and store."""
        conditions, item, finding = compared.conditions, compared.item, compared.finding
        writer = writers.get(db, conditions.writer_id)
        self._index = self._index or fingerprints.FingerprintIndex()
        if Flag.COPY not in finding.flags and (
            earlier := self._index.original_of(db, writer.id, item, compared.fingerprint)
        ):
            # Another writer's file is not named: it must be able to go when they are erased.
            own = earlier.writer_id == writer.id
            where = f"on {earlier.item.file}" if own else "for another writer"
            when = f"examination {earlier.id} of {earlier.made:%Y-%m-%d}"
            note = f"{_COPY} {where} ({when}), so it shows nothing of who signed."
            finding = replace(compared.if_a_copy, notes=(note, *finding.notes))
        draft = Examination(
            id=0,
            writer_id=writer.id,
            writer=writer.name,
            made=datetime.fromisoformat(now()),
            filing=replace(filing, examiner=filing.examiner or _examiner(conditions.settings)),
            item=item,
            steps=compared.steps,
            references=conditions.references,
            used=compared.used,
            settings=conditions.settings,
            release=__version__,
            finding=finding,
        )
        documents.store(db, item.sha256, original)
        record = examinations.add(db, draft, job)
        fingerprints.store(db, record.id, compared.fingerprint)
        return record

    def second_opinions(
        self, examined: Examined, progress: Progress = silent
    ) -> list[SecondOpinion]:
        """The other engines on the same ink and references. Each one's first answer is stored."""
        record, opinions = self.get(examined.record.id), []
        stored = {finding.engine: finding for finding in record.second_opinions}
        for name in (name for name in ENGINES if name != record.finding.engine):
            try:
                result = _as_recorded(
                    examined.writer, examined.result.signature, name, record, progress
                )
            except LibraryError:
                raise
            except InputError as error:
                opinions.append(SecondOpinion(name, stored.get(name), None, str(error)))
                continue
            finding = stored.get(name) or _finding_of(result)
            if name not in stored and self._database.live:
                with self._database.writing() as db:
                    finding = examinations.add_second_opinion(db, record.id, finding)
            opinions.append(SecondOpinion(name, finding, result))
        return opinions

    def get(self, number: int) -> Examination:
        with self._database.reading() as db:
            return examinations.get(db, number)

    def history(
        self, writer: WriterKey | None = None, *, case: str | None = None, limit: int | None = None
    ) -> list[Examination]:
        """Newest first."""
        with self._database.reading() as db:
            writer_id = None if writer is None else writers.get(db, writer).id
            return examinations.select(db, limit, writer_id=writer_id, case_number=case)

    def attempts(self, number: int) -> list[Examination]:
        """Every examination of the same signature against the same writer, oldest first."""
        record = self.get(number)
        return self._attempts(record.writer_id, record.item)

    def reopen(self, number: int, progress: Progress = silent) -> Examined:
        """Rebuild the evidence from the originals, with the references and settings of the day."""
        record = self.get(number)
        today = self._loader.conditions(record.writer_id)
        then = replace(today, references=record.references, settings=record.settings)
        enrolled = self._loader.writer(then, progress)
        document = self._loader.document(record.item.sha256, record.item.file)
        signature = lift_again(document, record.item)
        result = _as_recorded(enrolled, signature, record.finding.engine, record, progress)
        same = math.isclose(result.score, record.finding.score, rel_tol=1e-4, abs_tol=1e-4)
        return Examined(record, result, document, enrolled, reproduced=same)

    def record_opinion(
        self,
        number: int,
        verdict: Verdict,
        text: str = "",
        *,
        blind: bool = False,
        examiner: str = "",
    ) -> Examination:
        """Add the examiner's own opinion. An earlier one stays on record."""
        with self._database.writing() as db:
            examiner = examiner or _examiner(settings.load(db))
            examinations.add_opinion(db, number, verdict, text, examiner, blind)
            return examinations.get(db, number)

    def report(
        self,
        numbers: Sequence[int],
        path: str | os.PathLike[str],
        progress: Progress = silent,
        *,
        overwrite: bool = False,
    ) -> None:
        """One PDF of these examinations, with every engine's opinion."""

        def dossier(done: int, number: int) -> Dossier:
            progress("Writing the report", done, len(numbers))
            examined = self.reopen(number, progress)
            others = self.second_opinions(examined, progress)
            findings = tuple(other.finding for other in others if other.finding)
            record = replace(examined.record, second_opinions=findings)
            with self._database.reading() as db:
                stored = references.of(db, record.writer_id)
                synthetic = writers.get(db, record.writer_id).synthetic
            in_force = [one for one in stored if one.number in record.references]
            results = [examined.result, *(other.result for other in others if other.result)]
            return Dossier(
                record=record,
                document=examined.document,
                references=tuple(zip(in_force, examined.writer.references, strict=True)),
                attempts=tuple(self.attempts(number)),
                results={result.engine: result for result in results},
                silent_engines={one.engine: one.problem for one in others if not one.finding},
                reproduced=examined.reproduced,
                synthetic=synthetic,
            )

        def log(db: sqlite3.Connection) -> None:
            for number in numbers:
                writer_id = examinations.get(db, number).writer_id
                audit.record(db, f"report written on examination {number}", writer_id)

        check_output(Path(path), REPORT, library=self._database.path, overwrite=overwrite)
        write_report(Path(path), (dossier(*pair) for pair in enumerate(numbers)))
        self._database.note(log)

    def _attempts(self, writer_id: int, item: Item) -> list[Examination]:
        with self._database.reading() as db:
            found = examinations.select(db, sha256=item.sha256, writer_id=writer_id, page=item.page)
        return [other for other in reversed(found) if item.same_signature(other.item)]

    def _has_unedited(self, conditions: Conditions, item: Item, engine: str) -> bool:
        return any(
            not other.item.edits
            and (other.finding.engine, other.references) == (engine, conditions.references)
            for other in self._attempts(conditions.writer_id, item)
        )


def _as_recorded(
    enrolled: Writer, signature: Signature, name: str, record: Examination, progress: Progress
) -> Result:
    engine = engine_for(name, record.settings)
    enrolled.model(engine, progress)
    result = enrolled.examine(signature, engine)
    if Flag.COPY in record.finding.flags - result.flags:
        return result.as_copy(f"{_COPY}.")
    return result


def _examiner(chosen: Settings) -> str:
    return chosen.examiner or audit.login_name()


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
        basis={"origin": calibration.origin, "pipeline": calibration.pipeline, **asdict(rates)},
    )
