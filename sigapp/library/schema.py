"""The library's format, as the steps that lead to it from an empty file."""

import sqlite3
from collections.abc import Callable

from sigapp.library.formats import format_1, format_2

APPLICATION_ID = format_1.APPLICATION_ID

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [format_1.apply, format_2.apply]
"""Step n turns format n into n + 1. A released step never changes, and none may commit.

A new column must be NULL in existing rows, or their seals in the log would break.
"""


def format_version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(db: sqlite3.Connection) -> None:
    """Bring the format up to date, inside the caller's transaction."""
    for version in range(format_version(db), len(MIGRATIONS)):
        MIGRATIONS[version](db)
        db.execute(f"PRAGMA user_version = {version + 1}")
