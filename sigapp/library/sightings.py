"""Who may have seen which result. An opinion counts as blind only if its examiner has not."""

import sqlite3
from collections.abc import Iterable

from sigapp.library.names import name_key


def add(db: sqlite3.Connection, numbers: Iterable[int], examiner: str) -> None:
    db.executemany(
        "INSERT OR IGNORE INTO sightings SELECT id, ? FROM examinations WHERE id = ?",
        [(name_key(examiner), number) for number in numbers],
    )


def add_all(db: sqlite3.Connection, examiner: str) -> None:
    query = "INSERT OR IGNORE INTO sightings SELECT id, ? FROM examinations"
    db.execute(query, [name_key(examiner)])


def has_seen(db: sqlite3.Connection, item_id: int, examiner: str) -> bool:
    """Any result on the item: an earlier attempt gives away a later one."""
    query = """SELECT 1 FROM filings JOIN sightings USING (examination_id)
        WHERE item_id = ? AND examiner_key = ?"""
    return db.execute(query, [item_id, name_key(examiner)]).fetchone() is not None
