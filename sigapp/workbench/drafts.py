"""Keeps what an examiner has typed until they record it."""

from typing import Any

from sigapp.library import drafts, settings
from sigapp.library.database import Database
from sigapp.library.drafts import Subject


class Drafts:
    """A draft is any JSON value. It has a name, and belongs to one record and one examiner."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, subject: Subject, subject_id: int, name: str, value: Any) -> None:
        """None drops the draft."""
        self._database.note(
            lambda db: drafts.save(db, subject, subject_id, name, value, settings.examiner(db))
        )

    def load(self, subject: Subject, subject_id: int, name: str) -> Any:
        with self._database.reading() as db:
            return drafts.load(db, subject, subject_id, name, settings.examiner(db))
