"""The worst errors as pictures, each beside some of its writer's references."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from sigapp.errors import InputError
from sigapp.evaluation.corpus import CorpusWriter, Kind
from sigapp.evaluation.figures import worst_errors
from sigapp.gui.evaluate.work import Run
from sigapp.gui.images import Picture, thumbnail
from sigapp.gui.widgets.basic import column, label, named, plain_tip, row
from sigapp.gui.widgets.image_view import ImageView
from sigapp.imaging.document import open_document
from sigapp.progress import Progress
from sigapp.verdict.scale import Verdict, odds, wording
lazy from sigapp.imaging.reading import read_signature
lazy from sigapp.report.pictures import ink_picture

_MOST = 20
_REFERENCES = 4
_SIDE = 900  # of the pictures kept
_ICON = QSize(92, 48)
_TRUTHS = {
    Kind.GENUINE: "Genuine",
    Kind.SKILLED: "Skilled forgery",
    Kind.SIMPLE: "Simple forgery",
    Kind.RANDOM: "Another writer's",
}


@dataclass(frozen=True, eq=False)
class Mistake:
    heading: str
    account: str
    icon: QImage
    scan: Picture
    cleaned: Picture
    references: tuple[Picture, ...]


def find_mistakes(run: Run, progress: Progress) -> Iterator[Mistake]:
    """The files are read again, so one that has gone since the run is passed over."""

    @cache
    def references_of(writer: CorpusWriter) -> tuple[Picture, ...]:
        pictures = []
        for sample in run.study.protocol.draw(writer, count)[: min(count, _REFERENCES)]:
            with suppress(InputError):
                pictures.append(Picture.of(ink_picture(read_signature(sample.path).ink)))
        return tuple(pictures)

    (corpus,), count = run.study.corpora, run.evaluation.mean.references
    writers = {writer.name: writer for writer in corpus.writers}
    errors = worst_errors(run.evaluation.outcomes, _MOST)
    for index, file in enumerate(errors.file.tolist()):
        progress("Drawing the worst errors", index, len(errors))
        writer, ratio = writers[errors.writer[index]], float(errors.log10_lr[index])
        truth, verdict = _TRUTHS[Kind(errors.kind[index])], Verdict(errors.verdict[index])
        with suppress(InputError):
            document = open_document(corpus.folder / file)
            signature = read_signature(document)
            ink = ink_picture(signature.ink)
            yield Mistake(
                f"{truth}\nWriter {writer.name}\nRatio {odds(ratio)}",
                f"{truth}: {file}\n{wording(ratio, verdict)}, at {odds(ratio)}.",
                thumbnail(ink, 2 * _ICON.width()),
                Picture.of(document.thumbnail(signature.page, _SIDE)),
                Picture.of(ink),
                references_of(writer),
            )


class Mistakes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._mistakes: list[Mistake] = []
        self.list = named(QListWidget(), "Worst errors")
        self.list.setIconSize(_ICON)
        self.list.setSpacing(3)
        self.list.setFixedWidth(240)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show)
        self.account = label(wrap=True)
        self.scan = ImageView("Questioned, as scanned")
        self.cleaned = ImageView("Questioned, as cleaned", paper=True)
        self.references = [ImageView(f"Reference {n + 1}", paper=True) for n in range(_REFERENCES)]
        grid = QGridLayout()
        for place, view in enumerate((self.scan, self.cleaned, *self.references)):
            view.setMinimumSize(80, 50)
            caption = label(view.accessibleName(), "muted")
            grid.addLayout(column(caption, view, spacing=2), *divmod(place, 2))
        detail = column(self.account, grid)
        detail.setStretch(1, 1)
        layout = row(self.list, detail, spacing=10)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def clear(self) -> None:
        self.list.clear()
        self._mistakes = []
        self._show(-1)

    def add(self, mistake: Mistake) -> None:
        self._mistakes.append(mistake)
        item = QListWidgetItem(QIcon(QPixmap.fromImage(mistake.icon)), mistake.heading)
        item.setToolTip(plain_tip(mistake.account))
        self.list.addItem(item)
        if self.list.currentRow() < 0:
            self.list.setCurrentRow(0)

    def finish(self) -> None:
        if not self._mistakes:
            self.account.setText("No signature's ratio pointed the wrong way.")

    def _show(self, index: int) -> None:
        views = (self.scan, self.cleaned, *self.references)
        self.account.clear()
        for view in views:
            view.clear()
        if index >= 0:
            mistake = self._mistakes[index]
            self.account.setText(mistake.account)
            pictures = (mistake.scan, mistake.cleaned, *mistake.references)
            for view, picture in zip(views, pictures, strict=False):
                view.show_image(picture)
