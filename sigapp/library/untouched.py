"""Reading a library without changing a byte of it, or making a file beside it."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from sigapp.library import schema
from sigapp.library.connections import address, beside, connect, recognise, transaction

_UNLOCKED = "win32-none" if sys.platform == "win32" else "unix-none"
_BULKY = ("documents", "cache")  # no migration may change these


class Untouched:
    """A backup, an export or a read-only library, as if it had the current format.

    An older format's records are migrated in memory, while its scans stay in the file.
    """

    def __init__(self, path: Path, *, journalled: bool) -> None:
        self._pragmas: tuple[str, ...] = ()
        if not (journalled and beside(path, "-wal").exists()):
            self._file = address(path, "immutable=1")
        elif beside(path, "-shm").exists():
            self._file = address(path, "mode=ro&readonly_shm=1")
        else:  # this way SQLite keeps its index of the journal in memory
            self._file = address(path, f"mode=ro&vfs={_UNLOCKED}")
            self._pragmas = ("locking_mode = EXCLUSIVE",)
        self._records: sqlite3.Connection | None = None  # keeps the migrated ones alive
        self._memory = f"file:/{uuid4().hex}?vfs=memdb"
        with closing(self.connect()) as db:
            self.format = recognise(db, path)
        if self.format < len(schema.MIGRATIONS):
            self._records = self._migrated()

    def connect(self) -> sqlite3.Connection:
        db = connect(self._memory if self._records else self._file, *self._pragmas)
        db.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE)
        if self._records and self.format:
            self._attach(db)
            for table in _BULKY:
                db.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM file.{table}")
        return db

    def close(self) -> None:
        if self._records:
            self._records.close()

    def _attach(self, db: sqlite3.Connection) -> None:
        vfs = "" if "vfs=" in self._file else f"&vfs={_UNLOCKED.removesuffix('-none')}"
        db.execute("ATTACH ? AS file", [self._file + vfs])  # or it would inherit memory's

    def _migrated(self) -> sqlite3.Connection:
        db = connect(self._memory, *self._pragmas)
        try:
            for step in schema.MIGRATIONS[: self.format]:
                step(db)
            db.execute(f"PRAGMA user_version = {self.format}")
            db.execute("PRAGMA foreign_keys = OFF")  # a broken record is for `check` to report
            self._attach(db)
            with transaction(db, "DEFERRED"):
                tables = db.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'")
                for (table,) in sorted(map(tuple, tables), key=lambda row: "sqlite_" in row[0]):
                    _copy_records(db, table)
            db.execute("DETACH file")
            db.execute("PRAGMA foreign_keys = ON")
            with transaction(db):
                schema.migrate(db)
            db.execute("PRAGMA locking_mode = NORMAL")
            schema.format_version(db)  # the next read lets go of an exclusive lock
        except BaseException:
            db.close()
            raise
        return db


def _copy_records(db: sqlite3.Connection, table: str) -> None:
    if table == "sqlite_sequence":  # comes last, as the other tables' rows add to it
        db.execute("DELETE FROM main.sqlite_sequence")
    if table != "cache":
        columns = "sha256, x''" if table == "documents" else "*"
        db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM file.{table}")
