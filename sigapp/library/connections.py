"""Connecting to a library file, and what its failures mean."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import schema
from sigapp.library.locks import PATIENCE

COMPANIONS = ("-wal", "-journal", "-shm")

_ALWAYS = (
    *("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL", "temp_store = MEMORY"),
    "fullfsync = ON",  # on macOS, a plain sync leaves the data in the disk's own cache
)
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
    except TimeoutError as error:
        raise LibraryError(f"{path} {_CAUSES[sqlite3.SQLITE_BUSY]}.") from error
    except sqlite3.Error as error:
        if not (cause := cause_of(error)):
            raise
        raise LibraryError(f"{path} {cause}.") from error


def cause_of(error: Exception) -> str | None:
    """What is wrong with the file, if that is what the error means."""
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def address(path: Path, options: str = "mode=rw") -> str:
    # SQLite takes no host, so a Windows share goes into the path: file:////server/share.
    return f"{re.sub('^file://(?!/)', 'file:////', path.absolute().as_uri())}?{options}"


def beside(path: Path, ending: str) -> Path:
    """One of the `COMPANIONS` that SQLite keeps next to a library."""
    return Path(f"{path.resolve()}{ending}")


def connect(uri: str, *pragmas: str) -> sqlite3.Connection:
    """A connection that starts no transaction of its own, and uses no temporary folder."""
    db = sqlite3.connect(
        uri, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True
    )
    db.row_factory = sqlite3.Row
    try:
        for pragma in (*pragmas, *_ALWAYS):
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
