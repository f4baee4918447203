"""A writer's known signatures. The table is `specimens`, as SQL reserves the other word."""

import sqlite3
from datetime import date, datetime

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import item_columns, now, read_item, storable
from sigapp.library.database import insert
from sigapp.library.records import Item, Reference, WriterRecord


def of(db: sqlite3.Connection, writer_id: int) -> list[Reference]:
    rows = db.execute("SELECT * FROM specimens WHERE writer_id = ? ORDER BY number", [writer_id])
    return [
        Reference(
            row["number"],
            read_item(row),
            date.fromisoformat(row["signed_on"]) if row["signed_on"] else None,
            row["source"],
            datetime.fromisoformat(row["added"]),
            bool(row["set_aside"]),
        )
        for row in rows
    ]


def in_force(db: sqlite3.Connection, writer_id: int) -> tuple[int, ...]:
    query = "SELECT number FROM specimens WHERE writer_id = ? AND set_aside = 0 ORDER BY number"
    return tuple(number for (number,) in db.execute(query, [writer_id]))


def provenance(signed_on: date | None, source: str) -> dict[str, object]:
    return {"signed_on": signed_on.isoformat() if signed_on else None, "source": storable(source)}


def add(
    db: sqlite3.Connection, writer_id: int, item: Item, signed_on: date | None, source: str
) -> int:
    """Returns the new reference's number."""
    query = "SELECT coalesce(max(number), 0) + 1 FROM specimens WHERE writer_id = ?"
    number: int = db.execute(query, [writer_id]).fetchone()[0]
    columns = {"writer_id": writer_id, "number": number, "added": now()}
    row_id = insert(db, "specimens", columns | item_columns(item) | provenance(signed_on, source))
    audit.record(db, "reference added", writer_id, "specimens", row_id)
    return number


def update(
    db: sqlite3.Connection, writer: WriterRecord, number: int, action: str, **columns: object
) -> None:
    query = "SELECT id FROM specimens WHERE writer_id = ? AND number = ?"
    row = db.execute(query, [writer.id, number]).fetchone()
    if row is None:
        raise InputError(f"'{writer.name}' has no reference {number}.")
    assignments = ", ".join(f"{column} = ?" for column in columns)
    db.execute(f"UPDATE specimens SET {assignments} WHERE id = ?", [*columns.values(), row["id"]])
    audit.record(db, action, writer.id, "specimens", row["id"])
