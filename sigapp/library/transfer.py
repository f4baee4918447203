"""Backups, and moving one writer between libraries. An export is itself a library."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import audit, documents, integrity, schema, writers
from sigapp.library.connections import LibraryError, insert, transaction
from sigapp.library.database import Database
from sigapp.library.erasure import files_of
from sigapp.library.files import new_library
from sigapp.library.records import WriterKey, WriterRecord
from sigapp.library.untouched import stored_in
from sigapp.progress import Progress
from sigapp.words import counted

_PAGES_A_STEP = 4096


def backup(database: Database, path: Path, progress: Progress) -> None:
    with new_library(path) as target:
        copy_all(database, target, progress)
    # A full disk is a reason to make a backup, and must not make it look failed.
    with suppress(LibraryError):
        database.note(lambda db: audit.record(db, "backup made"))


def copy_all(database: Database, target: sqlite3.Connection, progress: Progress) -> None:
    def report(status: int, remaining: int, total: int) -> None:
        progress("Copying the library", total - remaining, total)

    with database.reading() as db:
        # The first read pins a snapshot, so that others' writing does not restart the copy.
        schema.format_version(db)
        db.backup(target, pages=_PAGES_A_STEP, progress=report, name=stored_in(db))


def export_writer(database: Database, key: WriterKey, path: Path) -> None:
    with database.reading() as db, new_library(path) as target, transaction(target):
        writer = writers.get(db, key)
        schema.migrate(target)
        _copy_writer(db, writer, target, writer.name)
    database.note(lambda db: audit.record(db, "writer exported", writer.id))


def import_writer(database: Database, path: Path, name: str | None) -> WriterRecord:
    with brought(path) as export, export.reading() as source:
        found = writers.search(source, "", archived=True)
        if len(found) != 1:
            raise InputError(f"{path} holds {counted(len(found), 'writer')}; an export holds one.")
        if problems := integrity.inspect(source).problems:
            raise InputError(f"{path} fails its check: {problems[0]}")
        with database.writing() as db:
            return writers.get(db, _copy_writer(source, found[0], db, name or found[0].name))


@contextmanager
def brought(path: Path) -> Iterator[Database]:
    """A backup or an export, which is only ever read."""
    with closing(Database(path, read_only=True)) as database:
        if not path.stat().st_size:
            raise InputError(f"{path} is empty.")
        yield database


def _copy_writer(
    source: sqlite3.Connection, writer: WriterRecord, target: sqlite3.Connection, name: str
) -> int:
    writer_id = writers.create(target, name, writer.synthetic)
    state = {"archived": writer.archived, "on_hold": writer.on_hold}
    writers.update(target, writer_id, "writer transferred", **state)

    def rows(table: str, column: str, value: int) -> sqlite3.Cursor:
        return source.execute(f"SELECT * FROM {table} WHERE {column} = ? ORDER BY rowid", [value])

    def copy(table: str, row: sqlite3.Row, **changes: object) -> int:
        # The target names the columns, so that no text from the other file becomes SQL.
        columns = [column["name"] for column in target.execute(f"PRAGMA table_info({table})")]
        values = {column: row[column] for column in columns if column != "id"}
        row_id = insert(target, table, values | changes)
        if "id" in columns:
            audit.record(target, "record transferred", writer_id, table, row_id)
        return row_id

    for sha256, file in files_of(source, writer.id).items():
        documents.store(target, sha256, documents.load(source, sha256, file))
    for row in rows("specimens", "writer_id", writer.id):
        copy("specimens", row, writer_id=writer_id)
    for row in rows("examinations", "writer_id", writer.id):
        first_number = row["imported_as"] or row["id"]
        number = copy("examinations", row, writer_id=writer_id, job=None, imported_as=first_number)
        for table in ("second_opinions", "opinions", "fingerprint_keys", "fingerprints"):
            for attached in rows(table, "examination_id", row["id"]):
                copy(table, attached, examination_id=number)
    return writer_id
