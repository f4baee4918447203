"""What is chosen on a document, with undo."""

from dataclasses import dataclass
from typing import NamedTuple

from sigapp.imaging.region import Box, Edit


@dataclass(frozen=True)
class Selection:
    page: int
    box: Box
    edits: tuple[Edit, ...] = ()


class Place(NamedTuple):
    """Where a signature was found. Places sort in reading order."""

    page: int
    top: int
    box: Box


class UndoHistory:
    def __init__(self) -> None:
        self._states: list[Selection] = []
        self._position = -1

    @property
    def current(self) -> Selection | None:
        return self._states[self._position] if self._states else None

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._states) - 1

    def push(self, selection: Selection) -> None:
        self._position += 1
        self._states[self._position :] = [selection]

    def step(self, steps: int) -> None:
        self._position = min(max(self._position + steps, 0), len(self._states) - 1)
