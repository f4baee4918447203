"""Finds the earlier examinations of a questioned signature's very strokes."""

import sqlite3
from contextlib import closing
from functools import lru_cache
from itertools import islice

import numpy as np

from sigapp.library import examinations
from sigapp.library.columns import read_item
from sigapp.library.records import Examination, Item
from sigapp.library.rows import insert
from sigapp.safeguards.copies import Fingerprint, is_copy, shortlist

RECENT = 10_000
"""All of the writer's own examinations are searched, and at least this many of anyone's."""


def store(db: sqlite3.Connection, examination: int, fingerprint: Fingerprint) -> None:
    key = fingerprint.key.astype("<f4").tobytes()
    insert(db, "fingerprint_keys", {"examination_id": examination, "key": key})
    insert(db, "fingerprints", {"examination_id": examination, "data": fingerprint.to_bytes()})


class FingerprintIndex:
    """The keys in memory, topped up from the file at each search.

    Search inside the transaction that stores the examination. Then no two copies can miss each
    other, whichever threads or programs examine them, and the index needs no lock of its own.
    """

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._numbers = np.empty(0, np.int64)
        self._keys = np.empty((0, 0), np.float32)
        self._count = 0
        self._floor: int | None = None  # up to this number, only some writers' keys are loaded
        self._newest = 0
        self._whole_writers: set[int] = set()
        self._parsed = lru_cache(256)(Fingerprint.from_bytes)  # each keeps what it has worked out

    def matches(
        self, db: sqlite3.Connection, writer_id: int, item: Item, fingerprint: Fingerprint
    ) -> list[Examination]:
        """Oldest first, the examinations of the same strokes that came before the item's first."""
        self._top_up(db, writer_id, len(fingerprint.key))
        numbers, keys = self._numbers[: self._count], self._keys[: self._count]
        if first := first_examined(db, item):
            # Examining it again must not turn an original into a copy of its own later copies.
            numbers, keys = numbers[numbers < first], keys[numbers < first]
        if not len(numbers):
            return []
        found = []
        for number in sorted(numbers[shortlist(fingerprint.key, keys)].tolist()):
            query = """SELECT data FROM fingerprint_keys LEFT JOIN fingerprints
                USING (examination_id) WHERE examination_id = ?"""
            row = db.execute(query, [number]).fetchone()
            if row is None:  # erased since its key was loaded, and crowding the shortlist
                self._forget()
                return self.matches(db, writer_id, item, fingerprint)
            if row["data"] and is_copy(fingerprint, self._parsed(row["data"])):
                found.append(examinations.get(db, number))
        return found

    def _top_up(self, db: sqlite3.Connection, writer_id: int, width: int) -> None:
        if self._floor is None:
            (last,) = db.execute("SELECT max(examination_id) FROM fingerprint_keys").fetchone()
            self._floor = self._newest = max((last or 0) - RECENT, 0)
        select = "SELECT examination_id, key FROM fingerprint_keys"
        if writer_id not in self._whole_writers:
            own = "JOIN examinations ON id = examination_id WHERE writer_id = ? AND id <= ?"
            self._append(db.execute(f"{select} {own}", [writer_id, self._floor]), width)
            self._whole_writers.add(writer_id)
        self._append(db.execute(f"{select} WHERE examination_id > ?", [self._newest]), width)

    def _append(self, rows: sqlite3.Cursor, width: int) -> None:
        # A key of another size was made by another release, and cannot be compared.
        comparable = (row for row in rows if len(row["key"]) == 4 * width)
        while some := list(islice(comparable, 1024)):
            numbers, keys = zip(*some, strict=True)
            start, end = self._count, self._count + len(some)
            if end > len(self._numbers):
                self._numbers = np.resize(self._numbers, 2 * end)
                grown = np.empty((2 * end, width), np.float32)
                grown[:start] = self._keys[:start].reshape(start, width)
                self._keys = grown
            self._numbers[start:end] = numbers
            self._keys[start:end] = np.frombuffer(b"".join(keys), "<f4").reshape(-1, width)
            self._count, self._newest = end, max(self._newest, *numbers)


def first_examined(db: sqlite3.Connection, item: Item) -> int | None:
    query = "SELECT * FROM examinations WHERE sha256 = ? AND page = ? ORDER BY id"
    with closing(db.execute(query, [item.sha256, int(item.page)])) as rows:
        return next((row["id"] for row in rows if item.same_signature(read_item(row))), None)
