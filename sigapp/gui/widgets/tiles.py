"""A grid of captioned pictures: references, pages, samples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from sigapp.gui.images import Picture
from sigapp.gui.theme import LIGHT, icon, theme
from sigapp.gui.widgets.basic import plain_tip
from sigapp.gui.widgets.scale_bar import draw_scale_bar

Index = QModelIndex | QPersistentModelIndex
_MOST_GROWTH = 1.9
_GAP = 4
_BAR = 10
_LEAST_PICTURE = 48  # in a low view, pictures shrink to this so that their captions show
_PADDING = 8


@dataclass(frozen=True, eq=False)
class Tile:
    picture: Picture | None
    title: str
    caption: str = ""
    glyph: str = ""  # an icon before the caption
    warning: bool = False
    meter: float | None = None  # from 0 to 1, drawn as a bar beside the caption
    dimmed: bool = False
    spot: tuple[QPointF, float] | None = None  # zoom in on this centre and radius, and ring it
    tip: str = ""


class TileView(QListView):
    """Tiles are at least `width` wide, and grow for as long as all of them stay in sight."""

    def __init__(self, name: str, width: int, picture_height: int, *, lines: int = 2) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.lines = lines
        self._width, self._picture_height = width, picture_height
        self._names = QStringListModel(self)
        self.setModel(self._names)
        self.setItemDelegate(_TileDelegate(self))
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)

    def set_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles = list(tiles)
        self._names.setStringList([f"{tile.title} {tile.caption}" for tile in tiles])
        self._choose_size()

    def replace(self, row: int, tile: Tile) -> None:
        self.tiles[row] = tile
        self._names.setData(self._names.index(row), f"{tile.title} {tile.caption}")
        self.update(self._names.index(row))

    def choose(self, row: int) -> None:
        self.setCurrentIndex(self._names.index(row))

    def tick(self, row: int) -> None:
        self.selectionModel().select(
            self._names.index(row), QItemSelectionModel.SelectionFlag.Select
        )

    def chosen_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def visible_rows(self) -> list[int]:
        size = self.gridSize()
        columns = max(self.viewport().width() // max(size.width(), 1), 1)
        first = self.verticalOffset() // max(size.height(), 1)
        last = first + self.viewport().height() // max(size.height(), 1) + 2
        return list(range(first * columns, min(last * columns, len(self.tiles))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._choose_size()
        super().resizeEvent(event)

    def _choose_size(self) -> None:
        room = self.width() - 14  # the scroll bar may come and go
        text = self.lines * (self.fontMetrics().height() + 2) + 2 * _GAP + _PADDING

        def size(columns: int) -> QSize:
            width = room // columns
            height = self._picture_height * width // self._width + text
            return QSize(width, min(height, max(self.height(), text + _LEAST_PICTURE)))

        def all_fit(columns: int) -> bool:
            height = math.ceil(len(self.tiles) / columns) * size(columns).height()
            return height < self.height() and size(columns).width() <= _MOST_GROWTH * self._width

        most = max(room // self._width, 1)
        self.setGridSize(size(next(filter(all_fit, range(1, most)), most)))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self.indexAt(event.pos())
            tip = self.tiles[index.row()].tip if index.isValid() else ""
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().viewportEvent(event)


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, view: TileView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, colours = self._view.tiles[index.row()], theme.colours
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        frame = option.rect.adjusted(1, 1, -2 * _GAP, -2 * _GAP)
        line = option.fontMetrics.height() + 2
        paper = frame.adjusted(4, 4, -4, -self._view.lines * line - _PADDING)
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        edge = colours.accent if selected or focused else colours.border
        painter.setPen(QPen(QColor(edge), 2 if focused else 1))
        painter.setBrush(QColor(colours.selection if selected else colours.panel))
        painter.drawRoundedRect(QRectF(frame).adjusted(0.5, 0.5, 0.5, 0.5), 7, 7)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("white"))
        painter.drawRoundedRect(paper.adjusted(0, 0, 1, 0), 4, 4)
        _draw_picture(painter, tile, QRectF(paper.adjusted(3, 3, -3, -3)))
        if selected and self._view.selectionMode() == QListView.SelectionMode.MultiSelection:
            icon("genuine", LIGHT.accent).paint(painter, paper.right() - 24, paper.top(), 24, 24)
        text = QRect(frame.left() + _PADDING, paper.bottom() + 5, frame.width() - 16, line)
        draw_line(painter, text, tile.title, colours.muted if tile.dimmed else colours.text)
        _draw_caption(painter, tile, text.translated(0, line))
        painter.restore()


def draw_line(painter: QPainter, area: QRect, text: str, colour: str) -> None:
    """One line of text, shortened to fit."""
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    align = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute
    painter.drawText(area, align | Qt.AlignmentFlag.AlignLeft, text)


def _draw_picture(painter: QPainter, tile: Tile, area: QRectF) -> None:
    if tile.picture is None:
        return
    below = area
    if tile.picture.dpi:  # room for the scale bar
        area = area.adjusted(0, 0, 0, -_BAR)
    whole = QRectF(0, 0, tile.picture.width, tile.picture.height)
    centre, zoom = whole.center(), min(area.width() / whole.width(), area.height() / whole.height())
    if tile.spot:
        centre, zoom = tile.spot[0], area.height() / (4.5 * tile.spot[1])
    painter.save()
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.setOpacity(0.3 if tile.dimmed else 1)
    painter.translate(area.center())
    painter.scale(zoom, zoom)
    painter.translate(-centre)
    painter.drawImage(whole, tile.picture.level_for(zoom * painter.device().devicePixelRatioF()))
    if tile.spot:
        painter.setPen(QPen(QColor(LIGHT.accent), 1.5 / zoom))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, tile.spot[1], tile.spot[1])
    painter.restore()
    if tile.picture.dpi:
        draw_scale_bar(painter, below.adjusted(0, 0, 0, 3), tile.picture.dpi * zoom)


def _draw_caption(painter: QPainter, tile: Tile, area: QRect) -> None:
    colours = theme.colours
    colour = colours.warning if tile.warning else colours.muted
    if tile.glyph:
        icon(tile.glyph, colour).paint(painter, area.left(), area.center().y() - 7, 15, 15)
        area = area.adjusted(20, 0, 0, 0)
    if tile.meter is not None:
        bar = QRectF(area.right() - 56, area.center().y() - 2, 56, 6)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.border))
        painter.drawRoundedRect(bar, 3, 3)
        painter.setBrush(QColor(colours.warning if tile.warning else colours.genuine))
        painter.drawRoundedRect(bar.adjusted(0, 0, -50 * (1 - tile.meter), 0), 3, 3)
        area = area.adjusted(0, 0, -62, 0)
    draw_line(painter, area, tile.caption, colour)
