"""The dialogs of the Cases workspace. Each stays open, with what was typed, if it is refused."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sigapp.gui.widgets.basic import form, label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.words import DATE_HINT
from sigapp.library.records import Case, Exhibit, Nature


class Field(NamedTuple):
    name: str
    title: str
    text: str = ""
    hint: str = ""
    choices: Mapping[str, str] | None = None  # each value's title


REASON = Field("reason", "&Reason", hint="Kept on record")


class Form(Dialog):
    """`save` gets each field's text by name, on a job's thread; `saved` gets what it returns."""

    def __init__[Outcome](
        self,
        parent: QWidget,
        title: str,
        fields: Sequence[Field],
        save: Callable[[dict[str, str]], Outcome],
        saved: Callable[[Outcome], object],
        verb: str = "Save",
        explanation: str = "",
    ) -> None:
        self._editors = {field.name: _editor(field) for field in fields}
        rows = form(*((field.title, self._editors[field.name]) for field in fields))
        above = [label(explanation, wrap=True)] if explanation else []
        super().__init__(parent, title, *above, rows, width=480)

        def submit() -> None:
            texts = {
                name: editor.text() if isinstance(editor, QLineEdit) else editor.currentData()
                for name, editor in self._editors.items()
            }
            self.run(lambda _: save(texts), saved)

        self.offer(verb, submit)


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


def _editor(field: Field) -> QLineEdit | QComboBox:
    if field.choices is None:
        return QLineEdit(field.text, placeholderText=field.hint)
    chooser = QComboBox()
    for value, title in field.choices.items():
        chooser.addItem(title, value)
    chooser.setCurrentIndex(chooser.findData(field.text))
    return chooser
