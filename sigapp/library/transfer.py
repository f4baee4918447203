"""Backups, and moving one writer between libraries. An export is itself a library."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import audit, integrity, schema, writers
from sigapp.library.connections import LibraryError, transaction
from sigapp.library.copying import copy_writer
from sigapp.library.database import Database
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
        copy_writer(db, writer, target, writer.name)
    database.note(lambda db: audit.record(db, "writer exported", writer.id))


def import_writer(database: Database, path: Path, name: str | None) -> WriterRecord:
    with brought(path) as export, export.reading() as source:
        found = writers.search(source, "", archived=True)
        if len(found) != 1:
            raise InputError(f"{path} holds {counted(len(found), 'writer')}; an export holds one.")
        if problems := integrity.inspect(source).problems:
            raise InputError(f"{path} fails its check: {problems[0]}")
        with database.writing() as db:
            return writers.get(db, copy_writer(source, found[0], db, name or found[0].name))


@contextmanager
def brought(path: Path) -> Iterator[Database]:
    """A backup or an export, which is only ever read."""
    with closing(Database(path, read_only=True)) as database:
        if not path.stat().st_size:
            raise InputError(f"{path} is empty.")
        yield database
