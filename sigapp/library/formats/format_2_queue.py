"""The part of format 2 for accounts, the queue and its decisions, searches and comparisons."""

import sqlite3

from sigapp.library.formats.format_1 import ABOUT, OWNED, forbid

_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
_SALTED = f"{_ID}, salt BLOB NOT NULL"
_SIGNED = "examiner TEXT NOT NULL, made TEXT NOT NULL"
_ENTRY = "entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE"

_TABLES = f"""
CREATE TABLE accounts ({_SALTED}, name TEXT NOT NULL, name_key TEXT NOT NULL UNIQUE);
CREATE TABLE mandates (
    {_SALTED}, account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    size INTEGER NOT NULL, rule TEXT NOT NULL, above TEXT NOT NULL, rule_above TEXT, {_SIGNED});
CREATE TABLE signatories (
    {_ID}, mandate_id INTEGER NOT NULL REFERENCES mandates ON DELETE CASCADE, {OWNED});
CREATE TABLE entries (
    {_SALTED}, request TEXT NOT NULL, writer_id INTEGER REFERENCES writers ON DELETE CASCADE,
    mandate_id INTEGER REFERENCES mandates ON DELETE CASCADE, label TEXT NOT NULL,
    path TEXT NOT NULL, page INTEGER, file_hash TEXT NOT NULL, case_number TEXT NOT NULL,
    exhibit TEXT NOT NULL, amount TEXT NOT NULL, columns TEXT NOT NULL, problem TEXT NOT NULL,
    last_examination INTEGER NOT NULL, made TEXT NOT NULL);
CREATE TABLE entry_signatures ({_SALTED}, {_ENTRY}, {ABOUT});
CREATE TABLE decisions (
    {_SALTED}, {_ENTRY}, examination_id INTEGER REFERENCES examinations ON DELETE CASCADE,
    decision TEXT, reason TEXT NOT NULL, in_bulk INTEGER NOT NULL, {_SIGNED});
CREATE TABLE comparisons (
    {_SALTED}, case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE, content TEXT NOT NULL,
    {_SIGNED});
CREATE TABLE desks (name TEXT PRIMARY KEY, {_ENTRY}, until REAL NOT NULL);
CREATE TABLE searches (
    {_ID}, {OWNED}, file_hash TEXT NOT NULL, page INTEGER NOT NULL, box TEXT NOT NULL,
    rank INTEGER NOT NULL, among INTEGER NOT NULL, {_SIGNED})
"""
_INDEXED = {
    "mandates": ("account_id",),
    "signatories": ("mandate_id", "writer_id"),
    "entries": ("request", "writer_id", "mandate_id"),
    "entry_signatures": ("entry_id", "examination_id"),
    "decisions": ("entry_id", "examination_id"),
    "comparisons": ("case_id",),
    "searches": ("writer_id", "file_hash"),
}
# An item's columns may name any who signed it, and an account's name its last signatory.
_ERASURES = (
    """CREATE TRIGGER entry_goes_with_any_signature AFTER DELETE ON entry_signatures
    BEGIN DELETE FROM entries WHERE id = old.entry_id; END""",
    """CREATE TRIGGER account_goes_with_all_signatories AFTER DELETE ON signatories
    BEGIN DELETE FROM accounts
        WHERE id = (SELECT account_id FROM mandates WHERE id = old.mandate_id)
        AND NOT EXISTS (SELECT 1 FROM signatories JOIN mandates ON mandates.id = mandate_id
            WHERE account_id = accounts.id); END""",
)


def apply(db: sqlite3.Connection) -> None:
    for statement in (*_TABLES.split(";"), *_ERASURES):
        db.execute(statement)
    for table, columns in _INDEXED.items():
        forbid(db, "UPDATE", table)
        for column in columns:
            db.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
