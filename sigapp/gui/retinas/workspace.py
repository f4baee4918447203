"""What did the model see?"""

from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QTabBar

from sigapp.gui.retinas.radon_page import RadonPage
from sigapp.gui.retinas.strokes_page import StrokesPage
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import ElidedLabel, action, named, row, stack, tool_button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.files import export_picture
from sigapp.gui.words import ENGINE_TITLES
from sigapp.gui.workspace import Workspace

_PAGES = {"strokes": StrokesPage, "radon-hmm": RadonPage}


class RetinasWorkspace(Workspace):
    """Each engine's page is built when it is first wanted."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._built: dict[str, Workspace] = {}
        self.tabs = named(QTabBar(expanding=False, usesScrollButtons=False), "Engines")
        for engine in _PAGES:
            self.tabs.addTab(ENGINE_TITLES[engine])
        self._name, self._empty = ElidedLabel("heading"), EmptyState("retina", "", "")
        self._pages = stack(self._empty)
        previous = action(self, "Previous Retina", partial(self._step, -1), "previous", "[")
        following = action(self, "Next Retina", partial(self._step, 1), "next", "]")
        export = action(self, "Export as Picture…", self._export, "picture", "Ctrl+E")
        tools = tool_button(previous), tool_button(following), tool_button(export, with_text=True)
        self.body.addLayout(row(self.tabs, None, self._name, *tools))
        self.body.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self.refresh)
        session.subject_changed.connect(self._start_over)
        self._start_over()

    @property
    def page(self) -> StrokesPage | RadonPage | None:
        page = self._pages.currentWidget()
        return page if isinstance(page, StrokesPage | RadonPage) else None

    def refresh(self) -> None:
        subject, engine = self.session.subject, list(_PAGES)[self.tabs.currentIndex()]
        if subject and not self.session.concealed:
            if engine not in self._built:
                self._built[engine] = _PAGES[engine](self.session)
                self._pages.addWidget(self._built[engine])
            self._pages.setCurrentWidget(self._built[engine])
            self._name.setText(PurePath(subject.signature.name).name)
        for command in self.actions():
            command.setEnabled(self.page is not None)

    def _start_over(self) -> None:
        self._name.clear()
        self._pages.setCurrentWidget(self._empty)
        if self.session.concealed:
            self._empty.say("Hidden in blind mode", "Record your own opinion in Examine first.")
        else:
            self._empty.say(
                "Examine a signature first",
                "This workspace then shows the retinas through which the engines look at it, "
                "what each one sees, and what that adds to the result.",
            )
        self.invalidate()

    def _step(self, by: int) -> None:
        if self.page:
            self.page.step(by)

    def _export(self) -> None:
        if self.page:
            export_picture(self.page, "Retinas")
