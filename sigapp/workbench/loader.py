"""Turns a writer's stored references into a `Writer`, and keeps the last few at hand."""

from __future__ import annotations  # or dataclasses would load the lazy imports

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

lazy import numpy as np

from sigapp import __version__, imaging
from sigapp.engines import get_engine
from sigapp.errors import InputError
from sigapp.library import documents, references, settings, writers
from sigapp.library.columns import item_columns, to_json
from sigapp.library.database import Database
from sigapp.library.records import Examination, Item, Settings, WriterKey
from sigapp.progress import Progress, silent
lazy from sigapp.engines.base import Engine
lazy from sigapp.engines.gmm.engine import create
lazy from sigapp.imaging.document import Document
lazy from sigapp.imaging.ink import Medium, Signature, pack_ink, unpack_ink
lazy from sigapp.imaging.reading import read_signature
lazy from sigapp.library.cache import MODELS_KEPT, Cache
lazy from sigapp.safeguards.copies import Fingerprint, fingerprint
lazy from sigapp.verdict.calibration import Calibration, shipped_calibration
lazy from sigapp.writer import Writer

_AT_HAND = 8

type _Loaded = Writer | None  # a dataclass would load a lazy name that begins an annotation


@dataclass(frozen=True)
class Conditions:
    """Everything in the library on which a result for one writer depends."""

    writer_id: int
    references: tuple[int, ...]
    settings: Settings
    calibrations: tuple[tuple[str, str], ...]  # (engine, JSON)
    dates: tuple[str | None, ...]  # of `references`
    set_aside: tuple[int, ...]  # never compared, but a copy of one is still a copy
    name: str = field(compare=False)

    @classmethod
    def now(cls, db: sqlite3.Connection, key: WriterKey) -> Conditions:
        writer = writers.get(db, key)
        adopted = tuple(settings.calibrations(db).items())
        stored = references.of(db, writer.id)
        numbers = tuple(one.number for one in stored if not one.set_aside)
        dates = tuple(one.signed_on for one in stored if not one.set_aside)
        aside = tuple(one.number for one in stored if one.set_aside)
        return cls(writer.id, numbers, settings.load(db), adopted, dates, aside, writer.name)


@dataclass
class _Slot:
    """Threads that want the same writer wait for one of them to load it."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    writer: _Loaded = None
    set_aside: list[tuple[str, Fingerprint]] = field(default_factory=list)  # each with its file


class Loader:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._slots = lru_cache(_AT_HAND)(lambda conditions: _Slot())
        self._lock = threading.Lock()

    def conditions(self, writer: WriterKey) -> Conditions:
        with self._database.reading() as db:
            return Conditions.now(db, writer)

    def conditions_of(self, record: Examination) -> Conditions:
        """As they were for a stored examination. Format 1 kept no dates, so today's stand in."""
        with self._database.reading() as db:
            today = Conditions.now(db, record.writer_id)
            dates = {one.number: one.signed_on for one in references.of(db, record.writer_id)}
        dated = record.reference_dates or tuple(map(dates.get, record.references))
        return replace(today, references=record.references, dates=dated, settings=record.settings)

    def writer(self, conditions: Conditions, progress: Progress = silent) -> Writer:
        writer = self._loaded(conditions, progress).writer
        assert writer
        return writer

    def set_aside(self, conditions: Conditions) -> list[tuple[str, Fingerprint]]:
        """The file and the strokes of each reference that is set aside."""
        return self._loaded(conditions, silent).set_aside

    def _fingerprints(
        self, writer_id: int, numbers: Sequence[int]
    ) -> list[tuple[str, Fingerprint]]:
        found = []
        for number in numbers:
            with suppress(InputError):  # it may have been set aside for being unreadable
                (signature,) = self.signatures(writer_id, [number])
                found.append((signature.name, fingerprint(signature.ink)))
        return found

    def _loaded(self, conditions: Conditions, progress: Progress) -> _Slot:
        if not conditions.references:
            raise InputError(f"'{conditions.name}' has no references in use.")
        with self._lock:
            slot = self._slots(conditions)
        with slot.lock:
            if slot.writer is None:
                signatures = self.signatures(conditions.writer_id, conditions.references, progress)
                dated = zip(signatures, conditions.dates, strict=True)
                signatures = [replace(each, signed_on=date) for each, date in dated]
                slot.set_aside = self._fingerprints(conditions.writer_id, conditions.set_aside)
                _, models = self.caches(conditions.writer_id)
                slot.writer = self.assemble(
                    signatures, conditions.settings, conditions.calibrations, models, progress
                )
            return slot

    def forget(self) -> None:
        self._slots.cache_clear()

    def caches(self, writer_id: int | None) -> tuple[Cache, Cache]:
        """Of inks, and of models."""
        inks = Cache(self._database, "ink", writer_id)
        return inks, Cache(self._database, "model", writer_id, MODELS_KEPT)

    @staticmethod
    def assemble(
        signatures: Sequence[Signature],
        chosen: Settings,
        adopted: Iterable[tuple[str, str]],
        models: Cache,
        progress: Progress,
    ) -> Writer:
        own = parse_calibrations(adopted)
        return Writer(signatures, calibrations=own, band=chosen.band, cache=models)

    def signatures(
        self, writer_id: int, numbers: Sequence[int], progress: Progress = silent
    ) -> list[Signature]:
        """Those references as clean ink: from the cache, or else lifted from the originals."""
        with self._database.reading() as db:
            stored = {found.number: found for found in references.of(db, writer_id)}
        inks, _ = self.caches(writer_id)
        document, signatures = None, []
        for done, item in enumerate(stored[number].item for number in numbers):
            progress("Loading the references", done, len(numbers))
            if arrays := inks.get(_ink_key(item)):
                ink, medium = unpack_ink(arrays), Medium(arrays["medium"].item())
                place = (item.page, item.box, item.edits)
                signatures.append(Signature(ink, item.file, item.sha256, *place, medium))
                continue
            if document is None or (document.sha256, document.name) != (item.sha256, item.file):
                document = self.document(item.sha256, item.file)
            signatures.append(lift_again(document, item))
            cache_ink(inks, signatures[-1])
        dated = zip(signatures, numbers, strict=True)
        return [replace(each, signed_on=stored[number].signed_on) for each, number in dated]

    def document(self, sha256: str, name: str) -> Document:
        with self._database.reading() as db:
            data = documents.load(db, sha256, name)
        return Document.from_bytes(data, name)


def item_of(signature: Signature) -> Item:
    return Item(signature.name, signature.sha256, signature.page, signature.box, signature.edits)


def lift_again(document: Document, item: Item) -> Signature:
    return read_signature(document, page=item.page, box=item.box, edits=item.edits)


def cache_ink(inks: Cache, signature: Signature) -> None:
    medium = np.array(signature.medium.value)
    inks.put(_ink_key(item_of(signature)), pack_ink(signature.ink) | {"medium": medium})


def _ink_key(item: Item) -> str:
    return digest(imaging.LIFT_VERSION, item_columns(item) | {"file": None})


def digest(*values: object) -> str:
    """Names these values under this release."""
    return hashlib.sha256(to_json([__version__, *values]).encode()).hexdigest()[:32]


def parse_calibrations(texts: Iterable[tuple[str, str]]) -> dict[str, Calibration]:
    return {engine: Calibration.from_json(text) for engine, text in texts}


def calibration_in_force(engine: str, chosen: Settings, adopted: Mapping[str, str]) -> Calibration:
    own = Calibration.from_json(adopted[engine]) if engine in adopted else None
    current = own and own.is_current(engine_for(engine, chosen))
    return own if own and current else shipped_calibration(engine)


def engine_for(name: str, chosen: Settings) -> Engine[Any]:
    if name == "gmm" and chosen.gmm_components:
        return _mixture_engine(chosen.gmm_components)
    return get_engine(name)


@cache
def _mixture_engine(components: int) -> Engine[Any]:
    return create(components=components)
