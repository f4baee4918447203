"""Opens the library file, and hands out transactions to any thread."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sigapp.library import schema
from sigapp.library.connections import (
    LibraryError,
    address,
    beside,
    connect,
    explained,
    recognise,
    transaction,
)
from sigapp.library.locks import CONNECTED, INDEXED, OPEN, READING, WRITING, Locks
from sigapp.library.untouched import Untouched

__all__ = ["Database", "LibraryError"]

OWNER_ONLY = 0o600
_LONG_JOURNAL = 4 << 20  # bytes
# SQLite's own checkpoints would rely on its own locks.
_LIVE = ("wal_autocheckpoint = 0", f"journal_size_limit = {_LONG_JOURNAL}")


class Database:
    """One library file. Readers see a snapshot, and writers take turns.

    A library in use has a write-ahead journal. A backup or an export has none, and stays as it is
    until something is stored in it. So does any file that is opened `read_only`, or is so.
    """

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self._idle: list[tuple[sqlite3.Connection, Locks]] = []
        self._lent = 0
        self._pool_lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._closed = False
        self.live = False  # whether it has a journal; if not, it is being left as it is
        self._held = ExitStack()  # until the last connection has closed
        self._journal_held = ExitStack()  # until just before, so that it can remove the journal
        try:
            with self._explained():
                self._open(read_only)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as (db, locks), locks.held(READING), transaction(db, "DEFERRED"):
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All that the block does is stored, or none of it."""
        with self._turn_to_write() as (db, locks):
            with transaction(db):
                yield db
            with suppress(OSError, sqlite3.OperationalError):  # or else after a later write
                if beside(self.path, "-wal").stat().st_size > _LONG_JOURNAL:
                    with locks.held(READING, alone=True, wait=0):
                        db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def note(self, write: Callable[[sqlite3.Connection], object]) -> None:
        """Store a by-product of reading, unless the file is being left as it is."""
        if self.live:
            with self.writing() as db:
                write(db)

    def rewrite(self) -> None:
        """Rebuild the file and empty its journal, so that nothing deleted lingers in either."""
        folder = str(self.path.resolve().parent).replace("'", "''")
        with self._turn_to_write() as (db, locks):
            try:
                # The working copy has no name, and lies on the library's own disk.
                db.execute(f"PRAGMA temp_store_directory = '{folder}'")
                db.execute("PRAGMA temp_store = FILE")
                db.execute("VACUUM")
            finally:
                db.execute("PRAGMA temp_store_directory = ''")
                db.execute("PRAGMA temp_store = MEMORY")
            with locks.held(READING, alone=True):
                if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise TimeoutError

    def close(self) -> None:
        with self._pool_lock:
            self._closed = True
            if not self._lent:
                self._release()

    def _open(self, read_only: bool) -> None:
        if not (read_only or self.path.exists()):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(OWNER_ONLY, exist_ok=False)
        if self.path.exists() and not self.path.is_file():
            raise LibraryError(f"{self.path} cannot be opened: it is a folder or a device.")
        places = (self.path, self.path.resolve().parent)
        self._writable = not read_only and all(os.access(place, os.W_OK) for place in places)
        self._locks = self._held.enter_context(closing(self._new_locks()))
        self._locks.take(OPEN)
        if not os.path.samestat(os.fstat(self._locks.file.fileno()), self.path.stat()):
            raise LibraryError(f"{self.path} has just been restored; try again.")
        unfinished = not self.path.stat().st_size or beside(self.path, "-journal").exists()
        if self._writable and (unfinished or self._journalled()):
            self._go_live()
        else:
            untouched = Untouched(self.path, journalled=self._journalled())
            self._untouched = self._held.enter_context(closing(untouched))

    def _journalled(self) -> bool:
        """Whether the header says that the file uses a write-ahead journal."""
        self._locks.file.seek(18)
        return self._locks.file.read(1) == b"\2"

    def _go_live(self) -> None:
        with self._locks.held(WRITING, alone=True), ExitStack() as on_failure:
            if not self._journalled():
                # These belong to a library that this file has replaced, and would ruin it.
                for ending in ("-wal", "-shm"):
                    beside(self.path, ending).unlink(missing_ok=True)
            db = on_failure.enter_context(closing(connect(address(self.path), *_LIVE)))
            version = recognise(db, self.path)
            if version < len(schema.MIGRATIONS):
                self.path.chmod(OWNER_ONLY)
            if not version:
                db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            db.execute("PRAGMA journal_mode = WAL")
            schema.format_version(db)  # the first read makes the journal and its index
            index = Locks(beside(self.path, "-shm"), writable=False)
            self._journal_held.enter_context(closing(index)).take(INDEXED)
            self._journal_held.enter_context(self._locks.held(CONNECTED))
            on_failure.callback(self._journal_held.close)
            if version < len(schema.MIGRATIONS):
                with transaction(db):
                    schema.migrate(db)
            self._idle.append((db, self._new_locks()))
            on_failure.pop_all()
        self.live = True

    @contextmanager
    def _turn_to_write(self) -> Iterator[tuple[sqlite3.Connection, Locks]]:
        if not self._writable:
            raise LibraryError(f"{self.path} is read-only.")
        with (
            self._write_lock,
            self._connection(to_write=True) as (db, locks),
            locks.held(WRITING, alone=True),
        ):
            yield db, locks

    @contextmanager
    def _connection(self, *, to_write: bool = False) -> Iterator[tuple[sqlite3.Connection, Locks]]:
        with self._pool_lock, self._explained():
            if self._closed:
                raise LibraryError(f"{self.path} has been closed.")
            if not self.live and self._writable and (to_write or self._journalled()):
                self._go_live()
            live = self.live
            lent = self._idle.pop() if self._idle else self._connect()
            self._lent += 1
        try:
            with explained(self.path):
                yield lent
        finally:
            with self._pool_lock:
                self._lent -= 1
                if live:
                    self._idle.append(lent)
                else:  # it would not notice if its owner changed the file
                    _close(*lent)
                if self._closed and not self._lent:
                    self._release()

    def _connect(self) -> tuple[sqlite3.Connection, Locks]:
        db = connect(address(self.path), *_LIVE) if self.live else self._untouched.connect()
        return db, self._new_locks()

    def _new_locks(self) -> Locks:
        return Locks(self.path, writable=self._writable)

    def _release(self) -> None:
        self._journal_held.close()
        while self._idle:
            _close(*self._idle.pop())
        self._held.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with explained(self.path):
                yield
        except OSError as error:
            raise LibraryError(f"{self.path} cannot be opened: {error.strerror}.") from error


def _close(db: sqlite3.Connection, locks: Locks) -> None:
    db.close()
    locks.close()
