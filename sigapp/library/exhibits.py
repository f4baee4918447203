"""Exhibits, which are papers, and the scans that were made of them."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime
from itertools import groupby

from sigapp.dates import parse_date
from sigapp.errors import InputError
from sigapp.library import audit, cases, corrections, removal
from sigapp.library.columns import now
from sigapp.library.names import checked, name_key, storable
from sigapp.library.records import Exhibit, Filing, Nature, Scan

PARTICULARS = ("label", "description", "dated", "nature", "received_from", "received_on")


def select(db: sqlite3.Connection, condition: str, *values: object) -> list[Exhibit]:
    """In the order in which they came."""
    rows = db.execute(
        f"""SELECT exhibits.*, scans.id AS scan_id, file, sha256, added FROM exhibits
        LEFT JOIN scans ON exhibit_id = exhibits.id WHERE {condition}
        ORDER BY exhibits.id, scans.id""",
        values,
    )
    return [_read(list(scans)) for _, scans in groupby(rows, lambda row: row["id"])]


def _read(rows: list[sqlite3.Row]) -> Exhibit:
    scans = tuple(
        Scan(row["scan_id"], row["file"], row["sha256"], datetime.fromisoformat(row["added"]))
        for row in rows
        if row["scan_id"]
    )
    return Exhibit(
        scans=scans, **{field: rows[0][field] for field in ("id", "case_id", *PARTICULARS)}
    )


def get(db: sqlite3.Connection, exhibit_id: int) -> Exhibit:
    if found := select(db, "exhibits.id = ?", exhibit_id):
        return found[0]
    raise InputError("That exhibit is no longer in the library.")


def labelled(db: sqlite3.Connection, case_id: int, label: str) -> Exhibit | None:
    found = select(db, "case_id = ? AND label_key = ?", case_id, name_key(label))
    return found[0] if found else None


def holding(db: sqlite3.Connection, case_id: int, sha256: str) -> Exhibit | None:
    """The case's first exhibit that has this very file as a scan."""
    query = """SELECT min(exhibit_id) FROM scans CROSS JOIN exhibits ON exhibits.id = exhibit_id
        WHERE sha256 = ? AND case_id = ?"""
    (exhibit_id,) = db.execute(query, [sha256, case_id]).fetchone()
    return get(db, exhibit_id) if exhibit_id else None


def named_by(db: sqlite3.Connection, filing: Filing, sha256: str) -> Exhibit | None:
    """The exhibit that a file so labelled belongs to, if it is on record already."""
    row = db.execute(
        "SELECT id FROM cases WHERE number_key = ?", [name_key(filing.case)]
    ).fetchone()
    if row is None:
        return None
    if name_key(filing.exhibit):
        return labelled(db, row["id"], filing.exhibit)
    return holding(db, row["id"], sha256)


def file_scan(db: sqlite3.Connection, filing: Filing, file: str, sha256: str) -> int | None:
    """The scan that a stored document is under these labels, with whatever records that needs.

    None without a case: outside one, a label does not tell one paper from another.
    """
    if not name_key(filing.case):
        return None
    case_id = cases.open_for_filing(db, filing.case)
    exhibit = named_by(db, filing, sha256)
    exhibit_id = exhibit.id if exhibit else create(db, case_id, {"label": filing.exhibit})
    return add_scan(db, exhibit_id, file, sha256)


def create(db: sqlite3.Connection, case_id: int, particulars: Mapping[str, str]) -> int:
    row = {"case_id": case_id, **_columns(db, case_id, particulars)}
    return audit.add(db, "exhibit added", "exhibits", row)


def add_scan(db: sqlite3.Connection, exhibit_id: int, file: str, sha256: str) -> int:
    query = "SELECT id FROM scans WHERE exhibit_id = ? AND sha256 = ?"
    if row := db.execute(query, [exhibit_id, sha256]).fetchone():
        return int(row["id"])
    scan = {"exhibit_id": exhibit_id, "file": storable(file), "sha256": sha256, "added": now()}
    return audit.add(db, "scan added", "scans", scan)


def change(
    db: sqlite3.Connection,
    exhibit: Exhibit,
    particulars: Mapping[str, str],
    reason: str,
    examiner: str,
) -> None:
    before = {field: getattr(exhibit, field) for field in PARTICULARS}
    after = _columns(db, exhibit.case_id, {**before, **particulars}, exhibit)
    changes = {f: (was, after[f] or "") for f, was in before.items() if was != after[f]}
    if "label" in changes and exhibit.label:
        corrections.require(reason, "changing an exhibit's label")
        if not after["label"]:
            raise InputError("An exhibit's label can be corrected, but not taken away.")
    if changes:
        audit.change(db, "exhibit changed", "exhibits", exhibit.id, after)
        corrections.add(db, "exhibit", exhibit.id, changes, reason, examiner)


def move(db: sqlite3.Connection, exhibit: Exhibit, number: str, reason: str, examiner: str) -> None:
    """To another case, with its scans and their examinations."""
    corrections.require(reason, "moving an exhibit")
    was, to = cases.get(db, exhibit.case_id), cases.get(db, cases.open_for_filing(db, number))
    if was.id == to.id:
        return
    if labelled(db, to.id, exhibit.label):
        raise InputError(f"Case '{to.number}' already has an exhibit '{exhibit.label}'.")
    cases.refuse_on_hold(was)
    audit.change(db, "exhibit moved", "exhibits", exhibit.id, {"case_id": to.id})
    corrections.add(db, "exhibit", exhibit.id, {"case": (was.number, to.number)}, reason, examiner)
    cases.drop_unused(db, was.id)


def remove(db: sqlite3.Connection, exhibit: Exhibit, reason: str, examiner: str) -> None:
    corrections.require(reason, "removing an exhibit")
    cases.refuse_on_hold(cases.get(db, cases.open_for_filing(db, exhibit.case_id)))
    if db.execute(f"SELECT 1 FROM {cases.FILED} WHERE exhibit_id = ?", [exhibit.id]).fetchone():
        raise InputError(f"{exhibit.title} has been examined, so it stays. Move it, or void that.")
    with removal.accounted(db):
        removal.delete(db, "exhibits", [exhibit.id])
    change = {"exhibit": (exhibit.title, "removed")}
    corrections.add(db, "case", exhibit.case_id, change, reason, examiner)


def drop_unused(db: sqlite3.Connection, scan_id: int) -> None:
    """A scan with nothing filed under it, and an exhibit and case that were mere labels."""
    (exhibit,) = select(db, "scans.id = ?", scan_id)
    removal.drop_if_unused(db, "scans", scan_id)
    if not any(getattr(exhibit, field) for field in PARTICULARS[1:]):
        removal.drop_if_unused(db, "exhibits", exhibit.id)
        cases.drop_unused(db, exhibit.case_id)


def _columns(
    db: sqlite3.Connection,
    case_id: int,
    particulars: Mapping[str, str],
    holder: Exhibit | None = None,
) -> dict[str, str | None]:
    if unknown := particulars.keys() - set(PARTICULARS):
        raise TypeError(f"An exhibit has no {unknown.pop()}.")
    row = {field: storable(particulars.get(field, "")).strip() for field in PARTICULARS}
    if not (holder and row["label"] == holder.label):  # format 1 took any label
        row["label"] = checked(row["label"], "An exhibit's label")
    if (other := labelled(db, case_id, row["label"])) and not (holder and other.id == holder.id):
        raise InputError(f"The case already has an exhibit '{other.label}'.")
    if row["nature"] not in ("", *Nature):
        raise InputError("An exhibit is an original or a copy.")
    for field in ("dated", "received_on"):
        row[field] = parse_date(row[field]) or ""
    return {**row, "label_key": name_key(row["label"]) or None}
