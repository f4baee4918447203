"""An item of the queue as a clerk sees it, and what makes it doubtful."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial

from sigapp.amounts import Amount, read_amount
from sigapp.library import accounts, entries, writers
from sigapp.library.entries import Decision, Slip
from sigapp.library.records import Examination
from sigapp.report.tables import Row
from sigapp.verdict.scale import MAX_LOG10_LR, Verdict
from sigapp.workbench.accounts import Compliance, RuleCheck, check_rule
from sigapp.workbench.staleness import Change, changes_since

DECISION_COLUMNS = (
    *("examination", "decision", "reason", "decided_by", "decided_at", "in_bulk"),
    *("item", "file", "page", "writer", "rule", "verdict", "log10_lr", "flags", "case", "exhibit"),
)


@dataclass(frozen=True)
class Entry:
    id: int
    slip: Slip
    signer: str  # the name of the writer or the account
    amount: Amount
    examinations: tuple[Examination, ...]  # one for each signature, the most doubtful first
    rule: RuleCheck | None  # for an account
    history: tuple[Decision, ...]  # oldest first
    repeats: int | None  # another item that is this very signature
    stale: Change | None

    @property
    def examination(self) -> Examination | None:
        return self.examinations[0] if self.examinations else None

    @property
    def decision(self) -> Decision | None:
        return self.history[-1] if self.history and self.history[-1].action else None

    @property
    def problem(self) -> str:
        """Why it has no result."""
        return "" if self.examinations else self.slip.problem or "Its examination was voided."

    @property
    def is_doubtful(self) -> bool:
        """Unless every signature is genuine, with no flag or opinion against it."""
        return bool(
            not self.examinations
            or any(map(_is_doubtful, self.examinations))
            or (self.rule and self.rule.compliance != Compliance.MET)
            or self.repeats
        )

    @property
    def urgency(self) -> tuple[bool, Decimal, float, int]:
        """Sorts the doubtful first, and then by falling amount and rising ratio."""
        ratio = self.examination.finding.log10_lr if self.examination else -MAX_LOG10_LR
        return not self.is_doubtful, -self.amount.at_most, ratio, self.id

    @property
    def warnings(self) -> list[str]:
        """What a clerk should know besides the result."""
        found = [f"It is the very same signature as item {self.repeats}."] if self.repeats else []
        for number, _ in (copy for one in self.examinations for copy in one.later_copies):
            found.append(f"Examination {number} bears the same signature: either may be the copy.")
        if len(self.amount.readings) > 1:
            found.append("The amount could be {} or {}.".format(*self.amount.readings))
        elif self.amount.text and not self.amount.readings:
            found.append("The amount cannot be read.")
        return found + ([f"{self.stale.wording} it was examined."] if self.stale else [])

    def row(self) -> Row:
        """With its decision, if it has one, and the manifest's own columns."""
        record, decision, slip = self.examination, self.decision, self.slip
        row: dict[str, object] = {"examination": record.id if record else None}
        if decision:
            row |= {
                "examination": decision.examination,
                "decision": decision.action,
                "reason": decision.reason,
                "decided_by": decision.examiner,
                "decided_at": decision.made.isoformat(),
                "in_bulk": decision.in_bulk,
            }
        return row | {
            "item": self.id,
            "file": slip.label,
            "page": record.item.page if record else slip.page,
            "writer": record.writer if record else None if self.rule else self.signer,
            "rule": self.rule.compliance if self.rule else None,
            "verdict": record.finding.verdict if record else None,
            "log10_lr": record.finding.log10_lr if record else None,
            "flags": sorted({flag for one in self.examinations for flag in one.finding.flags}),
            "case": slip.filing.case,
            "exhibit": slip.filing.exhibit,
            **({"error": self.problem} if self.problem else {}),
            **self.columns,
        }

    @property
    def columns(self) -> dict[str, str]:
        """The manifest's own. None takes the place of one of ours."""
        renamed: dict[str, str] = {}
        for name, value in self.slip.columns.items():
            while name in DECISION_COLUMNS or name in renamed:
                name = f"input_{name}"
            renamed[name] = value
        return renamed


def load_entries(db: sqlite3.Connection, entry_ids: Iterable[int]) -> list[Entry]:
    stored = {entry_id: entries.get(db, entry_id) for entry_id in entry_ids}
    changes = changes_since(db, [one for _, records in stored.values() for one in records])
    account_of = cache(partial(accounts.as_mandated, db))
    writer_of = cache(partial(writers.get, db))

    def load(entry_id: int, slip: Slip, records: list[Examination]) -> Entry:
        amount = read_amount(slip.amount)
        rule = check_rule(account_of(slip.mandate_id), amount, records) if slip.mandate_id else None
        worst_first = sorted(records, key=lambda one: (not _is_doubtful(one), one.finding.log10_lr))
        return Entry(
            id=entry_id,
            slip=slip,
            signer=rule.account.name if rule else writer_of(slip.writer_id).name,
            amount=amount,
            examinations=tuple(worst_first),
            rule=rule,
            history=tuple(entries.decisions(db, entry_id)),
            repeats=entries.repeats(db, entry_id),
            stale=next((changes[one.id] for one in records if one.id in changes), None),
        )

    return [load(entry_id, *rest) for entry_id, rest in stored.items()]


def _is_doubtful(record: Examination) -> bool:
    verdicts = {record.finding.verdict, *(one.verdict for one in record.standing_opinions)}
    return verdicts != {Verdict.GENUINE} or bool(record.finding.flags or record.later_copies)
