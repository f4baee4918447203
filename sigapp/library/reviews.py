"""A second examiner's review of the first one's opinion."""

import sqlite3
from enum import StrEnum

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import now
from sigapp.library.names import name_key, storable
from sigapp.library.records import Examination, Outcome


class Standing(StrEnum):
    UNREVIEWED = "not reviewed"
    AWAITED = "review begun"  # there is a second opinion, but no word on the first as it now stands
    AGREED = "agreed in review"
    DISPUTED = "examiners disagree"
    RESOLVED = "disagreement resolved"

    @property
    def settled(self) -> bool:
        return self in (Standing.AGREED, Standing.RESOLVED)


def standing(record: Examination) -> Standing:
    """A review speaks of the opinions as they were, so revising one calls for another."""
    opinions = record.standing_opinions
    if len(opinions) < 2:
        return Standing.UNREVIEWED
    current = [one for one in record.reviews if one.opinions == len(record.opinions)]
    if current and current[-1].outcome == Outcome.RESOLVED:
        return Standing.RESOLVED
    latest = {name_key(one.examiner): one.outcome for one in record.reviews}
    resolved = record.reviews and record.reviews[-1].outcome == Outcome.RESOLVED
    objected = Outcome.DISAGREES in latest.values() and not resolved
    if objected or len({one.verdict for one in opinions}) > 1:
        return Standing.DISPUTED
    return Standing.AGREED if current else Standing.AWAITED


def open_to(record: Examination, examiner: str) -> list[Outcome]:
    """What this examiner can say now."""
    own, first = record.opinion_of(examiner), record.conclusion
    if record.voided or own is None or first is None:
        return []
    allowed = {
        Outcome.AGREES: own is not first and own.verdict == first.verdict,
        Outcome.DISAGREES: own is not first,
        Outcome.RESOLVED: standing(record) == Standing.DISPUTED,
    }
    return [outcome for outcome, possible in allowed.items() if possible]


def add(
    db: sqlite3.Connection, record: Examination, outcome: Outcome, text: str, examiner: str
) -> None:
    if outcome not in open_to(record, examiner):
        raise InputError(_why_not(record, outcome, examiner))
    if outcome != Outcome.AGREES and not text.strip():
        raise InputError(
            "Say why you disagree." if outcome == Outcome.DISAGREES else "Say how it was resolved."
        )
    row = {"examination_id": record.id, "outcome": outcome.value, "text": storable(text)}
    row |= {"examiner": storable(examiner), "recorded": now(), "opinions": len(record.opinions)}
    audit.add(db, "review recorded", "reviews", row, record.writer_id)


def _why_not(record: Examination, outcome: Outcome, examiner: str) -> str:
    own = record.opinion_of(examiner)
    if record.voided:
        return f"Examination {record.id} is void, and takes no review."
    if own is None:
        return f"{examiner} must first record an opinion of their own on examination {record.id}."
    if outcome == Outcome.RESOLVED:
        return f"There is no disagreement on examination {record.id}."
    if own is record.conclusion:
        return f"The first opinion is {examiner}'s own; another examiner must review it."
    return f"{examiner}'s own opinion differs from the first; revise it before agreeing."
