"""What a report is made from, and whether that is enough for it to be more than a draft."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import PureWindowsPath

from sigapp.errors import InputError
from sigapp.library.comparisons import KeptComparison
from sigapp.library.records import (
    Case,
    Correction,
    Examination,
    Exhibit,
    Laboratory,
    LogEntry,
    Reference,
)
from sigapp.library.reviews import Standing, standing
from sigapp.library.selftests import SelfTest
from sigapp.library.worksheets import Worksheet
from sigapp.report.plates import Plate
from sigapp.words import without_folders
from sigapp.writer import Result

_NAMED = 4  # signatures in one sentence


@dataclass(frozen=True, eq=False)
class Dossier:
    """One examination, with the evidence rebuilt from its originals."""

    record: Examination
    sheet: Worksheet  # that of the examiner whose conclusion it is
    references: Sequence[Reference]  # in order of date
    plates: Mapping[int, Plate]
    attempts: Sequence[Examination]
    results: Mapping[str, Result | InputError]  # by engine
    reproduced: bool


@dataclass(frozen=True, eq=False)
class Matter:
    exhibits: Sequence[Exhibit]
    records: Sequence[Examination]
    stale: Mapping[int, str]  # what has changed since, by examination
    synthetic: bool
    laboratory: Laboratory
    log: LogEntry  # the latest
    selftest: SelfTest | None = None  # the last
    case: Case | None = None
    whole_case: bool = False
    corrections: Sequence[tuple[str, Correction]] = ()
    comparison: tuple[KeptComparison, datetime] | None = None  # of the exhibits with each other
    number: int = 0  # under which it is issued, if it is

    def on(self, exhibit: Exhibit) -> list[Examination]:
        hashes = {scan.sha256 for scan in exhibit.scans}
        return [
            one
            for one in self.records
            if one.exhibit_id == exhibit.id
            or (not (one.exhibit_id or exhibit.id) and one.item.sha256 in hashes)
        ]

    def name(self, record: Examination) -> str:
        """What the report calls its questioned signature."""
        return self._names[record.id]

    def naming(self, records: Sequence[Examination]) -> str:
        names = [self.name(record) for record in records[:_NAMED]]
        return listed(names + [f"{len(records) - _NAMED:,} more"] * (len(records) > _NAMED))

    @cached_property
    def lacks(self) -> list[str]:
        """Why it is a draft, in sentences. Empty if it is none."""
        if not self.records:
            return ["No signature has been examined."]
        live = [one for one in self.records if not one.voided]
        concluded = [one for one in live if one.conclusion]
        unreviewed = (Standing.UNREVIEWED, Standing.AWAITED) * self.laboratory.review
        wanting = {
            "The examination of {} is void.": [one for one in self.records if one.voided],
            "There is no conclusion on {}.": [one for one in live if not one.conclusion],
            "The conclusion on {} awaits its review.": [
                one for one in concluded if standing(one) in unreviewed
            ],
            "The examiners disagree on {}.": [
                one for one in concluded if standing(one) == Standing.DISPUTED
            ],
        }
        return [words.format(self.naming(some)) for words, some in wanting.items() if some]

    @cached_property
    def _names(self) -> dict[int, str]:
        plain = {record.id: signature_name(record) for record in self.records}
        uses = Counter(plain.values())
        return {
            number: name if uses[name] == 1 else f"{name} (examination {number})"
            for number, name in plain.items()
        }


def signature_name(record: Examination) -> str:
    return record.filing.exhibit or file_name(record.item.file)


def file_name(path: str) -> str:
    return PureWindowsPath(path).name


def without_paths(sentence: str, dossier: Dossier) -> str:
    """A note names files as the user did, and a report shows nothing of their computer."""
    for item in (dossier.record.item, *(one.item for one in dossier.references)):
        sentence = sentence.replace(item.file, file_name(item.file))
    return without_folders(sentence)


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
