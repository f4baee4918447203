"""Checks the file, the log's chain, every sealed record and every original's hash."""

import sqlite3
from collections.abc import Iterator

from sigapp.errors import InputError
from sigapp.library import audit, documents
from sigapp.library.records import Inspection
from sigapp.library.rows import stored_in
from sigapp.library.tables import SEALED
from sigapp.progress import Progress, silent

_NOUNS = {table.name: table.noun for table in SEALED}


def inspect(db: sqlite3.Connection, progress: Progress = silent) -> Inspection:
    progress("Checking the file", 0, 1)
    hashes = [sha256 for (sha256,) in db.execute("SELECT sha256 FROM documents")]
    problems = [*_structure(db), *_chain(db), *_seals(db)]
    for done, sha256 in enumerate(hashes):
        progress("Checking the originals", done, len(hashes))
        try:
            documents.load(db, sha256, f"document {sha256[:12]}")
        except InputError as error:
            problems.append(str(error))
    query = f"SELECT number, hash FROM {stored_in(db)}.log ORDER BY number DESC LIMIT 1"
    last = db.execute(query).fetchone()
    entries, head = last or (0, "")
    return Inspection(tuple(problems), len(hashes), entries, head)


def _structure(db: sqlite3.Connection) -> Iterator[str]:
    for (finding,) in db.execute("PRAGMA integrity_check"):
        if finding != "ok":
            yield f"The file is damaged: {finding}."
    for table, row_id, parent, _ in db.execute("PRAGMA foreign_key_check"):
        yield f"{_NOUNS.get(table, table)} {row_id} needs a row of '{parent}' that is missing."
    if db.execute("SELECT 1 FROM unscrubbed").fetchone():
        yield "An erasure is unfinished: close other programs, free disk space, and check again."


def _chain(db: sqlite3.Connection) -> Iterator[str]:
    previous = ""
    for entry in db.execute("SELECT * FROM log ORDER BY number"):
        if audit.link(previous, entry) != entry["hash"]:
            yield f"The audit log is broken at entry {entry['number']}."
        previous = entry["hash"]


def _seals(db: sqlite3.Connection) -> Iterator[str]:
    for table, noun, former_name in ((one.name, one.noun, one.former_name) for one in SEALED):
        latest = db.execute(
            """SELECT max(number), subject_id, writer_id, seal FROM log
            WHERE subject IN (?, ?) AND coalesce(writer_id, 0) NOT IN (
                SELECT writer_id FROM log WHERE action = ?)
            GROUP BY subject_id""",
            [table, former_name, audit.ERASED],
        )
        unlogged = {row_id for (row_id,) in db.execute(f"SELECT id FROM {table}")}
        for _, row_id, writer_id, sealed in latest:
            unlogged.discard(row_id)
            found = audit.seal(db, writer_id, table, row_id)
            if found != sealed:
                yield f"{noun} {row_id} has been {'altered' if found else 'removed'}."
        for row_id in sorted(unlogged):
            yield f"{noun} {row_id} is not in the audit log."
