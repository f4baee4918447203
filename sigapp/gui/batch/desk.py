"""One item of the queue: its page, its signatures beside their closest references, its result."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.errors import InputError
from sigapp.gui.images import Picture, shrunk
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import ElidedLabel, column, holder, label, row
from sigapp.gui.widgets.feedback import Glyph
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.gui.words import headline, local_time
from sigapp.imaging.document import open_document
from sigapp.library.records import Examination
from sigapp.progress import Progress
from sigapp.verdict.scale import odds
from sigapp.workbench import Workbench
from sigapp.workbench.entry import Entry

_REFERENCES = 3
_PAGE_SIDE = 1600


@dataclass(frozen=True, eq=False)
class Sheet:
    """An item's pictures, made ahead of time on a job's thread."""

    page: Picture | None = None
    boxes: tuple[QRectF, ...] = ()
    signatures: tuple[list[Picture], ...] = ()  # each, and then its references
    problem: str = ""


def draw_sheet(bench: Workbench, entry: Entry, progress: Progress) -> Sheet:
    try:
        if entry.examination is None:
            return _unexamined(entry)
        shown = entry.examination.item.page
        opened = [bench.examinations.reopen(one.id, progress) for one in entry.examinations]
        page = opened[0].document.page(shown).pixels
    except InputError as error:
        return Sheet(problem=str(error))
    rows = []
    for examined in opened:
        result, places = examined.result, list(range(len(examined.result.references)))
        if isinstance(evidence := result.evidence, StrokesEvidence):
            places.sort(key=[alignment.distance for alignment in evidence.alignments].__getitem__)
        closest = (result.references[place] for place in places[:_REFERENCES])
        rows.append([Picture.of_ink(one.ink) for one in (result.signature, *closest)])
    scale = min(_PAGE_SIDE / max(page.shape[:2]), 1)
    items = (one.item for one in entry.examinations if one.item.page == shown)
    boxes = tuple(QRectF(*(side * scale for side in item.box)) for item in items)
    return Sheet(Picture.of(shrunk(page, scale)), boxes, tuple(rows))


def _unexamined(entry: Entry) -> Sheet:
    document = open_document(entry.slip.path)
    if document.sha256 != entry.slip.file_hash:
        return Sheet(problem="The file has changed since the batch was run.")
    return Sheet(Picture.of(document.thumbnail(entry.slip.page or 1, _PAGE_SIDE)))


class _SignatureRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._glyph, self._result = Glyph("info"), ElidedLabel("heading")
        names = ["Questioned", *["Reference"] * _REFERENCES]
        self._views = [ImageView(name, paper=True) for name in names]
        pictures = row(*self._views, spacing=6)
        for place, view in enumerate(self._views):
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            view.setMinimumSize(60, 50)
            pictures.setStretch(place, 3 if place else 4)
        caption = label("Questioned, then the closest references", "muted")
        heading = row(self._glyph, self._result, caption)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, pictures, spacing=4))

    def present(self, record: Examination, concealed: bool) -> None:
        finding = record.finding
        if concealed:
            self._glyph.change("hidden", "muted")
            self._result.setText(f"{record.writer}: hidden until you record your opinion")
        else:
            self._glyph.change(finding.verdict, finding.verdict)
            self._result.setText(f"{record.writer}: {headline(finding)} ({odds(finding.log10_lr)})")
        for view in self._views:
            view.clear()

    def show_pictures(self, pictures: list[Picture]) -> None:
        for view, picture in zip(self._views, pictures, strict=False):
            view.show_image(picture)


class Desk(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.amount = ElidedLabel("title"), label(role="title")
        self._page = ImageView("Item")
        self._page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._remarks, self._notes = label(role="heading", wrap=True), label(wrap=True)
        self._columns = label(role="muted", wrap=True)
        facts = basic.scrolling(holder(column(self._remarks, self._columns, self._notes, None)))
        heading, top = row(self.title, self.amount), row(self._page, facts, spacing=12)
        heading.setStretch(0, 1)
        top.setStretch(0, 3)
        top.setStretch(1, 2)
        self._rows: list[_SignatureRow] = []
        self._layout = column(heading, top)
        self._layout.setStretch(1, 5)
        self.setLayout(self._layout)

    def present(self, entry: Entry, concealed: bool) -> None:
        """Its words. The pictures follow with `show_sheet`."""
        records = entry.examinations
        self.title.setText(f"{'Account ' * bool(entry.rule)}{entry.signer}")
        self.amount.setText(entry.amount.text)
        remarks = [entry.problem.replace(entry.slip.path, entry.slip.label), *entry.warnings]
        if entry.rule and records and not concealed:
            remarks.insert(0, entry.rule.wording)
        if (decision := entry.decision) and decision.action:
            who = f"by {decision.examiner}, {local_time(decision.made)}"
            remarks.insert(0, f"{decision.action.done.capitalize()} {who}. {decision.reason}")
        facts = {"Item": str(entry.id), "File": entry.slip.label, "Case": entry.slip.filing.case}
        pairs = [*facts.items(), *entry.slip.columns.items()]
        notes = dict.fromkeys(note for one in records for note in one.finding.notes)
        for part, lines in (
            (self._remarks, remarks),
            (self._columns, [f"{name}: {value}" for name, value in pairs if value]),
            (self._notes, [] if concealed else list(notes)),
        ):
            part.setText("\n".join(filter(None, lines)))
            part.setVisible(bool(part.text()))
        while len(self._rows) < len(records):
            self._rows.append(_SignatureRow())
            self._layout.addWidget(self._rows[-1], 4)
        for place, shown in enumerate(self._rows):
            shown.setVisible(place < len(records))
            if place < len(records):
                shown.present(records[place], concealed)
        self._page.placeholder = ""
        self._page.clear()

    def show_sheet(self, sheet: Sheet) -> None:
        self._page.placeholder = sheet.problem
        self._page.clear()
        if sheet.page:
            self._page.show_image(sheet.page)
        for box in sheet.boxes:
            self._page.scene().addRect(box, cosmetic_pen(LIGHT.accent))
        for shown, pictures in zip(self._rows, sheet.signatures, strict=False):
            shown.show_pictures(pictures)
