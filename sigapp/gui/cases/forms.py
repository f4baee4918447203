"""The fields of the Cases workspace's dialogs."""

from collections.abc import Mapping, Sequence

from sigapp.gui.widgets.form import Field
from sigapp.gui.words import DATE_HINT
from sigapp.library.records import Case, Exhibit, Nature

REASON = Field("reason", "&Reason", hint="Kept on record")


def changed(texts: Mapping[str, str], fields: Sequence[Field]) -> dict[str, str]:
    """So that what someone else has changed meanwhile is not put back."""
    return {field.name: texts[field.name] for field in fields if texts[field.name] != field.text}


def case_fields(case: Case | None) -> list[Field]:
    titles = {
        "number": ("&Number", ""),
        "title": ("&Title", "Such as: Estate of A. Quintero"),
        "requester": ("Re&quester", "Who asked for the examination"),
        "question": ("Q&uestion", "What they asked"),
    }
    fields = [
        Field(name, title, getattr(case, name, ""), hint) for name, (title, hint) in titles.items()
    ]
    return [*fields, REASON._replace(hint="Needed to change the number")] if case else fields


def exhibit_fields(exhibit: Exhibit) -> list[Field]:
    natures = {"": "Not known", Nature.ORIGINAL.value: "Original", Nature.COPY.value: "Copy"}
    return [
        Field("label", "&Label", exhibit.label, "Such as: Q1"),
        Field("description", "&Description", exhibit.description),
        Field("dated", "D&ate it bears", exhibit.dated, DATE_HINT),
        Field("nature", "&Original or copy", exhibit.nature, choices=natures),
        Field("received_from", "Received &from", exhibit.received_from),
        Field("received_on", "Received o&n", exhibit.received_on, DATE_HINT),
        REASON._replace(hint="Needed to correct the label"),
    ]
