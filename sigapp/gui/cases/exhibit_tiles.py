"""A case's exhibits as pictures. Only those in sight are decoded."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.gui.images import Picture, shrunk
from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.gui.words import headline
from sigapp.imaging.region import Box
from sigapp.library.records import Exhibit
from sigapp.library.reviews import Standing, standing
from sigapp.progress import Progress
from sigapp.verdict.scale import Verdict
from sigapp.words import counted
from sigapp.workbench import CaseFile, Workbench

type View = tuple[str, str, int, Box | None]  # a scan's SHA-256 and name, a page, and a part of it

_LONGER_SIDE = 400
_CAPTIONS = {  # the full wording would be cut off before it says what is supported
    Verdict.GENUINE: "Supports genuine",
    Verdict.FORGED: "Imitation or disguise",
    Verdict.INCONCLUSIVE: "Inconclusive",
}


class ExhibitTiles(TileView):
    def __init__(self, session: Session) -> None:
        super().__init__("Exhibits", 205, 96)
        self._session = session
        self._views: list[View | None] = []
        self._pictures: dict[View, Picture | None] = {}
        self._job = Job(self)
        self._settled = QTimer(self, singleShot=True, interval=0)
        self._settled.timeout.connect(self._load)
        self.verticalScrollBar().valueChanged.connect(lambda: self._settled.start(60))

    def present(self, file: CaseFile | None) -> None:
        self._job.cancel()
        self._views = [_view(file, exhibit) for exhibit in file.exhibits] if file else []
        self._pictures = {one: self._pictures[one] for one in self._views if one in self._pictures}
        pairs = zip(file.exhibits, self._views, strict=True) if file else ()
        self.set_tiles([self._tile(file, *pair) for pair in pairs] if file else [])
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._settled.start(0)

    def _tile(self, file: CaseFile, exhibit: Exhibit, view: View | None) -> Tile:
        records = file.current[exhibit.id]
        title = ": ".join(filter(None, (exhibit.title, exhibit.description)))
        tile = Tile(self._pictures.get(view) if view else None, title, tip=title)
        if not records:
            return replace(tile, caption="Not examined" if exhibit.scans else "No scan yet")
        if any(map(self._session.conceals, records)):
            return replace(tile, caption="Awaits your opinion", glyph="hidden")
        if Standing.DISPUTED in map(standing, records):
            return replace(tile, caption="Examiners disagree", glyph="warning", warning=True)
        if any(record.id in file.stale for record in records):
            return replace(tile, caption="Stale: examine again", glyph="warning", warning=True)
        if any(one.later_copies or Flag.COPY in one.finding.flags for one in records):
            return replace(tile, caption="Same signature elsewhere", glyph="copy", warning=True)
        if len(records) > 1:
            return replace(tile, caption=counted(len(records), "result"), glyph="more")
        finding = records[0].finding
        tip = f"{title}\n{headline(finding)}"
        return replace(tile, caption=_CAPTIONS[finding.verdict], glyph=finding.verdict, tip=tip)

    def _load(self) -> None:
        bench, shown = self._session.workbench, self.visible_rows()
        wanted = [
            (r, view) for r in shown if (view := self._views[r]) and view not in self._pictures
        ]

        def load(_: Progress) -> Iterator[tuple[int, View, Picture | None]]:
            return ((row, view, _picture(bench, view)) for row, view in wanted)

        def show(loaded: tuple[int, View, Picture | None]) -> None:
            row, view, self._pictures[view] = loaded
            self.replace(row, replace(self.tiles[row], picture=self._pictures[view]))

        if wanted:
            self._job.stream(load, show)


def _view(file: CaseFile, exhibit: Exhibit) -> View | None:
    """Its one examined signature, or else the first page of its latest scan."""
    if len(records := file.current[exhibit.id]) == 1:
        item = records[0].item
        return item.sha256, item.file, item.page, item.box
    return (exhibit.scans[-1].sha256, exhibit.scans[-1].file, 1, None) if exhibit.scans else None


def _picture(bench: Workbench, view: View) -> Picture | None:
    sha256, name, page, box = view
    with suppress(InputError):  # opening it says what is wrong
        pixels = bench.references.document(sha256, name).page(page).pixels
        if box:
            whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
            pixels = pixels[box.grown(box.height // 8).within(whole).slices]
        return Picture.of(shrunk(pixels, _LONGER_SIDE / max(pixels.shape[:2])))
    return None
