"""Examining all of a case's new documents against one writer."""

from dataclasses import replace

from sigapp.errors import InputError
from sigapp.library.database import LibraryError
from sigapp.library.records import CaseKey, Examination, Filing, WriterKey
from sigapp.progress import Progress, silent
from sigapp.workbench.bench import Workbench


def examine_new(
    bench: Workbench,
    case: CaseKey,
    writer: WriterKey,
    examiner: str = "",
    progress: Progress = silent,
) -> tuple[list[Examination], list[str]]:
    """Each exhibit whose latest scan has no result. Returns the results, and why any got none."""
    file = bench.cases.file(case)
    bench.references.enrolled(writer, progress)
    filing, records, problems = Filing(file.case.number, "", examiner), [], []
    for done, exhibit in enumerate(waiting := file.unexamined):
        progress("Examining", done, len(waiting))
        scan = exhibit.scans[-1]
        try:
            document = bench.references.document(scan.sha256, scan.file)
            labelled = replace(filing, exhibit=exhibit.label)
            records.append(bench.examinations.examine(writer, document, filing=labelled).record)
        except LibraryError:
            raise
        except InputError as error:
            problems.append(str(error))
    return records, problems
