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
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import batched, chain
from pathlib import Path

from sigapp.amounts import read_amount
from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.region import Box
from sigapp.library import accounts, documents, entries, examinations, writers
from sigapp.library.accounts import Account
from sigapp.library.database import Database, LibraryError
from sigapp.library.entries import Slip
from sigapp.library.records import Examination, Filing, WriterKey
from sigapp.progress import in_parallel, in_processes
from sigapp.report.tables import Row, examination_row
from sigapp.workbench.accounts import RuleCheck, check_rule
from sigapp.workbench.examinations import Compared, Examinations
from sigapp.workbench.loader import Conditions, Loader, digest, engine_for
from sigapp.workbench.reading import OpenFiles, is_large, read
lazy from sigapp.imaging.ink import Signature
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
    account: str = ""  # in place of a writer: each signature goes to its likeliest signatory
    amount: str = ""  # as it was typed


@dataclass(frozen=True)
class BatchResult:
    item: BatchItem
    examination: Examination | None
    error: str = ""
    resumed: bool = False  # an earlier run examined it
    done: int = 0  # how many items have results, this one included
    ambiguous: bool = False  # the error is that the file holds several signatures
    rule: RuleCheck | None = None  # of the whole item, if it names an account
    queued: bool = False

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
            rule = {"rule": self.rule.compliance} if self.rule else {}
            return {**examination_row(self.examination), "file": file, **rule, **item.extra}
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
    signer: Account | int | None = None  # or a writer's id; None if the library knows neither
    sha256: str = ""
    compared: Sequence[Compared] = ()
    job: str | None = None
    stored: Sequence[Examination] = ()
    error: str = ""
    ambiguous: bool = False


class Batch:
    def __init__(
        self,
        database: Database,
        loader: Loader,
        examiner: Examinations,
        engine: str,
        resume: bool,
        queue: bool = False,
    ) -> None:
        get_engine(engine)
        self._database, self._loader, self._examiner = database, loader, examiner
        self._engine, self._resume, self._queue = engine, resume, queue and database.live
        self._files = OpenFiles()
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
        """Within a window, what has the same large file or the same writer goes together."""
        for window in batched(enumerate(items, start=1), _WINDOW, strict=False):
            small: dict[object, list[_Task]] = {}
            large: dict[object, list[_Task]] = {}
            for number, item in window:
                groups, key = (large, item.file) if is_large(item.file) else (small, _signer(item))
                groups.setdefault(key, []).append(_Task(number, item, self._request(item)))
            tasks = list(chain(*small.values()))
            # joblib cannot start processes from the desktop bundle, which has no interpreter.
            if len(tasks) < _WORTH_PROCESSES or getattr(sys, "frozen", False):
                yield from in_parallel(self.attempt, tasks)
            else:
                yield from self._in_processes(tasks)
            for tasks in large.values():  # threads can share one copy of the file
                yield from in_parallel(self.attempt, tasks)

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
        place = os.path.realpath(item.file), item.page, item.box, item.every
        asked = digest(*place, item.filing.case, item.filing.exhibit)
        alike = hash((asked, _signer(item)))
        self._seen[alike] += 1
        return f"{asked} {self._seen[alike]}"

    def attempt(self, task: _Task) -> _Outcome:
        item, outcome = task.item, _Outcome(task)
        try:
            if item.problem:
                raise InputError(item.problem)
            with self._database.reading() as db:
                account = accounts.get(db, item.account) if item.account else None
                keys = account.writer_ids if account else [item.writer]
                parties = [Conditions.now(db, key) for key in keys]
            outcome = replace(outcome, signer=account or parties[0].writer_id)
            document = self._files.open(item.file)
            outcome = replace(outcome, sha256=document.sha256)
            job = digest(task.request, document.sha256, *map(self._grounds, parties))
            if self._resume:
                with self._database.reading() as db:
                    if stored := examinations.of_job(db, job):
                        return replace(outcome, stored=stored)
            _, signatures = read(document, item.page, item.box, every=item.every or bool(account))
            compared = [self._likeliest(parties, one, item.filing) for one in signatures]
            return replace(outcome, compared=compared, job=job if self._resume else None)
        except LibraryError:
            raise
        except InputError as error:
            return replace(
                outcome, error=str(error), ambiguous=isinstance(error, SeveralSignatures)
            )
        except Exception as error:  # or one odd file would stop every resumed run at the same row
            return replace(
                outcome, error=f"{item.file} could not be examined: {error!r} in sigapp."
            )

    def _likeliest(self, parties: list[Conditions], one: Signature, filing: Filing) -> Compared:
        """Each for itself: if one person signed twice, the second is no forgery of another's."""
        enrolled = [party for party in parties if party.references] or parties
        tried = (self._examiner.compare(party, one, self._engine, filing)[0] for party in enrolled)
        return max(tried, key=lambda compared: compared.finding.score)

    def _grounds(self, conditions: Conditions) -> object:
        """Changes with anything about the writer that could change the result."""
        pipeline = pipeline_of(engine_for(self._engine, conditions.settings))
        adopted = dict(conditions.calibrations).get(self._engine)
        calibration = adopted or shipped_calibration(self._engine).version
        band, dates = asdict(conditions.settings.band), str(conditions.dates)
        return conditions.writer_id, conditions.references, dates, band, pipeline, calibration

    def _finish(self, outcome: _Outcome) -> list[BatchResult]:
        item, signer, records = outcome.task.item, outcome.signer, outcome.stored
        queued = self._queue and signer is not None
        result = BatchResult(item, None, outcome.error, bool(records), outcome.task.number)
        if outcome.compared or queued:
            try:
                with self._database.writing() as db:
                    records = records or self._record(db, outcome)
                    if queued:
                        _enqueue(db, outcome, records)
            except LibraryError:
                raise
            except InputError as error:  # the writer was erased meanwhile, or the file changed
                return [replace(result, error=str(error), resumed=False)]
        result = replace(result, ambiguous=outcome.ambiguous, queued=queued)
        if isinstance(signer, Account) and records:
            result = replace(result, rule=check_rule(signer, read_amount(item.amount), records))
        return [replace(result, examination=record) for record in records] or [result]

    def _record(self, db: sqlite3.Connection, outcome: _Outcome) -> list[Examination]:
        filing = outcome.task.item.filing
        # The same batch may be running in another program too.
        return examinations.of_job(db, outcome.job) or [
            self._examiner.record(db, compared, _original(db, outcome), filing, outcome.job)
            for compared in outcome.compared
        ]


def _signer(item: BatchItem) -> tuple[WriterKey, str]:
    return item.writer, item.account


def _enqueue(db: sqlite3.Connection, outcome: _Outcome, records: Sequence[Examination]) -> None:
    """An account's signatures are decided together, and a writer's one by one."""
    item, signer = outcome.task.item, outcome.signer
    slip = Slip(
        request=outcome.task.request,
        label=str(item.file) if item.label is None else item.label,
        path=os.path.realpath(item.file),
        file_hash=outcome.sha256,
        page=item.page,
        filing=item.filing,
        amount=item.amount,
        columns=item.extra,
        problem=outcome.error,
    )
    if isinstance(signer, Account):
        request = f"{slip.request} account {accounts.get(db, signer.name).id}"
        entries.put(db, replace(slip, request=request, mandate_id=signer.mandate_id), records)
    elif signer is not None:
        slip = replace(slip, writer_id=writers.get(db, signer).id)
        for place, own in enumerate([[record] for record in records] or [[]]):
            entries.put(db, replace(slip, request=f"{slip.request} writer {signer} {place}"), own)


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
