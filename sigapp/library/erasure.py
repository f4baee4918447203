"""Removing a writer or a case so that nothing of it can be recovered from the file."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from sigapp.errors import InputError
from sigapp.library import audit, cases, holdings, removal, writers
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import CaseKey, Erasure, WriterKey, WriterRecord
from sigapp.library.rows import ids
from sigapp.library.tables import TABLES

# Whatever needs an original, with the name of the writer or case that it belongs to.
_OF_WRITER = "SELECT t.id, file, sha256, name FROM {} t JOIN writers ON writers.id = writer_id"
_USERS = {
    "known_signatures": _OF_WRITER.format("known_signatures"),
    "examinations": _OF_WRITER.format("examinations"),
    "scans": """SELECT t.id, file, sha256, 'case ' || number AS name FROM scans t
        JOIN exhibits ON exhibits.id = exhibit_id JOIN cases ON cases.id = case_id""",
}


@dataclass(frozen=True)
class Plan:
    erasure: Erasure
    rows: dict[str, set[int]]  # by table, in the order in which they can go
    touched: set[int]  # the cases that lose anything


def of_writer(db: sqlite3.Connection, key: WriterKey) -> Plan:
    writer = writers.get(db, key)
    if writer.on_hold:
        raise InputError(f"'{writer.name}' is on legal hold and cannot be erased.")
    held = holdings.of(db, writer.id)
    for case_id in held.cases & ids(db, "SELECT id FROM cases WHERE on_hold"):
        number = cases.get(db, case_id).number
        raise InputError(f"'{writer.name}' is in case '{number}', which is on legal hold.")
    rows = {
        table: ids(db, f"SELECT id FROM {table} WHERE writer_id = ?", writer.id)
        for table in ("known_signatures", "examinations")
    }
    rows |= {"exhibits": held.own_exhibits, "cases": held.own_cases, "writers": {writer.id}}
    return Plan(_erasure(db, writer, rows), rows, held.cases)


def of_case(db: sqlite3.Connection, key: CaseKey) -> Plan:
    case = cases.get(db, key)
    if case.on_hold:
        raise InputError(f"Case '{case.number}' is on legal hold and cannot be erased.")
    filed = f"SELECT examination_id FROM {cases.FILED} WHERE case_id = ?"
    on_hold = f"""SELECT name FROM writers WHERE on_hold
        AND id IN (SELECT writer_id FROM examinations WHERE id IN ({filed}))"""
    for (name,) in db.execute(on_hold, [case.id]).fetchall():
        raise InputError(f"Case '{case.number}' concerns '{name}', who is on legal hold.")
    rows = {
        "known_signatures": set(),
        "examinations": ids(db, filed, case.id),
        "exhibits": ids(db, "SELECT id FROM exhibits WHERE case_id = ?", case.id),
        "cases": {case.id},
    }
    return Plan(_erasure(db, None, rows), rows, {case.id})


def _erasure(
    db: sqlite3.Connection, writer: WriterRecord | None, rows: dict[str, set[int]]
) -> Erasure:
    of_exhibit = "SELECT id FROM scans WHERE exhibit_id = ?"
    going = rows | {"scans": {s for one in rows["exhibits"] for s in ids(db, of_exhibit, one)}}
    files = {
        row["sha256"]: row["file"]
        for table, query in _USERS.items()
        for row_id in sorted(going[table])
        for row in db.execute(f"{query} WHERE t.id = ?", [row_id])
    }
    kept = {
        (sha256, row["name"]): None
        for sha256 in files
        for table, query in _USERS.items()
        for row in db.execute(f"{query} WHERE sha256 = ?", [sha256])
        if row["id"] not in going[table]
    }
    return Erasure(
        writer,
        cases=tuple(cases.get(db, case_id).number for case_id in sorted(rows["cases"])),
        references=len(rows["known_signatures"]),
        exhibits=len(rows["exhibits"]),
        examinations=len(rows["examinations"]),
        documents=len(files.keys() - {sha256 for sha256, _ in kept}),
        kept=tuple((files[sha256], name) for sha256, name in kept),
    )


def erase(database: Database, planned: Callable[[sqlite3.Connection], Plan]) -> Erasure:
    with database.writing() as db:
        plan = planned(db)
        erasure = plan.erasure
        writer_id = erasure.writer.id if erasure.writer else None
        with removal.accounted(db, writer_id):
            for table, row_ids in plan.rows.items():
                removal.delete(db, table, row_ids)
            for table in (table.name for table in TABLES if table.shows_case):
                removal.delete(db, table, plan.touched, "case_id")
        # Any number will do that no other erasure has, so a case's is made negative.
        db.execute("INSERT INTO unscrubbed VALUES (?)", [writer_id or -min(plan.touched)])
        audit.record(db, audit.ERASED if writer_id else "case erased", writer_id)
    try:
        scrub(database)
    except LibraryError as error:
        raise LibraryError(
            f"The erasure is made, but traces may remain until the library is next opened: {error}"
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
