"""Choosing which signatures become references, and describing one."""

from collections.abc import Callable
from datetime import date

from PySide6.QtWidgets import QLineEdit, QWidget

from sigapp.gui.enroll.intake import Intake, summarise
from sigapp.gui.picker.picker import Picker
from sigapp.gui.picker.selection import Selection
from sigapp.gui.widgets.basic import button, form, label, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.imaging.document import Document
from sigapp.imaging.region import Region
from sigapp.library.records import Reference
from sigapp.words import counted


class ReviewDialog(Dialog):
    """Shows what was found when a file held several signatures, or some held none."""

    def __init__(
        self, parent: QWidget, writer: str, intake: Intake, chosen: Callable[[list[Region]], None]
    ) -> None:
        self.tiles = TileView("Signatures found", 180, 84, lines=1)
        self.tiles.setSelectionMode(TileView.SelectionMode.MultiSelection)
        self.tiles.set_tiles([Tile(c.picture, c.title) for c in intake.candidates])
        question = label(
            f"{counted(len(intake.candidates), 'signature')} found. Keep ticked only those known "
            f"to be by {writer}.",
            wrap=True,
        )
        ticks = row(
            button("Tick &All", self.tiles.selectAll),
            button("Tick &None", self.tiles.clearSelection),
            None,
        )
        super().__init__(
            parent, "Choose the References", question, self.tiles, ticks, width=820, height=560
        )
        if intake.problems:
            self.banner.show_error(summarise(intake.problems))

        def finish() -> None:
            self.accept()
            chosen([intake.candidates[index].region for index in self.tiles.chosen_rows()])

        self.offer("Add", finish)
        self.tiles.selectionModel().selectionChanged.connect(self._count)
        self.tiles.selectAll()

    def _count(self) -> None:
        ticked = len(self.tiles.chosen_rows())
        self.accept_button.setText(f"Add {counted(ticked, 'Reference')}")
        self.accept_button.setEnabled(ticked > 0)


class PickDialog(Dialog):
    """Box and clean one signature by hand."""

    def __init__(
        self, parent: QWidget, document: Document, chosen: Callable[[Selection], None]
    ) -> None:
        self.picker = Picker()
        super().__init__(parent, "Pick a Reference from a Page", self.picker, width=980, height=660)

        def finish() -> None:
            if self.picker.selection:
                self.accept()
                chosen(self.picker.selection)

        self.offer("Add Reference", finish)
        self.picker.failed.connect(self.banner.show_error)
        self.picker.selection_changed.connect(self._selection_changed)
        self.finished.connect(self.picker.search_job.cancel)
        self.picker.open(document)

    def _selection_changed(self) -> None:
        self.banner.clear()
        self.accept_button.setEnabled(self.picker.selection is not None)


class DetailsDialog(Dialog):
    """When a reference was signed, and where it came from."""

    def __init__(
        self, parent: QWidget, reference: Reference, saved: Callable[[date | None, str], None]
    ) -> None:
        self.signed_on = QLineEdit(str(reference.signed_on or ""), placeholderText="YYYY-MM-DD")
        self.source = QLineEdit(reference.source, placeholderText="Such as: passport application")
        fields = form(("&Signed on", self.signed_on), ("S&ource", self.source))
        super().__init__(parent, f"Reference {reference.number}", fields)
        self._saved = saved
        self.offer("Save", self._save)

    def _save(self) -> None:
        text = self.signed_on.text().strip()
        try:
            signed_on = date.fromisoformat(text) if text else None
        except ValueError:
            self.banner.show_error("Write the date as year, month and day, such as 2024-03-31.")
            return
        self.accept()
        self._saved(signed_on, self.source.text().strip())
