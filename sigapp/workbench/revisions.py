"""Putting a stored examination right. Nothing is overwritten: the earlier record always stays."""

from dataclasses import replace

from sigapp.errors import InputError
from sigapp.library import corrections, examinations, filings, writers
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import CaseKey, Examination, Filing, WriterKey
from sigapp.progress import Progress, in_parallel, silent
from sigapp.workbench.cases import Cases
from sigapp.workbench.examinations import Compared, Examinations
from sigapp.workbench.loader import Loader, lift_again
from sigapp.workbench.staleness import changes_since


class Revisions:
    def __init__(
        self, database: Database, loader: Loader, examiner: Examinations, cases: Cases
    ) -> None:
        self._database, self._loader = database, loader
        self._examinations, self._cases = examiner, cases

    def void(self, number: int, reason: str, examiner: str = "") -> Examination:
        """It stays on record, and the item's examination before it becomes the current one."""
        with self._database.writing() as db:
            filings.void(db, examinations.get(db, number), reason, examiner)
            return examinations.get(db, number)

    def refile(self, number: int, filing: Filing, reason: str) -> Examination:
        """Under another case or exhibit, with the same item's other attempts on that scan."""
        with self._database.writing() as db:
            record = examinations.get(db, number)
            for attempt in reversed(examinations.of_place(db, record.writer_id, record.item)):
                if attempt.exhibit_id == record.exhibit_id:
                    filings.refile(db, attempt, filing, reason)
            return examinations.get(db, number)

    def correct_writer(
        self,
        number: int,
        writer: WriterKey,
        reason: str,
        examiner: str = "",
        progress: Progress = silent,
    ) -> Examination:
        """Examine it against the right writer, and void its attempts against the wrong one."""
        corrections.require(reason, "changing the writer")
        with self._database.reading() as db:
            record, right = examinations.get(db, number), writers.get(db, writer)
        if right.id == record.writer_id:
            raise InputError(f"Examination {number} is against '{right.name}' already.")
        compared, original = self._compare(record, right.id, progress)
        with self._database.writing() as db:
            filing = replace(record.filing, examiner=examiner)
            new = self._examinations.record(db, compared, original, filing)
            for attempt in examinations.select(db, item_id=record.item_id):
                if attempt.exhibit_id == record.exhibit_id and not attempt.voided:
                    why = f"{reason.strip()} (replaced by examination {new.id})"
                    filings.void(db, attempt, why, examiner)
            return new

    def why_outdated(self, number: int) -> str:
        """A sentence if a later examination has replaced it, or if it is stale."""
        with self._database.reading() as db:
            record = examinations.get(db, number)
            current = examinations.current(db, record)
            if record.voided or current is None:
                return ""
            if current.id != number:
                return f"The current result on this signature is examination {current.id}."
            change = changes_since(db, [record]).get(number)
        return f"{change.wording} this result was reached." if change else ""

    def examine_stale(
        self, case: CaseKey, examiner: str = "", progress: Progress = silent
    ) -> tuple[list[Examination], list[str]]:
        """Examine a case's stale items again. Returns the new results, and why any got none."""
        file = self._cases.file(case)
        stale = [record for record in file.results if record.id in file.stale]

        def attempt(record: Examination) -> tuple[Compared, bytes] | str:
            try:
                return self._compare(record, record.writer_id, silent)
            except LibraryError:
                raise
            except InputError as error:
                return f"Examination {record.id}: {error}"

        renewed, problems = [], []
        outcomes = in_parallel(attempt, stale, "Examining again", progress)
        for record, outcome in zip(stale, outcomes, strict=True):
            if isinstance(outcome, str):
                problems.append(outcome)
                continue
            with self._database.writing() as db:
                filing = replace(record.filing, examiner=examiner)
                renewed.append(self._examinations.record(db, *outcome, filing))
        return renewed, problems

    def _compare(
        self, record: Examination, writer_id: int, progress: Progress
    ) -> tuple[Compared, bytes]:
        conditions = self._loader.conditions(writer_id)
        self._loader.writer(conditions, progress)
        document = self._loader.document(record.item.sha256, record.item.file)
        signature, engine = lift_again(document, record.item), record.finding.engine
        compared, _ = self._examinations.compare(conditions, signature, engine, record.filing)
        return compared, document.data
