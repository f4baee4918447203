"""The examiners' own opinions, and what each of them has seen of the machine's results."""

from collections.abc import Iterable

from sigapp.errors import InputError
from sigapp.library import examinations, reviews, settings, sightings
from sigapp.library.database import Database
from sigapp.library.grades import grades_of
from sigapp.library.records import Examination, Outcome
from sigapp.verdict.scale import Verdict


class Opinions:
    """An empty `examiner` is the one in the settings, or else the login."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        number: int,
        choice: str,
        text: str = "",
        *,
        cause: str = "",
        blind: bool = False,
        examiner: str = "",
    ) -> Examination:
        """It revises only this examiner's earlier opinion, which stays on record.

        `choice` is a `Verdict`, or a grade on the library's scale, which may name a `Cause`.
        `blind` says that the result is being kept from them. The opinion counts as blind only if
        they have never seen one on the item.
        """
        with self._database.writing() as db:
            examiner = settings.examiner(db, examiner)
            grades = [grade.code for grade in grades_of(settings.laboratory(db).scale)]
            if choice not in (*Verdict, *grades):
                raise InputError(f"An opinion is one of: {', '.join([*Verdict, *grades])}.")
            examinations.add_opinion(db, number, choice, cause, text, examiner, blind)
            return examinations.get(db, number)

    def review(
        self, number: int, outcome: Outcome, text: str = "", examiner: str = ""
    ) -> Examination:
        """Only after giving an opinion of one's own. Anything but agreeing takes a `text`."""
        with self._database.writing() as db:
            record = examinations.get(db, number)
            reviews.add(db, record, outcome, text, settings.examiner(db, examiner))
            return examinations.get(db, number)

    def mark_seen(self, numbers: Iterable[int], examiner: str = "") -> None:
        """Call it before showing these results."""
        self._database.note(lambda db: sightings.add(db, numbers, settings.examiner(db, examiner)))

    def has_seen(self, record: Examination, examiner: str = "") -> bool:
        with self._database.reading() as db:
            return sightings.has_seen(db, record.item_id, settings.examiner(db, examiner))
