"""Comparing questioned signatures with each other: those of some files, or of a case."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.library import cases, comparisons, settings
from sigapp.library.comparisons import KeptComparison
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import CaseKey, Exhibit
from sigapp.progress import Progress, silent
from sigapp.workbench.cases import Cases
from sigapp.workbench.loader import Loader, item_of, lift_again
from sigapp.workbench.reading import read
lazy from sigapp.imaging.document import files_in
lazy from sigapp.imaging.reading import read_signatures
lazy from sigapp.verdict.calibration import pipeline_of
lazy from sigapp.writer.comparing import check_count, compare_signatures

if TYPE_CHECKING:  # a dataclass would load a lazy name that begins an annotation
    from sigapp.imaging.ink import Signature
    from sigapp.writer.comparing import Alike

type _Paper = tuple[str, Callable[[], Sequence[Signature]]]


@dataclass(frozen=True, eq=False)
class Survey:
    alike: Alike
    titles: Sequence[str]  # a paper's name, with the page and the place if it has several
    problems: Sequence[str]  # a sentence for each paper that was left out
    scans: Sequence[str] = ()  # of a case


def compare_files(paths: Iterable[str | os.PathLike[str]], progress: Progress = silent) -> Survey:
    """Every signature on each. No library is involved."""
    files = [
        os.fspath(found if os.path.isdir(path) else path)  # noqa: PTH112
        for path in paths
        for found in files_in([path])
    ]
    papers = [(file, partial(_signatures_on, file)) for file in files]
    return Survey(*_compare(papers, progress))


class Comparisons:
    def __init__(self, database: Database, loader: Loader, cases: Cases) -> None:
        self._database, self._loader, self._cases = database, loader, cases

    def of_case(self, case: CaseKey, progress: Progress = silent) -> Survey:
        """Every signature on each exhibit's latest scan, as it was boxed if it was examined."""
        file = self._cases.file(case)

        def signatures(exhibit: Exhibit) -> list[Signature]:
            scan = exhibit.scans[-1]
            document = self._loader.document(scan.sha256, exhibit.title)
            found: list[Signature] = []
            items = (one.item for one in file.current[exhibit.id] if one.item.sha256 == scan.sha256)
            for one in (
                *(lift_again(document, item) for item in items),
                *read_signatures(document),
            ):
                if not any(item_of(one).same_signature(item_of(other)) for other in found):
                    found.append(one)
            if not found:
                raise InputError(f"There is no signature on {exhibit.title}.")
            return sorted(found, key=lambda one: one.page)

        scanned = [exhibit for exhibit in file.exhibits if exhibit.scans]
        papers = [(exhibit.title, partial(signatures, exhibit)) for exhibit in scanned]
        return Survey(*_compare(papers, progress), [one.scans[-1].sha256 for one in scanned])

    def keep(self, case: CaseKey, survey: Survey | None, examiner: str = "") -> None:
        """Put it into the case's report, in place of any earlier one. None takes that out."""
        kept = _to_keep(survey) if survey else None
        with self._database.writing() as db:
            comparisons.put(db, cases.get(db, case).id, kept, settings.examiner(db, examiner))

    def is_kept(self, case: CaseKey) -> bool:
        with self._database.reading() as db:
            return comparisons.latest(db, cases.get(db, case).id) is not None


def _to_keep(survey: Survey) -> KeptComparison:
    return KeptComparison(
        titles=list(survey.titles),
        scans=list(survey.scans),
        likeness=survey.alike.likeness.round(3).tolist(),
        groups=survey.alike.groups,
        copies=[list(pair) for pair in survey.alike.copies],
        pipeline=pipeline_of(get_engine("strokes")),
    )


def _signatures_on(file: str) -> Sequence[Signature]:
    return read(file, every=True)[1]


def _compare(papers: Sequence[_Paper], progress: Progress) -> tuple[Alike, list[str], list[str]]:
    check_count(len(papers))
    signatures, titles, problems = list["Signature"](), list[str](), list[str]()
    for done, (name, find) in enumerate(papers):
        progress("Finding signatures", done, len(papers))
        try:
            found = find()
        except LibraryError:
            raise
        except InputError as error:
            problems.append(str(error))
            continue
        signatures += found
        titles += _titles(name, found)
        check_count(len(signatures))
    if not signatures and problems:
        raise InputError(problems[0])
    return compare_signatures(signatures, progress), titles, problems


def _titles(name: str, signatures: Sequence[Signature]) -> Iterable[str]:
    on_page, seen = Counter(one.page for one in signatures), Counter[int]()
    for one in signatures:
        seen[one.page] += 1
        page = f", page {one.page}" * (len(on_page) > 1)
        yield name + page + f", signature {seen[one.page]}" * (on_page[one.page] > 1)
