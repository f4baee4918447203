"""A page on which a box is picked, adjusted or drawn, and ink erased or restored."""

from enum import Enum, auto

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QTransform

from sigapp.gui.images import Picture
from sigapp.gui.theme import LIGHT
from sigapp.gui.widgets.image_view import ImageView, arrow_step, cosmetic_pen
from sigapp.imaging.region import Box, Edit

_GRIP = 7  # screen pixels within which an edge can be grabbed
_SMALLEST_BOX = 8
Edges = tuple[int, int]  # across and down: -1 is the left or top edge, 1 the other, 0 neither


class Tool(Enum):
    SELECT = auto()
    BOX = auto()
    ERASE = auto()
    RESTORE = auto()


class PageView(ImageView):
    """Boxes and edits are in the page's stored pixels; a fax is shown stretched to square ones."""

    box_picked = Signal(object)  # a Box that was found or drawn
    box_adjusted = Signal(object)
    confirmed = Signal()  # Enter
    brushed = Signal(object)  # an Edit

    def __init__(self) -> None:
        super().__init__("Page")
        self.setMouseTracking(True)
        self.tool = Tool.SELECT
        self.brush_radius = 10  # on the screen
        self.candidates: list[Box] = []
        self.box: Box | None = None
        self.kept_ink: tuple[Picture, QTransform] | None = None  # and its map to the page
        self._page = QRectF()
        self._stretch = QTransform()
        self._pointer: QPointF | None = None
        self._path: list[QPointF] = []
        self._draft: QRectF | None = None
        self._edges: Edges = (0, 0)

    def show_page(self, picture: Picture, aspect: float) -> None:
        item = self.show_image(picture)
        self._page, self._stretch = item.boundingRect(), QTransform.fromScale(1, aspect)
        item.setTransform(self._stretch)
        self.set_bounds(item.sceneBoundingRect())

    def frame_box(self) -> None:
        if self.box:
            margin = self.box.width / 4
            area = self._stretch.mapRect(QRectF(*self.box))
            self.frame(area.adjusted(-margin, -margin, margin, margin) & self.bounds)

    def page_point(self, position: QPointF) -> QPointF:
        return self._stretch.inverted()[0].map(self.scene_point(position))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.page_point(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.bounds.isEmpty():
            super().mousePressEvent(event)
        elif self.brushing:
            self._path = [point] if self.box else []
        elif self.box and any(edges := self._edges_at(point)):
            self._draft, self._edges = QRectF(*self.box), edges
        elif self.tool == Tool.BOX:
            self._draft, self._edges = QRectF(point, point), (0, 0)
        elif box := self._candidate_at(point):
            self.box_picked.emit(box)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._pointer = self.page_point(event.position())
        if self._path:
            self._path.append(point)
        elif self._draft is not None:
            across, down = self._edges if any(self._edges) else (1, 1)
            if across:
                (self._draft.setLeft if across < 0 else self._draft.setRight)(point.x())
            if down:
                (self._draft.setTop if down < 0 else self._draft.setBottom)(point.y())
        else:
            super().mouseMoveEvent(event)
            self.viewport().setCursor(self._cursor_at(point))
        if self.brushing or self._draft is not None:
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        path, draft = self._path, self._draft
        self._path, self._draft = [], None
        if path:
            points = tuple((round(point.x(), 1), round(point.y(), 1)) for point in path)
            radius = round(self.brush_radius / self.zoom, 1)
            self.brushed.emit(Edit(self.tool == Tool.ERASE, radius, points))
        elif draft is not None and (box := self._box_of(draft)):
            (self.box_adjusted if any(self._edges) else self.box_picked).emit(box)
        super().mouseReleaseEvent(event)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ctrl with an arrow moves the box, and Shift with one resizes it."""
        step = arrow_step(Qt.Key(event.key()))
        moving = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirmed.emit()
        if step is None or not (moving or event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            super().keyPressEvent(event)
            return
        step *= max(6 / self.zoom, 1)
        area = QRectF(*self.box) if self.box else self._page
        area = area.translated(step) if moving else area.adjusted(0, 0, step.x(), step.y())
        if box := self._box_of(area):
            self.box_adjusted.emit(box)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self.bounds.isEmpty():
            return
        painter.setTransform(self._stretch, combine=True)
        painter.setPen(cosmetic_pen(LIGHT.accent, 1.5, Qt.PenStyle.DashLine))
        for candidate in self.candidates:
            if candidate != self.box:
                painter.drawRect(QRectF(*candidate))
        if self._draft is not None:
            self._draw_box(painter, self._draft.normalized())
        elif self.box:
            self._draw_kept_ink(painter, QRectF(*self.box))
            self._draw_box(painter, QRectF(*self.box))
        if self.brushing:
            self._draw_brush(painter)

    @property
    def brushing(self) -> bool:
        return self.tool in (Tool.ERASE, Tool.RESTORE)

    def _draw_kept_ink(self, painter: QPainter, area: QRectF) -> None:
        if self.kept_ink:
            picture, to_page = self.kept_ink
            painter.fillRect(area, QColor(255, 255, 255, 150))
            painter.save()
            painter.setTransform(to_page, combine=True)
            zoom = self.zoom * abs(to_page.determinant()) ** 0.5 * self.devicePixelRatioF()
            painter.drawImage(QRectF(0, 0, picture.width, picture.height), picture.level_for(zoom))
            painter.restore()

    def _draw_box(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(cosmetic_pen(LIGHT.accent, 1.5))
        painter.drawRect(area)
        across, down = 3.5 / self.zoom, 3.5 / self.zoom / self._stretch.m22()
        painter.setBrush(QColor("white"))
        for x in (area.left(), area.center().x(), area.right()):
            for y in (area.top(), area.center().y(), area.bottom()):
                if QPointF(x, y) != area.center():
                    painter.drawRect(QRectF(x - across, y - down, 2 * across, 2 * down))
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _draw_brush(self, painter: QPainter) -> None:
        radius = self.brush_radius / self.zoom
        colour = QColor(LIGHT.forged if self.tool == Tool.ERASE else LIGHT.genuine)
        if self._pointer is not None:
            painter.setPen(cosmetic_pen(colour))
            painter.drawEllipse(self._pointer, radius, radius)
        colour.setAlpha(80)
        round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        painter.setPen(QPen(colour, 2 * radius, Qt.PenStyle.SolidLine, *round_ends))
        painter.drawPolyline(self._path)

    def _box_of(self, area: QRectF) -> Box | None:
        inside = area.normalized().toRect() & self._page.toRect()
        if min(inside.width(), inside.height()) < _SMALLEST_BOX:
            return None
        return Box(inside.x(), inside.y(), inside.width(), inside.height())

    def _candidate_at(self, point: QPointF) -> Box | None:
        others = (box for box in self.candidates if box != self.box)
        return next((box for box in others if QRectF(*box).contains(point)), None)

    def _edges_at(self, point: QPointF) -> Edges:
        grip = _GRIP / self.zoom
        area = QRectF(*self.box) if self.box else QRectF()
        if area.isEmpty() or not area.adjusted(-grip, -grip, grip, grip).contains(point):
            return 0, 0
        return (
            (point.x() > area.right() - grip) - (point.x() < area.left() + grip),
            (point.y() > area.bottom() - grip) - (point.y() < area.top() + grip),
        )

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        shape = Qt.CursorShape
        across, down = (0, 0) if self.brushing else self._edges_at(point)
        if across and down:
            return shape.SizeFDiagCursor if across == down else shape.SizeBDiagCursor
        if across or down:
            return shape.SizeHorCursor if across else shape.SizeVerCursor
        if self.tool != Tool.SELECT:
            return shape.CrossCursor
        return shape.PointingHandCursor if self._candidate_at(point) else shape.OpenHandCursor
