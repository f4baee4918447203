"""Sentences on what has become of an examination since it was made."""

from sigapp.library.records import Correction, Examination, Filing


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
