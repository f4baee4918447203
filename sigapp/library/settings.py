"""The library's settings, and the calibrations that its user has adopted."""

import json
import sqlite3

from sigapp.library import audit, sightings
from sigapp.library.columns import read_settings, settings_text, to_json
from sigapp.library.names import storable
from sigapp.library.records import Laboratory, Settings

_GENERAL = "general"
_REASONS = "reasons"
_LABORATORY = "laboratory"
_CALIBRATION = "calibration:"


def put(db: sqlite3.Connection, name: str, value: str | None, action: str) -> None:
    db.execute("INSERT OR IGNORE INTO settings (name) VALUES (?)", [name])
    db.execute("UPDATE settings SET value = ? WHERE name = ?", [value, name])
    (row_id,) = db.execute("SELECT id FROM settings WHERE name = ?", [name]).fetchone()
    audit.record(db, action, None, "settings", row_id)


def load(db: sqlite3.Connection) -> Settings:
    row = db.execute("SELECT value FROM settings WHERE name = ?", [_GENERAL]).fetchone()
    return read_settings(row["value"]) if row else Settings()


def examiner(db: sqlite3.Connection, named: str = "") -> str:
    """Who is at work: the one named, or else the one in the settings, or else the login."""
    return storable(named or load(db).examiner or audit.login_name())


def save(db: sqlite3.Connection, settings: Settings) -> None:
    before = load(db)
    if not before.blind and (settings.blind or settings.examiner != before.examiner):
        sightings.add_all(db, examiner(db))  # any list may have shown them any result
    put(db, _GENERAL, settings_text(settings), "settings changed")


def laboratory(db: sqlite3.Connection) -> Laboratory:
    row = db.execute("SELECT value FROM settings WHERE name = ?", [_LABORATORY]).fetchone()
    return Laboratory(**json.loads(row["value"])) if row else Laboratory()


def save_laboratory(db: sqlite3.Connection, new: Laboratory) -> None:
    if new.review and not (laboratory(db).review or load(db).blind):
        sightings.add_all(db, examiner(db))  # as when blind mode begins
    put(db, _LABORATORY, to_json(vars(new)), "laboratory's settings changed")


def calibrations(db: sqlite3.Connection) -> dict[str, str]:
    """Each one's JSON, by engine."""
    query = "SELECT name, value FROM settings WHERE name LIKE ? AND value IS NOT NULL"
    rows = db.execute(query, [f"{_CALIBRATION}%"])
    return {name.removeprefix(_CALIBRATION): value for name, value in rows}


def set_calibration(db: sqlite3.Connection, engine: str, text: str | None) -> None:
    action = "calibration adopted" if text else "calibration removed"
    put(db, _CALIBRATION + engine, text, action)


def reasons(db: sqlite3.Connection) -> str | None:
    """Those that the queue offers for a decision, as JSON; None until they have been edited."""
    row = db.execute("SELECT value FROM settings WHERE name = ?", [_REASONS]).fetchone()
    return str(row["value"]) if row else None


def set_reasons(db: sqlite3.Connection, text: str) -> None:
    put(db, _REASONS, text, "reasons changed")
