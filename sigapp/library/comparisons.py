"""The comparison of a case's exhibits with each other that goes into its report."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from datetime import datetime

from sigapp.library import audit
from sigapp.library.columns import now, to_json


@dataclass(frozen=True)
class KeptComparison:
    titles: list[str]  # of the signatures
    scans: list[str]  # the SHA-256 of each scan that was searched for them
    likeness: list[list[float]]
    groups: list[list[int]]
    copies: list[list[int]]
    pipeline: str


def put(db: sqlite3.Connection, case_id: int, kept: KeptComparison | None, examiner: str) -> None:
    """None takes the earlier one out of the report."""
    row = {"case_id": case_id, "content": to_json(kept and asdict(kept))}
    audit.add(db, "exhibits compared", "comparisons", row | {"examiner": examiner, "made": now()})


def latest(db: sqlite3.Connection, case_id: int) -> tuple[KeptComparison, datetime] | None:
    query = "SELECT content, made FROM comparisons WHERE case_id = ? ORDER BY id DESC LIMIT 1"
    row = db.execute(query, [case_id]).fetchone()
    content = json.loads(row["content"]) if row else None
    return (KeptComparison(**content), datetime.fromisoformat(row["made"])) if content else None
