"""The examiners' own opinions, and what each of them has seen of the machine's results."""

from collections.abc import Iterable

from sigapp.library import examinations, settings, sightings
from sigapp.library.database import Database
from sigapp.library.records import Examination
from sigapp.verdict.scale import Verdict


class Opinions:
    """An empty `examiner` is the one in the settings, or else the login."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        number: int,
        verdict: Verdict,
        text: str = "",
        *,
        blind: bool = False,
        examiner: str = "",
    ) -> Examination:
        """It revises only this examiner's earlier opinion, which stays on record.

        `blind` says that the result is being kept from them. The opinion counts as blind only if
        they have never seen one on the item.
        """
        with self._database.writing() as db:
            examiner = settings.examiner(db, examiner)
            examinations.add_opinion(db, number, verdict, text, examiner, blind)
            return examinations.get(db, number)

    def mark_seen(self, numbers: Iterable[int], examiner: str = "") -> None:
        """Call it before showing these results."""
        self._database.note(lambda db: sightings.add(db, numbers, settings.examiner(db, examiner)))

    def has_seen(self, record: Examination, examiner: str = "") -> bool:
        with self._database.reading() as db:
            return sightings.has_seen(db, record.item_id, settings.examiner(db, examiner))
