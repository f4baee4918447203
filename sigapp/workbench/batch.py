"""Many questioned signatures: compared on all cores, recorded and reported in order."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import hashlib
import os
import sqlite3
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache, partial
from itertools import batched, chain
from pathlib import Path

from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.region import Box
from sigapp.library import documents, examinations
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Examination, Filing, WriterKey
from sigapp.progress import in_parallel, in_processes
from sigapp.report.tables import Row, examination_row
from sigapp.workbench.examinations import Compared, Examinations
from sigapp.workbench.loader import Conditions, Loader, digest, engine_for
from sigapp.workbench.reading import read
lazy from sigapp.imaging.document import Document, open_document
lazy from sigapp.imaging.reading import SeveralSignatures
lazy from sigapp.verdict.calibration import pipeline_of, shipped_calibration

_WINDOW = 1024  # items that are sorted by writer at once, which bounds the memory
_WORTH_PROCESSES = 200  # items; fewer are done before a process has started up
_SHARE = 32  # items that a process takes at once
_ABOUT_THE_REFERENCES = {Flag.DUPLICATE_REFERENCE, Flag.OUTLIER_REFERENCE}


@dataclass(frozen=True)
class BatchItem:
    file: Path
    writer: WriterKey
    page: int | None = None
    box: Box | None = None
    filing: Filing = field(default_factory=Filing)
    every: bool = False  # all the signatures on it, each with a result of its own
    extra: Mapping[str, str] = field(default_factory=dict)  # passed through to the output
    problem: str = ""  # why its row of the manifest cannot be used
    label: str | None = None  # the file as the user wrote it


@dataclass(frozen=True)
class BatchResult:
    item: BatchItem
    examination: Examination | None
    error: str = ""
    resumed: bool = False  # an earlier run examined it
    done: int = 0  # how many items have results, this one included
    ambiguous: bool = False  # the error is that the file holds several signatures

    @property
    def urgency(self) -> tuple[int, float]:
        """Sorts flagged and unreadable items first, and then by rising ratio."""
        if self.examination is None:
            return 0, 0.0
        finding = self.examination.finding
        return 1 if finding.flags - _ABOUT_THE_REFERENCES else 2, finding.log10_lr

    def row(self) -> Row:
        item = self.item
        file = str(item.file) if item.label is None else item.label
        if self.examination:
            return {**examination_row(self.examination), "file": file, **item.extra}
        case = {"case": item.filing.case, "exhibit": item.filing.exhibit}
        return {"file": file, "writer": item.writer, "error": self.error, **case, **item.extra}


@dataclass(frozen=True)
class _Task:
    number: int  # its place in the batch
    item: BatchItem
    request: str


@dataclass(frozen=True)
class _Outcome:
    """What a worker leaves for the calling thread to record."""

    task: _Task
    compared: Sequence[Compared] = ()
    job: str | None = None
    stored: Sequence[Examination] = ()
    error: str = ""
    ambiguous: bool = False


class Batch:
    def __init__(
        self, database: Database, loader: Loader, examiner: Examinations, engine: str, resume: bool
    ) -> None:
        get_engine(engine)
        self._database, self._loader, self._examiner = database, loader, examiner
        self._engine, self._resume = engine, resume
        self._open = lru_cache(2)(open_document)  # rows often name pages of one long file
        self._seen: Counter[int] = Counter()

    def run(self, items: Iterable[BatchItem]) -> Generator[BatchResult]:
        ready, due = {}, 1
        with closing(self._outcomes(items)) as outcomes:
            for outcome in outcomes:
                ready[outcome.task.number] = self._finish(outcome)
                while due in ready:
                    yield from ready.pop(due)
                    due += 1

    def _outcomes(self, items: Iterable[BatchItem]) -> Generator[_Outcome]:
        """Within a window each writer's items go together, so that their model is loaded once."""
        for window in batched(enumerate(items, start=1), _WINDOW, strict=False):
            groups: dict[WriterKey, list[_Task]] = {}
            for number, item in window:
                groups.setdefault(item.writer, []).append(_Task(number, item, self._request(item)))
            tasks = list(chain(*groups.values()))
            # joblib cannot start processes from the desktop bundle, which has no interpreter.
            if len(tasks) < _WORTH_PROCESSES or getattr(sys, "frozen", False):
                yield from in_parallel(self.attempt, tasks)
            else:
                yield from self._in_processes(tasks)

    def _in_processes(self, tasks: Sequence[_Task]) -> Generator[_Outcome]:
        yield self.attempt(tasks[0])  # compiles the kernels, once for all the processes
        work = partial(_attempt_all, self._database.path.absolute(), self._engine, self._resume)
        shares, done = in_processes(work, list(batched(tasks[1:], _SHARE, strict=False))), 1
        with suppress(BrokenExecutor), closing(shares):  # then the threads do what is left
            for outcomes in shares:
                done += len(outcomes)
                yield from outcomes
        yield from in_parallel(self.attempt, tasks[done:])

    def _request(self, item: BatchItem) -> str:
        """Names what is asked for. A row that is repeated asks for a further examination."""
        asked = digest(
            os.path.realpath(item.file), item.page, item.box, item.every, vars(item.filing)
        )
        alike = hash((asked, item.writer))
        self._seen[alike] += 1
        return f"{asked} {self._seen[alike]}"

    def attempt(self, task: _Task) -> _Outcome:
        item = task.item
        try:
            if item.problem:
                raise InputError(item.problem)
            conditions = self._loader.conditions(item.writer)
            document = self._open(item.file)
            job = self._job(task.request, conditions, document)
            if self._resume:
                with self._database.reading() as db:
                    if stored := examinations.of_job(db, job):
                        return _Outcome(task, stored=stored)
            _, signatures = read(document, item.page, item.box, every=item.every)
            compared = [
                self._examiner.compare(conditions, signature, self._engine, item.filing)[0]
                for signature in signatures
            ]
            return _Outcome(task, compared, job if self._resume else None)
        except LibraryError:
            raise
        except InputError as error:
            return _Outcome(task, error=str(error), ambiguous=isinstance(error, SeveralSignatures))
        except Exception as error:  # or one odd file would stop every resumed run at the same row
            return _Outcome(task, error=f"{item.file} could not be examined: {error!r} in sigapp.")

    def _job(self, request: str, conditions: Conditions, document: Document) -> str:
        """Changes with anything that could change the result."""
        pipeline = pipeline_of(engine_for(self._engine, conditions.settings))
        adopted = dict(conditions.calibrations).get(self._engine)
        calibration = adopted or shipped_calibration(self._engine).version
        band, dates = asdict(conditions.settings.band), str(conditions.dates)
        writer = (conditions.writer_id, conditions.references, dates, band)
        return digest(request, document.sha256, writer, pipeline, calibration)

    def _finish(self, outcome: _Outcome) -> list[BatchResult]:
        item, done = outcome.task.item, outcome.task.number
        if outcome.error:
            return [BatchResult(item, None, outcome.error, done=done, ambiguous=outcome.ambiguous)]
        if outcome.stored:
            return [BatchResult(item, one, resumed=True, done=done) for one in outcome.stored]
        try:
            with self._database.writing() as db:
                # The same batch may be running in another program too.
                stored = examinations.of_job(db, outcome.job)
                records = stored or [
                    self._examiner.record(
                        db, compared, _original(db, outcome), item.filing, outcome.job
                    )
                    for compared in outcome.compared
                ]
        except LibraryError:
            raise
        except InputError as error:  # the writer was erased meanwhile, or the file changed
            return [BatchResult(item, None, str(error), done=done)]
        return [BatchResult(item, record, done=done) for record in records]


def _original(db: sqlite3.Connection, outcome: _Outcome) -> bytes:
    """Outcomes wait in numbers, so none holds its file, which could be a PDF of 1,000 pages."""
    file, sha256 = outcome.task.item.file, outcome.compared[0].item.sha256
    if documents.holds(db, sha256):
        return b""
    with suppress(OSError):
        if hashlib.sha256(data := file.read_bytes()).hexdigest() == sha256:
            return data
    raise InputError(f"{file} changed while it was being examined; examine it again.")


def _attempt_all(
    library: Path, engine: str, resume: bool, tasks: Sequence[_Task]
) -> list[_Outcome]:
    with closing(Database(library)) as database:
        loader = Loader(database)
        batch = Batch(database, loader, Examinations(database, loader), engine, resume)
        return [batch.attempt(task) for task in tasks]
