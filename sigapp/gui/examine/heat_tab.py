"""The heat map, and the same place in each reference."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from sigapp.engines.strokes.evidence import UNUSUAL
from sigapp.gui.images import to_qimage
from sigapp.gui.pictures import Pictures
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.basic import action, column, holder, label, row, splitter, tool_button
from sigapp.gui.widgets.image_view import ImageView, cosmetic_pen
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.report.pictures import LEGEND_ENDS, heat_legend
from sigapp.workbench.unusual import same_place, spot_radius, unusual_retinas


class _HeatView(ImageView):
    spot: tuple[QPointF, float] | None = None

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self.spot:
            painter.setPen(cosmetic_pen(LIGHT.text, 2))
            painter.drawEllipse(self.spot[0], self.spot[1], self.spot[1])


class HeatTab(QWidget):
    reference_opened = Signal(int)  # its place in the pictures

    def __init__(self) -> None:
        super().__init__()
        self._pictures: Pictures | None = None
        self._concealed = False
        self._visited = -1
        self.view = _HeatView("Heat map", paper=True)
        self.view.clicked.connect(self._pick_near)
        self.tiles = TileView("References used", 170, 72, lines=1)
        self.tiles.activated.connect(lambda index: self.reference_opened.emit(index.row()))
        self.caption = label(role="muted")
        self.next_unusual = action(self, "Next Unusual Stroke", self._next_unusual, "next", "N")
        self._whole = action(self, "Whole Signatures", lambda: self._pick(None), "fit", "Esc")
        self._legend_parts = label(role="muted"), label(), label(role="muted")
        self._legend = holder(row(*self._legend_parts))
        upper = column(
            row(self._legend, None, tool_button(self.next_unusual, with_text=True)), self.view
        )
        lower = column(
            row(self.caption, None, tool_button(self._whole, with_text=True)), self.tiles
        )
        parts = (holder(upper), 310), (holder(lower), 270)
        split = splitter("heat", *parts, vertical=True)
        split.setStretchFactor(1, 1)
        self.setLayout(column(split))

    def present(self, pictures: Pictures | None, concealed: bool = False) -> None:
        self._pictures, self._concealed, self._visited = pictures, concealed, -1
        if pictures is None:
            self.view.clear()
            self.tiles.set_tiles([])
            return
        self.view.show_image(pictures.questioned if concealed else pictures.heat)
        ring = spot_radius(pictures.ink) / 2
        self.view.set_bounds(self.view.bounds.adjusted(-ring, -ring, ring, ring))
        self._draw_legend()
        self._legend.setVisible(not concealed)
        self.next_unusual.setEnabled(
            not concealed and bool(unusual_retinas(pictures.evidence, pictures.ink))
        )
        self._pick(None)

    def _draw_legend(self) -> None:
        left, ramp, right = self._legend_parts
        left.setText(LEGEND_ENDS[0])
        right.setText(LEGEND_ENDS[1])
        ramp.setPixmap(QPixmap.fromImage(to_qimage(heat_legend(130, 8))))
        ramp.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def _pick_near(self, point: QPointF) -> None:
        if self._pictures:
            distances = np.hypot(*(self._pictures.evidence.points - (point.x(), point.y())).T)
            near = distances.min() < spot_radius(self._pictures.ink)
            self._pick(int(distances.argmin()) if near else None)

    def _next_unusual(self) -> None:
        if self._pictures and (
            places := unusual_retinas(self._pictures.evidence, self._pictures.ink)
        ):
            self._visited = (self._visited + 1) % len(places)
            self._pick(places[self._visited])

    def _pick(self, retina: int | None) -> None:
        if (pictures := self._pictures) is None:
            return
        evidence, radius = pictures.evidence, spot_radius(pictures.ink)
        tiles = []
        for place, alignment in enumerate(evidence.alignments):
            spot = None
            if retina is not None:
                centre, size = same_place(evidence, alignment, retina, radius)
                spot = QPointF(*centre.tolist()), size
            closest = place == evidence.closest and not self._concealed
            title = f"Reference {pictures.numbers[place]}{' · closest' if closest else ''}"
            tiles.append(Tile(pictures.reference_pictures[place], title, spot=spot))
        self.tiles.set_tiles(tiles)
        self._whole.setEnabled(retina is not None)
        if retina is None:
            self.view.spot = None
            self.caption.setText("Click a stroke to see the same place in each reference.")
        else:
            self.view.spot = QPointF(*evidence.points[retina].tolist()), radius
            unusual = evidence.mismatch[retina] > UNUSUAL and not self._concealed
            opening = "This stroke is unusual. " if unusual else ""
            self.caption.setText(f"{opening}The same place in each reference:")
        self.view.viewport().update()
