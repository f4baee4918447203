"""The append-only log. Each entry hashes the one before it and seals the row it is about.

A seal is keyed with the writer's own secret, which goes when they are erased. What is left of
them in the log is a number, and seals that no guess at a name or a scan can be tested against.
A row that belongs to no one writer holds a random salt, to the same end.
"""

import getpass
import hashlib
import hmac
import json
import secrets
import sqlite3
from datetime import datetime

from sigapp.library.columns import now
from sigapp.library.names import storable
from sigapp.library.records import LogEntry
from sigapp.library.rows import Columns, insert, stored_in, update

ERASED = "writer erased"
_CHAINED = ("number", "time", "actor", "action", "writer_id", "subject", "subject_id", "seal")


def login_name() -> str:
    try:
        return storable(getpass.getuser())
    except KeyError, OSError:  # an account without a name, as in some containers
        return "unknown"


def record(
    db: sqlite3.Connection,
    action: str,
    writer_id: int | None = None,
    subject: str | None = None,
    subject_id: int | None = None,
) -> None:
    """Log `action`, sealing row `subject_id` of table `subject` as it now stands."""
    last = db.execute("SELECT number, hash FROM log ORDER BY number DESC LIMIT 1").fetchone()
    number, previous = last or (0, "")
    sealed = seal(db, writer_id, subject, subject_id) if subject else None
    values = (number + 1, now(), login_name(), action, writer_id, subject, subject_id, sealed)
    entry = dict(zip(_CHAINED, values, strict=True))
    insert(db, "log", entry | {"hash": link(previous, entry)})


def add(
    db: sqlite3.Connection, action: str, table: str, row: Columns, writer_id: int | None = None
) -> int:
    """Store a new row and seal it. Without a writer, the table needs a `salt` column."""
    salt = {"salt": secrets.token_bytes(16)} if writer_id is None else {}
    row_id = insert(db, table, {**row, **salt})
    record(db, action, writer_id, table, row_id)
    return row_id


def change(
    db: sqlite3.Connection,
    action: str,
    table: str,
    row_id: int,
    row: Columns,
    writer_id: int | None = None,
) -> None:
    """Change a row and seal it anew."""
    update(db, table, row_id, row)
    record(db, action, writer_id, table, row_id)


def link(previous: str, entry: sqlite3.Row | dict[str, str | int | None]) -> str:
    text = json.dumps([previous, *(entry[column] for column in _CHAINED)], default=bytes.hex)
    return hashlib.sha256(text.encode()).hexdigest()


def seal(
    db: sqlite3.Connection, writer_id: int | None, table: str, row_id: int | None
) -> str | None:
    """None if there is no such row."""
    row = db.execute(f"SELECT * FROM {table} WHERE id = ?", [row_id]).fetchone()
    if row is None:
        return None
    owner = db.execute("SELECT secret FROM writers WHERE id = ?", [writer_id]).fetchone()
    filled = {column: value for column, value in dict(row).items() if value is not None}
    text = json.dumps(filled, sort_keys=True, default=bytes.hex)
    return hmac.new(owner["secret"] if owner else b"", text.encode(), "sha256").hexdigest()


def entries(db: sqlite3.Connection, limit: int | None) -> list[LogEntry]:
    """Newest first. What a migration in memory has added is not among them, as it is not kept."""
    rows = db.execute(
        f"SELECT number, time, actor, action, writer_id, hash FROM {stored_in(db)}.log "
        "ORDER BY number DESC LIMIT ?",
        [limit or -1],
    )
    return [LogEntry(number, datetime.fromisoformat(time), *rest) for number, time, *rest in rows]
