"""The queue's entries, one for each item of a batch, and the decisions on them.

Neither is ever changed. An item that is examined anew gets a new entry, which takes the place of
the old one, and an undoing is a decision that is empty.
"""

import json
import sqlite3
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from sigapp.errors import InputError
from sigapp.library import audit, examinations
from sigapp.library.columns import now, to_json
from sigapp.library.names import storable
from sigapp.library.records import Examination, Filing
from sigapp.library.rows import ids

_DECIDED = "(SELECT decision FROM decisions WHERE entry_id = entries.id ORDER BY id DESC LIMIT 1)"
# Tomorrow's cheque may have the name of today's, but a better scan replaces an unreadable one.
_REPLACED = """EXISTS (SELECT 1 FROM entries n WHERE n.request = entries.request
    AND n.id > entries.id AND (n.file_hash = entries.file_hash
        OR entries.problem != '' AND n.columns = entries.columns))"""
_LATEST = "request = ? AND file_hash = ? ORDER BY id DESC"
_SIGNED = "entry_signatures JOIN filings USING (examination_id)"


class Action(StrEnum):
    PAY = "pay"
    RETURN = "return"
    REFER = "refer"

    @property
    def done(self) -> str:
        return {Action.PAY: "paid", Action.RETURN: "returned", Action.REFER: "referred"}[self]


@dataclass(frozen=True)
class Decision:
    id: int
    action: Action | None  # None undoes the one before
    reason: str
    examiner: str
    made: datetime
    examination: int | None  # the one that was on show
    in_bulk: bool


@dataclass(frozen=True)
class Slip:
    """What a batch knew of an item."""

    request: str  # the same whenever that row of that manifest is run
    label: str  # the file as the manifest wrote it
    path: str
    file_hash: str  # empty if it could not be read
    writer_id: int | None = None
    mandate_id: int | None = None  # in place of a writer
    page: int | None = None
    filing: Filing = field(default_factory=Filing)
    amount: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    problem: str = ""  # why it has no examination


def put(db: sqlite3.Connection, slip: Slip, records: Sequence[Examination]) -> int:
    """An item that has been decided stays so, unless its amount has changed."""
    row = {
        **{name: getattr(slip, name) for name in ("request", "writer_id", "mandate_id", "page")},
        **{name: storable(getattr(slip, name)) for name in ("amount", "problem")},
        "columns": to_json(slip.columns),
    }
    query = f"SELECT *, {_DECIDED} AS decided FROM entries WHERE {_LATEST}"
    if old := db.execute(query, [slip.request, slip.file_hash]).fetchone():
        same = all(old[name] == value for name, value in row.items())
        same &= {one.id for one in _examinations(db, old)} == {one.id for one in records}
        if same or (old["decided"] and old["amount"] == row["amount"]):
            return int(old["id"])
    row |= {
        "label": storable(slip.label),
        "path": storable(slip.path),
        "file_hash": slip.file_hash,
        "case_number": storable(slip.filing.case),
        "exhibit": storable(slip.filing.exhibit),
        "last_examination": last_examination(db),
        "made": now(),
    }
    entry_id = audit.add(db, "item queued", "entries", row)
    for record in records:
        link = {"entry_id": entry_id, "examination_id": record.id}
        audit.add(db, "item queued", "entry_signatures", link)
    return entry_id


def get(db: sqlite3.Connection, entry_id: int) -> tuple[Slip, list[Examination]]:
    """With the current examination of each of its signatures."""
    row = db.execute("SELECT * FROM entries WHERE id = ?", [entry_id]).fetchone()
    if row is None:
        raise InputError(f"There is no item {entry_id} in the queue.")
    texts = ("request", "label", "path", "file_hash", "amount", "problem")
    slip = Slip(
        **{name: row[name] for name in (*texts, "writer_id", "mandate_id", "page")},
        filing=Filing(row["case_number"], row["exhibit"]),
        columns=json.loads(row["columns"]),
    )
    return slip, _examinations(db, row)


def waiting(db: sqlite3.Connection) -> set[int]:
    return ids(db, f"SELECT id FROM entries WHERE {_DECIDED} IS NULL AND NOT {_REPLACED}")


def decided(db: sqlite3.Connection, action: Action | None, limit: int | None) -> list[int]:
    """The latest decided first."""
    query = f"""SELECT id FROM entries WHERE {_DECIDED} = coalesce(?, {_DECIDED})
        ORDER BY (SELECT max(id) FROM decisions WHERE entry_id = entries.id) DESC LIMIT ?"""
    return [entry_id for (entry_id,) in db.execute(query, [action, limit or -1])]


def tally(db: sqlite3.Connection) -> dict[Action, int]:
    counts = dict(db.execute(f"SELECT {_DECIDED}, count(*) FROM entries GROUP BY 1").fetchall())
    return {action: counts.get(action, 0) for action in Action}


def last_examination(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM examinations").fetchone()[0])


def is_replaced(db: sqlite3.Connection, entry_id: int) -> bool:
    return bool(ids(db, f"SELECT id FROM entries WHERE id = ? AND {_REPLACED}", entry_id))


def of_examination(db: sqlite3.Connection, record: Examination) -> int | None:
    """The entry that holds it, or an earlier or later examination of the same signature."""
    query = f"""SELECT request, file_hash FROM entries JOIN {_SIGNED} WHERE entry_id = entries.id
        AND item_id = ? ORDER BY examination_id = ? DESC, entries.id DESC"""
    if found := db.execute(query, [record.item_id, record.id]).fetchone():
        return max(ids(db, f"SELECT id FROM entries WHERE {_LATEST}", *found))
    query = f"SELECT * FROM entries WHERE file_hash = ? AND NOT {_REPLACED}"
    for row in db.execute(query, [record.item.sha256]).fetchall():
        if record.id in (one.id for one in _examinations(db, row)):
            return int(row["id"])
    return None


def repeats(db: sqlite3.Connection, entry_id: int) -> int | None:
    """An earlier entry of the very same signature, as when a cheque is presented twice."""
    query = f"""SELECT min(entries.id) FROM entries JOIN {_SIGNED} WHERE entry_id = entries.id
        AND item_id IN (SELECT item_id FROM {_SIGNED} WHERE entry_id = ?1) AND entries.id != ?1
        AND ({_DECIDED} IS NOT NULL OR entries.id < ?1 AND NOT {_REPLACED})"""
    earlier: int | None = db.execute(query, [entry_id]).fetchone()[0]
    return earlier


def decisions(db: sqlite3.Connection, entry_id: int) -> list[Decision]:
    """Oldest first."""
    return [
        Decision(
            id=row["id"],
            action=Action(row["decision"]) if row["decision"] else None,
            reason=row["reason"],
            examiner=row["examiner"],
            made=datetime.fromisoformat(row["made"]),
            examination=row["examination_id"],
            in_bulk=bool(row["in_bulk"]),
        )
        for row in db.execute("SELECT * FROM decisions WHERE entry_id = ? ORDER BY id", [entry_id])
    ]


def add_decision(
    db: sqlite3.Connection,
    entry_id: int,
    examination: int | None,
    action: Action | None,
    reason: str,
    examiner: str,
    *,
    in_bulk: bool = False,
) -> None:
    row = {
        "entry_id": entry_id,
        "examination_id": examination,
        "decision": action,
        "reason": storable(reason.strip()),
        "in_bulk": in_bulk,
        "examiner": examiner,
        "made": now(),
    }
    audit.add(db, "decision recorded" if action else "decision undone", "decisions", row)


def hold(db: sqlite3.Connection, desk: str, entry_id: int | None, seconds: float = 0) -> None:
    """Say which item a window has on show, so that others pass over it."""
    db.execute("DELETE FROM desks WHERE name = ? OR until < ?", [desk, time.time()])
    query = "INSERT INTO desks SELECT ?, id, ? FROM entries WHERE id = ?"
    db.execute(query, [desk, time.time() + seconds, entry_id])


def held_by_others(db: sqlite3.Connection, desk: str) -> set[int]:
    return ids(db, "SELECT entry_id FROM desks WHERE name != ? AND until >= ?", desk, time.time())


def _examinations(db: sqlite3.Connection, entry: sqlite3.Row) -> list[Examination]:
    """Those of the batch, unless voided or since done again by hand, as with a better box."""
    query = "SELECT examination_id FROM entry_signatures WHERE entry_id = ?"
    linked = [examinations.get(db, number) for number in sorted(ids(db, query, entry["id"]))]
    by_hand = """SELECT id FROM examinations WHERE sha256 = :file_hash AND id > :last_examination
        AND page = coalesce(:page, page) AND (+writer_id = :writer_id
            OR +writer_id IN (SELECT writer_id FROM signatories WHERE mandate_id = :mandate_id))
        AND NOT EXISTS (SELECT 1 FROM entry_signatures WHERE examination_id = examinations.id)
        ORDER BY id"""
    current = [one for one in linked if not one.voided]
    for (number,) in db.execute(by_hand, dict(entry)).fetchall():
        record = examinations.get(db, number)
        same = [one for one in current if one.item.same_signature(record.item)]
        if not record.voided and (same or entry["mandate_id"] or not current):
            current = [*(one for one in current if one not in same), record]
    return current
