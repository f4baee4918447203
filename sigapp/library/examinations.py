"""Examinations and the opinions on them. Rows are added, and never changed."""

import json
import sqlite3
from dataclasses import replace
from datetime import datetime

from sigapp.errors import InputError
from sigapp.library import audit, columns
from sigapp.library.columns import storable, to_json
from sigapp.library.database import insert
from sigapp.library.records import Examination, Filing, Finding, Opinion
from sigapp.verdict.scale import Verdict


def add(db: sqlite3.Connection, draft: Examination, job: str | None = None) -> Examination:
    """Store `draft` under the next number. `job` lets a resumed batch find it again."""
    row = {
        "writer_id": draft.writer_id,
        "made": draft.made.isoformat(),
        "case_number": storable(draft.filing.case),
        "exhibit": storable(draft.filing.exhibit),
        "examiner": storable(draft.filing.examiner),
        **columns.item_columns(draft.item),
        "job": job,
        "steps": to_json(draft.steps),
        "in_force": to_json(draft.references),
        "used": to_json(draft.used),
        "settings": columns.settings_text(draft.settings),
        "release": draft.release,
        "finding": columns.finding_text(draft.finding),
    }
    number = insert(db, "examinations", row)
    audit.record(db, "signature examined", draft.writer_id, "examinations", number)
    return replace(draft, id=number)


def add_second_opinion(db: sqlite3.Connection, number: int, finding: Finding) -> Finding:
    """Returns the engine's opinion on record, which is the first that it gave."""
    examination = get(db, number)
    for earlier in examination.second_opinions:
        if earlier.engine == finding.engine:
            return earlier
    text = columns.finding_text(finding)
    row = {"examination_id": number, "engine": finding.engine, "finding": text}
    row_id = insert(db, "second_opinions", row)
    audit.record(db, "second opinion added", examination.writer_id, "second_opinions", row_id)
    return finding


def add_opinion(
    db: sqlite3.Connection, number: int, verdict: Verdict, text: str, examiner: str, blind: bool
) -> None:
    writer_id = get(db, number).writer_id
    row = {
        "examination_id": number,
        "verdict": Verdict(verdict).value,
        "text": storable(text),
        "examiner": storable(examiner),
        "recorded": columns.now(),
        "blind": blind,
    }
    audit.record(db, "opinion recorded", writer_id, "opinions", insert(db, "opinions", row))


def select(db: sqlite3.Connection, limit: int | None = None, **equal: object) -> list[Examination]:
    """Newest first, those whose columns have the given values. None matches anything."""
    wanted = {column: value for column, value in equal.items() if value is not None}
    condition = " AND ".join(f"e.{column} = ?" for column in wanted) or "1"
    rows = db.execute(
        "SELECT e.*, name FROM examinations e JOIN writers ON writers.id = writer_id "
        f"WHERE {condition} ORDER BY e.id DESC LIMIT ?",
        [*wanted.values(), limit or -1],
    )
    return [_read(db, row) for row in rows]


def get(db: sqlite3.Connection, number: int) -> Examination:
    if found := select(db, id=number):
        return found[0]
    raise InputError(f"There is no examination {number} in the library.")


def _read(db: sqlite3.Connection, row: sqlite3.Row) -> Examination:
    def attached(table: str) -> sqlite3.Cursor:
        query = f"SELECT * FROM {table} WHERE examination_id = ? ORDER BY id"
        return db.execute(query, [row["id"]])

    return Examination(
        id=row["id"],
        writer_id=row["writer_id"],
        writer=row["name"],
        made=datetime.fromisoformat(row["made"]),
        filing=Filing(row["case_number"], row["exhibit"], row["examiner"]),
        item=columns.read_item(row),
        steps=tuple(json.loads(row["steps"])),
        references=tuple(json.loads(row["in_force"])),
        used=tuple(json.loads(row["used"])),
        settings=columns.read_settings(row["settings"]),
        release=row["release"],
        finding=columns.read_finding(row["finding"]),
        second_opinions=tuple(
            columns.read_finding(other["finding"]) for other in attached("second_opinions")
        ),
        opinions=tuple(map(_read_opinion, attached("opinions"))),
        imported_as=row["imported_as"],
    )


def _read_opinion(row: sqlite3.Row) -> Opinion:
    recorded = datetime.fromisoformat(row["recorded"])
    verdict = Verdict(row["verdict"])
    return Opinion(verdict, row["text"], row["examiner"], recorded, bool(row["blind"]))
