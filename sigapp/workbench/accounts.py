"""Accounts with several signatories, and whether an item's signatures meet the rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sigapp.amounts import Amount, exact_amount, read_amount
from sigapp.errors import InputError
from sigapp.library import accounts, settings, writers
from sigapp.library.accounts import Account, Rule
from sigapp.library.database import Database
from sigapp.library.records import Examination, WriterKey
from sigapp.verdict.scale import Verdict
from sigapp.words import counted


class Compliance(StrEnum):
    MET = "met"
    NOT_MET = "not met"
    UNCERTAIN = "uncertain"  # it turns on an inconclusive signature, or on an unclear amount


@dataclass(frozen=True)
class RuleCheck:
    account: Account
    compliance: Compliance
    needed: int  # signatories; where the amount is unclear, the most that it could call for
    signed: tuple[str, ...]  # those whose signatures the machine takes for genuine

    @property
    def wording(self) -> str:
        outcome = (
            "may be met" if self.compliance == Compliance.UNCERTAIN else f"is {self.compliance}"
        )
        found = ", ".join(self.signed) or "none"
        return f"The rule {outcome}: {counted(self.needed, 'signer')} needed; genuine: {found}."


def check_rule(account: Account, amount: Amount, records: Sequence[Examination]) -> RuleCheck:
    """`records` has one examination for each signature. No signatory counts twice."""

    def signers(*verdicts: Verdict) -> tuple[str, ...]:
        theirs = (one for one in records if one.writer_id in account.writer_ids)
        return tuple(dict.fromkeys(one.writer for one in theirs if one.finding.verdict in verdicts))

    needs = [rule.needed(account.size) for rule in _rules_for(account, amount)]
    signed, possible = signers(Verdict.GENUINE), signers(Verdict.GENUINE, Verdict.INCONCLUSIVE)
    if len(signed) >= max(needs):
        compliance = Compliance.MET
    else:
        compliance = Compliance.UNCERTAIN if len(possible) >= min(needs) else Compliance.NOT_MET
    return RuleCheck(account, compliance, max(needs), signed)


def _rules_for(account: Account, amount: Amount) -> set[Rule]:
    if account.rule_above is None:
        return {account.rule}
    limit = read_amount(account.above)
    if not (amount.readings and amount.is_comparable(limit)):
        return {account.rule, account.rule_above}
    return {account.rule_above if one > limit.at_most else account.rule for one in amount.readings}


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Account]:
        with self._database.reading() as db:
            return accounts.every(db)

    def find(self, name: str) -> Account | None:
        with self._database.reading() as db:
            return accounts.find(db, name)

    def get(self, name: str) -> Account:
        with self._database.reading() as db:
            return accounts.get(db, name)

    def save(
        self,
        name: str,
        signatories: Sequence[WriterKey],
        rule: Rule = Rule.ONE,
        above: str = "",
        rule_above: Rule | None = None,
    ) -> Account:
        """Open an account, or give it a new mandate. Items already examined keep the old one."""
        if bool(above := above.strip()) != bool(rule_above):
            raise InputError("Give both the amount and the rule that holds above it, or neither.")
        if above:
            exact_amount(above)
        with self._database.writing() as db:
            writer_ids = list(dict.fromkeys(writers.get(db, one).id for one in signatories))
            if not writer_ids:
                raise InputError("An account needs at least one signatory.")
            if Rule.TWO in (rule, rule_above) and len(writer_ids) < 2:
                raise InputError("The rule 'any two' needs at least two signatories.")
            draft = Account(name, (), rule, above, rule_above)
            accounts.save(db, draft, writer_ids, settings.examiner(db))
            return accounts.get(db, name)

    def close(self, name: str) -> None:
        """It takes no further items. Those that it has stay, with their decisions."""
        with self._database.writing() as db:
            accounts.save(db, accounts.get(db, name), (), settings.examiner(db))
