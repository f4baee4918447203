"""What the examiners found, concluded and said of each other's work."""

from collections.abc import Iterator
from string import ascii_lowercase

from sigapp.library.names import name_key
from sigapp.library.records import Examination, Opinion, Outcome
from sigapp.library.reviews import standing
from sigapp.library.worksheets import FEATURES, PRELIMINARIES, QUESTIONED, Shape, Step, Worksheet
from sigapp.report.blocks import Block, Cell, Heading, Pictures, Table, Text
from sigapp.report.figures import Drawn, Shown, plate_figure
from sigapp.report.matter import Dossier, utc
from sigapp.report.standing import since

_OUTCOMES = {
    Outcome.AGREES: "Agrees with the conclusion.",
    Outcome.DISAGREES: "Disagrees with the conclusion.",
    Outcome.RESOLVED: "Records the disagreement as resolved.",
}


def letters(sheet: Worksheet) -> dict[str, str]:
    """Of the features that have a place on the signature. Numbers are for the chart's marks."""
    placed = [key for key in FEATURES if key in sheet.entries and sheet.entries[key].place]
    return dict(zip(placed, ascii_lowercase, strict=False))


def findings(dossier: Dossier, name: str) -> Iterator[Block]:
    record, sheet = dossier.record, dossier.sheet
    yield Heading(f"{name}, compared with {record.writer}", 2)
    marked = letters(sheet)
    marks = [Drawn(text, Shape.CIRCLE, sheet.entries[key].place) for key, text in marked.items()]
    caption = "The questioned signature, as scanned." + " The letters refer to the table." * bool(
        marks
    )
    yield Pictures([plate_figure(Shown(dossier.plates[QUESTIONED], caption, marks), height=62)])
    yield from (Text(sentence, "notice") for sentence in since(record))
    yield from _answers(sheet, "Before comparing", PRELIMINARIES, marked)
    yield from _answers(sheet, "Feature", FEATURES, marked)
    yield from _measurements(sheet)
    if opinion := record.conclusion:
        yield Text(f"Conclusion: {opinion.statement(record.writer)}", "strong")
        yield from map(Text, filter(None, opinion.text.split("\n\n")))
        yield Text(f"Recorded by {_when(opinion, 'the computer comparison')}.", "small")
        for earlier in _earlier(record, opinion):
            was = f"{earlier.statement(record.writer)} {earlier.text}".strip()
            yield Text(f"It revises the opinion of {utc(earlier.recorded)}: {was}", "small")


def review(record: Examination, name: str) -> Iterator[Block]:
    if len(record.standing_opinions) < 2 or not record.conclusion:
        return
    first = name_key(record.conclusion.examiner)
    events: list[tuple[float, tuple[Cell, Cell]]] = [
        (place + 0.5, (_who(one), (one.statement(record.writer), one.text)))
        for place, one in enumerate(record.opinions)
        if name_key(one.examiner) != first
    ]
    events += [
        (one.opinions, ((one.examiner, utc(one.recorded)), (_OUTCOMES[one.outcome], one.text)))
        for one in record.reviews
    ]
    yield Heading(f"{name}: {standing(record)}", 2)
    rows = [row for _, row in sorted(events, key=lambda event: event[0])]
    yield Table(("Examiner", "Own opinion, and review"), rows, (1, 2))


def _who(opinion: Opinion) -> Cell:
    unseen = ", before seeing the first opinion or the computer comparison" * opinion.blind
    return opinion.examiner, f"{utc(opinion.recorded)}{unseen}"


def _when(opinion: Opinion, unseen: str) -> str:
    blind = f", before seeing {unseen}" * opinion.blind
    return f"{opinion.examiner} on {utc(opinion.recorded)}{blind}"


def _earlier(record: Examination, opinion: Opinion) -> list[Opinion]:
    theirs = [
        one for one in record.opinions if name_key(one.examiner) == name_key(opinion.examiner)
    ]
    return theirs[:-1]


def _answers(
    sheet: Worksheet, title: str, steps: dict[str, Step], marked: dict[str, str]
) -> Iterator[Block]:
    rows = [
        (
            step.title + (f" ({marked[key]})" if key in marked else ""),
            entry.answer.capitalize(),
            entry.note,
        )
        for key, step in steps.items()
        if (entry := sheet.entries.get(key)) and (entry.answer or entry.note or entry.place)
    ]
    if rows:
        yield Table((title, "Finding", "Note"), rows, (3, 2, 5))


def _measurements(sheet: Worksheet) -> Iterator[Block]:
    rows = [
        (
            one.name + " *" * one.automatic,
            str(one.readings.get(QUESTIONED, "")),
            one.span and f"{one.span}, on {len(one.known)}",
            one.position and f"{one.position.capitalize()} their range",
        )
        for one in sheet.measurements
        if one.readings
    ]
    if rows:
        yield Table(
            ("Measurement", "Questioned", "References", "It lies"), rows, (3, 1.5, 3.4, 2.1)
        )
        units = {r.unit for one in sheet.measurements for r in one.readings.values()}
        pixels = " Lengths in pixels (px) compare only scans of one resolution." * ("px" in units)
        automatic = any(one.automatic for one in sheet.measurements)
        chance = "A genuine signature can fall outside the range of a few references by chance."
        yield Text("* Taken by the computer. " * automatic + chance + pixels, "small")
