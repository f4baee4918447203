"""Examinations and the opinions on them. Rows are added, and never changed."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import islice

from sigapp.errors import InputError
from sigapp.library import audit, columns, corrections, exhibits, filings, sightings
from sigapp.library.columns import to_json
from sigapp.library.grades import GRADES, Cause
from sigapp.library.names import storable
from sigapp.library.records import Examination, Filing, Finding, Item, Opinion, Outcome, Review
from sigapp.verdict.scale import Verdict

_FILED = """examinations e JOIN filings f ON f.examination_id = e.id
    LEFT JOIN scans ON scans.id = scan_id LEFT JOIN exhibits ON exhibits.id = exhibit_id
    LEFT JOIN cases ON cases.id = case_id"""
_LABELS = "coalesce(number, case_number) AS filed_case, coalesce(label, exhibit) AS filed_exhibit"
_OF_FILINGS = ("item_id", "exhibit_id", "case_id")


def add(db: sqlite3.Connection, draft: Examination, job: str | None = None) -> Examination:
    """Store `draft` under the next number. `job` lets a resumed batch find it again."""
    scan_id = exhibits.file_scan(db, draft.filing, draft.item.file, draft.item.sha256)
    row = {
        "writer_id": draft.writer_id,
        "made": draft.made.isoformat(),
        "case_number": storable(draft.filing.case),
        "exhibit": storable(draft.filing.exhibit),
        "examiner": storable(draft.filing.examiner),
        **columns.item_columns(draft.item),
        "signed_on": draft.signed_on,
        "job": job,
        "steps": to_json(draft.steps),
        "in_force": to_json(draft.references),
        "reference_dates": to_json(draft.reference_dates),
        "used": to_json(draft.used),
        "settings": columns.settings_text(draft.settings),
        "release": draft.release,
        "finding": columns.finding_text(draft.finding),
    }
    number = audit.add(db, "signature examined", "examinations", row, draft.writer_id)
    item_id = draft.item_id or filings.new_item(db, draft.writer_id)
    filings.add(db, replace(draft, id=number, item_id=item_id), scan_id)
    if not draft.settings.blind:
        sightings.add(db, [number], draft.filing.examiner)
    return get(db, number)


def add_other_finding(db: sqlite3.Connection, number: int, finding: Finding) -> Finding:
    """Returns what is on record from that engine, which is the first that it gave."""
    examination = get(db, number)
    for earlier in examination.other_findings:
        if earlier.engine == finding.engine:
            return earlier
    text = columns.finding_text(finding)
    row = {"examination_id": number, "engine": finding.engine, "finding": text}
    audit.add(db, "another engine asked", "engine_findings", row, examination.writer_id)
    return finding


def add_opinion(
    db: sqlite3.Connection,
    number: int,
    choice: str,
    cause: str,
    text: str,
    examiner: str,
    blind: bool,
) -> None:
    """`choice` is a `Verdict`, or a grade's code, which may come with a `Cause`.

    `blind` is recorded only if the examiner has seen no result on the item.
    """
    grade = GRADES.get(choice)
    if cause and not grade:
        raise InputError(f"To name {cause}, give a grade in place of '{choice}'.")
    record = get(db, number)
    if record.voided:
        raise InputError(f"Examination {number} is void, and takes no opinion.")
    row = {
        "examination_id": number,
        "verdict": (grade.verdict(cause) if grade else Verdict(choice)).value,
        "grade": grade and grade.code,
        "cause": Cause(cause).value if cause else None,
        "text": storable(text),
        "examiner": storable(examiner),
        "recorded": columns.now(),
        "blind": blind and not sightings.has_seen(db, record.item_id, examiner),
    }
    audit.add(db, "opinion recorded", "opinions", row, record.writer_id)
    sightings.add(db, [number], examiner)


def select(db: sqlite3.Connection, limit: int | None = None, **equal: object) -> list[Examination]:
    """Newest first, those whose columns have the given values. None matches anything.

    `item_id`, `exhibit_id` and `case_id` count as columns. Void ones are included.
    """
    wanted = {column: value for column, value in equal.items() if value is not None}
    terms = [f"{'' if column in _OF_FILINGS else 'e.'}{column} = ?" for column in wanted]
    rows = db.execute(
        f"SELECT e.*, name, item_id, exhibit_id, voided, {_LABELS} FROM {_FILED} "
        f"JOIN writers ON writers.id = writer_id WHERE {' AND '.join(terms) or '1'} "
        "ORDER BY e.id DESC LIMIT ?",
        [*wanted.values(), limit or -1],
    )
    return [_read(db, row) for row in rows]


def get(db: sqlite3.Connection, number: int) -> Examination:
    if found := select(db, id=number):
        return found[0]
    raise InputError(f"There is no examination {number} in the library.")


def of_place(
    db: sqlite3.Connection, writer_id: int, item: Item, limit: int | None = None
) -> list[Examination]:
    """Newest first, the writer's examinations of this signature on this very file."""
    query = """SELECT id, file, sha256, page, box, edits FROM examinations
        WHERE sha256 = ? AND page = ? AND +writer_id = ? ORDER BY id DESC"""
    with closing(db.execute(query, [item.sha256, int(item.page), writer_id])) as rows:
        same = (row["id"] for row in rows if item.same_signature(columns.read_item(row)))
        return [get(db, number) for number in islice(same, limit)]


def current(db: sqlite3.Connection, record: Examination) -> Examination | None:
    """The latest of its item that is not void. Another exhibit's does not count."""
    query = f"""SELECT max(e.id) FROM {_FILED} WHERE item_id = ?1 AND voided IS NULL
        AND (?2 IS NULL OR exhibit_id = ?2)"""
    (number,) = db.execute(query, [record.item_id, record.exhibit_id]).fetchone()
    return get(db, number) if number else None


def of_job(db: sqlite3.Connection, job: str | None) -> list[Examination]:
    """Oldest first, what a batch recorded for one row, or what has replaced that by hand since."""
    found = []
    for record in reversed(select(db, job=job) if job else []):
        query = f"""SELECT max(e.id) FROM {_FILED} WHERE item_id = ?1 AND voided IS NULL
            AND (e.id = ?2 OR e.id > ?2 AND job IS NULL AND finding ->> 'engine' = ?3
                AND (?4 IS NULL OR exhibit_id = ?4))"""
        values = [record.item_id, record.id, record.finding.engine, record.exhibit_id]
        if number := db.execute(query, values).fetchone()[0]:
            found.append(record if number == record.id else get(db, number))
    return found


def _read(db: sqlite3.Connection, row: sqlite3.Row) -> Examination:
    def attached(table: str) -> sqlite3.Cursor:
        query = f"SELECT * FROM {table} WHERE examination_id = ? ORDER BY id"
        return db.execute(query, [row["id"]])

    dates = json.loads(row["reference_dates"] or "null")
    return Examination(
        id=row["id"],
        writer_id=row["writer_id"],
        writer=row["name"],
        made=datetime.fromisoformat(row["made"]),
        filing=Filing(row["filed_case"], row["filed_exhibit"], row["examiner"]),
        item=columns.read_item(row),
        steps=tuple(json.loads(row["steps"])),
        references=tuple(json.loads(row["in_force"])),
        used=tuple(json.loads(row["used"])),
        settings=columns.read_settings(row["settings"]),
        release=row["release"],
        finding=columns.read_finding(row["finding"]),
        signed_on=row["signed_on"],
        reference_dates=None if dates is None else tuple(dates),
        item_id=row["item_id"],
        exhibit_id=row["exhibit_id"],
        voided=row["voided"] or "",
        corrections=corrections.of(db, "examination", row["id"]),
        later_copies=_later_copies(db, row["item_id"]),
        other_findings=tuple(
            columns.read_finding(other["finding"]) for other in attached("engine_findings")
        ),
        opinions=tuple(map(_read_opinion, attached("opinions"))),
        reviews=tuple(map(_read_review, attached("reviews"))),
        imported_as=row["imported_as"],
    )


def _later_copies(db: sqlite3.Connection, item_id: int) -> tuple[tuple[int, Filing], ...]:
    rows = db.execute(
        f"""SELECT max(e.id), {_LABELS}, examiner FROM {_FILED} WHERE e.id IN (
            SELECT copies.examination_id FROM filings JOIN copies
            ON original_id = filings.examination_id WHERE item_id = ?1)
        AND item_id != ?1 AND voided IS NULL GROUP BY item_id""",
        [item_id],
    )
    return tuple((number, Filing(*labels)) for number, *labels in rows)


def _read_opinion(row: sqlite3.Row) -> Opinion:
    recorded = datetime.fromisoformat(row["recorded"])
    verdict = Verdict(row["verdict"])
    return Opinion(
        verdict,
        row["text"],
        row["examiner"],
        recorded,
        bool(row["blind"]),
        row["grade"] or "",
        row["cause"] or "",
    )


def _read_review(row: sqlite3.Row) -> Review:
    recorded = datetime.fromisoformat(row["recorded"])
    return Review(Outcome(row["outcome"]), row["text"], row["examiner"], recorded, row["opinions"])
