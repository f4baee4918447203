"""Searching the library for the writer whose signature this is meant to be."""

from __future__ import annotations  # or signatures would load the lazy imports

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched

lazy import numpy as np

from sigapp import imaging
from sigapp.errors import InputError
from sigapp.imaging.region import Box, Edit
from sigapp.library import searches, settings, writers
from sigapp.library.database import Database, LibraryError
from sigapp.progress import Progress, in_parallel, silent
from sigapp.words import counted
from sigapp.workbench.loader import Loader, digest, item_of
from sigapp.workbench.reading import read
lazy from sigapp.arrays import Floats
lazy from sigapp.imaging.document import Source
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.safeguards import SURVEY_VERSION
lazy from sigapp.writer import Writer
lazy from sigapp.writer.identifying import Identification, search, shapes_of
lazy from sigapp.writer.shapes import SHAPE_VERSION, SIZE

NO_VERDICT = "A search is no verdict, as it finds an imitation too. Verify against the writer."
_STORED_AT_ONCE = 50  # writers, so that a first search that is cancelled keeps its work
_INDEXED_ON_ENROLLING = 20
_TRIED_ON_ENROLLING = 3  # references, each against as many writers


class Searches:
    def __init__(self, database: Database, loader: Loader) -> None:
        self._database, self._loader = database, loader

    def identify(
        self,
        source: Source,
        *,
        page: int | None = None,
        box: Box | None = None,
        edits: Sequence[Edit] = (),
        progress: Progress = silent,
    ) -> list[Identification]:
        """For each signature of a file, or the one in a box. Archived writers are left out."""
        _, signatures = read(source, page, box, edits, every=True)
        shapes, _ = self._index(progress)
        found = [search(signature, shapes, self._writer, progress) for signature in signatures]

        def record(db: sqlite3.Connection) -> None:
            for one in found:
                for rank, candidate in enumerate(one.candidates, start=1):
                    if writer := writers.find(db, candidate.name):
                        item, examiner = item_of(one.signature), settings.examiner(db)
                        searches.add(db, writer.id, item, rank, one.among, examiner)

        self._database.note(record)
        return found

    def warnings(self, name: str, new: Sequence[Signature]) -> list[str]:
        """On references that were just enrolled: whether they are already another writer's."""
        shapes, left_out = self._index(silent, _INDEXED_ON_ENROLLING)
        shapes.pop(name, None)
        tried = new[:: max(len(new) // _TRIED_ON_ENROLLING, 1)][:_TRIED_ON_ENROLLING]
        found = (search(one, shapes, self._writer, silent, _TRIED_ON_ENROLLING) for one in tried)
        fitting = Counter(other for one in found for other in one.fitting) if shapes else {}
        notes = [
            f"These signatures look like those of '{other}', who is already enrolled. Check that "
            "they are filed under the right name, and that one person is not enrolled twice."
            for other in fitting
        ]
        if left_out:
            notes.append(
                f"They were not compared with {counted(left_out, 'writer')} whom no search has "
                "indexed yet. Identify any signature once to do that."
            )
        return notes

    def _writer(self, key: int | str) -> Writer:
        return self._loader.writer(self._loader.conditions(key))

    def _index(self, progress: Progress, most: int | None = None) -> tuple[dict[str, Floats], int]:
        """By name, after indexing at `most` the newest who need it; and how many more do."""
        with self._database.reading() as db:
            rows = searches.index(db, index_version())
        stored = {name: data for _, name, _, data in rows if data is not None}
        lacking = sorted(((row[0], row[1], row[2]) for row in rows if row[3] is None), reverse=True)

        def shapes(writer: tuple[int, str, str]) -> tuple[int, str, str, bytes]:
            try:
                return *writer, shapes_of(self._writer(writer[0])).astype("<f2").tobytes()
            except LibraryError:
                raise
            except InputError:  # one unreadable reference must not end every search
                return *writer, b""

        made = in_parallel(shapes, lacking[:most], "Indexing the writers", progress)
        for some in batched(made, _STORED_AT_ONCE, strict=False):
            stored |= {name: data for _, name, _, data in some}
            if self._database.live:
                with suppress(LibraryError), self._database.writing() as db:
                    for writer_id, _, key, data in some:
                        searches.store_shapes(db, writer_id, key, data)
        arrays = {
            name: np.frombuffer(data, "<f2").reshape(-1, SIZE)
            for name, data in stored.items()
            if data
        }
        return arrays, len(lacking) - len(lacking[:most])


def index_version() -> str:
    return digest(SHAPE_VERSION, SURVEY_VERSION, imaging.LIFT_VERSION)


def search_note(rank: int, among: int) -> str:
    return (
        f"This writer was suggested by a search: candidate {rank} of {counted(among, 'writer')}. "
        "Some likeness is therefore to be expected, and the ratio does not allow for that."
    )


def outcome_of(found: Identification) -> str:
    if found.match is not None:
        return f"It is meant to be the signature of {found.match}."
    if found.fitting:
        return f"It fits both {' and '.join(found.fitting)}."
    return f"It is no clear match among {counted(found.among, 'writer')}."
