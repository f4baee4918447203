"""The library's settings."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import form, label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.library.records import Settings
from sigapp.verdict.scale import MAX_LOG10_LR, Band, odds, strength

_MOST_COMPONENTS = 8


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
        super().__init__(
            parent,
            "Settings",
            form(("&Examiner", self.examiner)),
            self.blind,
            label("Inconclusive band, in log10 likelihood ratio", "heading"),
            form(("&Lower end", self.lower_end), ("&Upper end", self.upper_end)),
            self._band_in_words,
            label("Global features engine", "heading"),
            form(("Mixture &components", self.components)),
            label("These apply to this library, and to new examinations only.", "muted"),
            width=480,
        )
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
        self.run(
            lambda _: session.workbench.save_settings(settings),
            lambda _: session.apply_settings(settings),
        )


def _ratio_field(lowest: float, highest: float, value: float) -> QDoubleSpinBox:
    field = QDoubleSpinBox(minimum=lowest, maximum=highest, singleStep=0.1, decimals=2)
    field.setValue(value)
    return field
