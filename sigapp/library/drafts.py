"""What an examiner has typed and not yet recorded. Drafts are neither logged nor exported."""

import json
import sqlite3
from typing import Any, Literal

from sigapp.library.columns import to_json
from sigapp.library.names import name_key

type Subject = Literal["case", "exhibit", "examination"]


def save(
    db: sqlite3.Connection, subject: Subject, subject_id: int, name: str, value: Any, examiner: str
) -> None:
    key = [subject_id, name, name_key(examiner)]
    db.execute(f"DELETE FROM drafts WHERE {subject}_id = ? AND name = ? AND examiner_key = ?", key)
    if value is not None:
        db.execute(
            f"INSERT INTO drafts ({subject}_id, name, examiner_key, value) "
            f"SELECT id, ?2, ?3, ?4 FROM {subject}s WHERE id = ?1",  # unless erased meanwhile
            [*key, to_json(value)],
        )


def load(
    db: sqlite3.Connection, subject: Subject, subject_id: int, name: str, examiner: str
) -> Any:
    query = f"SELECT value FROM drafts WHERE {subject}_id = ? AND name = ? AND examiner_key = ?"
    row = db.execute(query, [subject_id, name, name_key(examiner)]).fetchone()
    return json.loads(row["value"]) if row else None
