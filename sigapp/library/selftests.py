"""The library's record of the last self-test that was run with it."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import datetime

from sigapp.library import settings
from sigapp.library.columns import to_json

_SETTING = "selftest"


@dataclass(frozen=True)
class SelfTest:
    made: datetime
    examiner: str
    computer: str
    release: str
    checks: int
    failed: int

    @property
    def statement(self) -> str:
        outcome = f"failed {self.failed} of its" if self.failed else "passed all"
        return (
            f"sigapp {self.release} {outcome} {self.checks} self-test checks on "
            f"{self.made:%Y-%m-%d at %H:%M} UTC, on the computer {self.computer}."
        )


def save(db: sqlite3.Connection, test: SelfTest) -> None:
    text = to_json(vars(test) | {"made": test.made.isoformat()})
    settings.put(db, _SETTING, text, "self-test failed" if test.failed else "self-test passed")


def last(db: sqlite3.Connection) -> SelfTest | None:
    row = db.execute("SELECT value FROM settings WHERE name = ?", [_SETTING]).fetchone()
    if row is None:
        return None
    fields = json.loads(row["value"])
    return SelfTest(**fields | {"made": datetime.fromisoformat(fields["made"])})
