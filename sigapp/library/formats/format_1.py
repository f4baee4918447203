"""Format 1: writers, their references, and examinations that bear typed labels."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"SIGA")

OWNED = "writer_id INTEGER NOT NULL REFERENCES writers ON DELETE CASCADE"
ABOUT = "examination_id INTEGER NOT NULL REFERENCES examinations ON DELETE CASCADE"
_ITEM = """file TEXT NOT NULL, sha256 TEXT NOT NULL REFERENCES documents (sha256),
    page INTEGER NOT NULL, box TEXT NOT NULL, edits TEXT NOT NULL"""

# AUTOINCREMENT wherever the log names a row: an erased row's number must never come back.
_TABLES = f"""
CREATE TABLE writers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, name_key TEXT NOT NULL UNIQUE,
    search_key TEXT NOT NULL, secret BLOB NOT NULL, synthetic INTEGER NOT NULL,
    archived INTEGER NOT NULL DEFAULT 0, on_hold INTEGER NOT NULL DEFAULT 0);
CREATE TABLE documents (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE specimens (
    id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNED}, number INTEGER NOT NULL, {_ITEM},
    signed_on TEXT, source TEXT NOT NULL, added TEXT NOT NULL,
    set_aside INTEGER NOT NULL DEFAULT 0, UNIQUE (writer_id, number));
CREATE INDEX specimens_in_force ON specimens (writer_id, set_aside);
CREATE INDEX specimens_by_document ON specimens (sha256);
CREATE TABLE examinations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNED}, made TEXT NOT NULL,
    case_number TEXT NOT NULL, exhibit TEXT NOT NULL, examiner TEXT NOT NULL, {_ITEM},
    job TEXT, imported_as INTEGER, steps TEXT NOT NULL, in_force TEXT NOT NULL,
    used TEXT NOT NULL, settings TEXT NOT NULL, release TEXT NOT NULL, finding TEXT NOT NULL);
CREATE INDEX examinations_by_writer ON examinations (writer_id);
CREATE INDEX examinations_by_document ON examinations (sha256);
CREATE INDEX examinations_by_case ON examinations (case_number);
CREATE INDEX examinations_by_job ON examinations (job);
CREATE TABLE second_opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, {ABOUT}, engine TEXT NOT NULL, finding TEXT NOT NULL,
    UNIQUE (examination_id, engine));
CREATE TABLE opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, {ABOUT}, verdict TEXT NOT NULL, text TEXT NOT NULL,
    examiner TEXT NOT NULL, recorded TEXT NOT NULL, blind INTEGER NOT NULL);
CREATE INDEX opinions_by_examination ON opinions (examination_id);
CREATE TABLE fingerprint_keys ({ABOUT} PRIMARY KEY, key BLOB NOT NULL);
CREATE TABLE fingerprints ({ABOUT} PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE cache (
    id INTEGER PRIMARY KEY, {OWNED}, kind TEXT NOT NULL, key TEXT NOT NULL, data BLOB NOT NULL,
    UNIQUE (writer_id, kind, key));
CREATE TABLE settings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, value TEXT);
CREATE TABLE unscrubbed (writer_id INTEGER PRIMARY KEY);
CREATE TABLE log (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
    writer_id INTEGER, subject TEXT, subject_id INTEGER, seal TEXT, hash TEXT NOT NULL)
"""


def apply(db: sqlite3.Connection) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for statement in _TABLES.split(";"):
        db.execute(statement)
    for table in ("documents", "examinations", "second_opinions", "opinions", "log"):
        forbid(db, "UPDATE", table)
    forbid(db, "DELETE", "log")


def forbid(db: sqlite3.Connection, event: str, table: str) -> None:
    db.execute(
        f"CREATE TRIGGER no_{event.lower()}_{table} BEFORE {event} ON {table} "
        "BEGIN SELECT RAISE(ABORT, 'a stored record never changes'); END"
    )
