"""Keeping a case: its particulars, its exhibits and their scans."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sigapp.errors import InputError
from sigapp.library import cases, corrections, documents, erasure, examinations, exhibits
from sigapp.library.database import Database
from sigapp.library.records import Case, CaseKey, Correction, Erasure, Examination, Exhibit
from sigapp.progress import Progress, silent
from sigapp.workbench.staleness import Change, changes_since
lazy from sigapp.imaging.document import Document, Source, files_in, open_document


@dataclass(frozen=True)
class CaseFile:
    """Where a case stands, as of one moment."""

    case: Case
    exhibits: tuple[Exhibit, ...]
    examinations: Mapping[int, tuple[Examination, ...]]  # by exhibit's id; oldest first, void too
    current: Mapping[int, tuple[Examination, ...]]  # by exhibit's id; the latest of each item
    stale: Mapping[int, Change]  # by number, among the current ones

    @property
    def results(self) -> list[Examination]:
        """The current ones, in the order of the exhibits."""
        return [record for exhibit in self.exhibits for record in self.current[exhibit.id]]

    @property
    def unexamined(self) -> list[Exhibit]:
        """Those whose latest scan has never been examined."""
        return [
            exhibit
            for exhibit in self.exhibits
            if exhibit.scans
            and all(
                r.item.sha256 != exhibit.scans[-1].sha256 for r in self.examinations[exhibit.id]
            )
        ]


class Cases:
    """A case is named by its number or its id. Particulars are text, and empty if unknown."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def search(self, text: str = "", limit: int | None = None) -> list[Case]:
        """Newest first, by number, title, requester, question or a writer's name."""
        with self._database.reading() as db:
            return cases.search(db, text, limit)

    def get(self, case: CaseKey) -> Case:
        with self._database.reading() as db:
            return cases.get(db, case)

    def file(self, case: CaseKey) -> CaseFile:
        with self._database.reading() as db:
            found = cases.get(db, case)
            papers = tuple(exhibits.select(db, "case_id = ?", found.id))
            filed: dict[int | None, list[Examination]] = defaultdict(list)
            for record in reversed(examinations.select(db, case_id=found.id)):
                filed[record.exhibit_id].append(record)
            current = {
                paper.id: tuple({r.item_id: r for r in filed[paper.id] if not r.voided}.values())
                for paper in papers
            }
            stale = changes_since(db, [record for some in current.values() for record in some])
        every = {paper.id: tuple(filed[paper.id]) for paper in papers}
        return CaseFile(found, papers, every, current, stale)

    def create(self, number: str, **particulars: str) -> Case:
        """The particulars are `title`, `requester`, `question` and `notes`."""
        with self._database.writing() as db:
            return cases.get(db, cases.create(db, {"number": number, **particulars}))

    def change(
        self, case: CaseKey, *, reason: str = "", examiner: str = "", **particulars: str
    ) -> Case:
        """Those of `create`, `status`, or with a reason `number`. The old text is kept."""
        with self._database.writing() as db:
            found = cases.get(db, case)
            cases.change(db, found, particulars, reason, examiner)
            return cases.get(db, found.id)

    def set_hold(self, case: CaseKey, on_hold: bool, reason: str = "", examiner: str = "") -> Case:
        """A legal hold forbids erasing the case, and any writer who was examined in it."""
        with self._database.writing() as db:
            cases.set_hold(db, cases.get(db, case), on_hold, reason, examiner)
            return cases.get(db, case)

    def add_documents(
        self,
        case: CaseKey,
        sources: Iterable[Source],
        *,
        exhibit: str | int = "",
        progress: Progress = silent,
    ) -> tuple[list[Exhibit], list[str]]:
        """Each as a new exhibit, or as a scan of the one with that label or id.

        Returns the exhibits that gained a scan, and a sentence on each file that was left out. An
        unknown case is opened.
        """
        added, problems, listed = {}, [], list[Source]()
        for source in sources:
            try:
                listed += files_in([source]) if isinstance(source, str | os.PathLike) else [source]
            except InputError as error:
                problems.append(str(error))
        for done, source in enumerate(listed):
            progress("Adding documents", done, len(listed))
            try:
                document = open_document(source)
                document.page(1)
            except InputError as error:
                problems.append(str(error))
                continue
            paper, new = self._store(case, document, exhibit)
            if new:
                added[paper.id] = paper
            else:
                problems.append(f"{document.name} is in the case already, as {paper.title}.")
        return list(added.values()), problems

    def add_exhibit(self, case: CaseKey, label: str, **particulars: str) -> Exhibit:
        """A paper that has no scan yet."""
        if not label.strip():
            raise InputError("An exhibit needs a label or a scan.")
        with self._database.writing() as db:
            case_id = cases.open_for_filing(db, case)
            return exhibits.get(db, exhibits.create(db, case_id, {"label": label, **particulars}))

    def exhibit(self, case: CaseKey, title: str) -> Exhibit:
        """By its label, or if it has none, by the name of its file."""
        with self._database.reading() as db:
            found = cases.get(db, case)
            if labelled := exhibits.labelled(db, found.id, title):
                return labelled
            unlabelled = exhibits.select(db, "case_id = ? AND label_key IS NULL", found.id)
        matches = [one for one in unlabelled if one.scans[0].file == title]
        matches = matches or [one for one in unlabelled if one.title == title]
        if len(matches) > 1:
            raise InputError(f"Several exhibits are called '{title}'; give the scan's whole path.")
        if not matches:
            raise InputError(f"Case '{found.number}' has no exhibit '{title}'.")
        return matches[0]

    def change_exhibit(
        self, exhibit_id: int, *, reason: str = "", examiner: str = "", **particulars: str
    ) -> Exhibit:
        """Any of `Exhibit`'s texts. Changing a label takes a reason."""
        with self._database.writing() as db:
            exhibits.change(db, exhibits.get(db, exhibit_id), particulars, reason, examiner)
            return exhibits.get(db, exhibit_id)

    def move_exhibit(self, exhibit_id: int, case: str, reason: str, examiner: str = "") -> Exhibit:
        """To another case, with its scans and examinations."""
        with self._database.writing() as db:
            exhibits.move(db, exhibits.get(db, exhibit_id), case, reason, examiner)
            return exhibits.get(db, exhibit_id)

    def remove_exhibit(self, exhibit_id: int, reason: str, examiner: str = "") -> None:
        """One that was added by mistake, and never examined. The case records that it was there."""
        with self._database.writing() as db:
            exhibits.remove(db, exhibits.get(db, exhibit_id), reason, examiner)

    def corrections(self, case: CaseKey) -> list[tuple[str, Correction]]:
        """Oldest first, every change to the case or within it, each with what it is about."""
        with self._database.reading() as db:
            case_id = cases.get(db, case).id
            found = [("Case", one) for one in corrections.of(db, "case", case_id)]
            for paper in exhibits.select(db, "case_id = ?", case_id):
                about = f"Exhibit {paper.title}"
                found += [(about, one) for one in corrections.of(db, "exhibit", paper.id)]
            for record in examinations.select(db, case_id=case_id):
                found += [(f"Examination {record.id}", one) for one in record.corrections]
        return sorted(found, key=lambda pair: pair[1].made)

    def preview_erasure(self, case: CaseKey) -> Erasure:
        """What `erase` would remove and keep. Both refuse what is on legal hold."""
        with self._database.reading() as db:
            return erasure.of_case(db, case).erasure

    def erase(self, case: CaseKey) -> Erasure:
        """With its exhibits and examinations. Its writers and their references stay."""
        return erasure.erase(self._database, lambda db: erasure.of_case(db, case))

    def _store(self, case: CaseKey, document: Document, wanted: str | int) -> tuple[Exhibit, bool]:
        """The document's exhibit, and whether the document is new to the case."""
        with self._database.writing() as db:
            case_id = cases.open_for_filing(db, case)
            if holder := exhibits.holding(db, case_id, document.sha256):
                return holder, False
            if isinstance(wanted, int):
                exhibit_id = exhibits.get(db, wanted).id
            elif labelled := exhibits.labelled(db, case_id, wanted):
                exhibit_id = labelled.id
            else:
                exhibit_id = exhibits.create(db, case_id, {"label": wanted})
            documents.store(db, document.sha256, document.data)
            exhibits.add_scan(db, exhibit_id, document.name, document.sha256)
            return exhibits.get(db, exhibit_id), True
