"""Who changed a record, when and why, with what it said before."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from sigapp.errors import InputError
from sigapp.library import audit, settings
from sigapp.library.columns import now
from sigapp.library.names import storable
from sigapp.library.records import Correction

type Subject = Literal["writer", "case", "exhibit", "examination"]


def require(reason: str, action: str) -> None:
    if not reason.strip():
        raise InputError(f"Give a reason for {action}; it is kept on record.")


def add(
    db: sqlite3.Connection,
    subject: Subject,
    subject_id: int,
    changes: Mapping[str, tuple[str, str]],
    reason: str,
    examiner: str = "",
) -> None:
    """`changes` gives what each field was, and what it became."""
    for field, (was, became) in changes.items():
        row = {
            f"{subject}_id": subject_id,
            "field": field,
            "was": storable(was),
            "became": storable(became),
            "reason": storable(reason.strip()),
            "examiner": settings.examiner(db, examiner),
            "made": now(),
        }
        audit.add(db, "correction recorded", "corrections", row)


def of(db: sqlite3.Connection, subject: Subject, subject_id: int) -> tuple[Correction, ...]:
    """Oldest first."""
    rows = db.execute(
        "SELECT field, was, became, reason, examiner, made FROM corrections "
        f"WHERE {subject}_id = ? ORDER BY id",
        [subject_id],
    )
    return tuple(
        Correction(field, was, became, reason, examiner, datetime.fromisoformat(made))
        for field, was, became, reason, examiner, made in rows
    )
