"""Enrolling a writer, and looking after their references."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from sigapp.dates import parse_date
from sigapp.engines import DEFAULT_ENGINE
from sigapp.errors import InputError
from sigapp.imaging.region import Box, Edit, Region
from sigapp.library import audit, documents, examinations, references, reviews, settings, writers
from sigapp.library.database import Database
from sigapp.library.records import (
    Examination,
    Item,
    Reference,
    ReferenceKind,
    WriterKey,
    WriterRecord,
)
from sigapp.progress import Progress, in_parallel, silent
from sigapp.verdict.scale import Verdict
from sigapp.workbench.loader import Conditions, Loader, cache_ink, engine_for, item_of
from sigapp.workbench.reading import read
from sigapp.workbench.searching import Searches
lazy from sigapp.imaging.document import Document, Source, files_in
lazy from sigapp.verdict.calibration import support_statement
lazy from sigapp.writer import Writer

if TYPE_CHECKING:  # a dataclass would load a lazy name that begins an annotation
    from sigapp.imaging.ink import Signature
    from sigapp.safeguards.references import ReferenceCheck


@dataclass(frozen=True)
class Enrolment:
    writer: WriterRecord
    added: tuple[Reference, ...]
    notes: tuple[str, ...]
    support: str  # what this many references can support


@dataclass(frozen=True, eq=False)
class GalleryEntry:
    reference: Reference
    signature: Signature
    check: ReferenceCheck | None  # None if set aside; its `duplicate_of` counts only the others
    form: int | None = None  # from 1, the largest first; None for a stray, or if set aside

    @property
    def status(self) -> str:
        if self.check is None:
            return "set aside"
        if self.check.duplicate_of is not None:
            return "duplicate"
        return "outlier" if self.check.outlier else "in use"


@dataclass(frozen=True, eq=False)
class Gallery:
    writer: WriterRecord
    entries: tuple[GalleryEntry, ...]
    notes: tuple[str, ...]
    support: str

    @property
    def forms(self) -> int:
        return max((entry.form or 0 for entry in self.entries), default=0)


class References:
    def __init__(self, database: Database, loader: Loader, searches: Searches) -> None:
        self._database, self._loader, self._searches = database, loader, searches

    def add(
        self,
        writer: WriterKey,
        sources: Iterable[Source],
        *,
        every: bool = False,
        page: int | None = None,
        box: Box | None = None,
        edits: Sequence[Edit] = (),
        signed_on: date | str | None = None,
        source: str = "",
        kind: str = "",
        engine: str = DEFAULT_ENGINE,
        synthetic: bool = False,
        progress: Progress = silent,
    ) -> Enrolment:
        """Read and train, then store everything or nothing. An unknown name is created.

        `every` takes all the signatures on each document, as for a specimen sheet. `signed_on`
        may be a year or a month, and `kind` is a `ReferenceKind`.
        """
        described, signed_on = references.provenance(signed_on, source, kind), parse_date(signed_on)
        with self._database.reading() as db:
            known = writers.find(db, writer) if isinstance(writer, str) else writers.get(db, writer)
            if known is None:
                writers.name_columns(db, str(writer))
            earlier = references.of(db, known.id) if known else []
            chosen, adopted = settings.load(db), settings.calibrations(db)
        trained = engine_for(engine, chosen)

        def read_one(one: Source) -> tuple[bytes, list[Signature]]:
            document, found = read(one, page, box, edits, every)
            return document.data, found

        scans = list(in_parallel(read_one, _expanded(sources), "Reading the scans", progress))
        originals = {found[0].sha256: data for data, found in scans}
        new, notes = _without_repeats([one for _, found in scans for one in found], earlier)
        numbers = [reference.number for reference in earlier if not reference.set_aside]
        old = self._loader.signatures(known.id, numbers, progress) if known else []

        inks, models = self._loader.caches(None)
        dated = [*old, *(replace(one, signed_on=signed_on) for one in new)]
        enrolled = self._loader.assemble(dated, chosen, adopted.items(), models, progress)
        enrolled.model(trained, progress)
        for signature in new:
            cache_ink(inks, signature)

        progress("Saving", 0, 1)
        with self._database.writing() as db:
            # Another program may have enrolled, renamed or erased the writer meanwhile.
            known = writers.get(db, known.id) if known else writers.find(db, writer)
            writer_id = known.id if known else writers.create(db, str(writer), synthetic)
            earlier = references.of(db, writer_id)
            for signature in _without_repeats(new, earlier)[0]:
                documents.store(db, signature.sha256, originals[signature.sha256])
                references.add(db, writer_id, item_of(signature), described)
            inks.adopt(db, writer_id)
            models.adopt(db, writer_id)
            added = tuple(references.of(db, writer_id)[len(earlier) :])
            record = writers.get(db, writer_id)
        with suppress(InputError):  # they are enrolled, whatever is wrong with another writer
            notes += self._searches.warnings(record.name, new)
        return Enrolment(record, added, (*notes, *enrolled.notes), _support(enrolled, engine))

    def confirm(self, number: int, examiner: str = "", progress: Progress = silent) -> Enrolment:
        """Make a reference of an examination's signature, if this examiner finds it genuine."""
        with self._database.reading() as db:
            record, examiner = examinations.get(db, number), settings.examiner(db, examiner)
        if problem := why_not_confirmed(record, examiner):
            raise InputError(problem)
        item = record.item
        place = Region(item.page, *item.box, source=self.document(item.sha256, item.file))
        enrolment = self.add(
            record.writer_id,
            [place],
            edits=item.edits,
            signed_on=record.signed_on,
            source=f"Questioned in examination {number}, and confirmed by {examiner}",
            kind=ReferenceKind.COLLECTED,
            progress=progress,
        )
        if not enrolment.added:
            raise InputError(f"The signature of examination {number} is a reference already.")
        with self._database.writing() as db:
            action = f"examination {number} confirmed as reference {enrolment.added[0].number}"
            audit.record(db, action, record.writer_id)
        return enrolment

    def of(self, writer: WriterKey) -> list[Reference]:
        """Those that are set aside too."""
        with self._database.reading() as db:
            return references.of(db, writers.get(db, writer).id)

    def gallery(self, writer: WriterKey, progress: Progress = silent) -> Gallery:
        """Each reference as cleaned, with how it agrees with the rest."""
        with self._database.reading() as db:
            record = writers.get(db, writer)
            stored, conditions = references.of(db, record.id), Conditions.now(db, record.id)
        in_force = [reference for reference in stored if not reference.set_aside]
        entries = []
        for reference in (reference for reference in stored if reference.set_aside):
            with suppress(InputError):  # it may have been set aside for being unreadable
                (signature,) = self._loader.signatures(record.id, [reference.number], progress)
                entries.append(GalleryEntry(reference, signature, None))
        if not in_force:
            return Gallery(record, tuple(entries), (), "No references are in use yet.")
        enrolled = self._loader.writer(conditions, progress)
        forms = {place: form for form, places in enumerate(enrolled.forms, 1) for place in places}
        known = zip(in_force, enrolled.references, enrolled.checks, strict=True)
        entries += (GalleryEntry(*one, forms.get(place)) for place, one in enumerate(known))
        entries.sort(key=lambda entry: entry.reference.number)
        support = _support(enrolled, DEFAULT_ENGINE)
        return Gallery(record, tuple(entries), tuple(enrolled.notes), support)

    def set_aside(self, writer: WriterKey, *numbers: int) -> None:
        self._update(writer, numbers, "reference set aside", set_aside=True)

    def restore(self, writer: WriterKey, *numbers: int) -> None:
        self._update(writer, numbers, "reference restored", set_aside=False)

    def describe(
        self,
        writer: WriterKey,
        *numbers: int,
        signed_on: date | str | None = None,
        source: str | None = None,
        kind: str | None = None,
    ) -> None:
        """Set whichever is given on each of these references. An empty text clears it."""
        if columns := references.provenance(signed_on, source, kind):
            self._update(writer, numbers, "reference described", **columns)

    def document(self, sha256: str, name: str) -> Document:
        """Any stored original."""
        return self._loader.document(sha256, name)

    def enrolled(self, writer: WriterKey, progress: Progress = silent) -> Writer:
        """The writer as now enrolled. What is examined with it directly is not recorded."""
        return self._loader.writer(self._loader.conditions(writer), progress)

    def _update(
        self, writer: WriterKey, numbers: Sequence[int], action: str, **columns: object
    ) -> None:
        with self._database.writing() as db:
            record = writers.get(db, writer)
            for number in numbers:
                references.update(db, record, number, action, **columns)


def why_not_confirmed(record: Examination, examiner: str) -> str:
    """Empty if the examiner may make a reference of it."""
    opinion = record.opinion_of(examiner)
    if record.voided:
        return f"Examination {record.id} is void."
    if opinion is None or opinion.verdict != Verdict.GENUINE:
        return f"{examiner} has not recorded the opinion that this signature is genuine."
    if reviews.standing(record) == reviews.Standing.DISPUTED:
        return "The examiners disagree on this signature."
    return ""


def _expanded(sources: Iterable[Source]) -> list[Source]:
    expanded: list[Source] = []
    for source in sources:
        expanded += files_in([source]) if isinstance(source, str | os.PathLike) else [source]
    if not expanded:
        raise InputError("There are no scans to enroll.")
    return expanded


def _without_repeats(
    signatures: Sequence[Signature], earlier: Sequence[Reference]
) -> tuple[list[Signature], list[str]]:
    """Enrolling a folder again must add only what is new in it."""

    def unnamed(item: Item) -> Item:
        return replace(item, file="")

    seen = {
        unnamed(one.item): f"reference {one.number}{', which is set aside' * one.set_aside}"
        for one in earlier
    }
    new, notes = [], []
    for signature in signatures:
        item = unnamed(item_of(signature))
        if item in seen:
            notes.append(f"{signature.name} was not added: it is a duplicate of {seen[item]}.")
        else:
            seen[item] = signature.name
            new.append(signature)
    return new, notes


def _support(enrolled: Writer, engine: str) -> str:
    return support_statement(enrolled.calibration(engine), len(enrolled.used))
