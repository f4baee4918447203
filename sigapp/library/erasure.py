"""Removing a writer so that nothing of them can be recovered from the file."""

import sqlite3

from sigapp.errors import InputError
from sigapp.library import audit, writers
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Erasure, WriterKey


def files_of(db: sqlite3.Connection, writer_id: int) -> dict[str, str]:
    """The name of each of the writer's documents, by SHA-256."""
    query = """SELECT sha256, file FROM specimens WHERE writer_id = :id
        UNION SELECT sha256, file FROM examinations WHERE writer_id = :id"""
    return dict(db.execute(query, {"id": writer_id}).fetchall())


def _other_users(db: sqlite3.Connection, sha256: str, writer_id: int) -> list[str]:
    query = """SELECT name FROM writers WHERE id != :id AND id IN (
        SELECT writer_id FROM specimens WHERE sha256 = :sha256
        UNION SELECT writer_id FROM examinations WHERE sha256 = :sha256)"""
    return [name for (name,) in db.execute(query, {"id": writer_id, "sha256": sha256})]


def preview(db: sqlite3.Connection, key: WriterKey) -> Erasure:
    writer = writers.get(db, key)
    if writer.on_hold:
        raise InputError(f"'{writer.name}' is on legal hold and cannot be erased.")

    def count(table: str) -> int:
        query = f"SELECT count(*) FROM {table} WHERE writer_id = ?"
        return int(db.execute(query, [writer.id]).fetchone()[0])

    files = files_of(db, writer.id)
    users = {sha256: _other_users(db, sha256, writer.id) for sha256 in files}
    kept = tuple((files[sha256], name) for sha256, names in users.items() for name in names)
    going = sum(not names for names in users.values())
    return Erasure(writer, count("specimens"), count("examinations"), going, kept)


def erase(database: Database, key: WriterKey) -> Erasure:
    with database.writing() as db:
        erasure = preview(db, key)
        writer_id = erasure.writer.id
        own = [sha for sha in files_of(db, writer_id) if not _other_users(db, sha, writer_id)]
        db.execute("DELETE FROM writers WHERE id = ?", [writer_id])
        db.executemany("DELETE FROM documents WHERE sha256 = ?", [(sha256,) for sha256 in own])
        db.execute("INSERT INTO unscrubbed VALUES (?)", [writer_id])
        audit.record(db, audit.ERASED, writer_id)
    try:
        scrub(database)
    except LibraryError as error:
        raise LibraryError(
            f"The writer is erased, but traces may remain until the library is next opened: {error}"
        ) from error
    return erasure


def scrub(database: Database) -> None:
    """Finish any erasure, also one that was interrupted.

    Deleting zeroes a row where it lies, but not the stale copies that earlier page splits and
    the journal hold. So the file is rewritten, and the journal emptied.
    """
    with database.reading() as db:
        pending = db.execute("SELECT writer_id FROM unscrubbed").fetchall()
    if pending and database.live:
        database.rewrite()
        with database.writing() as db:
            db.executemany("DELETE FROM unscrubbed WHERE writer_id = ?", pending)
