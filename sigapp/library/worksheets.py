"""An examiner's own work on one questioned signature. Each saved state is a record."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from sigapp.errors import InputError
from sigapp.library import audit
from sigapp.library.columns import now, to_json
from sigapp.library.names import name_key, storable
from sigapp.library.records import Examination

type Point = tuple[float, float]  # (x, y) in the pixels of the signature's page
type Points = tuple[Point, ...]

QUESTIONED = 0
"""Stands for the questioned signature wherever a reference's number would."""


@dataclass(frozen=True)
class Step:
    title: str
    answers: tuple[str, ...]


PRELIMINARIES = {
    "original": Step("Original or copy", ("original", "copy", "cannot tell")),
    "natural": Step("Naturally written", ("natural", "not natural", "cannot tell")),
    "range": Step("References' range", ("narrow", "wide", "inconsistent")),
    "sufficiency": Step("References' sufficiency", ("sufficient", "limited", "insufficient")),
    "comparability": Step("Comparability", ("comparable", "partly comparable", "not comparable")),
}
FEATURES = {
    name: Step(name.capitalize(), ("similar", "different", "not assessable"))
    for name in (
        *("line quality", "pen lifts", "starts and ends", "pressure", "slant"),
        *("proportions", "spacing", "baseline", "letter forms"),
    )
}
STEPS = PRELIMINARIES | FEATURES


@dataclass(frozen=True)
class Entry:
    answer: str = ""
    note: str = ""
    place: Points = ()  # a circle on the questioned signature: its centre, and a point on it


class Quantity(StrEnum):
    LENGTH = "length"  # of one line
    ANGLE = "angle"  # of one line, anticlockwise from the page's horizontal
    RATIO = "ratio"  # of a first line's length to a second's


@dataclass(frozen=True)
class Reading:
    value: float
    unit: str  # "mm", or "px" where the resolution is unknown; "°"; or none
    points: Points = ()  # the ends of each line

    def __str__(self) -> str:
        digits = {"": 2, "px": int(self.value < 20), "mm": 1 + (self.value < 2)}.get(self.unit, 1)
        return f"{self.value:z.{digits}f}{' ' * self.unit.isalpha()}{self.unit}".replace("-", "−")


@dataclass(frozen=True)
class Measurement:
    name: str
    quantity: Quantity
    readings: Mapping[int, Reading] = field(default_factory=dict)  # by reference's number
    automatic: bool = False

    @property
    def known(self) -> list[Reading]:
        """In rising order, those on references that can be compared with the questioned one."""
        own = self.readings.get(QUESTIONED)
        found = [one for number, one in self.readings.items() if number != QUESTIONED]
        unit = (own or next(iter(found), Reading(0, ""))).unit
        if own and self.quantity == Quantity.ANGLE:  # a line at 179° is one at −1°
            found = [
                replace(r, value=(r.value - own.value + 90) % 180 + own.value - 90) for r in found
            ]
        return sorted((one for one in found if one.unit == unit), key=lambda one: one.value)

    @property
    def span(self) -> str:
        known = self.known
        return f"{known[0]} to {known[-1]}" if len(known) > 1 else "".join(map(str, known))

    @property
    def position(self) -> str:
        """Where the questioned value lies: "below", "within" or "above" the references' range."""
        own, known = self.readings.get(QUESTIONED), self.known
        if own is None or len(known) < 2:
            return ""
        if str(own) in (str(known[0]), str(known[-1])):
            return "within"
        return (
            "below"
            if own.value < known[0].value
            else "above"
            if own.value > known[-1].value
            else "within"
        )


class Shape(StrEnum):
    ARROW = "arrow"  # its tail, then its head
    CIRCLE = "circle"  # its centre, then a point on it
    LINE = "line"  # a measurement's ends


@dataclass(frozen=True)
class Mark:
    """One numbered point of a chart, shown on any of its signatures."""

    shape: Shape
    caption: str = ""
    places: Mapping[int, Points] = field(default_factory=dict)  # by reference's number


@dataclass(frozen=True)
class Worksheet:
    entries: Mapping[str, Entry] = field(default_factory=dict)  # by the keys of `STEPS`
    measurements: tuple[Measurement, ...] = ()
    marks: tuple[Mark, ...] = ()
    charted: tuple[int, ...] | None = None  # the chart's references; None for all

    def charts(self, number: int) -> bool:
        return number == QUESTIONED or self.charted is None or number in self.charted


def save(db: sqlite3.Connection, record: Examination, examiner: str, sheet: Worksheet) -> None:
    for key, entry in sheet.entries.items():
        if key not in STEPS or entry.answer not in ("", *STEPS[key].answers):
            raise InputError(f"A worksheet has no answer '{entry.answer}' to '{key}'.")
    row = {"examination_id": record.id, "examiner": storable(examiner), "saved": now()}
    row |= {"examiner_key": name_key(examiner), "content": to_json(asdict(sheet))}
    audit.add(db, "worksheet saved", "worksheets", row, record.writer_id)


def load(db: sqlite3.Connection, record: Examination, examiner: str) -> Worksheet:
    """Their latest on this signature. It follows the signature when that is examined again."""
    query = """SELECT content, e.sha256, page
        FROM filings f JOIN worksheets w USING (examination_id)
        JOIN examinations e ON e.id = f.examination_id LEFT JOIN scans ON scans.id = scan_id
        WHERE item_id = ? AND exhibit_id IS ? AND examiner_key = ? ORDER BY w.id DESC LIMIT 1"""
    row = db.execute(query, [record.item_id, record.exhibit_id, name_key(examiner)]).fetchone()
    if row is None:
        return Worksheet()
    same_scan = (row["sha256"], row["page"]) == (record.item.sha256, record.item.page)
    return _read(json.loads(row["content"]), {*record.references, *[QUESTIONED] * same_scan})


def _read(content: Any, shown: set[int]) -> Worksheet:
    """What was drawn on a scan that is no longer `shown` would point at nothing."""

    def points(pairs: Any) -> Points:
        return tuple((x, y) for x, y in pairs)

    def kept(by_number: Mapping[str, Any]) -> list[tuple[int, Any]]:
        return [(int(number), one) for number, one in by_number.items() if int(number) in shown]

    entries = {
        key: Entry(one["answer"], one["note"], points(one["place"]) if QUESTIONED in shown else ())
        for key, one in content["entries"].items()
    }
    measurements = tuple(
        Measurement(
            one["name"],
            Quantity(one["quantity"]),
            {
                n: Reading(r["value"], r["unit"], points(r["points"]))
                for n, r in kept(one["readings"])
            },
            one["automatic"],
        )
        for one in content["measurements"]
    )
    marks = tuple(
        Mark(Shape(one["shape"]), one["caption"], {n: points(at) for n, at in kept(one["places"])})
        for one in content["marks"]
    )
    charted = content["charted"]
    return Worksheet(
        entries,
        measurements,
        marks,
        None if charted is None else tuple(n for n in charted if n in shown),
    )
