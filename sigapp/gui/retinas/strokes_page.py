"""The retinas of the strokes engine: what each saw, and what the score would be without it."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QCheckBox

from sigapp.arrays import Bools, Floats
from sigapp.engines.strokes.evidence import UNUSUAL, StrokesEvidence
from sigapp.gui.images import Picture
from sigapp.gui.pictures import Pictures
from sigapp.gui.session import Session
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.basic import action, column, holder, label, row, splitter, tool_button
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.gui.widgets.table import Table
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.gui.workspace import Workspace
from sigapp.words import counted
from sigapp.workbench.unusual import spot_radius

_KEY = "Blue retinas raise the score, orange ones lower it, and hollow ones are switched off."
_DISC = 0.5  # of the spot's radius


class _RetinasView(ImageView):
    """The discs lie behind the ink, so that they hide none of it."""

    def __init__(self) -> None:
        super().__init__("Retinas on the strokes", paper=True)
        self._discs: list[tuple[QPointF, QColor | None]] = []
        self._chosen, self._radius = 0, 0.0

    def present(self, evidence: StrokesEvidence, off: Bools, chosen: int, radius: float) -> None:
        added = evidence.contributions
        strengths = np.clip(np.abs(added) / (np.quantile(np.abs(added), 0.95) + 1e-12), 0.15, 1)
        self._discs, self._chosen, self._radius = [], chosen, radius
        for (x, y), value, strength, hollow in zip(
            evidence.points.tolist(), added, strengths, off, strict=True
        ):
            colour = QColor(LIGHT.series[0 if value >= 0 else 1])
            colour.setAlphaF(0.45 * float(strength))
            self._discs.append((QPointF(x, y), None if hollow else colour))
        self.viewport().update()

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        super().drawBackground(painter, exposed)
        if self.bounds.isEmpty() or not self._discs:
            return
        size = _DISC * self._radius
        for centre, colour in self._discs:
            painter.setPen(Qt.PenStyle.NoPen if colour else cosmetic_pen(LIGHT.disabled, 1))
            painter.setBrush(colour or QColor("transparent"))
            painter.drawEllipse(centre, size, size)
        painter.setPen(cosmetic_pen(LIGHT.accent, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(self._discs[self._chosen][0], self._radius, self._radius)


class StrokesPage(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session, margins=False)
        self.number = 0
        self.off: Bools = np.zeros(0, bool)
        self._pictures: Pictures | None = None
        self._job = self.new_job(quiet=True)
        self.view, self.tiles = _RetinasView(), TileView("Patches", 120, 84, lines=1)
        self.cues = Table("Cues", {"Cue": 120, "Here": 60, "Whole signature": 60})
        self._score, self._about = label(wrap=True), label(wrap=True)
        self._switch = action(self, "Switch Off", self._toggle, "hidden", "S")
        self._all_on = action(self, "All On", lambda: self._set_off(self.off & False), "undo")
        unusual = action(self, "Unusual Ones Off", self._switch_off_unusual, "warning")
        self._neighbours = QCheckBox("With those in its &ring")
        switch, *others = (
            tool_button(a, with_text=True) for a in (self._switch, unusual, self._all_on)
        )
        left = column(
            self._score,
            self.view,
            row(switch, self._neighbours, None),
            row(*others, None),
            label(_KEY, "muted", wrap=True),
            spacing=4,
        )
        left.setStretch(1, 1)
        right = column(self._about, self.tiles, self.cues)
        right.setStretch(1, 2)
        right.setStretch(2, 1)
        self.body.addWidget(splitter("strokes", (holder(left), 580), (holder(right), 520)))
        self.view.clicked.connect(
            lambda at: (
                self._pictures
                and self.choose(int(self._distances(np.array(at.toTuple())).argmin()))
            )
        )
        session.subject_changed.connect(self._start_over)

    def refresh(self) -> None:
        if self.session.subject is None or self.session.concealed:
            return
        pictures = self.session.subject.pictures

        def show(ink: Picture) -> None:
            self._pictures, margin = pictures, spot_radius(pictures.ink)
            self.view.show_image(ink)
            self.view.set_bounds(self.view.bounds.adjusted(-margin, -margin, margin, margin))
            self.view.dpi = pictures.ink.dpi
            self.off = np.zeros(len(pictures.evidence.points), bool)
            self.choose(int(pictures.evidence.contributions.argmin()))

        self._job.start(lambda _: Picture.tinted(pictures.ink, LIGHT.text), show)

    def step(self, by: int) -> None:
        if self._pictures:
            self.choose((self.number + by) % len(self.off))

    def choose(self, number: int) -> None:
        if (pictures := self._pictures) is None:
            return
        evidence, radius, self.number = pictures.evidence, spot_radius(pictures.ink), number
        spot = QPointF(*evidence.points[number].tolist()), radius
        tiles = [Tile(pictures.questioned, "Questioned", spot=spot)]
        for place, one in enumerate(evidence.alignments):
            size = radius * abs(float(np.linalg.det(one.affine[:, :2]))) ** 0.5
            spot = QPointF(*one.points[one.partners[number]].tolist()), size
            tiles.append(
                Tile(
                    pictures.reference_pictures[place],
                    f"Reference {pictures.numbers[place]}",
                    spot=spot,
                )
            )
        self.tiles.set_tiles(tiles)
        self.cues.refill(
            [name[:1].upper() + name[1:], f"{values[number]:z.2f}", f"{np.median(values):z.2f}"]
            for name, values in evidence.cues.items()
        )
        weight, added, count = (
            evidence.weights[number],
            evidence.contributions[number],
            len(self.off),
        )
        self._about.setText(
            f"Retina {number + 1} of {count} added {added:+.3f} to the score. Its weight is "
            f"{weight:.2%}, or {weight * count:.1f} times the mean."
        )
        self._set_off(self.off)

    def _distances(self, point: Floats) -> Floats:
        assert self._pictures is not None
        return np.asarray(np.hypot(*(self._pictures.evidence.points - point).T))

    def _toggle(self) -> None:
        if pictures := self._pictures:
            meant = np.arange(len(self.off)) == self.number
            if self._neighbours.isChecked():
                meant |= self._distances(pictures.evidence.points[self.number]) <= spot_radius(
                    pictures.ink
                )
            self._set_off(np.where(meant, not self.off[self.number], self.off))

    def _switch_off_unusual(self) -> None:
        if self._pictures:
            self._set_off(self.off | (self._pictures.evidence.mismatch > UNUSUAL))

    def _set_off(self, off: Bools) -> None:
        if (pictures := self._pictures) is None:
            return
        evidence, self.off = pictures.evidence, off
        score = evidence.score_without(np.zeros_like(off))
        words = f"The score is {score:.2f}; higher is more like the references."
        if off.all():
            words += " With every retina off there is none."
        elif off.any():
            words += (
                f" Without {counted(int(off.sum()), 'retina')} it would be "
                f"{evidence.score_without(off):.2f}. This is a preview, and changes no result."
            )
        self._score.setText(words)
        self._switch.setText("Switch On" if off[self.number] else "Switch Off")
        self._all_on.setEnabled(bool(off.any()))
        self.view.present(evidence, off, self.number, spot_radius(pictures.ink))

    def _start_over(self) -> None:
        """Nothing of the last signature may stay, even while this page is hidden."""
        self._job.cancel()
        self._pictures = None
        self.tiles.set_tiles([])
        for part in (self.view, self.cues, self._score, self._about):
            part.clear()
        self.invalidate()
