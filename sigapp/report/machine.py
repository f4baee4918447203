"""The computer's comparison: in plain words for the report, and in full for its appendix."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sigapp.errors import InputError
from sigapp.library.records import Examination, Finding, Item
from sigapp.report.blocks import Block, Bullets, Heading, Pictures, RatioScale, Table, Text
from sigapp.report.figures import figure
from sigapp.report.matter import Dossier, listed, utc, without_paths
from sigapp.report.pictures import heat_map
from sigapp.report.retina_picture import RETINA_LEGEND, retina_picture
from sigapp.verdict.scale import CAVEATS, PROPOSITIONS, Verdict, odds
from sigapp.words import counted
from sigapp.writer import Result

_METHODS = {
    "strokes": "Compares the strokes, piece by piece",
    "radon-hmm": "Compares projections of its regions",
    "gmm": "Compares overall measurements",
}
_SOURCES = {
    "cedar": "CEDAR (Kalera, Srihari and Xu, 2004)",
    "bengali": "BHSig260 (Pal, Alaei, Pal and Blumenstein, 2016)",
    "hindi": "BHSig260 (Pal, Alaei, Pal and Blumenstein, 2016)",
    "dutch": "SigComp2011 (Liwicki and others, Netherlands Forensic Institute, 2011)",
    "svc": "SVC2004 (Yeung and others, 2004)",
    "utsig": "UTSig (Soleimani, Fouladi and Araabi, 2017)",
}
_HEAT_MAP = (
    "Heat map. Blue strokes are like the references; orange ones, with a halo, are unusual for "
    "this writer."
)


def introduction() -> Iterator[Block]:
    yield Text(
        "A computer program also compared each questioned signature with the references. Its "
        "result is an aid to the examiner, and is not the conclusion. It weighs two propositions:",
        "lead-in",
    )
    yield Bullets([f"{letter}: {words}" for letter, words in zip("AB", PROPOSITIONS, strict=True)])
    yield Text(
        "The likelihood ratio says how many times more probable the observed likeness is if A is "
        "true than if B is. It is not the probability that either is true."
    )


def result(dossier: Dossier, name: str, stale: str) -> Iterator[Block]:
    record, finding = dossier.record, dossier.record.finding
    band = record.settings.band
    yield Heading(name, 2)
    yield Text(f"{finding.wording}.", "strong")
    yield Text(
        f"The likelihood ratio of A to B is {odds(finding.log10_lr)}, from "
        f"{counted(len(record.used), 'reference')}. Ratios between {odds(band.lower)} and "
        f"{odds(band.upper)} count as inconclusive.",
        "lead-in",
    )
    yield RatioScale(finding.log10_lr, band)
    verdicts = {one.verdict for one in record.findings}
    unused = [str(number) for number in record.references if number not in record.used]
    remarks = {
        "The ink was cleaned by hand; the appendix lists every attempt.": record.item.edits,
        f"The program left out reference {listed(unused)}.": unused,
        "The program's methods disagree; see the appendix.": {Verdict.GENUINE, Verdict.FORGED}
        <= verdicts,
        f"{stale} this result was reached.": stale,
        "The program has changed since. The result is the one on record; the pictures are "
        "today's.": not dossier.reproduced,
    }
    notes = [without_paths(note, dossier) for note in finding.notes]
    yield Bullets([*notes, *(words for words, applies in remarks.items() if applies)])
    if isinstance(strokes := dossier.results.get("strokes"), Result):
        ink, evidence = strokes.signature.ink, strokes.evidence
        picture = heat_map(ink, evidence.points, evidence.mismatch)
        yield Pictures([figure(picture, ink.dpi, _HEAT_MAP, 130, 45)])


def reliability(records: Sequence[Examination]) -> Iterator[Block]:
    yield Heading("How often the computer is wrong", 2)
    for basis in {repr(one.finding.basis): one.finding.basis for one in records}.values():
        yield from _rates(basis)
    yield Bullets(CAVEATS)


def _rates(basis: Mapping[str, Any]) -> Iterator[Block]:
    outcomes = {
        "Skilled forgeries that were called genuine": basis["false_accepts"],
        "Genuine signatures that were called imitation or disguise": basis["false_rejects"],
        "Other people's own signatures that were called genuine": basis["random_accepts"],
        "Inconclusive results, with genuine and forged weighted equally": basis["inconclusive"],
    }
    sets = basis["origin"].partition(" of ")[2].split(", ")
    sources = dict.fromkeys(_SOURCES.get(one, one) for one in sets)
    days = (
        "As in casework, the genuine signatures were written on other days than the references; "
        "only the writers for whom that is known were counted."
        if basis.get("across_days")  # a result of an earlier release does not say
        else "The genuine signatures may be of the same day as the references, which flatters."
    )
    yield Text(
        f"The program was adjusted on these collections: {'; '.join(sources)}. It was tested on "
        f"{counted(basis['writers'], 'writer')} from them, each left out of the adjusting, with "
        f"{counted(basis['references'], 'reference')} each, in {basis['genuine']:,} comparisons of "
        f"genuine signatures and {basis['forged']:,} of skilled forgeries. {days}",
        "lead-in",
    )
    rows = [(what, f"{share:.1%}") for what, share in outcomes.items() if share is not None]
    yield Table(("Outcome", "Share"), rows, (6, 1))


def particulars(dossier: Dossier, name: str) -> Iterator[Block]:
    record = dossier.record
    first = f", first recorded as No. {record.imported_as}" if record.imported_as else ""
    yield Heading(f"{name}: examination {record.id}{first}", 2)
    edited = [str(one.number) for one in dossier.references if one.item.edits]
    yield Text(
        f"Examined with sigapp {record.release}. The ink was separated from the paper. "
        + "".join(f"{step} " for step in record.steps)
        + f"Reference {listed(edited)} had been cleaned by hand." * bool(edited)
    )
    times = "once" if len(dossier.attempts) == 1 else f"{len(dossier.attempts)} times"
    yield Text(f"This signature has been examined {times} against this writer.", "lead-in")
    attempts = [
        (
            str(one.id),
            (utc(one.made), one.filing.examiner),
            (f"Page {one.item.page}, box {', '.join(map(str, one.item.box))}", _edits(one.item)),
            (
                f"{one.finding.wording} ({odds(one.finding.log10_lr)})",
                one.voided and f"Void: {one.voided}",
            ),
        )
        for one in dossier.attempts
    ]
    yield Table(("No.", "When", "Place, and clean-up by hand", "Result"), attempts, (1, 4, 5, 6))
    answered = {one.engine for one in record.findings}
    engines = [_engine(one) for one in record.findings]
    engines += [
        (engine, ("No result", without_paths(str(why), dossier)), "", "")
        for engine, why in dossier.results.items()
        if isinstance(why, InputError) and engine not in answered
    ]
    yield Table(("Engine", "Result", "Score", "Equal error rate"), engines, (6.5, 6, 1.6, 1.9))
    if isinstance(radon := dossier.results.get("radon-hmm"), Result):
        caption = f"Retinas. {RETINA_LEGEND} {radon.evidence.summary}"
        yield Pictures([figure(retina_picture(radon.evidence), None, caption, 100, 50, finest=6)])


def _engine(finding: Finding) -> tuple[str | tuple[str, str], ...]:
    versions = f"Version {finding.engine_version}, calibration {finding.calibration_version}"
    return (
        (finding.engine, f"{_METHODS.get(finding.engine, '')}. {versions}"),
        f"{finding.wording} ({odds(finding.log10_lr)})",
        f"{finding.score:.3f}".replace("-", "−"),
        f"{finding.basis['eer']:.1%}",
    )


def _edits(item: Item) -> str:
    erasing = sum(edit.erase for edit in item.edits)
    counts = {"erasing stroke": erasing, "restoring stroke": len(item.edits) - erasing}
    return listed([counted(count, noun) for noun, count in counts.items() if count])
