"""Writing reports and comparison charts, and keeping the reports that are issued."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import (
    audit,
    cases,
    comparisons,
    exhibits,
    reports,
    selftests,
    settings,
    sightings,
    writers,
)
from sigapp.library.database import Database
from sigapp.library.files import replacing, write_file
from sigapp.library.records import CaseKey, Examination, Exhibit, Scan
from sigapp.library.reports import IssuedReport
from sigapp.progress import Progress, silent
from sigapp.workbench.cases import CaseFile, Cases
from sigapp.workbench.examinations import Examinations
from sigapp.workbench.loader import Loader
from sigapp.workbench.outputs import CHART, REPORT, check_output
from sigapp.workbench.staleness import changes_since
from sigapp.workbench.worksheets import Worksheets
lazy from sigapp.report.assembly import assemble
lazy from sigapp.report.chart import chart_printout
lazy from sigapp.report.docx_file import docx_of
lazy from sigapp.report.matter import Dossier, Matter
lazy from sigapp.report.pdf import pdf_of, png_of, write_pdf

type Destination = str | os.PathLike[str]


class Reports:
    """A report is a PDF, or a Word document if its name ends in .docx."""

    def __init__(
        self,
        database: Database,
        loader: Loader,
        examinations: Examinations,
        cases: Cases,
        worksheets: Worksheets,
    ) -> None:
        self._database, self._loader = database, loader
        self._examinations, self._cases, self._worksheets = examinations, cases, worksheets

    def of_examinations(
        self,
        numbers: Sequence[int],
        path: Destination,
        progress: Progress = silent,
        *,
        overwrite: bool = False,
    ) -> str:
        """One report on just these. Returns a sentence on what was written."""
        check_output(Path(path), REPORT, library=self._database.path, overwrite=overwrite)
        records = [self._examinations.get(number) for number in dict.fromkeys(numbers)]
        with self._database.reading() as db:
            papers = list({_paper_key(one): _paper(db, one) for one in records}.values())
            within = {paper.case_id for paper in papers}
            case = cases.get(db, papers[0].case_id) if len(within) == 1 and all(within) else None
            matter = replace(self._matter(db, papers, records), case=case)
        return self._write(matter, Path(path), progress)

    def of_case(
        self,
        case: CaseKey,
        path: Destination,
        progress: Progress = silent,
        *,
        overwrite: bool = False,
    ) -> str:
        """A PDF that is no draft is issued: it gets a number, and the library keeps it."""
        check_output(Path(path), REPORT, library=self._database.path, overwrite=overwrite)
        file = self._cases.file(case)
        with self._database.reading() as db:
            matter = replace(
                self._matter(db, file.exhibits, file.results),
                case=file.case,
                corrections=self._cases.corrections(case),
                number=reports.next_number(db, file.case.id),
                comparison=comparisons.latest(db, file.case.id),
                whole_case=True,
            )
        return self._write(matter, Path(path), progress)

    def lacks(self, file: CaseFile) -> list[str]:
        """Why the case's report would be a draft, in sentences."""
        with self._database.reading() as db:
            return self._matter(db, file.exhibits, file.results).lacks

    def issued(self, case: CaseKey) -> list[IssuedReport]:
        with self._database.reading() as db:
            return reports.of(db, cases.get(db, case).id)

    def copy_issued(
        self, case: CaseKey, number: int, path: Destination, *, overwrite: bool = False
    ) -> None:
        """Byte for byte, as it went out."""
        if _is_docx(Path(path)):
            raise InputError("An issued report is a PDF; give its copy a name that ends in .pdf.")
        check_output(Path(path), REPORT, library=self._database.path, overwrite=overwrite)
        with self._database.reading() as db:
            write_file(Path(path), reports.pdf(db, cases.get(db, case), number))

    def chart(
        self, number: int, path: Destination, examiner: str = "", *, overwrite: bool = False
    ) -> None:
        """The examiner's comparison chart, as a PDF, or as a PNG if its name ends so."""
        check_output(Path(path), CHART, library=self._database.path, overwrite=overwrite)
        record, work = self._examinations.get(number), self._worksheets
        printout = chart_printout(
            record, work.load(number, examiner), work.references(record), work.plates(record)
        )
        write_file(
            Path(path), (png_of if Path(path).suffix.lower() == ".png" else pdf_of)(printout)
        )

    def _matter(
        self, db: sqlite3.Connection, papers: Sequence[Exhibit], records: Sequence[Examination]
    ) -> Matter:
        writer_ids = {record.writer_id for record in records}
        return Matter(
            exhibits=papers,
            records=records,
            stale={number: change.wording for number, change in changes_since(db, records).items()},
            synthetic=any(writers.get(db, one).synthetic for one in writer_ids),
            laboratory=settings.laboratory(db),
            log=audit.entries(db, 1)[0],
            selftest=selftests.last(db),
        )

    def _write(self, matter: Matter, path: Path, progress: Progress) -> str:
        editable = _is_docx(path)
        issuing = matter.whole_case and self._database.live and not (editable or matter.lacks)
        matter = replace(matter, number=matter.number if issuing else 0)
        printout = assemble(matter, self._dossiers(matter, progress), self._loader.document)
        progress("Typesetting", 0, 1)
        with replacing(path) as stream:
            if editable:
                stream.write(docx_of(printout))
            else:
                write_pdf(printout, stream)
            progress("Saving", 0, 1)
            stream.seek(0)
            # Before the file appears, so that none goes out that the library lacks.
            self._database.note(partial(_record, matter, stream.read() if issuing else b""))
        if matter.lacks:
            return f"Wrote {path} as a draft. {' '.join(matter.lacks)}"
        return f"Wrote {path}." + f" The library keeps it as report {matter.number}." * issuing

    def _dossiers(self, matter: Matter, progress: Progress) -> Iterator[Dossier]:
        """One at a time, as each holds its scans."""
        done = 0

        def quiet(*_: object) -> None:
            progress("Writing the report", done, len(matter.records))

        for record in matter.records:
            quiet()
            examined = self._examinations.reopen(record.id, quiet)
            examined = self._examinations.ask_other_engines(examined, quiet)
            author = (record.conclusion or record.filing).examiner
            yield Dossier(
                record=replace(record, other_findings=examined.record.other_findings),
                sheet=self._worksheets.load(record.id, author),
                references=self._worksheets.references(record),
                plates=self._worksheets.plates(record),
                attempts=self._examinations.attempts(record.id),
                results={examined.result.engine: examined.result, **examined.others},
                reproduced=examined.reproduced,
            )
            done += 1


def _record(matter: Matter, issued: bytes, db: sqlite3.Connection) -> None:
    examiner = settings.examiner(db)
    sightings.add(db, [one.id for one in matter.records], examiner)
    for one in matter.records:
        audit.record(db, f"report written on examination {one.id}", one.writer_id)
    if issued and matter.case:
        if reports.next_number(db, matter.case.id) != matter.number:
            raise InputError("Another report has just been issued; write this one again.")
        reports.add(db, matter.case.id, examiner, matter.log.hash, issued)


def _is_docx(path: Path) -> bool:
    return path.suffix.lower() == ".docx"


def _paper_key(record: Examination) -> int | str:
    return record.exhibit_id or record.item.sha256


def _paper(db: sqlite3.Connection, record: Examination) -> Exhibit:
    """Outside a case, the scan stands for its paper."""
    if record.exhibit_id:
        return exhibits.get(db, record.exhibit_id)
    scan = Scan(0, record.item.file, record.item.sha256, record.made)
    return Exhibit(0, 0, record.filing.exhibit, "", "", "", "", "", (scan,))
