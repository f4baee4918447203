"""A writer's known signatures. SQL reserves the word for them, hence the table's name."""

import sqlite3
from datetime import date, datetime

from sigapp.dates import parse_date
from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import item_columns, now, read_item
from sigapp.library.names import storable
from sigapp.library.records import Item, Reference, ReferenceKind, WriterRecord
from sigapp.library.rows import Columns


def of(db: sqlite3.Connection, writer_id: int) -> list[Reference]:
    rows = db.execute(
        "SELECT * FROM known_signatures WHERE writer_id = ? ORDER BY number", [writer_id]
    )
    return [
        Reference(
            row["number"],
            read_item(row),
            row["signed_on"],
            row["source"],
            datetime.fromisoformat(row["added"]),
            bool(row["set_aside"]),
            row["kind"] or "",
        )
        for row in rows
    ]


def provenance(
    signed_on: date | str | None = None, source: str | None = None, kind: str | None = None
) -> Columns:
    """The columns for whichever is given. An empty text clears one."""
    if kind not in (None, "", *ReferenceKind):
        raise InputError(f"A reference is {' or '.join(ReferenceKind)}.")
    return {
        **({} if signed_on is None else {"signed_on": parse_date(signed_on)}),
        **({} if source is None else {"source": storable(source)}),
        **({} if kind is None else {"kind": str(kind) or None}),
    }


def add(db: sqlite3.Connection, writer_id: int, item: Item, described: Columns) -> int:
    """Returns the new reference's number."""
    query = "SELECT coalesce(max(number), 0) + 1 FROM known_signatures WHERE writer_id = ?"
    number: int = db.execute(query, [writer_id]).fetchone()[0]
    row = {"writer_id": writer_id, "number": number, "added": now(), "source": "", **described}
    audit.add(db, "reference added", "known_signatures", row | item_columns(item), writer_id)
    return number


def update(
    db: sqlite3.Connection, writer: WriterRecord, number: int, action: str, **columns: object
) -> None:
    query = "SELECT id FROM known_signatures WHERE writer_id = ? AND number = ?"
    row = db.execute(query, [writer.id, number]).fetchone()
    if row is None:
        raise InputError(f"'{writer.name}' has no reference {number}.")
    audit.change(db, action, "known_signatures", row["id"], columns, writer.id)
