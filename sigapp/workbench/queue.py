"""Deciding the items of batches: pay, return or refer."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sigapp.amounts import exact_amount
from sigapp.errors import InputError
from sigapp.library import entries, examinations, settings, sightings
from sigapp.library.database import Database
from sigapp.library.entries import Action, Slip
from sigapp.library.names import checked, name_key
from sigapp.report.tables import write_table
from sigapp.workbench.entry import DECISION_COLUMNS, Entry, load_entries
from sigapp.workbench.outputs import Kind, check_output, table

type Reasons = Sequence[tuple[Action, str]]

DECISIONS = Kind(
    "table of decisions", table("examination,decision,", r'\[\n\{"examination": \w+, "decision": ')
)
_HOLD_SECONDS = 60  # a window that has crashed frees its item after this
_REASONS = (
    (Action.PAY, "Signature agrees"),
    (Action.RETURN, "Signature differs"),
    (Action.REFER, "Needs an examiner"),
    (Action.PAY, "Confirmed with the customer"),
    (Action.RETURN, "Signature missing"),
    (Action.RETURN, "Not signed as the mandate requires"),
    (Action.RETURN, "Presented before"),
    (Action.REFER, "Needs a better scan"),
    (Action.REFER, "Awaiting the customer"),
)


class AlreadyDecided(InputError):
    """Someone else was quicker."""


@dataclass(frozen=True)
class Standing:
    """A quick look at the queue, to tell whether a list of it is out of date."""

    waiting: frozenset[int]
    decided: dict[Action, int]
    last_examination: int


class Queue:
    """An empty `examiner` is the one in the settings, or else the login."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._desk, self._is_holding = secrets.token_hex(8), False

    def waiting(self) -> list[Entry]:
        """The most urgent first. Blind mode keeps the order of arrival, which tells nothing."""
        with self._database.reading() as db:
            found = load_entries(db, sorted(entries.waiting(db)))
            return found if settings.load(db).blind else sorted(found, key=lambda one: one.urgency)

    def decided(self, action: Action | None = None, limit: int | None = None) -> list[Entry]:
        """The latest decided first."""
        with self._database.reading() as db:
            return load_entries(db, entries.decided(db, action, limit))

    def standing(self) -> Standing:
        with self._database.reading() as db:
            waiting = frozenset(entries.waiting(db))
            return Standing(waiting, entries.tally(db), entries.last_examination(db))

    def get(self, item: int) -> Entry:
        with self._database.reading() as db:
            return load_entries(db, [item])[0]

    def of_examination(self, number: int) -> Entry | None:
        with self._database.reading() as db:
            item = entries.of_examination(db, examinations.get(db, number))
            return load_entries(db, [item])[0] if item else None

    def take(self, items: Iterable[int]) -> int | None:
        """The first of these that nobody else has on show. Call it again to keep it."""
        if not self._database.live:
            return next(iter(items), None)
        with self._database.writing() as db:
            held = entries.held_by_others(db, self._desk)
            free = next((item for item in items if item not in held), None)
            entries.hold(db, self._desk, free, _HOLD_SECONDS)
            self._is_holding = free is not None
            return free

    def release(self) -> None:
        if self._is_holding:
            with suppress(InputError):  # the hold runs out by itself
                self.take([])

    def decide(self, seen: Entry, action: Action, reason: str = "", examiner: str = "") -> Entry:
        """Refused if the item is no longer as it was seen, or another person has settled it."""
        with self._database.writing() as db:
            return _decide(db, seen, action, reason, examiner)

    def decide_examination(
        self, number: int, action: Action, reason: str = "", examiner: str = ""
    ) -> Entry:
        """On its item, which it gets if it came from no batch."""
        with self._database.writing() as db:
            record = examinations.get(db, number)
            if record.voided:
                raise InputError(f"Examination {number} is void, and takes no decision.")
            file, hash_ = record.item.file, record.item.sha256
            slip = Slip(
                secrets.token_hex(16), file, file, hash_, record.writer_id, filing=record.filing
            )
            item = entries.of_examination(db, record) or entries.put(db, slip, [record])
            return _decide(db, load_entries(db, [item])[0], action, reason, examiner)

    def undo(self, seen: Sequence[Entry], reason: str = "", examiner: str = "") -> None:
        """The items wait again. Their decisions stay on record, with who undid them."""
        with self._database.writing() as db:
            for entry in seen:
                _require_unchanged(db, entry)
                if entry.decision is None:
                    raise InputError(f"Item {entry.id} has no decision to undo.")
                number = entry.decision.examination
                who = settings.examiner(db, examiner)
                entries.add_decision(db, entry.id, number, None, reason, who)

    def acceptable(self, limit: str) -> list[Entry]:
        """What `accept` would pay: beyond doubt, and plainly under that amount."""
        with self._database.reading() as db:
            return self._acceptable(db, limit, entries.waiting(db))

    def accept(self, limit: str, items: Iterable[int], examiner: str = "") -> list[Entry]:
        """Pay those of the items that are still acceptable."""
        with self._database.writing() as db:
            chosen = self._acceptable(db, limit, entries.waiting(db) & set(items))
            reason, who = (
                f"Genuine, with no flag, and under {limit}",
                settings.examiner(db, examiner),
            )
            for entry in chosen:
                number = entry.examinations[0].id
                entries.add_decision(db, entry.id, number, Action.PAY, reason, who, in_bulk=True)
            return load_entries(db, [entry.id for entry in chosen])

    def export(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> int:
        """Each item's latest decision, as CSV unless the name ends in .xlsx or .json."""
        check_output(Path(path), DECISIONS, library=self._database.path, overwrite=overwrite)
        found = self.decided()[::-1]
        self.mark_seen(found)
        extra = dict.fromkeys(name for entry in found for name in entry.columns)
        write_table(Path(path), (entry.row() for entry in found), list(extra), DECISION_COLUMNS)
        return len(found)

    def mark_seen(self, shown: Iterable[Entry]) -> None:
        """Call it before showing their results: an opinion given afterwards is not blind."""
        numbers = [record.id for entry in shown for record in entry.examinations]
        self._database.note(lambda db: sightings.add(db, numbers, settings.examiner(db)))

    def reasons(self) -> Reasons:
        """The first of each kind is the usual one."""
        with self._database.reading() as db:
            stored = settings.reasons(db)
        return [(Action(kind), text) for kind, text in json.loads(stored)] if stored else _REASONS

    def set_reasons(self, reasons: Reasons) -> None:
        tidy = dict.fromkeys((action, checked(text, "A reason")) for action, text in reasons)
        with self._database.writing() as db:
            settings.set_reasons(db, json.dumps([pair for pair in tidy if pair[1]]))

    def _acceptable(self, db: sqlite3.Connection, text: str, items: set[int]) -> list[Entry]:
        limit = exact_amount(text)
        if settings.load(db).blind:
            raise InputError("In blind mode, items are decided one by one.")
        found = [
            entry
            for entry in load_entries(db, sorted(items - entries.held_by_others(db, self._desk)))
            if not (entry.is_doubtful or entry.stale or entry.amount.value is None)
            and entry.amount.is_comparable(limit)
            and entry.amount.at_most < limit.at_most
            and all(
                one.in_bulk or not one.action for one in entry.history
            )  # or a person had doubts
        ]
        if len(currencies := sorted({entry.amount.currency for entry in found} - {""})) > 1:
            raise InputError(
                f"The items are in {' and '.join(currencies)}: give the limit's currency."
            )
        return found


def _decide(db: sqlite3.Connection, seen: Entry, action: Action, reason: str, who: str) -> Entry:
    _require_unchanged(db, seen)
    who = settings.examiner(db, who)
    if earlier := seen.decision:
        is_own, is_open = (
            name_key(earlier.examiner) == name_key(who),
            earlier.action == Action.REFER,
        )
        if not (is_own or is_open) or (earlier.action, earlier.reason) == (action, reason.strip()):
            raise _already_decided(seen)
    number = seen.examination.id if seen.examination else None
    entries.add_decision(db, seen.id, number, action, reason, who)
    return load_entries(db, [seen.id])[0]


def _require_unchanged(db: sqlite3.Connection, seen: Entry) -> None:
    (now,) = load_entries(db, [seen.id])
    if now.decision and now.decision != seen.decision:
        raise _already_decided(now)
    same = {one.id for one in now.examinations} == {one.id for one in seen.examinations}
    if not same or now.decision != seen.decision or entries.is_replaced(db, seen.id):
        raise AlreadyDecided(f"Item {seen.id} has changed meanwhile, so look at it again.")


def _already_decided(entry: Entry) -> AlreadyDecided:
    assert entry.decision and entry.decision.action
    done = f"{entry.decision.action.done} by {entry.decision.examiner}"
    return AlreadyDecided(f"Item {entry.id} has already been {done}.")
