"""Backups, and moving one writer between libraries. An export is itself a library."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sigapp.engines import ENGINES
from sigapp.errors import InputError
from sigapp.library import (
    audit,
    cases,
    corrections,
    entries,
    examinations,
    exhibits,
    holdings,
    integrity,
    references,
    reports,
    schema,
    writers,
)
from sigapp.library.connections import LibraryError, cause_of, transaction
from sigapp.library.copying import copy_writer
from sigapp.library.database import Database
from sigapp.library.files import new_library
from sigapp.library.records import WriterKey, WriterRecord
from sigapp.library.rows import stored_in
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
        with _legible(path):
            found = writers.search(source, "", archived=True)
            if len(found) != 1:
                held = counted(len(found), "writer")
                raise InputError(f"{path} holds {held}; an export holds one.")
            if problems := integrity.inspect(source).problems:
                raise InputError(f"{path} fails its check: {problems[0]}")
        with database.writing() as db, _legible(path):
            writer_id = copy_writer(source, found[0], db, name or found[0].name)
            _read_back(db, writer_id)
            return writers.get(db, writer_id)


def _read_back(db: sqlite3.Connection, writer_id: int) -> None:
    """A seal shows only that a record is as its program wrote it. One bad one would spoil lists."""
    known = {reference.number for reference in references.of(db, writer_id)}
    for record in examinations.select(db, writer_id=writer_id):
        dates = record.reference_dates or record.references
        if not set(record.used) <= set(record.references) <= known or len(dates) != len(
            record.references
        ):
            raise ValueError("an examination's references do not match")
        if record.finding.engine not in ENGINES or not math.isfinite(record.finding.log10_lr):
            raise ValueError("a result is of no known kind")
        if entry := entries.of_examination(db, record):
            entries.get(db, entry)
            entries.decisions(db, entry)
    held = holdings.of(db, writer_id)
    corrections.of(db, "writer", writer_id)
    for case_id in held.cases:
        cases.get(db, case_id)
        corrections.of(db, "case", case_id)
        reports.of(db, case_id)
    for exhibit_id in held.exhibits:
        exhibits.get(db, exhibit_id)
        corrections.of(db, "exhibit", exhibit_id)


@contextmanager
def _legible(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        sqlite3.Error,
    ) as error:
        if isinstance(error, InputError) or cause_of(error):
            raise
        raise InputError(f"{path} holds a record that cannot be read: {error}.") from error


@contextmanager
def brought(path: Path) -> Iterator[Database]:
    """A backup or an export, which is only ever read."""
    with closing(Database(path, read_only=True)) as database:
        if not path.stat().st_size:
            raise InputError(f"{path} is empty.")
        yield database
