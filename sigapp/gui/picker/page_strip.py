"""Thumbnails of a document's pages, made as they scroll into view."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from sigapp.errors import InputError
from sigapp.gui.images import Picture
from sigapp.gui.jobs import Job
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.imaging.document import Document
from sigapp.progress import Progress

_THUMBNAIL_SIDE = 220


class PageStrip(TileView):
    def __init__(self) -> None:
        super().__init__("Pages", 110, 118, lines=1)
        self.setFixedWidth(126)
        self._document: Document | None = None
        self._job = Job(self)
        self._settled = QTimer(self, singleShot=True, interval=40)
        self._settled.timeout.connect(self._load_visible)
        self.verticalScrollBar().valueChanged.connect(lambda: self._settled.start())
        self.hide()

    def show_document(self, document: Document | None) -> None:
        self._job.cancel()
        self._document = document
        pages = document.page_count if document else 0
        self.set_tiles([Tile(None, str(number + 1)) for number in range(pages)])
        self.setVisible(pages > 1)
        self._settled.start()

    def mark(self, page: int, signatures: int) -> None:
        if signatures:
            title = f"{page}  ·  {signatures} found"
            self.replace(page - 1, replace(self.tiles[page - 1], title=title))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._settled.start()

    def _load_visible(self) -> None:
        document = self._document
        rows = [row for row in self.visible_rows() if self.tiles[row].picture is None]
        if document is None or self.isHidden() or not rows:
            return

        def thumbnails(_: Progress) -> Iterator[tuple[int, Picture]]:
            for row in rows:
                try:
                    yield row, Picture.of(document.thumbnail(row + 1, _THUMBNAIL_SIDE))
                except InputError:
                    continue  # opening that page says what is wrong with it

        self._job.stream(thumbnails, self._show_thumbnail)

    def _show_thumbnail(self, thumbnail: tuple[int, Picture]) -> None:
        row, picture = thumbnail
        self.replace(row, replace(self.tiles[row], picture=picture))
