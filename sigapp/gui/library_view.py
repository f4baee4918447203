"""One open library: the sidebar, and the workspaces, each built when first wanted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from sigapp.gui import memory, workspaces
from sigapp.gui.jobs import Job
from sigapp.gui.memory import restore_splitters
from sigapp.gui.session import Session
from sigapp.gui.sidebar import Sidebar, describe
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import (
    ElidedLabel,
    action,
    button,
    column,
    holder,
    label,
    row,
    tool_button,
)
from sigapp.gui.widgets.feedback import Banner, EmptyState
from sigapp.gui.workspace import Workspace
from sigapp.library.records import Examination, Filing, Scan, WriterRecord
from sigapp.workbench import BatchItem
lazy from sigapp.gui.examine.workspace import ExamineWorkspace

_NEED_NO_WRITER = ("Cases", "Evaluate")
_ROOM_FOR_SIDEBAR = 1100  # on a narrower screen it starts hidden


class LibraryView(QWidget):
    workspace_changed = Signal()

    def __init__(self, session: Session, start_demo: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        session.setParent(self)
        self.built: dict[str, Workspace] = {}
        self._has_writers = True
        self._loading = Job(self)
        self.banner = Banner()
        self.sidebar = Sidebar(session, lambda _: self.go_to("Enroll"))
        self.tabs = basic.named(QTabBar(expanding=False, usesScrollButtons=False), "Workspaces")
        self.tabs.setProperty("role", "workspaces")
        for place, (name, entry) in enumerate(workspaces.ALL.items()):
            self.tabs.addTab(name)
            self.tabs.setTabToolTip(place, f"{entry.question} (Ctrl+{place})")
        self.writer_title, self._writer_detail = ElidedLabel("heading"), label(role="muted")
        self.demo_button = button("Try the Demo", start_demo, "run")
        self.welcome = EmptyState(
            "pen",
            "Begin with a writer",
            "Add a person and a few signatures known to be theirs. You can then examine a "
            "questioned one and see the reasons for the result. Nothing leaves this computer.",
            button("New Writer…", self.sidebar.commands.new.trigger, "add", primary=True),
            self.demo_button,
        )
        self._blank = QWidget()
        self._pages = basic.stack(self._blank, self.welcome)
        self.toggle_sidebar = action(self, "&Writers", self._sidebar_toggled, "sidebar", "F9")
        self.toggle_sidebar.setCheckable(True)
        self._lay_out()
        roomy = self.screen().availableSize().width() >= _ROOM_FOR_SIDEBAR
        self.show_sidebar(
            memory.recall_text("sidebar") == "shown"
            or (roomy and not memory.recall_text("sidebar"))
        )
        self.tabs.currentChanged.connect(lambda: self.go_to(self.current_name))
        self.sidebar.chosen.connect(self._show_writer)
        self.sidebar.listed.connect(self._library_listed)
        self._loading.failed.connect(self.banner.show_error)
        session.failed.connect(self.banner.show_error)
        session.writer_changed.connect(self.banner.clear)
        session.examination_requested.connect(self._examine)
        session.scan_requested.connect(self._open_scan)
        session.batch_requested.connect(self._run_batch)

    def _lay_out(self) -> None:
        header = QFrame()
        header.setProperty("role", "header")
        header.setLayout(
            row(
                tool_button(self.toggle_sidebar),
                self.tabs,
                None,
                self.writer_title,
                self._writer_detail,
                spacing=10,
            )
        )
        header.setContentsMargins(6, 0, 16, 0)
        alerts = column(self.banner)
        alerts.setContentsMargins(14, 0, 14, 0)
        main = column(header, self._pages, alerts, spacing=0)
        main.setStretch(1, 1)
        split = basic.splitter("library", (self.sidebar, 220), (holder(main), 1140))
        split.setHandleWidth(0)
        self.setLayout(row(split))
        restore_splitters(self)

    def show_sidebar(self, shown: bool) -> None:
        self.toggle_sidebar.setChecked(shown)
        self.sidebar.setVisible(shown)

    def _sidebar_toggled(self) -> None:
        self.show_sidebar(shown := self.toggle_sidebar.isChecked())
        memory.remember("sidebar", "shown" if shown else "hidden")

    @property
    def current_name(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    @property
    def workspace(self) -> Workspace | None:
        return self.built.get(self.current_name)

    def go_to(self, name: str, then: Callable[[Workspace], object] = lambda _: None) -> None:
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(list(workspaces.ALL).index(name))
        self.tabs.blockSignals(False)
        self._loading.cancel()

        def build(kind: Callable[[Session], Workspace]) -> None:
            self.built[name] = kind(self.session)
            self._pages.addWidget(self.built[name])
            restore_splitters(self.built[name])
            # Building and first drawing it in one turn of the event loop would be felt as a stall.
            self._loading.start(lambda _: None, lambda _: self.go_to(name, then))

        self._show_page()
        if name in self.built:
            then(self.built[name])
        else:
            self._loading.start(lambda _: workspaces.ALL[name].load(), build)

    def receive(self, deliver: Callable[[Workspace], object]) -> None:
        """Hand files or a picture to the workspace on show, or to Enroll in an empty library."""
        welcoming = self._pages.currentWidget() is self.welcome
        self.go_to("Enroll" if welcoming else self.current_name, deliver)

    def _show_page(self) -> None:
        welcoming = not self._has_writers and self.current_name not in _NEED_NO_WRITER
        self._pages.setCurrentWidget(self.welcome if welcoming else self.workspace or self._blank)
        self.workspace_changed.emit()

    def _library_listed(self, has_writers: bool) -> None:
        if has_writers != self._has_writers:
            self._has_writers = has_writers
            self._show_page()

    def _show_writer(self, writer: WriterRecord | None) -> None:
        self.writer_title.setText(writer.name if writer else "")
        self._writer_detail.setText(describe(writer) if writer else "")

    def _run_batch(self, paths: Sequence[Path]) -> None:
        self.go_to("Batch", lambda batch: batch.open_files(paths))

    def _open_scan(self, scan: Scan, filing: Filing) -> None:
        def hand_over(workspace: Workspace) -> None:
            assert isinstance(workspace, ExamineWorkspace)
            workspace.open_scan(scan, filing)

        self.go_to("Examine", hand_over)

    def _examine(self, wanted: Examination | BatchItem) -> None:
        key = wanted.writer_id if isinstance(wanted, Examination) else wanted.writer
        writers = self.session.workbench.writers

        def show(writer: WriterRecord) -> None:
            self.session.choose_writer(writer.name)
            self.go_to("Examine", hand_over)

        def hand_over(workspace: Workspace) -> None:
            assert isinstance(workspace, ExamineWorkspace)
            if isinstance(wanted, Examination):
                workspace.reopen(wanted)
            else:
                workspace.open_item(wanted)

        self._loading.start(lambda _: writers.get(key), show)
