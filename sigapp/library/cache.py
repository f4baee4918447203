"""What can be rebuilt from a writer's originals: their lifted inks and their models."""

import io
import sqlite3
import zipfile
import zlib
from contextlib import suppress

import numpy as np

from sigapp.arrays import Arrays
from sigapp.library import writers
from sigapp.library.database import Database, LibraryError

MODELS_KEPT = 8  # for each writer; older ones belong to other references or other releases


class Cache:
    """One kind of a writer's derived arrays. Losing any of it costs only time.

    Without a writer it holds what it is given until `adopt`, so that an enrolment can train
    first and then store everything in one transaction.
    """

    def __init__(
        self, database: Database, kind: str, writer_id: int | None, kept: int | None = None
    ) -> None:
        self._database, self._kind, self._writer_id, self._kept = database, kind, writer_id, kept
        self._waiting: dict[str, bytes] = {}

    def get(self, key: str) -> Arrays | None:
        with self._database.reading() as db:
            query = "SELECT data FROM cache WHERE writer_id = ? AND kind = ? AND key = ?"
            row = db.execute(query, [self._writer_id, self._kind, key]).fetchone()
        if row is None:
            return None
        try:
            with np.load(io.BytesIO(row["data"]), allow_pickle=False) as archive:
                return dict(archive)
        except ValueError, EOFError, OSError, zipfile.BadZipFile, zlib.error:
            return None

    def put(self, key: str, arrays: Arrays) -> None:
        data = _npz(arrays)
        if self._writer_id is None:
            self._waiting[key] = data
        elif self._database.live:
            with suppress(LibraryError), self._database.writing() as db:
                if writers.find(db, self._writer_id):  # unless erased meanwhile
                    self._store(db, key, data)

    def adopt(self, db: sqlite3.Connection, writer_id: int) -> None:
        self._writer_id = writer_id
        while self._waiting:
            self._store(db, *self._waiting.popitem())

    def _store(self, db: sqlite3.Connection, key: str, data: bytes) -> None:
        db.execute(
            "INSERT OR REPLACE INTO cache (writer_id, kind, key, data) VALUES (?, ?, ?, ?)",
            [self._writer_id, self._kind, key, data],
        )
        if self._kept:
            db.execute(
                """DELETE FROM cache WHERE id IN (SELECT id FROM cache
                WHERE writer_id = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                [self._writer_id, self._kind, self._kept],
            )


def _npz(arrays: Arrays) -> bytes:
    """As `numpy.savez_compressed`, which has no setting for zlib's far quicker lowest level."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()
