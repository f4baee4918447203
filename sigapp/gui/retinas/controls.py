"""The percentages and the radius to preview."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from sigapp.engines.radon_hmm.settings import Settings
from sigapp.gui.widgets.basic import button, label, named


class GridControls(QWidget):
    changed = Signal()

    def __init__(self, enrolled: Settings) -> None:
        super().__init__()
        self._enrolled = enrolled
        self.rows = [self._field(f"Row {n + 1}, percent") for n in range(len(enrolled.rows))]
        self.columns = [
            self._field(f"Column {n + 1}, percent") for n in range(len(enrolled.columns))
        ]
        self.radius = self._field("Radius, pixels")
        self.radius.setRange(20, enrolled.size // 2)
        self.radius.setSingleStep(5)
        self.reset_button = button("Reset", self._reset_and_tell)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        lines = {"Row&s %": self.rows, "&Columns %": self.columns, "Ra&dius": [self.radius]}
        for line, (text, fields) in enumerate(lines.items()):
            heading = label(text)
            heading.setBuddy(fields[0])
            grid.addWidget(heading, line, 0)
            for place, field in enumerate(fields, start=1):
                grid.addWidget(field, line, place)
                grid.setColumnStretch(place, 1)
        grid.addWidget(self.reset_button, len(lines) - 1, len(self.columns) - 1, 1, 2)
        self.reset()

    def settings(self) -> Settings:
        return replace(
            self._enrolled,
            rows=tuple(field.value() for field in self.rows),
            columns=tuple(field.value() for field in self.columns),
            radius=self.radius.value(),
        )

    def reset(self) -> None:
        values = (*self._enrolled.rows, *self._enrolled.columns, self._enrolled.radius)
        with QSignalBlocker(self):
            for field, value in zip((*self.rows, *self.columns, self.radius), values, strict=True):
                field.setValue(round(value))

    def _reset_and_tell(self) -> None:
        self.reset()
        self.changed.emit()

    def _field(self, name: str) -> QSpinBox:
        field = named(QSpinBox(maximum=100), name)
        field.setMinimumWidth(50)
        field.valueChanged.connect(lambda: self.changed.emit())
        return field
