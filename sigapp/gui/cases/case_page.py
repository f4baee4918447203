"""One case on show: its heading, its exhibits, its notes and its changes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTabWidget, QToolButton, QWidget

from sigapp.gui.cases.exhibit_panel import ExhibitPanel, hidden
from sigapp.gui.cases.exhibit_tiles import ExhibitTiles
from sigapp.gui.cases.notes import Notes
from sigapp.gui.cases.reports_tab import ReportsTab
from sigapp.gui.session import Session
from sigapp.gui.theme import set_icon
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import column, holder, row, tool_button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.table import Table
from sigapp.gui.words import local_time
from sigapp.library.records import Correction
from sigapp.report import standing
from sigapp.words import counted
from sigapp.workbench import CaseFile

_MOST_CHANGES = 200
_CHANGE_COLUMNS = {"When": 125, "Who": 100, "About": 130, "Change": 280, "Reason": 100}


class CasePage(QWidget):
    def __init__(self, session: Session, save_notes: Callable[[str], None]) -> None:
        super().__init__()
        self.file: CaseFile | None = None
        self.wanted_exhibit: int | None = None  # to be chosen when the case is next presented
        self._session = session
        self._title, self._about = basic.ElidedLabel("title"), basic.ElidedLabel("muted")
        self._heading, self.tools = row(self._title, None), row(None)
        self.tabs = basic.named(QTabWidget(), "Parts of the case")
        self.setLayout(column(self._heading, self._about, self.tools, self.tabs, spacing=4))
        self.tiles, self.panel = ExhibitTiles(session), ExhibitPanel(session)
        self.tiles.selectionModel().currentChanged.connect(self._exhibit_chosen)
        self._none = EmptyState(
            "document", "Add the questioned documents", "Drop scans, photos or PDFs here."
        )
        self._split = basic.splitter(
            "exhibits", (self.tiles, 320), (self.panel, 190), vertical=True
        )
        self._split.setStretchFactor(1, 1)
        self._exhibits = basic.stack(self._none, self._split)
        self.notes, self._changes = Notes(session, save_notes), Table("Changes", _CHANGE_COLUMNS)
        self.reports = ReportsTab(session)
        pages = self._exhibits, self.reports, self.notes, self._changes
        for title, page in zip(("Exhibits", "Report", "Notes", "Changes"), pages, strict=True):
            padded = holder(column(page))
            padded.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(padded, title)

    def offer(
        self,
        tools: Sequence[QAction],
        of_case: Sequence[QAction],
        of_exhibit: Sequence[QAction],
        of_record: Sequence[QAction],
    ) -> None:
        """The first of each kind get buttons, and the rest go into menus."""
        for place, tool in enumerate(tools):
            self.tools.insertWidget(place, tool_button(tool, with_text=True))
        self._heading.addWidget(tool_button(of_case[0], with_text=True))
        self._heading.addWidget(_menu_button("More about the case", of_case[1:]))
        for tool in (of_record[0], *of_exhibit[:2]):
            self.panel.heading.addWidget(tool_button(tool, with_text=True))
        rest = (*of_exhibit[2:], *of_record[1:])
        self.panel.heading.addWidget(_menu_button("More about the exhibit", rest))
        for view, actions in ((self.tiles, of_exhibit), (self.panel.table, of_record)):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions(actions)

    def present(
        self,
        file: CaseFile | None,
        corrections: Sequence[tuple[str, Correction]] = (),
        draft: str | None = None,
    ) -> None:
        wanted = self.wanted_exhibit or (self.panel.exhibit and self.panel.exhibit.id)
        scrolled = self.tiles.verticalScrollBar().value()
        self.file, self.wanted_exhibit = file, None
        self.tiles.present(file)
        self.panel.present(None, None)
        self.reports.present(file)
        self.notes.present(file.case if file else None, draft)
        self._changes.clear()
        for about, one in corrections[: -_MOST_CHANGES - 1 : -1]:
            change = standing.change_of(one)
            self._changes.add([local_time(one.made), one.examiner, about, change, one.reason])
        if file is None:
            return
        case = file.case
        self._title.setText(": ".join(filter(None, (f"Case {case.number}", case.title))))
        state = standing.state_of(case).capitalize(), counted(case.exhibits, "exhibit")
        requester = case.requester and f"for {case.requester}"
        self._about.setText(" · ".join(filter(None, (*state, requester, case.question))))
        self._about.setToolTip(basic.plain_tip(case.question))
        self._exhibits.setCurrentWidget(self._split if file.exhibits else self._none)
        self.tiles.verticalScrollBar().setValue(scrolled)
        self.tiles.choose(next((n for n, one in enumerate(file.exhibits) if one.id == wanted), 0))
        every = (record for records in file.examinations.values() for record in records)
        self._session.mark_seen([one for one in every if not hidden(self._session, file, one)])

    def _exhibit_chosen(self) -> None:
        index = self.tiles.currentIndex()
        if self.file and index.isValid():
            self.panel.present(self.file, self.file.exhibits[index.row()])


def _menu_button(name: str, actions: Sequence[QAction]) -> QToolButton:
    widget = basic.named(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), name)
    widget.setToolTip(name)
    set_icon(widget, "more")
    menu = QMenu(widget)
    menu.addActions(actions)
    widget.setMenu(menu)
    return widget
