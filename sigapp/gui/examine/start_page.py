"""What Examine shows before a document is open. In the demo, that includes its samples."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sigapp.gui.images import Picture
from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import button, column, holder, label
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.imaging.document import open_document
from sigapp.progress import Progress
from sigapp.workbench import read_manifest


class StartPage(QWidget):
    def __init__(
        self,
        session: Session,
        choose: Callable[[], None],
        sign: Callable[[], None],
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__()
        self._session = session
        self._files: list[Path] = []
        self._job = Job(self)
        self.samples = TileView("Synthetic samples", 220, 110)
        self.samples.setFixedHeight(200)
        for signal in (self.samples.clicked, self.samples.activated):
            signal.connect(lambda index: open_file(self._files[index.row()]))
        self._shelf = holder(column(label("Or try a synthetic sample", "heading"), self.samples))
        self._shelf.hide()
        invitation = EmptyState(
            "document",
            "Open a questioned document",
            "Drop or paste a scan, a photo or a PDF. The signatures on it are found for you.",
            button("Open Document…", choose, "open", primary=True),
            button("Sign on the Pad…", sign, "pen"),
        )
        layout = column(invitation, self._shelf)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.writer_changed.connect(self._load_samples)
        self._load_samples()

    def _load_samples(self) -> None:
        manifest, writer = self._session.demo_manifest, self._session.writer_name
        self._shelf.hide()
        if manifest is None:
            return

        def load(_: Progress) -> dict[Path, Tile]:
            return {
                item.file: Tile(
                    Picture.of(open_document(item.file).thumbnail(1, 600)),
                    item.file.name,
                    f"Made as: {item.extra['truth']}",
                )
                for item in read_manifest(manifest)
                if item.writer == writer
            }

        self._job.start(load, self._present)

    def _present(self, samples: dict[Path, Tile]) -> None:
        self._files = list(samples)
        self.samples.set_tiles(list(samples.values()))
        self._shelf.setVisible(bool(samples))
