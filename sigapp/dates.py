"""Dates as documents bear them: a year, a month or a day, kept as the start of an ISO date."""

import re
from datetime import date

from sigapp.errors import InputError

_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")


def parse_date(given: date | str | None) -> str | None:
    """As "2019", "2019-04" or "2019-04-30"; None if blank. Anything else raises `InputError`."""
    if isinstance(given, date):
        return given.isoformat()[:10]
    if not (text := (given or "").strip()):
        return None
    if found := _DATE.fullmatch(text):
        parts = [int(part) for part in found.groups() if part]
        year, month, day = (*parts, 1, 1)[:3]
        try:
            return "-".join(date(year, month, day).isoformat().split("-")[: len(parts)])
        except ValueError:
            pass
    raise InputError(f"'{text}' is not a date; write it as 2019, 2019-04 or 2019-04-30.")
