"""Where each examination stands: its item, its scan, and whether it has been voided.

An item is one questioned signature set against one writer, however often it is examined, boxed
or scanned. Its current result is its latest examination that is not void.
"""

import sqlite3

from sigapp.errors import InputError
from sigapp.library import audit, cases, corrections, exhibits
from sigapp.library.names import storable
from sigapp.library.records import Examination, Filing
from sigapp.library.rows import Columns, insert


def new_item(db: sqlite3.Connection, writer_id: int) -> int:
    return insert(db, "items", {"writer_id": writer_id})


def add(db: sqlite3.Connection, record: Examination, scan_id: int | None) -> None:
    row = {"examination_id": record.id, "item_id": record.item_id, "scan_id": scan_id}
    audit.add(db, "examination filed", "filings", row, record.writer_id)


def join(db: sqlite3.Connection, record: Examination, item_id: int) -> None:
    """Its item has turned out to be another scan of that one."""
    query = "SELECT id FROM filings WHERE item_id = ?"
    for (row_id,) in db.execute(query, [record.item_id]).fetchall():
        row = {"item_id": item_id}
        audit.change(db, "examination filed", "filings", row_id, row, record.writer_id)


def add_copy(db: sqlite3.Connection, record: Examination, original: Examination) -> None:
    row = {"examination_id": record.id, "original_id": original.id}
    audit.add(db, "copy found", "copies", row, record.writer_id)


def wrongly_matched(db: sqlite3.Connection, record: Examination) -> bool:
    """Whether a correction has parted it from its earlier scan, or joined it to its original."""
    filed = f"{cases.FILED} JOIN examinations e ON e.id = filings.examination_id"
    query = f"""SELECT 1 FROM copies JOIN {filed} WHERE copies.examination_id = :id
            AND original_id = e.id AND exhibit_id = :exhibit AND e.sha256 != :sha256
        UNION SELECT 1 FROM {filed} WHERE item_id = :item AND e.id < :id AND voided IS NULL
            AND exhibit_id != :exhibit AND e.sha256 != :sha256"""
    values = {"id": record.id, "item": record.item_id, "exhibit": record.exhibit_id}
    return db.execute(query, values | {"sha256": record.item.sha256}).fetchone() is not None


def void(db: sqlite3.Connection, record: Examination, reason: str, examiner: str) -> None:
    corrections.require(reason, "voiding an examination")
    if record.voided:
        raise InputError(f"Examination {record.id} is void already.")
    _change(db, record, "examination voided", {"voided": storable(reason.strip())})
    corrections.add(db, "examination", record.id, {"void": ("no", "yes")}, reason, examiner)


def refile(db: sqlite3.Connection, record: Examination, filing: Filing, reason: str) -> None:
    if not filing.case.strip():
        raise InputError("Name the case that the examination belongs to.")
    if record.exhibit_id:
        corrections.require(reason, "filing an examination elsewhere")
    scan_id = exhibits.file_scan(db, filing, record.item.file, record.item.sha256)
    (exhibit,) = exhibits.select(db, "scans.id = ?", scan_id)
    if exhibit.id == record.exhibit_id:
        return
    if record.exhibit_id and (was := cases.get(db, record.filing.case)).id != exhibit.case_id:
        cases.refuse_on_hold(was)
    left = _row(db, record)["scan_id"]
    _change(db, record, "examination filed elsewhere", {"scan_id": scan_id})
    pairs = {
        "case": (record.filing.case, cases.get(db, exhibit.case_id).number),
        "exhibit": (record.filing.exhibit, exhibit.label),
    }
    changes = {field: pair for field, pair in pairs.items() if pair[0] != pair[1]}
    corrections.add(db, "examination", record.id, changes, reason, filing.examiner)
    if left:
        exhibits.drop_unused(db, left)


def _row(db: sqlite3.Connection, record: Examination) -> sqlite3.Row:
    query = "SELECT * FROM filings WHERE examination_id = ?"
    row: sqlite3.Row = db.execute(query, [record.id]).fetchone()
    return row


def _change(db: sqlite3.Connection, record: Examination, action: str, row: Columns) -> None:
    audit.change(db, action, "filings", _row(db, record)["id"], row, record.writer_id)
