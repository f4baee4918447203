"""The tables of records. Erasure, export, import and `check` cover whatever is listed here.

They follow the foreign keys, so a table is listed after those that it points at.
"""

import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    name: str
    noun: str = ""  # what `check` calls a row; with one, each row must be sealed in the log
    exported: bool = True
    key: tuple[str, ...] = ()  # on import, a row that has these values already is the same record
    shows_case: bool = False  # a row may show any writer of its `case_id`, and goes with any
    former_name: str = ""  # under which older entries of the log know it


TABLES = (
    Table("writers", "Writer"),
    Table("known_signatures", "Reference record", former_name="specimens"),
    Table("cases", "Case record", key=("number_key",)),
    Table("exhibits", "Exhibit record", key=("case_id", "label_key")),
    Table("scans", "Scan record", key=("exhibit_id", "sha256")),
    Table("examinations", "Examination"),
    Table("items"),
    Table("filings", "Filing"),
    Table("copies", "Record of a copy"),
    Table("engine_findings", "Other engine's result", former_name="second_opinions"),
    Table("opinions", "Examiner's opinion"),
    Table("worksheets", "Worksheet"),
    Table("reviews", "Review"),
    Table("reports", "Issued report", key=("case_id", "log_hash"), shows_case=True),
    Table("corrections", "Correction"),
    Table("accounts", "Account", exported=False),
    Table("mandates", "Mandate", exported=False),
    Table("signatories", "Signatory", exported=False),
    Table("entries", "Queue item"),
    Table("entry_signatures", "Queued signature"),
    Table("decisions", "Decision"),
    Table("comparisons", "Comparison of exhibits", shows_case=True),
    Table("searches", "Search"),
    Table("sightings"),
    Table("fingerprint_keys"),
    Table("fingerprints"),
    Table("drafts", exported=False),
    Table("desks", exported=False),
    Table("settings", "Setting", exported=False),
)
SEALED = tuple(table for table in TABLES if table.noun)


def parents(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """The table that each foreign key points at, by column."""
    keys = db.execute(f"PRAGMA foreign_key_list({table})")
    return {key["from"]: key["table"] for key in keys}


def pointing_at(db: sqlite3.Connection, parent: str) -> list[tuple[str, str]]:
    """The table and the column of each foreign key that leads to `parent`."""
    return [
        (table.name, column)
        for table in TABLES
        for column, target in parents(db, table.name).items()
        if target == parent
    ]
