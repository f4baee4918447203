"""The comparison chart: the questioned signature and chosen references, at one scale."""

import math
from collections.abc import Mapping, Sequence

from sigapp.library.records import Examination, Reference
from sigapp.library.worksheets import QUESTIONED, Mark, Worksheet
from sigapp.report.blocks import Block, Printout, Table, Text
from sigapp.report.figures import Drawn, Shown, at_one_scale
from sigapp.report.matter import listed, signature_name
from sigapp.report.plates import Plate
from sigapp.report.standing import place_of

_MOST_IN_ONE_COLUMN, _MOST_ROWS = 3, 3
_MOST_NAMED = 6
_ROOM, _BENEATH = (
    215.0,
    22.0,
)  # mm: of a page for the pictures, and for each one's labels and caption


def chart_printout(
    record: Examination,
    sheet: Worksheet,
    references: Sequence[Reference],
    plates: Mapping[int, Plate],
) -> Printout:
    about = f"The questioned signature, and known signatures of {record.writer}."
    footer = ", ".join(filter(None, (f"Examination {record.id}", place_of(record.filing))))
    blocks = [Text(about, "lead-in"), *chart(record, sheet, references, plates)]
    return Printout("Comparison chart", footer, blocks)


def chart(
    record: Examination,
    sheet: Worksheet,
    references: Sequence[Reference],
    plates: Mapping[int, Plate],
) -> list[Block]:
    numbered = list(enumerate(sheet.marks, start=1))

    def shown(number: int, caption: str) -> Shown:
        marks = [
            Drawn(str(n), m.shape, m.places[number]) for n, m in numbered if number in m.places
        ]
        return Shown(plates[number], caption, marks)

    dated = f", dated {record.signed_on}" if record.signed_on else ""
    every = [shown(QUESTIONED, f"Questioned: {signature_name(record)}{dated}")]
    every += [shown(one.number, caption_of(one)) for one in references if sheet.charts(one.number)]
    columns = 1 if len(every) <= _MOST_IN_ONE_COLUMN else 2
    # One page if that leaves the pictures large enough; otherwise several.
    rows_on_page = min(math.ceil(len(every) / columns), _MOST_ROWS)
    grid, scale = at_one_scale(every, columns, _ROOM / rows_on_page - _BENEATH)
    blocks: list[Block] = [grid, Text(scale, "small")]
    rows = [
        (str(n), one.caption, shown_on(one, sheet)) for n, one in numbered if shown_on(one, sheet)
    ]
    return blocks + [Table(("Mark", "What it shows", "On"), rows, (1, 9, 4))] * bool(rows)


def shown_on(mark: Mark, sheet: Worksheet) -> str:
    names = [str(one or "Questioned") for one in sorted(mark.places) if sheet.charts(one)]
    if len(names) > _MOST_NAMED:
        return listed(
            [
                *names[:1] * (QUESTIONED in mark.places),
                f"{len(names) - (QUESTIONED in mark.places)} references",
            ]
        )
    return listed(names)


def caption_of(reference: Reference) -> str:
    parts = f"Reference {reference.number}", reference.signed_on or "undated", reference.kind
    return ", ".join(filter(None, parts))
