"""Words for a comparison of questioned signatures with each other, and its part of a report."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sigapp.library.comparisons import KeptComparison
from sigapp.library.records import Exhibit
from sigapp.report.blocks import Block, Bullets, Heading, Table, Text

CAVEAT = (
    "This shows likeness, not a common hand: a good imitation is like its model, and one person "
    "may sign in two ways."
)
SCALE = "Likeness runs from 0 to 100, and groups form above about 50."
_LARGEST_MATRIX = 12


def group_lines(titles: Sequence[str], groups: Sequence[Sequence[int]]) -> list[str]:
    def named(indexes: Sequence[int]) -> str:
        return "; ".join(titles[index] for index in indexes)

    alike = [group for group in groups if len(group) > 1]
    alone = [group[0] for group in groups if len(group) == 1]
    lines = [f"Group {number}: {named(group)}" for number, group in enumerate(alike, start=1)]
    return lines + [f"In no group: {named(alone)}"] * bool(alone)


def copy_lines(titles: Sequence[str], copies: Sequence[Sequence[int]]) -> list[str]:
    lines = [f"Copy or tracing: {titles[one]} and {titles[other]}" for one, other in copies]
    return lines or ["No two were found to be copies or tracings of each other."]


def likeness_blocks(
    kept: KeptComparison, made: datetime, exhibits: Sequence[Exhibit]
) -> Iterator[Block]:
    yield Heading("The questioned signatures compared with each other", 2)
    yield Text(
        f"On {made:%Y-%m-%d} the computer compared each exhibit's signatures with the rest, "
        f"without references, and grouped those that look alike. {CAVEAT}"
    )
    if {one.scans[-1].sha256 for one in exhibits if one.scans} != set(kept.scans):
        yield Text("The exhibits or their scans have changed since.", "notice")
    yield Bullets([*group_lines(kept.titles, kept.groups), *copy_lines(kept.titles, kept.copies)])
    order = [index for group in kept.groups for index in group]
    if len(order) <= _LARGEST_MATRIX:
        numbers = [str(number) for number in range(1, len(order) + 1)]
        rows = [
            [
                f"{number}  {kept.titles[one]}",
                *(
                    "–" if one == other else f"{100 * kept.likeness[one][other]:.0f}"
                    for other in order
                ),
            ]
            for number, one in zip(numbers, order, strict=True)
        ]
        yield Text(SCALE, "lead-in")
        yield Table(("Likeness", *numbers), rows, (5, *[1] * len(order)))
    yield Text(f"Compared by {kept.pipeline}.", "small")
