"""A case's issued reports, byte for byte as they went out."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import now
from sigapp.library.names import storable
from sigapp.library.records import Case


@dataclass(frozen=True)
class IssuedReport:
    number: int  # from 1, for each case
    issued: datetime
    examiner: str
    log_hash: str  # the one that is printed on it


def of(db: sqlite3.Connection, case_id: int) -> list[IssuedReport]:
    query = "SELECT number, issued, examiner, log_hash FROM reports WHERE case_id = ? ORDER BY id"
    return [
        IssuedReport(number, datetime.fromisoformat(issued), examiner, log_hash)
        for number, issued, examiner, log_hash in db.execute(query, [case_id])
    ]


def next_number(db: sqlite3.Connection, case_id: int) -> int:
    return max((one.number for one in of(db, case_id)), default=0) + 1


def add(db: sqlite3.Connection, case_id: int, examiner: str, log_hash: str, pdf: bytes) -> None:
    row = {"case_id": case_id, "number": next_number(db, case_id), "issued": now()}
    row |= {"examiner": storable(examiner), "log_hash": log_hash, "pdf": pdf}
    audit.add(db, "report issued", "reports", row)


def pdf(db: sqlite3.Connection, case: Case, number: int) -> bytes:
    query = "SELECT pdf FROM reports WHERE case_id = ? AND number = ?"
    if row := db.execute(query, [case.id, number]).fetchone():
        return bytes(row["pdf"])
    raise InputError(f"Case '{case.number}' has no issued report {number}.")
