"""Taking rows out of the library so that `check` still passes, and no original is left behind."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sigapp.library import audit
from sigapp.library.rows import ids
from sigapp.library.tables import SEALED, pointing_at


@contextmanager
def accounted(db: sqlite3.Connection, erased_writer: int | None = None) -> Iterator[None]:
    """Logs each sealed row that the block deletes. One entry will do for a writer's own."""
    theirs = "SELECT subject_id FROM log WHERE subject IN (?, ?) AND writer_id = ?"
    before = {table: ids(db, f"SELECT id FROM {table.name}") for table in SEALED}
    yield
    for table, row_ids in before.items():
        if gone := row_ids - ids(db, f"SELECT id FROM {table.name}"):
            for row_id in sorted(
                gone - ids(db, theirs, table.name, table.former_name, erased_writer)
            ):
                audit.record(db, "record erased", None, table.name, row_id)
    needed = " UNION ".join(
        f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL"
        for table, column in pointing_at(db, "documents")
    )
    db.execute(f"DELETE FROM documents WHERE sha256 NOT IN ({needed})")


def delete(db: sqlite3.Connection, table: str, row_ids: Iterable[int], column: str = "id") -> None:
    db.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(one,) for one in row_ids])


def drop_if_unused(db: sqlite3.Connection, table: str, row_id: int) -> None:
    """Delete a row that nothing points at, such as one that only a mistyped label gave rise to."""
    for child, column in pointing_at(db, table):
        if db.execute(f"SELECT 1 FROM {child} WHERE {column} = ?", [row_id]).fetchone():
            return
    delete(db, table, [row_id])
    audit.record(db, "unused record removed", None, table, row_id)
