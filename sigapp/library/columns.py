"""Values to and from the text in which the library keeps them."""

import json
import sqlite3
from dataclasses import asdict
from datetime import UTC, datetime

from sigapp.flags import Flag
from sigapp.imaging.region import Box, Edit
from sigapp.library.names import storable
from sigapp.library.records import Finding, Item, Settings
from sigapp.verdict.scale import Band, Verdict


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def to_json(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def item_columns(item: Item) -> dict[str, object]:
    edits = [
        [bool(edit.erase), float(edit.radius), [[float(x), float(y)] for x, y in edit.path]]
        for edit in item.edits
    ]
    return {
        "file": storable(item.file),
        "sha256": item.sha256,
        "page": int(item.page),
        "box": to_json([int(side) for side in item.box]),
        "edits": to_json(edits),
    }


def read_item(row: sqlite3.Row) -> Item:
    edits = tuple(
        Edit(erase, radius, tuple((x, y) for x, y in path))
        for erase, radius, path in json.loads(row["edits"])
    )
    return Item(row["file"], row["sha256"], row["page"], Box(*json.loads(row["box"])), edits)


def finding_text(finding: Finding) -> str:
    return to_json(vars(finding) | {"flags": sorted(finding.flags)})


def read_finding(text: str) -> Finding:
    fields = json.loads(text)
    fields["verdict"] = Verdict(fields["verdict"])
    fields["flags"] = frozenset(map(Flag, fields["flags"]))
    fields["notes"] = tuple(fields["notes"])
    return Finding(**fields)


def settings_text(settings: Settings) -> str:
    return to_json(asdict(settings))


def read_settings(text: str) -> Settings:
    fields = json.loads(text)
    fields["band"] = Band(**fields["band"])
    return Settings(**fields)
