"""Everything that shows one examination, kept in step and hidden together in blind mode."""

from PySide6.QtWidgets import QTabWidget, QWidget

from sigapp.gui.examine.cards import VerdictCard
from sigapp.gui.examine.chart_tab import ChartTab
from sigapp.gui.examine.compare_tab import CompareTab
from sigapp.gui.examine.engines_tab import EnginesTab, disagreement
from sigapp.gui.examine.heat_tab import HeatTab
from sigapp.gui.examine.measure_tab import MeasureTab
from sigapp.gui.examine.notebook import Notebook
from sigapp.gui.examine.opinion_card import OpinionCard
from sigapp.gui.examine.worksheet_tab import WorksheetTab
from sigapp.gui.pictures import Pictures
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import column, label
from sigapp.gui.widgets.feedback import Banner
from sigapp.gui.words import ENGINE_TITLES, local_time
from sigapp.library.records import Examination
from sigapp.words import counted
from sigapp.workbench import Examined

_TITLES = "Heat Map", "Compare", "Worksheet", "Measure", "Chart", "Engines"


class Findings(QWidget):
    """The cards are this widget; the evidence goes into the tabs that it is given."""

    def __init__(self, session: Session, tabs: QTabWidget) -> None:
        super().__init__()
        self._tabs = tabs
        self.verdict, self.opinion = VerdictCard(), OpinionCard(session)
        self.heat, self.compare, self.engines = (
            HeatTab(),
            CompareTab(session.workbench),
            EnginesTab(),
        )
        self.notebook = notebook = Notebook(session, self)
        self.worksheet, self.measure = WorksheetTab(notebook), MeasureTab(notebook)
        self.chart = ChartTab(notebook)
        self.dissent = Banner()
        self._provenance = label(role="muted", wrap=True)
        self.heat.reference_opened.connect(self._compare_with)
        for page, title in zip(self._pages, _TITLES, strict=True):
            page.setContentsMargins(0, 8, 0, 0)
            tabs.addTab(page, title)
        self.setLayout(column(self.verdict, self.dissent, self.opinion, self._provenance))
        self.clear()

    def clear(self) -> None:
        if self._tabs.currentWidget() in self._pages:
            self._tabs.setCurrentIndex(0)
        for page in self._pages:
            self._tabs.setTabEnabled(self._tabs.indexOf(page), False)
        self.heat.present(None)
        self.compare.present(None)
        self.opinion.present(None)
        self.notebook.turn_to(None)
        self.present_engines(None)
        self.hide()

    def present(self, pictures: Pictures, record: Examination, concealed: bool) -> None:
        self.heat.present(pictures, concealed)
        self.compare.present(pictures, concealed)
        self.opinion.present(record, concealed)
        self.notebook.turn_to(pictures, concealed)
        if concealed:
            self.verdict.conceal()
            self.present_engines(None)
        else:
            comparable = (
                pictures.examined.reproduced
                and pictures.examined.result.evidence is pictures.evidence
            )
            self.verdict.present(
                record, pictures.evidence.reference_scores.tolist() if comparable else []
            )
        if concealed and self._tabs.currentWidget() is self.engines:
            self._tabs.setCurrentWidget(self.heat)
        for page in self._pages:
            self._tabs.setTabEnabled(
                self._tabs.indexOf(page), page is not self.engines or not concealed
            )
        self._tabs.setTabText(self._tabs.indexOf(self.heat), "Strokes" if concealed else "Heat Map")
        self._provenance.setText(_provenance(record))
        self.show()

    def present_engines(self, examined: Examined | None) -> None:
        self.engines.present(examined)
        self.dissent.clear()
        if sentence := disagreement(examined.record.findings if examined else ()):
            self.dissent.show_error(sentence)
        title = "Engines (disagree)" if self.dissent.text() else "Engines"
        self._tabs.setTabText(self._tabs.indexOf(self.engines), title)

    @property
    def _pages(self) -> tuple[QWidget, ...]:
        return self.heat, self.compare, self.worksheet, self.measure, self.chart, self.engines

    def _compare_with(self, place: int) -> None:
        self.compare.chooser.setCurrentIndex(place)
        self._tabs.setCurrentWidget(self.compare)


def _provenance(record: Examination) -> str:
    parts = (
        f"Examination {record.id}, {local_time(record.made)}",
        f"Case {record.filing.case}" if record.filing.case else "",
        f"Exhibit {record.filing.exhibit}" if record.filing.exhibit else "",
        f"{ENGINE_TITLES[record.finding.engine]} engine, {counted(len(record.used), 'reference')}",
        "Cleaned by hand" if record.item.edits else "",
    )
    return " · ".join(filter(None, parts))
