"""A writer's references, how well each agrees with the rest, and what they can support."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from sigapp.gui.images import Picture
from sigapp.gui.widgets.basic import card, column, holder, label, row, scrolling, splitter
from sigapp.gui.widgets.image_view import ImageView
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.gui.words import KIND_TITLES, item_title, local_time
from sigapp.library.records import Reference
from sigapp.words import counted
from sigapp.workbench import Gallery, GalleryEntry


class GalleryView(QWidget):
    def __init__(self, buttons: Sequence[QWidget], actions: Sequence[QAction]) -> None:
        super().__init__()
        self.entries: tuple[GalleryEntry, ...] = ()
        self.tiles = TileView("References", 185, 88)
        self.tiles.setSelectionMode(TileView.SelectionMode.ExtendedSelection)
        self.tiles.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tiles.addActions(actions)
        self.tiles.selectionModel().currentChanged.connect(self._describe)
        self.count = label(role="title", wrap=True)
        self.support = label(wrap=True)
        self._notes = label(role="warning", wrap=True)
        self._title = label(role="heading")
        self._preview = ImageView("Reference", paper=True)
        self._preview.setFixedHeight(170)
        self.details = label(role="muted", wrap=True)
        side = column(
            card(self.count, self.support, self._notes),
            card(self._title, self._preview, self.details, row(*buttons, None)),
            None,
            spacing=10,
        )
        self.setLayout(row(splitter("gallery", (self.tiles, 780), (scrolling(holder(side)), 320))))

    @property
    def current(self) -> GalleryEntry | None:
        index = self.tiles.currentIndex()
        return self.entries[index.row()] if index.isValid() else None

    @property
    def chosen(self) -> list[Reference]:
        rows = self.tiles.chosen_rows() or [self.tiles.currentIndex().row()]
        return [self.entries[row].reference for row in rows if row >= 0]

    def clear(self) -> None:
        self.entries = ()
        self.tiles.set_tiles([])
        self._preview.clear()

    def present(self, gallery: Gallery, pictures: Sequence[Picture]) -> None:
        position, chosen = max(self.tiles.currentIndex().row(), 0), self.current
        pairs = list(zip(gallery.entries, pictures, strict=True))
        if several := gallery.forms > 1:  # side by side, a misfiled form stands out
            pairs.sort(key=lambda pair: pair[0].form or gallery.forms + 1)
        self.entries = tuple(entry for entry, _ in pairs)
        numbers = [entry.reference.number for entry in self.entries]
        if chosen and chosen.reference.number in numbers:
            position = numbers.index(chosen.reference.number)
        in_force = [entry.reference.number for entry in gallery.entries if entry.check]
        self.tiles.set_tiles([_tile(*pair, in_force, several) for pair in pairs])
        used = sum(entry.check.used for entry in self.entries if entry.check)
        self.count.setText(
            f"{counted(used, 'reference')} in use{f', in {gallery.forms} forms' * several}"
        )
        self.support.setText(gallery.support)
        self._notes.setText("\n\n".join(gallery.notes))
        self._notes.setVisible(bool(gallery.notes))
        self.tiles.choose(min(position, len(self.entries) - 1))

    def _describe(self) -> None:
        if (entry := self.current) is None:
            return
        reference, tile = entry.reference, self.tiles.tiles[self.tiles.currentIndex().row()]
        self._title.setText(f"Reference {reference.number}")
        if tile.picture:
            self._preview.show_image(tile.picture)
        lines = (
            item_title(reference.item),
            f"Signed: {reference.signed_on}" if reference.signed_on else "",
            KIND_TITLES[reference.kind] if reference.kind else "",
            f"Source: {reference.source}" if reference.source else "",
            f"Added {local_time(reference.added)}",
            *entry.signature.ink.notes,
        )
        self.details.setText("\n".join(filter(None, lines)))


def _tile(entry: GalleryEntry, picture: Picture, in_force: Sequence[int], forms: bool) -> Tile:
    title, check = f"{entry.reference.number}.  {item_title(entry.reference.item)}", entry.check
    if forms and entry.form:
        title = f"Form {entry.form}  ·  {title}"
    if check is None:
        return Tile(picture, title, "Set aside", "archive", dimmed=True)
    if check.duplicate_of is not None:
        caption = f"Duplicate of {in_force[check.duplicate_of]}"
        return Tile(picture, title, caption, "copy", warning=True, dimmed=True, tip=check.note)
    if check.outlier:
        caption = "Unlike the rest" if check.used else "Unlike the rest; not used"
        return Tile(picture, title, caption, "warning", warning=True, tip=check.note)
    if check.agreement is None:
        return Tile(picture, title, "Too few to compare")
    caption = f"Agreement {check.agreement:.0%}"
    return Tile(picture, title, caption, meter=check.agreement, tip=check.note)
