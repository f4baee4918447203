"""Many questioned signatures: compared on all cores, recorded and reported in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.imaging.region import Box
from sigapp.library import examinations
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Case, Examination, WriterKey
from sigapp.progress import in_parallel
from sigapp.report.tables import Row, examination_row
from sigapp.workbench.examinations import Compared, Examinations
from sigapp.workbench.reading import read
from sigapp.workbench.roster import Conditions, Roster, digest, engine_for

if TYPE_CHECKING:
    from sigapp.imaging.document import Document

_WINDOW = 256  # items in hand at once, which bounds the memory
_WORTH_DEPUTIES = 200  # items; fewer are done before another process has started up
_WORTH_SENDING = 4_000_000  # bytes; a deputy sends the whole file back with each result
_ABOUT_THE_REFERENCES = {Flag.DUPLICATE_REFERENCE, Flag.OUTLIER_REFERENCE}


@dataclass(frozen=True)
class BatchItem:
    file: Path
    writer: WriterKey
    page: int | None = None
    box: Box | None = None
    case: Case = field(default_factory=Case)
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
        case = {"case": item.case.number, "exhibit": item.case.exhibit}
        return {"file": file, "writer": item.writer, "error": self.error, **case, **item.extra}


@dataclass(frozen=True)
class _Outcome:
    """What a worker leaves for the calling thread to record."""

    compared: Sequence[Compared] = ()
    job: str | None = None
    stored: Sequence[Examination] = ()
    error: str = ""
    ambiguous: bool = False


class Batch:
    def __init__(
        self, database: Database, roster: Roster, examiner: Examinations, engine: str, resume: bool
    ) -> None:
        from sigapp.imaging.document import open_document
        from sigapp.workbench.deputies import Deputies

        get_engine(engine)
        self._database, self._roster, self._examiner = database, roster, examiner
        self._engine, self._resume = engine, resume
        self._open = lru_cache(2)(open_document)  # rows often name pages of one long file
        self._seen: Counter[int] = Counter()
        self._deputies: Deputies[_Outcome] = Deputies()

    def run(self, items: Iterable[BatchItem]) -> Generator[BatchResult, None, None]:
        numbered = enumerate(items, start=1)
        with closing(self._deputies):
            while window := dict(islice(numbered, _WINDOW)):
                if len(window) >= _WORTH_DEPUTIES:
                    library = self._database.path.absolute()
                    self._deputies.hire(partial(_deputy, library, self._engine, self._resume))
                yield from self._run_window(window)

    def _run_window(self, window: dict[int, BatchItem]) -> Iterator[BatchResult]:
        # Each writer's items go together, so that their model is loaded once.
        groups: dict[WriterKey, list[int]] = {}
        for number, item in window.items():
            groups.setdefault(item.writer, []).append(number)
        order = [number for group in groups.values() for number in group]
        requests = [self._request(window[number]) for number in order]
        outcomes = in_parallel(lambda request: self._share_out(*request), requests)
        ready, due = {}, min(window)
        for number, outcome in zip(order, outcomes, strict=True):
            ready[number] = self._finish(window[number], outcome, number)
            while due in ready:
                yield from ready.pop(due)
                due += 1

    def _request(self, item: BatchItem) -> tuple[BatchItem, str]:
        """Names what is asked for. A row that is repeated asks for a further examination."""
        asked = digest(str(item.file.absolute()), item.page, item.box, item.every, vars(item.case))
        alike = hash((asked, item.writer))
        self._seen[alike] += 1
        return item, f"{asked} {self._seen[alike]}"

    def _share_out(self, item: BatchItem, request: str) -> _Outcome:
        is_small = False
        with suppress(OSError, ValueError):  # `attempt` says what is wrong with the file
            is_small = item.file.stat().st_size < _WORTH_SENDING
        return (is_small and self._deputies.do(item, request)) or self.attempt(item, request)

    def attempt(self, item: BatchItem, request: str) -> _Outcome:
        from sigapp.imaging.reading import SeveralSignatures

        try:
            if item.problem:
                raise InputError(item.problem)
            conditions = self._roster.conditions(item.writer)
            document = self._open(item.file)
            job = self._job(request, conditions, document)
            if self._resume:
                with self._database.reading() as db:
                    if stored := examinations.select(db, job=job):
                        return _Outcome(stored=stored[::-1])
            _, signatures = read(document, item.page, item.box, every=item.every)
            compared = [
                self._examiner.compare(conditions, document, signature, self._engine)
                for signature in signatures
            ]
            return _Outcome(compared, job if self._resume else None)
        except LibraryError:
            raise
        except InputError as error:
            return _Outcome(error=str(error), ambiguous=isinstance(error, SeveralSignatures))
        except Exception as error:  # or one odd file would stop every resumed run at the same row
            return _Outcome(error=f"{item.file} could not be examined: {error!r} in sigapp.")

    def _job(self, request: str, conditions: Conditions, document: Document) -> str:
        """Changes with anything that could change the result."""
        from sigapp.verdict.calibration import pipeline_of, shipped_calibration

        pipeline = pipeline_of(engine_for(self._engine, conditions.settings))
        adopted = dict(conditions.calibrations).get(self._engine)
        calibration = adopted or shipped_calibration(self._engine).version
        band, dates = asdict(conditions.settings.band), str(conditions.dates)
        writer = (conditions.writer_id, conditions.references, dates, band)
        return digest(request, document.sha256, writer, pipeline, calibration)

    def _finish(self, item: BatchItem, outcome: _Outcome, done: int) -> list[BatchResult]:
        if outcome.error:
            return [BatchResult(item, None, outcome.error, done=done, ambiguous=outcome.ambiguous)]
        if outcome.stored:
            return [BatchResult(item, one, resumed=True, done=done) for one in outcome.stored]
        try:
            with self._database.writing() as db:
                # The same batch may be running in another program too.
                stored = examinations.select(db, job=outcome.job)[::-1] if outcome.job else []
                records = stored or [
                    self._examiner.record(db, compared, item.case, outcome.job)[0]
                    for compared in outcome.compared
                ]
        except LibraryError:
            raise
        except InputError as error:  # the writer was erased meanwhile
            return [BatchResult(item, None, str(error), done=done)]
        return [BatchResult(item, record, done=done) for record in records]


def _deputy(library: Path, engine: str, resume: bool) -> Callable[[BatchItem, str], _Outcome]:
    database = Database(library)
    roster = Roster(database)
    batch = Batch(database, roster, Examinations(database, roster), engine, resume)

    def attempt(item: BatchItem, request: str) -> _Outcome:
        outcome = batch.attempt(item, request)
        return replace(outcome, compared=[each.for_the_record() for each in outcome.compared])

    return attempt
