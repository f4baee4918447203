"""Copies a writer's records from one library into another, under new ids."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sigapp.library import audit, documents, holdings, writers
from sigapp.library.names import search_key
from sigapp.library.records import WriterRecord
from sigapp.library.rows import insert
from sigapp.library.tables import TABLES, Table, parents

_ACTION = "record transferred"
_TYPES: dict[str, type] = {"TEXT": str, "INTEGER": int, "REAL": float, "BLOB": bytes}


def copy_writer(
    source: sqlite3.Connection, writer: WriterRecord, target: sqlite3.Connection, name: str
) -> int:
    """With their exhibits and cases. Of a case that concerns others too, only the number goes."""
    writer_id = writers.create(target, name, writer.synthetic)
    state = {"archived": writer.archived, "on_hold": writer.on_hold}
    writers.update(target, writer_id, "writer transferred", **state)
    copy = _Copy(source, target, writer.id, writer_id)
    for table in TABLES:
        if table.exported and table.name != "writers":
            copy.table(table)
    return writer_id


class _Copy:
    """A row is copied if everything that it points at has been."""

    def __init__(
        self, source: sqlite3.Connection, target: sqlite3.Connection, old_id: int, new_id: int
    ) -> None:
        self._source, self._target, self._writer_id = source, target, new_id
        self._held = holdings.of(source, old_id)
        self._ids: dict[str, dict[int, int]] = defaultdict(dict, writers={old_id: new_id})
        self._owned = {"writers"}  # the tables whose rows are sealed with the writer's secret
        self._joined: set[tuple[str, int]] = set()  # the source's rows that the target had already

    def table(self, table: Table) -> None:
        # The target names the columns, so that no text from the other file becomes SQL.
        described = self._target.execute(f"PRAGMA table_info({table.name})")
        columns = {column["name"]: _TYPES[column["type"]] for column in described}
        links = parents(self._target, table.name)
        if "salt" not in columns:
            self._owned.add(table.name)
        for row in self._rows(table, {c: to for c, to in links.items() if to != "documents"}):
            values = {column: row[column] for column in columns if column != "id"}
            if not all(isinstance(value, columns[c] | None) for c, value in values.items()):
                raise TypeError(f"a value in {table.name} is of the wrong type")
            for column, parent in links.items():
                if parent == "documents" and (sha256 := row[column]):
                    data = documents.load(self._source, sha256, f"document {sha256[:12]}")
                    documents.store(self._target, sha256, data)
                elif row[column] is not None:
                    values[column] = self._ids[parent][row[column]]
            row_id = self._store(table, row, values | self._changes(table, row))
            if "id" in columns:
                self._ids[table.name][row["id"]] = row_id

    def _rows(self, table: Table, links: dict[str, str]) -> Iterator[sqlite3.Row]:
        for row in self._source.execute(f"SELECT * FROM {table.name} ORDER BY rowid"):
            above = {(to, row[column]) for column, to in links.items() if row[column] is not None}
            if table.name in ("cases", "exhibits"):
                wanted = row["id"] in getattr(self._held, table.name)
            else:
                wanted = bool(above) and all(key in self._ids[to] for to, key in above)
                if table.shows_case or {to for to, _ in above} == {"cases"}:
                    wanted = wanted and row["case_id"] in self._held.own_cases
                if table.name == "corrections":  # they would tell of another record's past
                    wanted = wanted and not above & self._joined
            if wanted:
                yield row

    def _changes(self, table: Table, row: sqlite3.Row) -> dict[str, Any]:
        if table.name == "examinations":
            return {"job": None, "imported_as": row["imported_as"] or row["id"]}
        if table.name == "cases" and row["id"] not in self._held.own_cases:
            blank = dict.fromkeys(("title", "requester", "question", "notes"), "")
            return blank | {"search_key": search_key(row["number"])}
        return {}

    def _store(self, table: Table, row: sqlite3.Row, values: dict[str, Any]) -> int:
        if table.key:
            condition = " AND ".join(f"{column} = ?" for column in table.key)
            query = f"SELECT id FROM {table.name} WHERE {condition}"
            if same := self._target.execute(query, [values[c] for c in table.key]).fetchone():
                self._joined.add((table.name, row["id"]))
                if values.get("on_hold"):
                    audit.change(self._target, _ACTION, table.name, same["id"], {"on_hold": True})
                return int(same["id"])
        if not table.noun:
            return insert(self._target, table.name, values)
        owner = self._writer_id if table.name in self._owned else None
        return audit.add(self._target, _ACTION, table.name, values, owner)
