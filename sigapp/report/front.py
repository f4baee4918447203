"""The report's first page, for a reader who may read no other."""

from collections.abc import Iterator, Mapping
from datetime import date

from sigapp.library.records import Examination, Nature
from sigapp.library.reviews import Standing, standing
from sigapp.library.worksheets import PRELIMINARIES, Worksheet
from sigapp.report.blocks import Block, Bullets, Cell, Facts, Heading, Table, Text
from sigapp.report.matter import Matter, listed
from sigapp.verdict.scale import Verdict
from sigapp.words import counted

_LIMITS = {
    "copy": "only a copy was examined, which hides detail and may not be a true one",
    "original cannot tell": "it could not be told whether the signature is an original",
    "natural cannot tell": "it could not be told whether the signature was written naturally",
    "inconsistent": "the references are not consistent with each other",
    "limited": "the references are limited",
    "insufficient": "the references are insufficient",
    "partly comparable": "the references are only partly comparable",
    "not comparable": "the references are not comparable",
}


def front(matter: Matter, sheets: Mapping[int, Worksheet]) -> Iterator[Block]:
    """`sheets` are by examination."""
    yield Facts([(name, value) for name, value in _facts(matter).items() if value])
    if matter.lacks:
        yield Text(f"This is a draft. {' '.join(matter.lacks)}", "notice")
    if matter.synthetic:
        yield Text("Synthetic: these signatures were generated for demonstration.", "notice")
    writers = listed(list(dict.fromkeys(one.writer for one in matter.records))) or "the writer"
    asked = matter.case.question if matter.case else ""
    yield Heading("The question")
    yield Text(asked or f"Whether the questioned signatures were written by {writers}.")
    yield Heading("What was examined")
    known = {(one.writer_id, number) for one in matter.records for number in one.references}
    yield Text(
        f"{counted(len(matter.records), 'questioned signature')} on "
        f"{counted(len(matter.exhibits), 'exhibit')}, and {counted(len(known), 'signature')} "
        f"supplied as those of {writers}, here called references. Section 1 lists them."
    )
    yield Heading("Conclusions")
    yield Table(("Exhibit", "The examiner's conclusion"), list(_conclusions(matter)), (1, 2.3))
    yield Heading("Limits")
    yield Bullets(list(_limits(matter, sheets)))


def _facts(matter: Matter) -> dict[str, str]:
    case = matter.case
    examiners = dict.fromkeys((one.conclusion or one.filing).examiner for one in matter.records)
    facts = {
        "Case": ": ".join(filter(None, (case.number, case.title))) if case else "",
        "Requested by": case.requester if case else "",
        "Examiner": listed(list(examiners)),
        "Date": f"{date.today()}",
    }
    if matter.number:
        earlier = " It replaces the earlier ones." * (matter.number > 1)
        return facts | {"Report": f"No. {matter.number} in this case.{earlier}"}
    if matter.whole_case:
        return facts | {"Report": "A working copy, not an issued report."}
    return facts | {"Report": "On chosen examinations; the case may hold others." * bool(case)}


def _conclusions(matter: Matter) -> Iterator[tuple[Cell, Cell]]:
    for exhibit in matter.exhibits:
        about = ", ".join(
            filter(None, (exhibit.description, exhibit.dated and f"dated {exhibit.dated}"))
        )
        records = matter.on(exhibit)
        if not records:
            yield (exhibit.title, about), "No signature on it was examined."
        for record in records:
            yield (matter.name(record), about), _conclusion(record)


def _conclusion(record: Examination) -> Cell:
    if record.voided:
        return "None: the examination is void.", record.voided
    if not (opinion := record.conclusion):
        return "None has been recorded."
    review, machine = standing(record), record.finding.verdict
    remarks = [f"{review.capitalize()}." * (review != Standing.UNREVIEWED)]
    if review == Standing.RESOLVED:
        remarks = ["The reviewer disagreed; section 6 says how that was resolved."]
    if {opinion.verdict, machine} == {Verdict.GENUINE, Verdict.FORGED}:
        remarks.append("The computer comparison points the other way; see section 4.")
    elif opinion.verdict == machine != Verdict.INCONCLUSIVE:
        remarks.append("The computer comparison supports the conclusion.")
    return opinion.statement(record.writer), " ".join(filter(None, remarks))


def _limits(matter: Matter, sheets: Mapping[int, Worksheet]) -> Iterator[str]:
    copies = {one.id for one in matter.exhibits if one.nature == Nature.COPY}
    limited: dict[str, list[Examination]] = {}
    for record in matter.records:
        entries = sheets[record.id].entries
        answers = {key: entries[key].answer for key in PRELIMINARIES if key in entries}
        if record.exhibit_id in copies:
            answers["original"] = "copy"
        found = [_LIMITS.get(one) or _LIMITS.get(f"{key} {one}") for key, one in answers.items()]
        if record.later_copies:
            found.append("the same signature appears on another document, so one is a copy")
        if stale := matter.stale.get(record.id):
            found.append(f"{stale.lower()} it was examined")
        for limit in filter(None, found):
            limited.setdefault(limit, []).append(record)
    yield from (f"For {matter.naming(some)}, {limit}." for limit, some in limited.items())
    yield "The references are taken to be genuine. If any is not, the conclusions may change."
    yield (
        "The conclusions are opinions, based on the scans in this report. Further documents or "
        "information could change them."
    )
