"""The questioned signature against one reference: side by side, or one over the other."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QActionGroup, QTransform
from PySide6.QtWidgets import QComboBox, QSlider, QWidget

from sigapp.gui.examine.ruler import RulerView
from sigapp.gui.images import Picture, to_qtransform
from sigapp.gui.jobs import Job
from sigapp.gui.pictures import Pictures, missing_strokes, original_of
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.basic import action, column, holder, label, named, row, stack, tool_button
from sigapp.gui.widgets.image_view import PictureItem
from sigapp.imaging.ink import Signature
from sigapp.progress import Progress
from sigapp.workbench import Workbench

_BLINK_MS = 450
_CLEANED, _ORIGINALS, _HEAT = "Cleaned ink", "Original scans", "Heat maps"


class CompareTab(QWidget):
    failed = Signal(str)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._pictures: Pictures | None = None
        self._onto_reference = QTransform()
        self._layers: list[PictureItem] = []
        self._job = Job(self)
        self._job.failed.connect(self.failed)
        self.questioned, self.reference = RulerView("Questioned"), RulerView("Reference")
        self.overlay = RulerView("Overlay")
        self.questioned.moved.connect(partial(self._follow, self.questioned, self.reference))
        self.reference.moved.connect(partial(self._follow, self.reference, self.questioned))
        self.chooser = named(QComboBox(), "Reference")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.currentIndexChanged.connect(self._draw)
        self.look = named(QComboBox(), "Show")
        self.look.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.look.currentIndexChanged.connect(self._draw)
        self._pages = stack(holder(column(self.questioned, self.reference)), self._overlay_page())
        self.modes = QActionGroup(self)
        for page, (text, key) in enumerate((("Side by Side", "S"), ("Overlay", "O"))):
            self.modes.addAction(action(self, text, partial(self._turn, page), "", key))
        self.ruler = action(self, "Ruler", self._toggle_ruler, "ruler", "M")
        for toggle in (*self.modes.actions(), self.ruler):
            toggle.setCheckable(True)
        self.modes.actions()[0].setChecked(True)
        previous = action(self, "Previous Reference", partial(self._step, -1), "previous", "P")
        following = action(self, "Next Reference", partial(self._step, 1), "next", "N")
        tools = row(
            *map(tool_button, self.modes.actions()),
            None,
            tool_button(previous),
            self.chooser,
            tool_button(following),
            None,
            self.look,
            tool_button(self.ruler, with_text=True),
            tool_button(action(self, "Fit to View", self._fit, "fit", "F")),
            spacing=4,
        )
        self.setLayout(column(tools, self._pages))

    def present(self, pictures: Pictures | None, concealed: bool = False) -> None:
        self._pictures = None
        self._job.cancel()
        self._layers = []
        self.chooser.clear()
        self.look.clear()
        self.look.addItems([_CLEANED, _ORIGINALS] if concealed else [_CLEANED, _ORIGINALS, _HEAT])
        for view in self._views:
            view.clear()
            view.set_ink(None)
            view.fitted = True
        if pictures:
            closest = -1 if concealed else pictures.evidence.closest
            for place, number in enumerate(pictures.numbers):
                self.chooser.addItem(f"Reference {number}{' · closest' * (place == closest)}")
            self.chooser.setCurrentIndex(max(closest, 0))
            self._pictures = pictures
            self._draw()

    def _overlay_page(self) -> QWidget:
        self.fade = named(QSlider(Qt.Orientation.Horizontal), "Fade")
        self.fade.setRange(0, 100)
        self.fade.setValue(50)
        self.fade.valueChanged.connect(self._apply_fade)
        self.blink = action(self, "Blink", self._toggle_blink, "blink", "K")
        self.blink.setCheckable(True)
        self._blinker = QTimer(self, interval=_BLINK_MS)
        self._blinker.timeout.connect(lambda: self.fade.setValue(0 if self.fade.value() else 100))
        blink = tool_button(self.blink, with_text=True)
        ends = label("Questioned (orange)"), label("Reference (blue)")
        return holder(column(self.overlay, row(ends[0], self.fade, ends[1], blink, spacing=12)))

    @property
    def _views(self) -> tuple[RulerView, ...]:
        return self.questioned, self.reference, self.overlay

    def _turn(self, page: int) -> None:
        self._pages.setCurrentIndex(page)
        self.look.setEnabled(page == 0)

    def _step(self, step: int) -> None:
        if self._pictures:
            self.chooser.setCurrentIndex(
                (self.chooser.currentIndex() + step) % self.chooser.count()
            )

    def _draw(self) -> None:
        pictures, place, look = (
            self._pictures,
            self.chooser.currentIndex(),
            self.look.currentText(),
        )
        if pictures is None:
            return
        questioned, reference = pictures.examined.result.signature, pictures.references[place]

        def draw(_: Progress) -> list[Picture]:
            pair = [pictures.questioned, pictures.reference_pictures[place]]
            if look == _HEAT:
                pair = [pictures.heat, missing_strokes(pictures, place)]
            elif look == _ORIGINALS:
                scan = self._bench.references.document(reference.sha256, reference.name)
                pair = [
                    original_of(questioned, pictures.examined.document),
                    original_of(reference, scan),
                ]
            tints = (reference.ink, LIGHT.genuine), (questioned.ink, LIGHT.series[1])
            return [*pair, *(Picture.tinted(*tint) for tint in tints)]

        def show(drawn: list[Picture]) -> None:
            self._onto_reference = to_qtransform(pictures.evidence.alignments[place].affine)
            key = ": orange is missing from the questioned one" if look == _HEAT else ""
            title = f"Reference {pictures.numbers[place]}"
            _show(self.questioned, questioned, drawn[0], "Questioned")
            _show(self.reference, reference, drawn[1], title + key)
            self._follow(self.questioned, self.reference)
            self.overlay.set_ink(questioned.ink, f"{title}, aligned")
            self._show_overlay(*drawn[2:])
            self.overlay.dpi = questioned.ink.dpi

        self._job.start(draw, show)

    def _show_overlay(self, reference: Picture, questioned: Picture) -> None:
        self.overlay.clear()
        self._layers = under, over = [PictureItem(reference), PictureItem(questioned)]
        under.setTransform(self._onto_reference.inverted()[0])
        for layer in self._layers:
            self.overlay.scene().addItem(layer)
        self.overlay.set_bounds(under.sceneBoundingRect() | over.boundingRect(), keep_view=True)
        self._apply_fade()

    def _follow(self, leader: RulerView, follower: RulerView) -> None:
        """Show the same part of the other signature, at the same apparent size."""
        onto = self._onto_reference
        onto = onto if leader is self.questioned else onto.inverted()[0]
        if leader.fitted:
            follower.fit()
        else:
            follower.look_at(onto.map(leader.centre), leader.zoom / abs(onto.determinant()) ** 0.5)

    def _fit(self) -> None:
        for view in self._views:
            view.fit()

    def _apply_fade(self) -> None:
        share = self.fade.value() / 100
        for layer, weight in zip(self._layers, (share, 1 - share), strict=False):
            layer.setOpacity(min(1.6 * weight, 1))

    def _toggle_blink(self) -> None:
        if self.blink.isChecked():
            self._blinker.start()
        else:
            self._blinker.stop()
            self.fade.setValue(50)

    def _toggle_ruler(self) -> None:
        for view in self._views:
            view.measure(self.ruler.isChecked())


def _show(view: RulerView, signature: Signature, picture: Picture, caption: str) -> None:
    height, width = signature.ink.density.shape
    view.set_ink(signature.ink, caption)
    view.show_image(picture, keep_view=True).setScale(width / picture.width)
    view.dpi = signature.ink.dpi
    view.set_bounds(QRectF(0, 0, width, height), keep_view=True)
