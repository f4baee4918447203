"""What a report says about one examination, as plain data for the template."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sigapp.imaging.document import Document
from sigapp.imaging.ink import Signature
from sigapp.library.records import Examination, Finding, Item, Reference
from sigapp.verdict.scale import CAVEATS, MAX_LOG10_LR, PROPOSITIONS, VERBAL_SCALE, Verdict, odds
from sigapp.words import counted
from sigapp.writer import Result

_METHODS = {
    "strokes": "Compares the strokes, piece by piece",
    "radon-hmm": "Compares projections of its regions",
    "gmm": "Compares overall measurements",
}


@dataclass(frozen=True, eq=False)
class Dossier:
    """A stored examination, with the evidence rebuilt from its originals."""

    record: Examination
    document: Document
    references: tuple[tuple[Reference, Signature], ...]  # those in force at the time
    attempts: tuple[Examination, ...]
    results: Mapping[str, Result]  # by engine
    silent_engines: Mapping[str, str]  # why each has no opinion
    reproduced: bool
    synthetic: bool


def standing_text() -> dict[str, Any]:
    """What every report says."""
    return {
        "propositions": PROPOSITIONS,
        "limits": CAVEATS,
        "scale": [{"from": start, "words": words} for start, words in VERBAL_SCALE],
        "reach": MAX_LOG10_LR,
    }


def describe(dossier: Dossier) -> dict[str, Any]:
    """Every figure comes from the stored record, so a report a year later says the same."""
    record, band = dossier.record, dossier.record.settings.band
    findings = (record.finding, *record.other_findings)
    return {
        "number": record.id,
        "imported_as": record.imported_as,
        "case": record.filing.case,
        "exhibit": record.filing.exhibit,
        "examiner": record.filing.examiner,
        "writer": record.writer,
        "made": utc(record.made),
        "release": record.release,
        "synthetic": dossier.synthetic,
        "reproduced": dossier.reproduced,
        "band": {"lower": band.lower, "upper": band.upper},
        "band_words": f"between {odds(band.lower)} and {odds(band.upper)}",
        "finding": _finding(record.finding),
        "engines": [_finding(finding) for finding in findings],
        "disagreement": {Verdict.GENUINE, Verdict.FORGED} <= {one.verdict for one in findings},
        "silent": [{"engine": name, "why": why} for name, why in dossier.silent_engines.items()],
        "used": counted(len(record.used), "reference"),
        "item": _item(record.item),
        "steps": record.steps,
        "edits": _edits(record.item) if record.item.edits else None,
        "references": [_reference(reference, record) for reference, _ in dossier.references],
        "attempts": [_attempt(attempt) for attempt in dossier.attempts],
        "rates": _rates(record.finding.basis),
        "opinions": [
            vars(opinion) | {"recorded": utc(opinion.recorded), "wording": opinion.wording}
            for opinion in record.opinions
        ],
    }


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "engine": finding.engine,
        "method": _METHODS.get(finding.engine, ""),
        "version": finding.engine_version,
        "calibration": finding.calibration_version,
        "verdict": finding.verdict,
        "wording": finding.wording,
        "log10_lr": finding.log10_lr,
        "odds": odds(finding.log10_lr),
        "score": f"{finding.score:.3f}".replace("-", "−"),
        "eer": f"{finding.basis['eer']:.1%}",
        "notes": finding.notes,
    }


def _item(item: Item) -> dict[str, str]:
    place = f"page {item.page}, box {', '.join(map(str, item.box))}"
    return {"file": item.file, "sha256": item.sha256, "place": place}


def _edits(item: Item) -> str:
    erasing = sum(edit.erase for edit in item.edits)
    counts = {"erasing stroke": erasing, "restoring stroke": len(item.edits) - erasing}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "None"


def _reference(reference: Reference, record: Examination) -> dict[str, Any]:
    remarks = [
        f"signed {reference.signed_on}" if reference.signed_on else "",
        reference.source,
        f"cleaned by hand with {_edits(reference.item)}" if reference.item.edits else "",
    ]
    return {
        **_item(reference.item),
        "number": reference.number,
        "used": reference.number in record.used,
        "remarks": [remark for remark in remarks if remark],
    }


def _attempt(attempt: Examination) -> dict[str, Any]:
    return {
        **_finding(attempt.finding),
        "number": attempt.id,
        "made": utc(attempt.made),
        "examiner": attempt.filing.examiner,
        "box": ", ".join(map(str, attempt.item.box)),
        "edits": _edits(attempt.item),
        "references": len(attempt.used),
    }


def _rates(basis: Mapping[str, Any]) -> dict[str, Any]:
    outcomes = {
        "Skilled forgeries that were called genuine": basis["false_accepts"],
        "Genuine signatures that were called imitation or disguise": basis["false_rejects"],
        "Other people's own signatures that were called genuine": basis["random_accepts"],
        "Inconclusive results, with genuine and forged weighted equally": basis["inconclusive"],
        "Equal error rate, if an answer is forced every time": basis["eer"],
    }
    return {
        "origin": basis["origin"],
        "references": counted(basis["references"], "reference"),
        "trials": f"{basis['genuine']:,} genuine signatures and {basis['forged']:,} skilled "
        f"forgeries of {counted(basis['writers'], 'writer')}",
        "rows": [(what, f"{share:.2%}") for what, share in outcomes.items() if share is not None],
    }
