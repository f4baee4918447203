"""Which cases, exhibits and scans concern a writer, and which concern nobody else."""

import sqlite3
from dataclasses import dataclass

from sigapp.library.cases import FILED
from sigapp.library.rows import ids

_EXAMINED = f"{FILED} JOIN examinations ON examinations.id = examination_id"


@dataclass(frozen=True)
class Holdings:
    """Ids. What is examined against the writer alone is their own, with all that it contains."""

    cases: set[int]
    exhibits: set[int]
    own_cases: set[int]
    own_exhibits: set[int]


def of(db: sqlite3.Connection, writer_id: int) -> Holdings:
    def split(column: str) -> tuple[set[int], set[int]]:
        theirs = f"SELECT {column} FROM {_EXAMINED} WHERE writer_id = ?1"
        others = (
            f"SELECT {column} FROM {_EXAMINED} WHERE writer_id != ?1 AND {column} IN ({theirs})"
        )
        return ids(db, theirs, writer_id), ids(db, f"{theirs} EXCEPT {others}", writer_id)

    (cases, own_cases), (exhibits, own_exhibits) = split("case_id"), split("exhibit_id")
    for case_id in own_cases:
        own_exhibits |= ids(db, "SELECT id FROM exhibits WHERE case_id = ?", case_id)
    return Holdings(cases, exhibits | own_exhibits, own_cases, own_exhibits)
