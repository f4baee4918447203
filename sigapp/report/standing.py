"""Words for where a case, an exhibit or an examination stands today."""

from sigapp.library import reviews
from sigapp.library.records import Case, Correction, Examination, Exhibit, Filing


def place_of(filing: Filing) -> str:
    """As "case 7, exhibit Q1"; empty if it has neither."""
    parts = {"case": filing.case, "exhibit": filing.exhibit}
    return ", ".join(f"{what} {label}" for what, label in parts.items() if label)


def since(record: Examination) -> list[str]:
    """That it is void, and where its signature has turned up again."""
    found = [f"This examination is void: {record.voided}"] if record.voided else []
    for number, filing in record.later_copies:
        where = f" ({place})" if (place := place_of(filing)) else ""
        found.append(
            f"The same signature was found in examination {number}{where}. One of the two is a "
            "copy, and the order of examining does not show which."
        )
    return found


def change_of(correction: Correction) -> str:
    if correction.field == "void":
        return "Voided"
    field = correction.field.replace("_", " ").capitalize()
    was = f" from '{correction.was}'" if correction.was else ""
    return f"{field} changed{was} to '{correction.became}'"


def opinions_on(record: Examination) -> list[str]:
    """Each examiner's standing opinion, and then how its review stands."""
    lines = [f"{one.examiner}: {one.wording}" for one in record.standing_opinions]
    return lines + [reviews.standing(record).capitalize()] * (len(lines) > 1)


def state_of(case: Case) -> str:
    return f"{case.status}, on hold" if case.on_hold else case.status.value


def particulars_of(exhibit: Exhibit) -> str:
    """As "Original, dated 2019-04, received from A. Vos on 2026-01-05"."""
    giver, day = exhibit.received_from, exhibit.received_on
    when = f" {'on' if day.count('-') == 2 else 'in'} {day}" if day else ""
    parts = (
        exhibit.nature,
        exhibit.dated and f"dated {exhibit.dated}",
        (giver or day) and f"received{f' from {giver}' if giver else ''}{when}",
    )
    text = ", ".join(filter(None, parts))
    return text[:1].upper() + text[1:]
