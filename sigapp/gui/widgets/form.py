"""A dialog of fields, which stays open with what was typed if that is refused."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sigapp.gui.widgets.basic import form, label
from sigapp.gui.widgets.dialog import Dialog


class Field(NamedTuple):
    name: str
    title: str
    text: str = ""
    hint: str = ""
    choices: Mapping[str, str] | None = None  # each value's title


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


def _editor(field: Field) -> QLineEdit | QComboBox:
    if field.choices is None:
        return QLineEdit(field.text, placeholderText=field.hint)
    chooser = QComboBox()
    for value, title in field.choices.items():
        chooser.addItem(title, value)
    chooser.setCurrentIndex(chooser.findData(field.text))
    return chooser
