"""The worksheet: the questions before comparing, then each feature."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QToolButton, QWidget

from sigapp.gui.examine.marking_tab import MarkingTab
from sigapp.gui.jobs import Job
from sigapp.gui.theme import set_icon
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import label, named
from sigapp.library.worksheets import FEATURES, PRELIMINARIES, QUESTIONED, Entry, Points, Shape
from sigapp.report.figures import Drawn
from sigapp.report.findings import letters


class WorksheetTab(MarkingTab):
    def panel(self) -> QWidget:
        self._placing = ""  # the feature that a drag would circle
        self.answers: dict[str, QComboBox] = {}
        self.notes, self.places = dict[str, QLineEdit](), dict[str, QToolButton]()
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(2, 1)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        area = basic.scrolling(basic.holder(grid))
        Job(self).pace(self._rows(grid), self.present)
        return area

    def _rows(self, grid: QGridLayout) -> Iterator[None]:
        for heading, steps in (("Before comparing", PRELIMINARIES), ("Comparison", FEATURES)):
            grid.addWidget(label(heading, "heading"), grid.rowCount(), 0, 1, 4)
            for key, step in steps.items():
                yield
                answer = self.answers[key] = named(basic.chooser(), step.title)
                answer.setMinimumContentsLength(13)
                for one in ("", *step.answers):
                    answer.addItem(one.capitalize(), one)
                answer.activated.connect(
                    lambda _, key=key: self._edit(key, answer=self.answers[key].currentData())
                )
                note = self.notes[key] = named(QLineEdit(placeholderText="Note"), f"Note on {key}")
                note.textEdited.connect(lambda text, key=key: self._edit(key, note=text))
                parts = [label(step.title), answer, note]
                if key in FEATURES:
                    parts.append(self._place_button(key))
                line = grid.rowCount()
                for place, part in enumerate(parts):
                    grid.addWidget(part, line, place)

    def present(self) -> None:
        sheet = self.notebook.sheet
        marked = letters(sheet)
        for key, answer in self.answers.items():
            entry = sheet.entries.get(key, Entry())
            answer.setCurrentIndex(answer.findData(entry.answer))
            basic.show_text(self.notes[key], entry.note)
        for key, place in self.places.items():
            place.setChecked(key == self._placing)
            place.setText(marked.get(key, ""))
        asking = f"Drag a circle on the {self._placing}; Del clears it"
        self.hint.setText(asking if self._placing else "Questioned")

    def marks_on(self, number: int) -> tuple[list[Drawn], Shape | None]:
        sheet = self.notebook.sheet
        if number != QUESTIONED:
            return [], None
        marks = [
            Drawn(text, Shape.CIRCLE, sheet.entries[key].place)
            for key, text in letters(sheet).items()
        ]
        return marks, Shape.CIRCLE if self._placing else None

    def place(self, number: int, points: Points) -> None:
        key, self._placing = self._placing, ""
        self._edit(key, place=points)
        self.places[key].setFocus()

    def _place_button(self, key: str) -> QToolButton:
        button = self.places[key] = named(QToolButton(), f"Place of {key}")
        button.setCheckable(True)
        button.setToolTip("Circle the place on the questioned signature")
        button.setToolButtonStyle(basic.TEXT_BESIDE_ICON)
        set_icon(button, "circle")
        button.clicked.connect(lambda: self._ask_for_place(key, button.isChecked()))
        return button

    def _ask_for_place(self, key: str, wanted: bool) -> None:
        self._placing = key if wanted else ""
        self.present()
        self.redraw()
        if wanted:
            self.questioned.setFocus()

    def _edit(self, key: str, **parts: Any) -> None:
        entries = self.notebook.sheet.entries
        self.notebook.change(entries={**entries, key: replace(entries.get(key, Entry()), **parts)})
