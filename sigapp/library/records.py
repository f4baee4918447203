"""What the library holds. Times are in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.verdict.scale import Band, Verdict
from sigapp.words import counted

WriterKey = int | str
"""A writer's id, or their name."""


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
    signed_on: date | None
    source: str  # where it came from, in the user's words
    added: datetime
    set_aside: bool


@dataclass(frozen=True)
class Filing:
    """Where an examination belongs, as typed: a case's number and an exhibit's label."""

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
    blind: bool  # recorded before the machine's result was shown

    @property
    def wording(self) -> str:
        return {
            Verdict.GENUINE: "A genuine signature",
            Verdict.FORGED: "Imitation or disguise",
            Verdict.INCONCLUSIVE: "Inconclusive",
        }[self.verdict]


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
    second_opinions: tuple[Finding, ...] = ()  # of the other engines, once they were asked
    opinions: tuple[Opinion, ...] = ()  # oldest first; a revision replaces nothing
    imported_as: int | None = None  # its number in the library where it was made

    @property
    def opinion(self) -> Opinion | None:
        return self.opinions[-1] if self.opinions else None


@dataclass(frozen=True)
class Erasure:
    """What goes with a writer, and what must stay."""

    writer: WriterRecord
    references: int
    examinations: int
    documents: int
    kept: tuple[tuple[str, str], ...]  # (file, the other writer whose record needs it)

    @property
    def summary(self) -> str:
        going = (
            f"'{self.writer.name}', with {counted(self.references, 'reference')}, "
            f"{counted(self.examinations, 'examination')}, "
            f"{counted(self.documents, 'stored document')} and every model."
        )
        staying = [f"{file} stays: the record of '{other}' needs it." for file, other in self.kept]
        return "\n".join([going, *staying])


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
