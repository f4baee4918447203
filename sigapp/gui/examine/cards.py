"""The right-hand side of Examine: what is about to be examined, and the verdict."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sigapp.flags import Flag
from sigapp.gui.examine.scales import OwnScores, StrengthScale, rank_sentence
from sigapp.gui.images import Picture
from sigapp.gui.widgets.basic import button, card, column, form, holder, label, named, row
from sigapp.gui.widgets.feedback import Glyph
from sigapp.gui.widgets.image_view import ImageView
from sigapp.gui.words import ENGINE_TITLES, headline
from sigapp.imaging.ink import Ink
from sigapp.library.records import Examination, Filing
from sigapp.verdict.scale import CAVEATS, Verdict, odds


class RequestCard(QWidget):
    """Nothing is recorded until Examine is pressed, as a record can never be changed."""

    def __init__(self, examine: Callable[[], None]) -> None:
        super().__init__()
        self.preview = ImageView("Cleaned ink", "Pick a signature, or draw a box.", paper=True)
        self.preview.setFixedHeight(150)
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._cautions = label(role="warning", wrap=True)
        self._cautions.hide()
        self.case_number = QLineEdit(placeholderText="Optional")
        self.exhibit = QLineEdit(placeholderText="Optional")
        self.engine = QComboBox()
        for name, title in ENGINE_TITLES.items():
            self.engine.addItem(title, name)
        self.examine_button = button("Examine", examine, primary=True)
        self.against = label(role="muted", wrap=True)
        fields = form(
            ("&Case", self.case_number), ("E&xhibit", self.exhibit), ("En&gine", self.engine)
        )
        parts = (self.preview, self._cautions, fields, self.examine_button, self.against)
        self.setLayout(column(card(*parts, title="Questioned signature")))

    def show_ink(self, ink: Ink, picture: Picture) -> None:
        """With its notes, while there is still time to clean it."""
        self.preview.show_image(picture)
        self._cautions.setText("\n".join(ink.notes))
        self._cautions.setVisible(bool(ink.notes))

    def clear_ink(self) -> None:
        self.preview.clear()
        self._cautions.hide()

    @property
    def filing(self) -> Filing:
        return Filing(self.case_number.text().strip(), self.exhibit.text().strip())


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyph = Glyph("hidden", size=38)
        self.headline = named(label(role="title", wrap=True), "Verdict")
        self.ratio = label(wrap=True)
        self.notes = label(role="warning", wrap=True)
        self._scale, self._own = StrengthScale(), OwnScores()
        self._rank = label(wrap=True)
        self._caveat = label(role="muted", wrap=True)
        self._among = holder(column(self._rank, self._own, spacing=2))
        self._details = holder(
            column(self._scale, self.notes, self._among, self._caveat, spacing=14)
        )
        top = row(self._glyph, self.headline, spacing=10)
        self.setLayout(column(card(top, self.ratio, self._details)))

    def present(self, record: Examination, own_scores: Sequence[float]) -> None:
        finding = record.finding
        copied = Flag.COPY in finding.flags
        self._glyph.change(*(("copy", "warning") if copied else (finding.verdict,) * 2))
        self._say(headline(finding))
        self.ratio.setText(f"Likelihood ratio {odds(finding.log10_lr)}")
        self._scale.present(finding.log10_lr, record.settings.band)
        self.notes.setText("\n".join(finding.notes))
        self.notes.setVisible(bool(finding.notes))
        self._among.setVisible(len(own_scores) > 2 and not copied)
        self._rank.setText(rank_sentence(finding.score, own_scores))
        self._own.present(finding.score, own_scores)
        self._caveat.setText(CAVEATS[0])
        self._caveat.setVisible(finding.verdict == Verdict.FORGED)
        self._details.show()

    def conceal(self) -> None:
        self._glyph.change("hidden", "muted")
        self._say("Your opinion first")
        self.ratio.setText("The machine's result stays hidden until you record your opinion.")
        self._details.hide()

    def _say(self, text: str) -> None:
        self.headline.setText(text)
        self.headline.setAccessibleDescription(text)
