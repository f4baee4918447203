"""The right-hand side of Examine: what is about to be examined, the verdict, one's own opinion."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QComboBox, QLineEdit, QRadioButton, QWidget

from sigapp.flags import Flag
from sigapp.gui.examine.scales import OwnScores, StrengthScale, rank_sentence
from sigapp.gui.images import Picture
from sigapp.gui.widgets.basic import button, card, column, form, holder, label, named, row
from sigapp.gui.widgets.feedback import Glyph
from sigapp.gui.widgets.image_view import ImageView
from sigapp.gui.words import ENGINE_TITLES, OPINION_TITLES, headline, local_time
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
        self.ratio.setText("Blind mode hides the machine's result until you record your own.")
        self._details.hide()

    def _say(self, text: str) -> None:
        self.headline.setText(text)
        self.headline.setAccessibleDescription(text)


class OpinionCard(QWidget):
    def __init__(self, record_opinion: Callable[[Verdict, str], None]) -> None:
        super().__init__()
        self.choices = {verdict: QRadioButton(title) for verdict, title in OPINION_TITLES.items()}
        self._group = QButtonGroup(self)
        for choice in self.choices.values():
            self._group.addButton(choice)
        self.reasons = named(QLineEdit(placeholderText="Reasons"), "Reasons")
        self.recorded = label(role="muted", wrap=True)

        def record() -> None:
            for verdict, choice in self.choices.items():
                if choice.isChecked():
                    record_opinion(verdict, self.reasons.text().strip())

        self.record_button = button("Record", record)
        self.reasons.returnPressed.connect(self.record_button.click)
        self._group.buttonToggled.connect(lambda: self.record_button.setEnabled(True))
        choices = column(*self.choices.values(), spacing=3)
        entry = row(self.reasons, self.record_button)
        self.setLayout(column(card(self.recorded, choices, entry, title="Your opinion")))

    def present(self, record: Examination, examiner: str) -> None:
        opinion = record.opinion_of(examiner)
        self._group.setExclusive(False)
        for choice in self.choices.values():
            choice.setChecked(False)
        self._group.setExclusive(True)
        self.reasons.clear()
        self.record_button.setEnabled(False)
        self.record_button.setText("Revise" if opinion else "Record")
        self.recorded.setVisible(opinion is not None)
        if opinion:
            self.choices[opinion.verdict].setChecked(True)
            self.record_button.setEnabled(False)
            how = "Recorded blind" if opinion.blind else "Recorded"
            heading = f"{how} by {opinion.examiner}, {local_time(opinion.recorded)}"
            self.recorded.setText(f"{heading}\n{opinion.text}".strip())
