"""Cases and exhibits as JSON objects."""

from collections.abc import Mapping, Sequence

from sigapp.library.records import Case, Correction, Examination, Exhibit
from sigapp.report.tables import Row, history_row


def case_row(case: Case) -> Row:
    return {
        "case": case.number,
        "status": case.status.value,
        "exhibits": case.exhibits,
        "examinations": case.examinations,
        **{field: getattr(case, field) for field in ("title", "requester", "question", "notes")},
        "hold": case.on_hold,
        "opened": case.opened.isoformat(),
    }


def exhibit_row(exhibit: Exhibit) -> Row:
    return {
        "exhibit": exhibit.title,
        "description": exhibit.description,
        "date": exhibit.dated,
        "nature": exhibit.nature,
        "from": exhibit.received_from,
        "received": exhibit.received_on,
        "scans": [{"file": scan.file, "sha256": scan.sha256} for scan in exhibit.scans],
    }


def case_file_row(
    case: Case,
    exhibits: Sequence[Exhibit],
    current: Mapping[int, Sequence[Examination]],
    stale: Mapping[int, str],
    corrections: Sequence[tuple[str, Correction]],
) -> Row:
    def results(exhibit: Exhibit) -> list[Row]:
        return [{**history_row(one), "stale": stale.get(one.id)} for one in current[exhibit.id]]

    return {
        **case_row(case),
        "contents": [{**exhibit_row(one), "results": results(one)} for one in exhibits],
        "corrections": [
            {"about": about, **vars(one), "made": one.made.isoformat()}
            for about, one in corrections
        ],
    }
