"""Writers, and their names."""

import secrets
import sqlite3

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.names import checked, name_key, search_key
from sigapp.library.records import WriterKey, WriterRecord
from sigapp.library.rows import insert

_SELECT = """SELECT id, name, archived, on_hold, synthetic,
    (SELECT count(*) FROM known_signatures WHERE writer_id = writers.id AND set_aside = 0)
    FROM writers"""


def _records(db: sqlite3.Connection, condition: str, *values: object) -> list[WriterRecord]:
    rows = db.execute(f"{_SELECT} WHERE {condition}", values)
    return [
        WriterRecord(id, name, references, bool(archived), bool(on_hold), bool(synthetic))
        for id, name, archived, on_hold, synthetic, references in rows
    ]


def search(db: sqlite3.Connection, text: str, archived: bool) -> list[WriterRecord]:
    """Those whose name holds every word of `text`."""
    words = search_key(text).split()
    condition = " AND ".join(["archived <= ?", *["instr(search_key, ?)"] * len(words)])
    return _records(db, f"{condition} ORDER BY search_key", archived, *words)


def find(db: sqlite3.Connection, writer: WriterKey) -> WriterRecord | None:
    if isinstance(writer, str):
        found = _records(db, "name_key = ?", name_key(writer))
    else:
        found = _records(db, "id = ?", writer)
    return found[0] if found else None


def get(db: sqlite3.Connection, writer: WriterKey) -> WriterRecord:
    if found := find(db, writer):
        return found
    if isinstance(writer, str):
        raise InputError(f"There is no writer named '{writer}' in the library.")
    raise InputError("That writer is no longer in the library.")


def name_columns(db: sqlite3.Connection, name: str, holder: int | None = None) -> dict[str, str]:
    """The columns for a name that is fit for use, and free unless `holder` has it."""
    name = checked(name, "A writer's name")
    if not name_key(name):
        raise InputError("A writer needs a name.")
    if (other := find(db, name)) and other.id != holder:
        raise InputError(f"There is already a writer named '{other.name}'.")
    return {"name": name, "name_key": name_key(name), "search_key": search_key(name)}


def create(db: sqlite3.Connection, name: str, synthetic: bool = False) -> int:
    fresh = {"secret": secrets.token_bytes(16), "synthetic": synthetic}
    writer_id = insert(db, "writers", {**name_columns(db, name), **fresh})
    audit.record(db, "writer created", writer_id, "writers", writer_id)
    return writer_id


def update(db: sqlite3.Connection, writer_id: int, action: str, **columns: object) -> None:
    audit.change(db, action, "writers", writer_id, columns, writer_id)
