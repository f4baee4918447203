"""Whether a stored result would still be reached from the same grounds."""

import sqlite3
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, partial

from sigapp.library import exhibits, filings, references, settings
from sigapp.library.records import Examination
from sigapp.workbench.loader import Conditions, calibration_in_force


class Change(StrEnum):
    """What has changed since a result was reached."""

    REFERENCES = "references"
    DATES = "dates"
    CALIBRATION = "calibration"
    FILING = "filing"  # which decides between a copy and another scan

    @property
    def wording(self) -> str:
        return f"The {self} {'have' if self.endswith('s') else 'has'} changed since"


def changes_since(db: sqlite3.Connection, records: Sequence[Examination]) -> dict[int, Change]:
    """By number, for those that are stale."""
    conditions_of = cache(partial(Conditions.now, db))
    references_of = cache(partial(references.of, db))
    chosen, adopted = settings.load(db), settings.calibrations(db)
    calibration_of = cache(lambda engine: calibration_in_force(engine, chosen, adopted).version)

    def change(record: Examination) -> Change | None:
        # Examining it again would only find it to be a copy of itself.
        if any(record.item.same_signature(one.item) for one in references_of(record.writer_id)):
            return None
        now = conditions_of(record.writer_id)
        if record.references != now.references:
            return Change.REFERENCES
        dated = exhibits.get(db, record.exhibit_id).dated if record.exhibit_id else None
        if record.reference_dates not in (None, now.dates) or record.signed_on != (dated or None):
            return Change.DATES
        if filings.wrongly_matched(db, record):
            return Change.FILING
        if record.finding.calibration_version != calibration_of(record.finding.engine):
            return Change.CALIBRATION
        return None

    return {record.id: found for record in records if (found := change(record))}
