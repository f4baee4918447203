"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from sigapp.gui import help as help_pages
from sigapp.gui import library_commands, memory, workspaces
from sigapp.gui.library_view import LibraryView
from sigapp.gui.theme import Appearance, theme
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import action
from sigapp.workbench import Workbench

_Keys = QKeySequence.StandardKey


class Commands(Protocol):
    """What the menus ask of their window."""

    view: LibraryView

    def go_to(self, name: str) -> None: ...
    def open_library(self, path: Path) -> None: ...
    def choose_files(self) -> None: ...
    def paste(self) -> None: ...
    def find_writer(self) -> None: ...
    def edit_settings(self) -> None: ...
    def new_library(self) -> None: ...
    def choose_library(self) -> None: ...
    def restore_backup(self) -> None: ...
    def start_demo(self) -> None: ...


class Menus:
    def __init__(self, window: QMainWindow, commands: Commands) -> None:
        self._window, self._commands = window, commands
        # PySide disowns the actions of a menu that is cleared, and deletes any not held here.
        self._borrowed: set[QAction] = set()
        titles = ("&File", "&Edit", "&View", "&Writer", "&Actions", "&Library", "&Help")
        file, self._edit, view, self._writer, self._actions, library, help_menu = (
            window.menuBar().addMenu(title) for title in titles
        )
        add = self._add
        add(file, "&Open…", commands.choose_files, _Keys.Open)
        add(file, "Export View as &Picture…", self._export_view)
        add(file, "Save a Blank &Specimen Sheet…", self._on(library_commands.save_specimen_sheet))
        file.addSeparator()
        add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        self._editing = [
            action(window, "&Paste", commands.paste, shortcut=_Keys.Paste),
            action(window, "&Find Writer", commands.find_writer, shortcut=_Keys.Find),
            action(window, "&Settings…", commands.edit_settings, shortcut="Ctrl+,"),
        ]
        for place, name in enumerate(workspaces.ALL):
            add(view, name, partial(commands.go_to, name), f"Ctrl+{place}")
        view.addSeparator()
        add(view, "Show or Hide the &Writers", lambda: commands.view.toggle_sidebar.trigger())
        self._add_themes(view.addMenu("&Theme"))
        add(library, "&New Library…", commands.new_library)
        add(library, "&Open Library…", commands.choose_library)
        self._recent = library.addMenu("Open &Recent")
        self._recent.aboutToShow.connect(self._list_recent)
        library.addSeparator()
        add(library, "&Check…", self._on(library_commands.check))
        add(library, "Self-&Test…", self._on(library_commands.self_test))
        add(library, "&Back Up…", self._on(library_commands.back_up))
        add(library, "Re&store a Backup…", commands.restore_backup)
        add(library, "&Audit Log…", self._on(library_commands.show_log))
        add(
            help_menu, "How to &Read a Result", partial(help_pages.show_reading_guide, window), "F1"
        )
        add(help_menu, "&Keyboard Shortcuts", partial(help_pages.show_keys, window))
        add(help_menu, "Try the &Demo", commands.start_demo)
        add(help_menu, "&About sigapp", partial(help_pages.show_about, window))

    def follow_view(self) -> None:
        """Offer the commands of the library and the workspace that are on show."""
        view = self._commands.view
        workspace, commands = view.workspace, view.sidebar.commands
        self._fill(self._edit, workspace.edit_actions() if workspace else [], self._editing)
        self._fill(self._writer, [commands.new, commands.import_], list(commands.on_writer))
        self._fill(self._actions, workspace.actions() if workspace else [])
        self._actions.setEnabled(not self._actions.isEmpty())

    def _add(
        self, menu: QMenu, text: str, chosen: Callable[[], object], keys: str | _Keys = ""
    ) -> QAction:
        entry = action(self._window, text, chosen, shortcut=keys)
        menu.addAction(entry)
        return entry

    def _on(self, command: Callable[[QWidget, Workbench], None]) -> Callable[[], None]:
        return lambda: command(self._window, self._commands.view.session.workbench)

    def _add_themes(self, menu: QMenu) -> None:
        def choose(appearance: Appearance) -> None:
            memory.remember("theme", appearance.value)
            theme.apply(appearance)

        group = QActionGroup(menu)
        for appearance, text in zip(
            Appearance, ("Follow the &System", "&Light", "&Dark"), strict=True
        ):
            entry = group.addAction(self._add(menu, text, partial(choose, appearance)))
            entry.setCheckable(True)
            entry.setChecked(appearance == memory.recall_appearance())

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in memory.recent_libraries():
            entry = self._recent.addAction(str(path).replace("&", "&&"))
            entry.triggered.connect(lambda _=False, path=path: self._commands.open_library(path))
            entry.setEnabled(path.is_file())

    def _export_view(self) -> None:
        view = self._commands.view
        files.export_picture(view.workspace or view, view.current_name)

    def _fill(self, menu: QMenu, *groups: list[QAction]) -> None:
        menu.clear()
        for group in groups:
            self._borrowed.update(group)
            menu.addActions(group)
            menu.addSeparator()
