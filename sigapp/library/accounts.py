"""Accounts, and who may sign for them. A change is a new mandate, and the old one stays."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import now
from sigapp.library.names import checked, name_key, storable

_LATEST = "mandates.id = (SELECT max(id) FROM mandates WHERE account_id = accounts.id) AND size"


class Rule(StrEnum):
    ONE = "one"
    TWO = "two"
    ALL = "all"

    @property
    def wording(self) -> str:
        return "all" if self == Rule.ALL else f"any {self}"

    def needed(self, signatories: int) -> int:
        return {Rule.ONE: 1, Rule.TWO: 2, Rule.ALL: signatories}[self]


@dataclass(frozen=True)
class Account:
    """As one mandate has it."""

    name: str
    signatories: tuple[str, ...]  # their names
    rule: Rule = Rule.ONE
    above: str = ""  # the amount past which `rule_above` holds, as it was typed
    rule_above: Rule | None = None
    writer_ids: tuple[int, ...] = ()
    size: int = 0  # erasing a signatory does not lower it, which would make "all" easier
    id: int = 0
    mandate_id: int = 0

    @property
    def wording(self) -> str:
        further = f", or {self.rule_above.wording} above {self.above}" if self.rule_above else ""
        return self.rule.wording + further


def find(db: sqlite3.Connection, name: str) -> Account | None:
    return next(iter(_select(db, f"name_key = ? AND {_LATEST}", name_key(name))), None)


def get(db: sqlite3.Connection, name: str) -> Account:
    if found := find(db, name):
        return found
    raise InputError(f"There is no account '{name}' in the library.")


def every(db: sqlite3.Connection) -> list[Account]:
    return _select(db, f"{_LATEST} ORDER BY name_key")


def as_mandated(db: sqlite3.Connection, mandate_id: int) -> Account:
    return _select(db, "mandates.id = ?", mandate_id)[0]


def save(
    db: sqlite3.Connection, account: Account, writer_ids: Sequence[int], examiner: str
) -> None:
    """With no writers, the account is closed."""
    name = checked(account.name, "An account's name")
    if not (key := name_key(name)):
        raise InputError("An account needs a name or a number.")
    known = db.execute("SELECT id FROM accounts WHERE name_key = ?", [key]).fetchone()
    fresh = {"name": name, "name_key": key}
    account_id = known["id"] if known else audit.add(db, "account opened", "accounts", fresh)
    row = {
        "account_id": account_id,
        "size": len(writer_ids),
        "rule": account.rule,
        "above": storable(account.above),
        "rule_above": account.rule_above,
        "examiner": examiner,
        "made": now(),
    }
    mandate_id = audit.add(db, "mandate set" if writer_ids else "account closed", "mandates", row)
    for writer_id in writer_ids:
        signatory = {"mandate_id": mandate_id, "writer_id": writer_id}
        audit.add(db, "signatory named", "signatories", signatory, writer_id)


def _select(db: sqlite3.Connection, condition: str, *values: object) -> list[Account]:
    def read(row: sqlite3.Row) -> Account:
        query = """SELECT writers.id, name FROM signatories JOIN writers ON writers.id = writer_id
            WHERE mandate_id = ? ORDER BY signatories.id"""
        signers = db.execute(query, [row["id"]]).fetchall()
        return Account(
            name=row["name"],
            signatories=tuple(name for _, name in signers),
            rule=Rule(row["rule"]),
            above=row["above"],
            rule_above=Rule(row["rule_above"]) if row["rule_above"] else None,
            writer_ids=tuple(writer_id for writer_id, _ in signers),
            size=row["size"],
            id=row["account_id"],
            mandate_id=row["id"],
        )

    query = "SELECT mandates.*, name FROM mandates JOIN accounts ON accounts.id = account_id"
    return [read(row) for row in db.execute(f"{query} WHERE {condition}", values)]
