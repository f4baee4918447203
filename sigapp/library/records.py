"""What the library holds. Times are in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import PureWindowsPath
from typing import Any

from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.library.grades import GRADES, Cause, Scale
from sigapp.library.names import name_key
from sigapp.verdict.scale import Band, Verdict
from sigapp.words import counted

WriterKey = int | str
"""A writer's id, or their name."""


CaseKey = int | str
"""A case's id, or its number."""


class Status(StrEnum):
    OPEN = "open"
    CLOSED = "closed"  # takes no new exhibit or examination


class Nature(StrEnum):
    """Whether an exhibit is the paper that was signed."""

    ORIGINAL = "original"
    COPY = "copy"


class ReferenceKind(StrEnum):
    """How a reference came about."""

    COLLECTED = "collected"  # written in the course of life
    REQUESTED = "requested"  # written for the examination


@dataclass(frozen=True)
class Correction:
    """One change to a record, with what the record said before."""

    field: str
    was: str
    became: str
    reason: str
    examiner: str
    made: datetime


@dataclass(frozen=True)
class Case:
    id: int
    number: str
    title: str
    requester: str
    question: str
    notes: str
    status: Status
    on_hold: bool
    opened: datetime
    exhibits: int
    examinations: int  # how many are not void


@dataclass(frozen=True)
class Scan:
    id: int
    file: str  # as the user named it
    sha256: str
    added: datetime


@dataclass(frozen=True)
class Exhibit:
    """A paper. What is not known of it is empty, and its dates may be years or months."""

    id: int
    case_id: int
    label: str
    description: str
    dated: str  # the date that it bears
    nature: str  # a `Nature`
    received_from: str
    received_on: str
    scans: tuple[Scan, ...]  # oldest first

    @property
    def title(self) -> str:
        """Its label, or else the name of its first file."""
        return self.label or (PureWindowsPath(self.scans[0].file).name if self.scans else "")


@dataclass(frozen=True)
class WriterRecord:
    id: int
    name: str
    references: int  # how many are not set aside
    archived: bool
    on_hold: bool
    synthetic: bool


@dataclass(frozen=True)
class Item:
    """One signature on a stored document."""

    file: str  # as the user named it
    sha256: str
    page: int
    box: Box
    edits: tuple[Edit, ...] = ()

    def same_signature(self, other: Item) -> bool:
        """Whether both point at one place, however each was boxed or cleaned."""
        boxes = (self.box.within(other.box), self.box, other.box)
        shared, *areas = (box.width * box.height for box in boxes)
        return (self.sha256, self.page) == (other.sha256, other.page) and 2 * shared > min(areas)


@dataclass(frozen=True)
class Reference:
    number: int  # from 1, for each writer; never reused
    item: Item
    signed_on: str | None  # a year, a month or a day
    source: str  # where it came from, in the user's words
    added: datetime
    set_aside: bool
    kind: str = ""  # a `ReferenceKind`, if known


@dataclass(frozen=True)
class Filing:
    """Where an examination belongs: a case's number and an exhibit's label."""

    case: str = ""
    exhibit: str = ""
    examiner: str = ""  # empty means the examiner named in the settings


@dataclass(frozen=True)
class Settings:
    examiner: str = ""  # empty means the login name
    band: Band = field(default_factory=Band)
    gmm_components: int | None = None  # None leaves the engine's default
    blind: bool = False  # hide the machine's result until the examiner's opinion is recorded


@dataclass(frozen=True)
class Laboratory:
    """How the library's opinions are given and its reports look. No result depends on it."""

    name: str = ""
    logo: str = ""  # a PNG, in base64
    declaration: str = ""  # printed above the signatures
    scale: str = Scale.NINE_POINT
    review: bool = False  # a second examiner must review each conclusion, and works blind to it


@dataclass(frozen=True)
class Finding:
    """What one engine concluded, as it was stated at the time."""

    engine: str
    engine_version: str
    calibration_version: str
    verdict: Verdict
    score: float
    log10_lr: float
    wording: str
    flags: frozenset[Flag]
    notes: tuple[str, ...]
    basis: Mapping[str, Any]  # the calibration's origin and error rates, as JSON


@dataclass(frozen=True)
class Opinion:
    """The examiner's own conclusion."""

    verdict: Verdict
    text: str
    examiner: str
    recorded: datetime
    blind: bool  # recorded before the machine's result or another's opinion was shown
    grade: str = ""  # a key of `GRADES`; without one, the opinion is only its `verdict`
    cause: str = ""  # a `Cause`

    @property
    def wording(self) -> str:
        title = GRADES[self.grade].title if self.grade else _THREE_WORDS[self.verdict]
        return f"{title} ({self.cause})" if self.cause else title

    def statement(self, writer: str) -> str:
        """In full sentences."""
        plain = f"{_THREE_WORDS[self.verdict]}."
        said = GRADES[self.grade].sentence.format(writer) if self.grade else plain
        return f"{said} {Cause(self.cause).sentence}" if self.cause else said


_THREE_WORDS = {
    Verdict.GENUINE: "A genuine signature",
    Verdict.FORGED: "Imitation or disguise",
    Verdict.INCONCLUSIVE: "Inconclusive",
}


class Outcome(StrEnum):
    """What a review says of the first examiner's opinion."""

    AGREES = "agree"
    DISAGREES = "disagree"
    RESOLVED = "resolve"  # the disagreement is settled, though both opinions may stand


@dataclass(frozen=True)
class Review:
    outcome: Outcome
    text: str
    examiner: str
    recorded: datetime
    opinions: int  # how many the examination had by then


@dataclass(frozen=True)
class Examination:
    id: int
    writer_id: int
    writer: str
    made: datetime
    filing: Filing
    item: Item
    steps: tuple[str, ...]  # how the ink was cleaned
    references: tuple[int, ...]  # the numbers of those in force
    used: tuple[int, ...]  # those of them that were compared, in the order of the evidence
    settings: Settings
    release: str  # of sigapp
    finding: Finding
    signed_on: str | None = None  # the exhibit's date, as it was
    reference_dates: tuple[str | None, ...] | None = None  # as they were; None before format 2
    item_id: int = 0  # shared by the writer's examinations of one signature, on any of its scans
    exhibit_id: int | None = None  # None outside a case
    voided: str = ""  # the reason, if it is void
    corrections: tuple[Correction, ...] = ()
    later_copies: tuple[tuple[int, Filing], ...] = ()  # examinations that found copies of it
    other_findings: tuple[Finding, ...] = ()  # of the other engines, once they were asked
    opinions: tuple[Opinion, ...] = ()  # everyone's, oldest first; a revision replaces nothing
    reviews: tuple[Review, ...] = ()
    imported_as: int | None = None  # its number in the library where it was made

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.finding, *self.other_findings

    @property
    def opinion(self) -> Opinion | None:
        """The latest, whoever gave it."""
        return self.opinions[-1] if self.opinions else None

    @property
    def standing_opinions(self) -> tuple[Opinion, ...]:
        """Each examiner's latest, in the order in which they first gave one."""
        return tuple({name_key(one.examiner): one for one in self.opinions}.values())

    @property
    def conclusion(self) -> Opinion | None:
        """The first examiner's latest. Whoever follows reviews it."""
        return self.standing_opinions[0] if self.opinions else None

    def opinion_of(self, examiner: str) -> Opinion | None:
        theirs = [one for one in self.opinions if name_key(one.examiner) == name_key(examiner)]
        return theirs[-1] if theirs else None


@dataclass(frozen=True)
class Erasure:
    """What goes with a writer or a case, and what must stay."""

    writer: WriterRecord | None  # None if it is a case that goes
    cases: tuple[str, ...]  # their numbers
    references: int
    exhibits: int
    examinations: int
    documents: int
    kept: tuple[tuple[str, str], ...]  # (file, the other writer or case whose record needs it)

    @property
    def summary(self) -> str:
        examinations = counted(self.examinations, "examination")
        rest = f"{examinations}, {counted(self.documents, 'stored document')}"
        exhibits = counted(self.exhibits, "exhibit")
        if self.writer is None:
            lines = [f"case '{self.cases[0]}', with {exhibits}, {rest} and its notes."]
        else:
            references = counted(self.references, "reference")
            lines = [f"'{self.writer.name}', with {references}, {rest} and every model."]
            if self.exhibits:
                lines.append(f"What concerns no other writer goes too: {exhibits}.")
            if self.cases:
                some = ", ".join(self.cases[:10]) + ", …" * (len(self.cases) > 10)
                lines[-1] = f"{lines[-1][:-1]}, and {counted(len(self.cases), 'case')} ({some})."
        staying = [f"{file} stays: the record of '{other}' needs it." for file, other in self.kept]
        return "\n".join([*lines, *staying])


@dataclass(frozen=True)
class LogEntry:
    number: int
    time: datetime
    actor: str
    action: str
    writer_id: int | None
    hash: str


@dataclass(frozen=True)
class Inspection:
    """The outcome of checking a library."""

    problems: tuple[str, ...]
    documents: int
    entries: int
    head: str  # the hash of the last log entry; kept elsewhere, it vouches for all before it
