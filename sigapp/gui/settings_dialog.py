"""The library's settings."""

from base64 import b64decode

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from sigapp.gui.session import Session
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import button, chooser, column, form, holder, label, named
from sigapp.gui.widgets.dialog import Dialog
from sigapp.library.grades import Scale
from sigapp.library.records import Laboratory, Settings
from sigapp.progress import Progress
from sigapp.verdict.scale import MAX_LOG10_LR, Band, odds, strength
from sigapp.workbench.laboratory import read_logo

_MOST_COMPONENTS = 8
_SCALES = {
    Scale.NINE_POINT: "Nine points, from identification to elimination",
    Scale.LIKELIHOOD: "Verbal likelihood: degrees of support",
}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, settings = session, session.settings
        self.examiner = QLineEdit(settings.examiner, placeholderText="Your login name")
        self.blind = QCheckBox("&Blind mode: hide each result until I record my own opinion")
        self.blind.setChecked(settings.blind)
        self.lower_end = _ratio_field(-MAX_LOG10_LR, 0, settings.band.lower)
        self.upper_end = _ratio_field(0, MAX_LOG10_LR, settings.band.upper)
        self._band_in_words = label(role="muted", wrap=True)
        self.components = QSpinBox(maximum=_MOST_COMPONENTS)
        self.components.setSpecialValueText("Default")
        self.components.setValue(settings.gmm_components or 0)
        own = session.laboratory
        self.review = QCheckBox("A second examiner must &review each conclusion, blind to it")
        self.review.setChecked(own.review)
        self.scale = chooser()
        for scale, title in _SCALES.items():
            self.scale.addItem(title, scale.value)
        self.scale.setCurrentIndex(self.scale.findData(own.scale))
        self.laboratory, self._logo = QLineEdit(own.name), own.logo
        self.declaration = QPlainTextEdit(own.declaration, tabChangesFocus=True)
        self.declaration.setPlaceholderText("Printed above the signatures")
        self._logo_button = button("", self._toggle_logo)
        pages = {
            "Examining": (
                form(("&Examiner", self.examiner), ("&Opinion scale", self.scale)),
                self.blind,
                self.review,
                None,
            ),
            "Report": (
                form(
                    ("&Laboratory", self.laboratory),
                    ("Lo&go", self._logo_button),
                    ("&Declaration", self.declaration),
                ),
            ),
            "Engines": (
                label("Inconclusive band, in log10 likelihood ratio", "heading"),
                form(("&Lower end", self.lower_end), ("&Upper end", self.upper_end)),
                self._band_in_words,
                label("Global features engine", "heading"),
                form(("Mixture &components", self.components)),
                label("These apply to new examinations only.", "muted"),
            ),
        }
        tabs = named(QTabWidget(), "Kinds of setting")
        for title, parts in pages.items():
            page = holder(column(*parts))
            page.setContentsMargins(0, 12, 0, 0)
            tabs.addTab(page, title)
        super().__init__(parent, "Settings of This Library", tabs, width=500)
        self._take_logo(own.logo)
        self.examiner.setFocus()
        for field in (self.lower_end, self.upper_end):
            field.valueChanged.connect(self._explain_band)
        self._explain_band()
        self.offer("Save", self._save)

    def _explain_band(self) -> None:
        lower, upper = self.lower_end.value(), self.upper_end.value()
        self._band_in_words.setText(
            f"A verdict for a genuine signature needs {odds(upper)} ({strength(upper)} support), "
            f"and one against needs {odds(lower)} ({strength(lower)} support). A wider band gives "
            "fewer wrong verdicts and more inconclusive ones."
        )

    def _save(self) -> None:
        session = self._session
        settings = Settings(
            examiner=self.examiner.text().strip(),
            band=Band(self.lower_end.value(), self.upper_end.value()),
            gmm_components=self.components.value() or None,
            blind=self.blind.isChecked(),
        )
        laboratory = Laboratory(
            name=self.laboratory.text().strip(),
            logo=self._logo,
            declaration=self.declaration.toPlainText().strip(),
            scale=self.scale.currentData(),
            review=self.review.isChecked(),
        )

        def save(_: Progress) -> None:
            session.finish_storing()  # under the name of whoever typed it
            session.workbench.save_settings(settings)
            session.workbench.laboratory.save(laboratory)

        self.run(save, lambda _: session.apply_settings(settings, laboratory))

    def _toggle_logo(self) -> None:
        if self._logo:
            self._take_logo("")
        elif path := files.ask_file(self, "Choose a Logo", files.scan_kinds()):
            self.job.start(lambda _: read_logo(path), self._take_logo)

    def _take_logo(self, logo: str) -> None:
        self._logo, picture = logo, QPixmap()
        picture.loadFromData(b64decode(logo))
        self._logo_button.setIcon(picture)
        self._logo_button.setText("Remove the Logo" if logo else "Choose a Picture…")


def _ratio_field(lowest: float, highest: float, value: float) -> QDoubleSpinBox:
    field = QDoubleSpinBox(minimum=lowest, maximum=highest, singleStep=0.1, decimals=2)
    field.setValue(value)
    return field
