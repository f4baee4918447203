"""Each Radon-HMM retina's vote, laid out as the retinas are, but clear of the writing."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.gui.widgets.table import mark
from sigapp.report.retina_picture import ACCEPTS, REJECTS, SILENT, key_place, vote_colour

_VOTES = {
    ACCEPTS: ("genuine", "accepts"),
    REJECTS: ("forged", "rejects"),
    SILENT: ("inconclusive", "has no vote"),
}


class Votes(QWidget):
    chosen = Signal(int)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.buttons = QButtonGroup(self)
        self.buttons.idClicked.connect(self.chosen)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for number in range(settings.retinas):
            button = QToolButton()
            button.setCheckable(True)
            button.setFixedSize(25, 25)
            button.setIconSize(QSize(18, 18))
            self.buttons.addButton(button, number)
            grid.addWidget(button, *key_place(number, settings))

    def present(self, evidence: RadonEvidence | None, chosen: int) -> None:
        for number, button in enumerate(self.buttons.buttons()):
            glyph, words = _VOTES[vote_colour(evidence, number) if evidence else SILENT]
            button.setIcon(mark(glyph))
            button.setToolTip(
                f"Retina {number} {words}" if number else f"The global retina {words}"
            )
            button.setAccessibleName(button.toolTip())
        self.buttons.button(chosen).setChecked(True)
