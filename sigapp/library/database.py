"""Opens the library file, and hands out transactions to any thread."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import schema

OWNER_ONLY = 0o600
PATIENCE = 60.0  # seconds to wait for another program's transaction

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is held by another program; try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check the path and its permissions",
    sqlite3.SQLITE_CORRUPT: "is damaged; restore a backup",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full",
    sqlite3.SQLITE_IOERR: "could not be read or written; the disk may be full",
    sqlite3.SQLITE_NOTADB: "is not a sigapp library",
    sqlite3.SQLITE_READONLY: "is read-only",
}


class LibraryError(InputError):
    """The library itself failed, so the next item would fare no better."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of a file into one sentence. Mistakes in SQL stay what they are."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise LibraryError(f"{path} {cause}.") from error


def connect(path: Path | None, mode: str = "rw") -> sqlite3.Connection:
    """A connection that starts no transaction of its own; to memory if there is no path."""
    uri = f"{path.absolute().as_uri()}?mode={mode}" if path else "file::memory:"
    db = sqlite3.connect(
        uri, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True
    )
    db.row_factory = sqlite3.Row
    try:
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            db.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
    db.execute(f"BEGIN {kind}")
    with db:
        yield db


def insert(db: sqlite3.Connection, table: str, values: Mapping[str, object]) -> int:
    columns, marks = ", ".join(values), ", ".join("?" * len(values))
    cursor = db.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", [*values.values()])
    return cursor.lastrowid or 0


def recognise(db: sqlite3.Connection, path: Path) -> int:
    """The file's format version, 0 if it is empty. Anything else is refused, unwritten."""
    with transaction(db, "DEFERRED"):
        ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
        if not ours and path.stat().st_size:
            raise LibraryError(f"{path} is not a sigapp library.")
        version = schema.format_version(db)
    if version > len(schema.MIGRATIONS):
        raise LibraryError(
            f"{path} was written by a newer sigapp (format {version}); upgrade to open it."
        )
    return version


class Database:
    """One library file. Readers see a snapshot and never wait; writers take turns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._pool_lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._closed = False
        try:
            if not path.exists():
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    path.touch(OWNER_ONLY, exist_ok=False)
            self._bring_up_to_date()
        except OSError as error:
            raise LibraryError(f"{path} cannot be opened: {error.strerror}.") from error

    def _bring_up_to_date(self) -> None:
        with explained(self.path), closing(connect(self.path)) as db:
            if recognise(db, self.path) < len(schema.MIGRATIONS):
                self.path.chmod(OWNER_ONLY)
                with transaction(db):
                    schema.migrate(db)
            # If another program is in the way, the rollback journal is as safe until next time.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """A connection of the caller's own, outside any transaction."""
        with explained(self.path):
            with self._pool_lock:
                if self._closed:
                    raise LibraryError(f"{self.path} has been closed.")
                db = self._idle.pop() if self._idle else connect(self.path)
            try:
                yield db
            finally:
                with self._pool_lock:
                    if self._closed:
                        db.close()
                    else:
                        self._idle.append(db)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.connection() as db, transaction(db, "DEFERRED"):
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All that the block does is stored, or none of it."""
        with self._write_lock, self.connection() as db, transaction(db):
            yield db

    def refuse_as_output(self, path: Path) -> None:
        """A slip of the hand must not write over this library, or over another that is open."""
        if path.exists() and path.samefile(self.path):
            raise InputError(f"{path} is the library itself; choose another file.")
        if Path(f"{path}-wal").exists():
            raise InputError(f"{path} is a library in use; choose another file.")

    def close(self) -> None:
        with self._pool_lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()
