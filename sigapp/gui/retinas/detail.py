"""Everything about the chosen retina."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from sigapp.arrays import Floats
from sigapp.engines.radon_hmm.evidence import RadonEvidence, sinograms
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.zoning import GLOBAL, Zoning
from sigapp.gui.retinas.plots import PathPanel, ProjectionPanel, ScoresPanel, SinogramPanel
from sigapp.gui.retinas.views import PatchView
from sigapp.gui.widgets.basic import ElidedLabel, chooser, column, form, label, row

_SINOGRAMS = (  # the row, the name, what it is, and its degrees
    (1, "Raw sinogram", "A projection of the ink for each angle.", 180),
    (1, "Decimated", "Each projection without its gaps, stretched to one length.", 180),
    (2, "Questioned", "Normalised, and reflected to make a whole turn.", 360),
    (2, "Reference", "The same for the chosen reference.", 360),
    (2, "State means", "What the model expects: its states' means along the Viterbi path.", 360),
    (2, "Difference", "Orange is more ink than the model expects, and blue is less.", 360),
)


class RetinaDetail(QWidget):
    chosen = Signal(int)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._steps = 2 * settings.angles
        self._seen: Floats | None = None
        self._expected: Floats | None = None
        self.choice = QComboBox()
        self.choice.addItems([_title(number, settings) for number in range(settings.retinas)])
        self.choice.setMaxVisibleItems(settings.retinas)
        self.finding = ElidedLabel()
        self.angle = QSlider(Qt.Orientation.Horizontal)
        self.angle.setMaximum(self._steps - 1)
        self.angle.setPageStep(self._steps // 16)
        self._degrees = label()
        self._degrees.setMinimumWidth(48)
        self.reference = chooser()
        self._settings = settings
        self._rows = row(), row(), row()
        choices = form(("Reti&na", self.choice)), form(("&Beside", self.reference))
        heading = row(*choices, spacing=12)
        slider = row(form(("An&gle", self.angle)), self._degrees)
        layout = column(heading, self.finding, self._rows[0], slider, *self._rows[1:], spacing=5)
        for place in (2, 4, 5):
            layout.setStretch(place, 1)
        self.setLayout(layout)
        self.choice.activated.connect(self.chosen)

    def building(self) -> Iterator[None]:
        """A plot at each step, as making them all at once would stall the window."""

        def add[Part: QWidget](line: int, part: Part) -> Part:
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
            self._rows[line].addWidget(part, 1)
            return part

        self.patch = add(0, PatchView("The questioned signature's retina"))
        self.known_patch = add(0, PatchView("The reference's retina"))
        yield
        self.projection = add(0, ProjectionPanel())
        yield
        self.scores = add(0, ScoresPanel(self._settings.retinas))
        panels = []
        for line, name, explanation, span in _SINOGRAMS:
            yield
            signed = name == "Difference"
            panels.append(add(line, SinogramPanel(name, explanation, span, signed=signed)))
        self.raw, self.decimated, self.final, self.known, self.means, self.difference = panels
        yield
        self.path = add(1, PathPanel(self._settings.states))
        self._by_angle = (*panels, self.path)
        self.scores.clicked.connect(self._choose_at)
        self.angle.valueChanged.connect(self._aim)
        for panel in self._by_angle:
            panel.clicked.connect(self._turn_to)

    def clear(self) -> None:
        self._seen = self._expected = None
        self.patch.clear()
        self.known_patch.clear()
        for panel in (*self._by_angle, self.projection, self.scores):
            panel.wipe()

    def present(
        self, zoning: Zoning, known: Zoning, evidence: RadonEvidence | None, number: int
    ) -> None:
        """`known` is the chosen reference's. Without evidence there is no model yet."""
        self.choice.setCurrentIndex(number)
        self.scores.point_out(number)
        stages = sinograms(zoning, number)
        self._seen = stages.final
        self.patch.present(stages.retina, zoning.settings.pen_width)
        self.raw.present(stages.raw, _top(stages.decimated))
        self.decimated.present(stages.decimated, _top(stages.decimated))
        top = _top(stages.final)
        self.final.present(stages.final, top)
        theirs = sinograms(known, number)
        self.known_patch.present(theirs.retina, known.settings.pen_width)
        self.known.present(theirs.final, top)
        if evidence is None:
            self._expected = None
            for panel in (self.means, self.difference, self.path, self.scores):
                panel.wipe()
            self.finding.setText("Training a trial model…")
        else:
            self._expected = evidence.state_means(number)[evidence.paths[number]]
            self.means.present(self._expected, top)
            self.difference.present(stages.final - self._expected, top / 2)
            self.path.present(evidence.paths[number])
            self.scores.present(evidence)
            self.finding.setText(_finding(evidence, number, empty=not len(stages.retina.points)))
        self._aim()

    def _choose_at(self, x: float) -> None:
        if 0 <= round(x) < self.choice.count():
            self.chosen.emit(round(x))

    def _turn_to(self, degrees: float) -> None:
        self.angle.setValue(int(degrees / 360 * self._steps))

    def _aim(self) -> None:
        step = self.angle.value()
        degrees = step * 360 / self._steps
        self._degrees.setText(f"{degrees:.1f}°")
        self.patch.aim(degrees)
        self.known_patch.aim(degrees)
        for panel in self._by_angle:
            panel.aim(degrees)
        if self._seen is not None:
            expected = None if self._expected is None else self._expected[step]
            self.projection.present(self._seen[step], expected)


def _title(number: int, settings: Settings) -> str:
    line, place = divmod(number - 1, len(settings.columns))
    return "Global" if number == GLOBAL else f"{number}: row {line + 1}, column {place + 1}"


def _top(values: Floats) -> float:
    """The few beams that run along a stroke would otherwise leave all the rest dark."""
    return max(float(np.quantile(values[::3, ::3], 0.99)), 1.0)


def _finding(evidence: RadonEvidence, number: int, *, empty: bool) -> str:
    accepts = evidence.votes[number]
    if number in evidence.ensemble.members:
        vote = "Accepts" if accepts else "Rejects"
    else:
        vote = f"No vote; would {'accept' if accepts else 'reject'}"
    z_score, threshold = evidence.z_scores[number], evidence.ensemble.thresholds[number]
    reason = (
        f"z = {z_score:.2f}, {'below' if accepts else 'above'} its threshold of {threshold:.2f}"
    )
    return f"{vote}: {reason}." + (" It holds no ink." if empty else "")
