"""The index by which writers are searched, and the record of what each search found."""

import json
import sqlite3
from dataclasses import replace

from sigapp.imaging.region import Box
from sigapp.library import audit
from sigapp.library.columns import now, to_json
from sigapp.library.records import Item

_KIND = "shapes"
_KEY = """? || (SELECT group_concat(id) FROM known_signatures
    WHERE writer_id = writers.id AND set_aside = 0)"""  # NULL for a writer with no references


def index(db: sqlite3.Connection, version: str) -> list[tuple[int, str, str, bytes | None]]:
    """Each searchable writer's id, name and key, with their shapes if those are up to date."""
    query = f"""WITH keyed AS MATERIALIZED (SELECT id, name, {_KEY} AS key FROM writers
            WHERE NOT archived)
        SELECT keyed.id, name, keyed.key, data FROM keyed LEFT JOIN cache
        ON writer_id = keyed.id AND kind = ? AND cache.key = keyed.key WHERE keyed.key NOT NULL"""
    return db.execute(query, [f"{version} ", _KIND]).fetchall()


def store_shapes(db: sqlite3.Connection, writer_id: int, key: str, data: bytes) -> None:
    """They go into the writer's cache, and so with the writer."""
    db.execute("DELETE FROM cache WHERE writer_id = ? AND kind = ?", [writer_id, _KIND])
    query = "INSERT INTO cache (writer_id, kind, key, data) SELECT id, ?, ?, ? FROM writers"
    db.execute(f"{query} WHERE id = ?", [_KIND, key, data, writer_id])


def add(
    db: sqlite3.Connection, writer_id: int, item: Item, rank: int, among: int, examiner: str
) -> None:
    if found_by(db, writer_id, item) is None:
        place = {
            "file_hash": item.sha256,
            "page": int(item.page),
            "box": to_json([*map(int, item.box)]),
        }
        row = {"writer_id": writer_id, **place, "rank": rank, "among": among}
        row |= {"examiner": examiner, "made": now()}
        audit.add(db, "found by a search", "searches", row, writer_id)


def found_by(db: sqlite3.Connection, writer_id: int, item: Item) -> tuple[int, int] | None:
    """The writer's rank when this signature was searched for, and among how many."""
    query = "SELECT * FROM searches WHERE file_hash = ? AND +writer_id = ?"
    for row in db.execute(query, [item.sha256, writer_id]).fetchall():
        if item.same_signature(replace(item, page=row["page"], box=Box(*json.loads(row["box"])))):
            return row["rank"], row["among"]
    return None
