"""Adding and changing one row. Tables and columns are named by the code, never by a user."""

import sqlite3
from collections.abc import Mapping

type Columns = Mapping[str, object]


def insert(db: sqlite3.Connection, table: str, values: Columns) -> int:
    columns, marks = ", ".join(values), ", ".join("?" * len(values))
    cursor = db.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", [*values.values()])
    return cursor.lastrowid or 0


def update(db: sqlite3.Connection, table: str, row_id: int, values: Columns) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    db.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", [*values.values(), row_id])


def ids(db: sqlite3.Connection, query: str, *values: object) -> set[int]:
    """The first column of a query's rows."""
    return {row[0] for row in db.execute(query, values)}


def stored_in(db: sqlite3.Connection) -> str:
    """Which of a connection's databases is the file itself."""
    attached = {row["name"] for row in db.execute("PRAGMA database_list")}
    return "file" if "file" in attached else "main"
