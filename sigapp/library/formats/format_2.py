"""Format 2: cases, exhibits and scans are records, and examinations are filed under them."""

import json
import re
import sqlite3
from contextlib import suppress

from sigapp.library import audit
from sigapp.library.columns import read_item
from sigapp.library.formats import format_2_queue
from sigapp.library.formats.format_1 import ABOUT, OWNED, forbid
from sigapp.library.names import name_key, search_key, tidied
from sigapp.library.records import Item
from sigapp.library.rows import insert

_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
_SALTED = f"{_ID}, salt BLOB NOT NULL"  # for rows that no writer owns: see `audit.add`
_TEXT = "TEXT NOT NULL DEFAULT ''"


def _of(column: str, table: str) -> str:
    return f"{column} INTEGER REFERENCES {table} ON DELETE CASCADE"


_CHANGES = f"""
ALTER TABLE specimens RENAME TO known_signatures;
ALTER TABLE second_opinions RENAME TO engine_findings;
ALTER TABLE known_signatures ADD COLUMN kind TEXT;
ALTER TABLE examinations ADD COLUMN signed_on TEXT;
ALTER TABLE examinations ADD COLUMN reference_dates TEXT;
ALTER TABLE opinions ADD COLUMN grade TEXT;
ALTER TABLE opinions ADD COLUMN cause TEXT;
DROP INDEX examinations_by_case;
CREATE TABLE cases (
    {_SALTED}, number TEXT NOT NULL, number_key TEXT NOT NULL UNIQUE, search_key TEXT NOT NULL,
    opened TEXT NOT NULL, title {_TEXT}, requester {_TEXT}, question {_TEXT}, notes {_TEXT},
    status TEXT NOT NULL DEFAULT 'open', on_hold INTEGER NOT NULL DEFAULT 0);
CREATE TABLE exhibits (
    {_SALTED}, {_of("case_id", "cases")} NOT NULL, label TEXT NOT NULL, label_key TEXT,
    description {_TEXT}, dated {_TEXT}, nature {_TEXT}, received_from {_TEXT},
    received_on {_TEXT}, UNIQUE (case_id, label_key));
CREATE TABLE scans (
    {_SALTED}, {_of("exhibit_id", "exhibits")} NOT NULL, file TEXT NOT NULL,
    sha256 TEXT NOT NULL REFERENCES documents (sha256), added TEXT NOT NULL,
    UNIQUE (exhibit_id, sha256));
CREATE TABLE items ({_ID}, {OWNED});
CREATE TABLE filings (
    {_ID}, {ABOUT} UNIQUE, {_of("item_id", "items")} NOT NULL,
    scan_id INTEGER REFERENCES scans, voided TEXT);
CREATE TABLE copies ({_ID}, {ABOUT}, {_of("original_id", "examinations")} NOT NULL);
CREATE TABLE corrections (
    {_SALTED}, {_of("writer_id", "writers")}, {_of("case_id", "cases")},
    {_of("exhibit_id", "exhibits")}, {_of("examination_id", "examinations")},
    field TEXT NOT NULL, was TEXT NOT NULL, became TEXT NOT NULL, reason TEXT NOT NULL,
    examiner TEXT NOT NULL, made TEXT NOT NULL);
CREATE TABLE worksheets (
    {_ID}, {ABOUT}, examiner TEXT NOT NULL, examiner_key TEXT NOT NULL, saved TEXT NOT NULL,
    content TEXT NOT NULL);
CREATE TABLE reviews (
    {_ID}, {ABOUT}, outcome TEXT NOT NULL, text TEXT NOT NULL, examiner TEXT NOT NULL,
    recorded TEXT NOT NULL, opinions INTEGER NOT NULL);
CREATE TABLE reports (
    {_SALTED}, {_of("case_id", "cases")} NOT NULL, number INTEGER NOT NULL, issued TEXT NOT NULL,
    examiner TEXT NOT NULL, log_hash TEXT NOT NULL, pdf BLOB NOT NULL);
CREATE TABLE sightings ({ABOUT}, examiner_key TEXT NOT NULL, UNIQUE (examination_id, examiner_key));
CREATE TABLE drafts (
    {_of("case_id", "cases")}, {_of("exhibit_id", "exhibits")},
    {_of("examination_id", "examinations")}, examiner_key TEXT NOT NULL, name TEXT NOT NULL,
    value TEXT NOT NULL)
"""
_INDEXED = {
    "scans": ("sha256",),
    "items": ("writer_id",),
    "filings": ("item_id", "scan_id"),
    "copies": ("examination_id", "original_id"),
    "corrections": ("writer_id", "case_id", "exhibit_id", "examination_id"),
    "worksheets": ("examination_id",),
    "reviews": ("examination_id",),
    "reports": ("case_id",),
    "drafts": ("case_id", "exhibit_id", "examination_id"),
}
_NEVER_CHANGED = ("scans", "copies", "corrections", "worksheets", "reviews", "reports")

_ACTION = "record migrated"
_COPY_NOTE = re.compile(r"\(examination (\d+) of \d{4}-\d\d-\d\d\), so it shows nothing")


def apply(db: sqlite3.Connection) -> None:
    for statement in _CHANGES.split(";"):
        db.execute(statement)
    for table, columns in _INDEXED.items():
        for column in columns:
            db.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
    for table in _NEVER_CHANGED:
        forbid(db, "UPDATE", table)
    format_2_queue.apply(db)
    _file_examinations(db)


def _file_examinations(db: sqlite3.Connection) -> None:
    """Their own rows stay as they are, and so do their seals."""
    places: dict[tuple[int, str], list[tuple[Item, int]]] = {}
    filed: dict[int, tuple[sqlite3.Row, int | None, int]] = {}  # with its exhibit and its item
    # One whose writer or scan has been taken out behind the program's back is left to `check`.
    query = """SELECT * FROM examinations WHERE writer_id IN (SELECT id FROM writers)
        AND sha256 IN (SELECT sha256 FROM documents) ORDER BY id"""
    for row in db.execute(query):
        number, writer_id = row["id"], row["writer_id"]
        exhibit_id, scan_id = _file_scan(db, row) if name_key(row["case_number"]) else (None, None)
        item_id, original = None, None
        earlier = places.setdefault((writer_id, row["sha256"]), [])
        with suppress(ValueError, TypeError, LookupError):  # and so is one that is garbled
            place = read_item(row)
            item_id = next((id for other, id in earlier if place.same_signature(other)), None)
            named = _COPY_NOTE.search(json.loads(row["finding"])["notes"][0])
            original = filed[int(named[1])] if named and not row["imported_as"] else None
        if original and exhibit_id and original[1] == exhibit_id:
            first = original[0]
            if first["sha256"] != row["sha256"]:  # another scan, which format 1 took for a copy
                item_id = original[2] if first["writer_id"] == writer_id else item_id
                original = None
        item_id = item_id or insert(db, "items", {"writer_id": writer_id})
        with suppress(ValueError, TypeError):
            earlier.append((read_item(row), item_id))
        filed[number] = row, exhibit_id, item_id
        about = {"examination_id": number}
        audit.add(
            db, _ACTION, "filings", about | {"item_id": item_id, "scan_id": scan_id}, writer_id
        )
        if original:
            audit.add(db, _ACTION, "copies", about | {"original_id": original[0]["id"]}, writer_id)
        # Format 1 kept no account of what was seen, so none of it can be vouched for as unseen.
        insert(db, "sightings", about | {"examiner_key": name_key(row["examiner"])})


def _file_scan(db: sqlite3.Connection, row: sqlite3.Row) -> tuple[int, int]:
    """The exhibit and the scan that an examination's labels stand for."""

    def found(query: str, *values: object) -> int | None:
        return next(iter(db.execute(query, values).fetchone() or ()), None)

    number, label, sha256 = tidied(row["case_number"]), tidied(row["exhibit"]), row["sha256"]
    case = {"number": number, "number_key": name_key(number), "search_key": search_key(number)}
    case_id = found("SELECT id FROM cases WHERE number_key = ?", name_key(number)) or audit.add(
        db, _ACTION, "cases", case | {"opened": row["made"]}
    )
    if label_key := name_key(label) or None:
        query = "SELECT id FROM exhibits WHERE case_id = ? AND label_key = ?"
    else:
        query = """SELECT exhibit_id FROM scans JOIN exhibits ON exhibits.id = exhibit_id
            WHERE case_id = ? AND sha256 = ? AND label_key IS NULL"""
    exhibit_id = found(query, case_id, label_key or sha256) or audit.add(
        db, _ACTION, "exhibits", {"case_id": case_id, "label": label, "label_key": label_key}
    )
    scan = {"exhibit_id": exhibit_id, "file": row["file"], "sha256": sha256, "added": row["made"]}
    query = "SELECT id FROM scans WHERE exhibit_id = ? AND sha256 = ?"
    return exhibit_id, found(query, exhibit_id, sha256) or audit.add(db, _ACTION, "scans", scan)
