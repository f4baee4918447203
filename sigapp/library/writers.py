"""Writers, and their names."""

import secrets
import sqlite3
import unicodedata

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import storable
from sigapp.library.database import insert
from sigapp.library.records import WriterKey, WriterRecord

LONGEST_NAME = 200

# What word processors and spreadsheets put in: curled quotes, dashes and marks of direction.
_AS_TYPED = str.maketrans("‘’“”‐–", "''\"\"--", "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff")

_SELECT = """SELECT id, name, archived, on_hold, synthetic,
    (SELECT count(*) FROM specimens WHERE writer_id = writers.id AND set_aside = 0) FROM writers"""


def _name_key(name: str) -> str:
    """Names that differ only in case, spacing or encoding belong to one writer."""
    plain = unicodedata.normalize("NFKC", storable(name)).translate(_AS_TYPED)
    return " ".join(plain.casefold().split())


def _search_key(text: str) -> str:
    """A search also looks past accents and vowel points."""
    letters = unicodedata.normalize("NFD", _name_key(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _records(db: sqlite3.Connection, condition: str, *values: object) -> list[WriterRecord]:
    rows = db.execute(f"{_SELECT} WHERE {condition}", values)
    return [
        WriterRecord(id, name, references, bool(archived), bool(on_hold), bool(synthetic))
        for id, name, archived, on_hold, synthetic, references in rows
    ]


def search(db: sqlite3.Connection, text: str, archived: bool) -> list[WriterRecord]:
    """Those whose name holds every word of `text`."""
    words = _search_key(text).split()
    condition = " AND ".join(["archived <= ?", *["instr(search_key, ?)"] * len(words)])
    return _records(db, f"{condition} ORDER BY search_key", archived, *words)


def find(db: sqlite3.Connection, writer: WriterKey) -> WriterRecord | None:
    if isinstance(writer, str):
        found = _records(db, "name_key = ?", _name_key(writer))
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
    name = " ".join(unicodedata.normalize("NFC", storable(name)).split())
    if not _name_key(name):
        raise InputError("A writer needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A writer's name may have at most {LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise InputError("A writer's name may not hold control characters.")
    if (other := find(db, name)) and other.id != holder:
        raise InputError(f"There is already a writer named '{other.name}'.")
    return {"name": name, "name_key": _name_key(name), "search_key": _search_key(name)}


def create(db: sqlite3.Connection, name: str, synthetic: bool = False) -> int:
    fresh = {"secret": secrets.token_bytes(16), "synthetic": synthetic}
    writer_id = insert(db, "writers", {**name_columns(db, name), **fresh})
    audit.record(db, "writer created", writer_id, "writers", writer_id)
    return writer_id


def update(db: sqlite3.Connection, writer_id: int, action: str, **columns: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    db.execute(f"UPDATE writers SET {assignments} WHERE id = ?", [*columns.values(), writer_id])
    audit.record(db, action, writer_id, "writers", writer_id)
