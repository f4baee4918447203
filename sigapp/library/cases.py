"""Cases: a matter's number, its particulars, and whether it is open or on hold."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime

from sigapp.errors import InputError
from sigapp.library import audit, corrections, removal
from sigapp.library.columns import now
from sigapp.library.names import checked, name_key, search_key, storable
from sigapp.library.records import Case, CaseKey, Status

PARTICULARS = ("number", "title", "requester", "question", "notes", "status")

FILED = """filings JOIN scans ON scans.id = scan_id JOIN exhibits ON exhibits.id = exhibit_id"""
"""Joins each filed examination's `examination_id` to its `case_id`."""

_SELECT = f"""SELECT *, (SELECT count(*) FROM exhibits WHERE case_id = cases.id) AS exhibits,
    (SELECT count(*) FROM {FILED} WHERE case_id = cases.id AND voided IS NULL) AS examinations
    FROM cases"""


def _read(row: sqlite3.Row) -> Case:
    plain = ("id", "number", "title", "requester", "question", "notes", "exhibits", "examinations")
    return Case(
        status=Status(row["status"]),
        on_hold=bool(row["on_hold"]),
        opened=datetime.fromisoformat(row["opened"]),
        **{column: row[column] for column in plain},
    )


def search(db: sqlite3.Connection, text: str, limit: int | None = None) -> list[Case]:
    """Newest first, those with each word of `text` in their particulars or in a writer's name."""
    words = search_key(text).split()
    holds = f"""(instr(search_key, ?) OR id IN (
        SELECT case_id FROM {FILED} JOIN examinations ON examinations.id = examination_id
        WHERE writer_id IN (SELECT id FROM writers WHERE instr(search_key, ?))))"""
    condition = " AND ".join([holds] * len(words)) or "1"
    values = [word for word in words for _ in range(2)]
    query = f"{_SELECT} WHERE {condition} ORDER BY id DESC LIMIT ?"
    return [_read(row) for row in db.execute(query, [*values, limit or -1])]


def _row(db: sqlite3.Connection, select: str, case: CaseKey) -> sqlite3.Row | None:
    column, value = ("number_key", name_key(case)) if isinstance(case, str) else ("id", case)
    row: sqlite3.Row | None = db.execute(f"{select} WHERE {column} = ?", [value]).fetchone()
    return row


def find(db: sqlite3.Connection, case: CaseKey) -> Case | None:
    row = _row(db, _SELECT, case)
    return _read(row) if row else None


def get(db: sqlite3.Connection, case: CaseKey) -> Case:
    if found := find(db, case):
        return found
    if isinstance(case, str):
        raise InputError(f"There is no case '{case}' in the library.")
    raise InputError("That case is no longer in the library.")


def open_for_filing(db: sqlite3.Connection, case: CaseKey) -> int:
    """The id of a case that takes new records. An unknown number opens one."""
    row = _row(db, "SELECT id, number, status FROM cases", case)
    if row is None:
        return create(db, {"number": case}) if isinstance(case, str) else get(db, case).id
    if row["status"] == Status.CLOSED:
        raise InputError(f"Case '{row['number']}' is closed; open it again to add to it.")
    return int(row["id"])


def refuse_on_hold(case: Case) -> None:
    if case.on_hold:
        raise InputError(f"Case '{case.number}' is on legal hold, so nothing may leave it.")


def create(db: sqlite3.Connection, particulars: Mapping[str, str]) -> int:
    return audit.add(db, "case opened", "cases", _columns(db, particulars) | {"opened": now()})


def change(
    db: sqlite3.Connection, case: Case, particulars: Mapping[str, str], reason: str, examiner: str
) -> None:
    before = {field: str(getattr(case, field)) for field in PARTICULARS}
    after = _columns(db, {**before, **particulars}, case)
    changes = {field: (was, after[field]) for field, was in before.items() if was != after[field]}
    if "number" in changes:
        corrections.require(reason, "changing a case's number")
    if changes:
        audit.change(db, "case changed", "cases", case.id, after)
        corrections.add(db, "case", case.id, changes, reason, examiner)


def set_hold(db: sqlite3.Connection, case: Case, on_hold: bool, reason: str, examiner: str) -> None:
    if on_hold != case.on_hold:
        action = "legal hold placed on a case" if on_hold else "legal hold lifted from a case"
        audit.change(db, action, "cases", case.id, {"on_hold": on_hold})
        change = ("no", "yes") if on_hold else ("yes", "no")
        corrections.add(db, "case", case.id, {"legal hold": change}, reason, examiner)


def drop_unused(db: sqlite3.Connection, case_id: int) -> None:
    """A case that holds nothing, and was never more than a mistyped number."""
    case = get(db, case_id)
    if not (case.title or case.requester or case.question or case.notes):
        removal.drop_if_unused(db, "cases", case_id)


def _columns(
    db: sqlite3.Connection, particulars: Mapping[str, str], holder: Case | None = None
) -> dict[str, str]:
    if unknown := particulars.keys() - set(PARTICULARS):
        raise TypeError(f"A case has no {unknown.pop()}.")
    row = {field: storable(text).strip() for field, text in particulars.items()}
    number = row["number"]
    if not (holder and number == holder.number):  # format 1 took any label
        number = checked(number, "A case's number")
    if not name_key(number):
        raise InputError("A case needs a number.")
    if (other := find(db, number)) and not (holder and other.id == holder.id):
        raise InputError(f"There is already a case '{other.number}'.")
    if row.get("status", Status.OPEN) not in Status:
        raise InputError(f"A case is {' or '.join(Status)}.")
    words = [number, *(row.get(field, "") for field in ("title", "requester", "question"))]
    keys = {"number_key": name_key(number), "search_key": search_key(" ".join(words))}
    return row | {"number": number} | keys
