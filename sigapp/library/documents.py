"""Original files, byte for byte. Each is kept once, however many records point at it."""

import hashlib
import sqlite3

from sigapp.errors import InputError


def holds(db: sqlite3.Connection, sha256: str) -> bool:
    return bool(db.execute("SELECT 1 FROM documents WHERE sha256 = ?", [sha256]).fetchone())


def store(db: sqlite3.Connection, sha256: str, data: bytes) -> None:
    # Asking first spares SQLite a copy of a large file for each of its signatures.
    if not holds(db, sha256):
        db.execute("INSERT INTO documents (sha256, data) VALUES (?, ?)", [sha256, data])


def load(db: sqlite3.Connection, sha256: str, name: str) -> bytes:
    query = "SELECT CAST(data AS BLOB) FROM documents WHERE sha256 = ?"
    row = db.execute(query, [sha256]).fetchone()
    if row is None:
        raise InputError(f"The original of {name} is not in the library.")
    data: bytes = row[0]
    if hashlib.sha256(data).hexdigest() != sha256:
        raise InputError(f"The stored original of {name} no longer matches its SHA-256.")
    return data
