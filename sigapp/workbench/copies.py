"""Tells a copy of an earlier signature from another scan of the same paper."""

import sqlite3
from collections.abc import Sequence

from sigapp.library.fingerprints import first_examined
from sigapp.library.records import Examination, Item
from sigapp.notes import Code, Note, note


def sort_out(
    db: sqlite3.Connection, matches: Sequence[Examination], item: Item, exhibit_id: int | None
) -> tuple[Examination | None, Examination | None]:
    """Among the examinations of the same strokes: its earlier scan, and what it is a copy of."""
    for match in matches:
        if match.item.sha256 == item.sha256:  # one file bears the signature twice
            return None, match
    rescanned = [one for one in matches if exhibit_id and one.exhibit_id == exhibit_id]
    if not rescanned:
        return None, next(iter(matches), None)
    earlier = min(rescanned, key=lambda one: one.item.page != item.page)
    # It stands where its first scan stood: a copy of what came before that, and of nothing since.
    first = first_examined(db, earlier.item) or earlier.id
    before = (one for one in matches if one.id < first and one.item_id != earlier.item_id)
    return earlier, next(before, None)


def copy_note(original: Examination, writer_id: int) -> Note:
    number, day = original.id, f"{original.made:%Y-%m-%d}"
    if original.writer_id == writer_id:
        return note(Code.COPY_OF_OWN_RECORD, name=original.item.file, number=number, day=day)
    # Another writer's file is not named: it must be able to go when they are erased.
    return note(Code.COPY_OF_OTHERS_RECORD, number=number, day=day)
