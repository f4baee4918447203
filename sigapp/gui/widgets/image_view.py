"""A picture that zooms and pans. Scene coordinates are the picture's pixels."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsScene,
    QGraphicsView,
    QMenu,
    QStyleOptionGraphicsItem,
    QWidget,
)

from sigapp.arrays import Pixels
from sigapp.gui.images import Picture
from sigapp.gui.theme import theme
from sigapp.gui.widgets.files import export_picture
from sigapp.gui.widgets.scale_bar import draw_scale_bar

ZOOM_STEP = 1.25
_ZOOM_LIMITS = (0.01, 32.0)
_CLICK_SLACK = 4  # pixels that the mouse may move during a click


def cosmetic_pen(
    colour: str | QColor, width: float = 1.5, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    """A pen as wide at any zoom."""
    pen = QPen(QColor(colour), width, style)
    pen.setCosmetic(True)
    return pen


class PictureItem(QGraphicsItem):
    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self.picture = picture

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.picture.width, self.picture.height)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        zoom = option.levelOfDetailFromTransform(painter.deviceTransform())
        painter.drawImage(self.boundingRect(), self.picture.level_for(zoom))


class ImageView(QGraphicsView):
    """Wheel, + and - zoom; dragging and the arrows pan; 0 fits. Add overlays to `scene()`.

    A `paper` view is white in either theme, for pictures of ink alone.
    """

    clicked = Signal(QPointF)
    moved = Signal()  # the user zoomed or panned

    def __init__(self, name: str, placeholder: str = "", *, paper: bool = False) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setAccessibleName(name)
        self.setProperty("role", "picture")
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.placeholder = placeholder
        self.bounds = QRectF()  # what `fit` shows
        self.dpi: float | None = None  # of the scene, for the scale bar
        self.fitted = True
        self._paper = paper
        self._centre = QPointF()
        self._pressed_at: QPointF | None = None
        self._dragged_to: QPointF | None = None
        theme.changed.connect(self._restyle)
        self._restyle()

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def centre(self) -> QPointF:
        return self._centre

    def show_image(self, image: Pixels | Picture, *, keep_view: bool = False) -> PictureItem:
        """Replace the whole scene. Make the `Picture` of a large page on a job's thread."""
        self.clear()
        item = PictureItem(image if isinstance(image, Picture) else Picture.of(image))
        self.dpi = item.picture.dpi
        self.scene().addItem(item)
        self.set_bounds(item.boundingRect(), keep_view=keep_view)
        return item

    def set_bounds(self, bounds: QRectF, *, keep_view: bool = False) -> None:
        self.bounds = bounds
        if self.fitted or not keep_view:
            self.fit()

    def clear(self) -> None:
        self.scene().clear()
        self.bounds, self.dpi = QRectF(), None
        self.viewport().update()

    def fit(self) -> None:
        self.frame(self.bounds)
        self.fitted = True

    def frame(self, area: QRectF) -> None:
        if not area.isEmpty():
            room = self.viewport().rect().adjusted(8, 8, -8, -8)
            zoom = min(room.width() / area.width(), room.height() / area.height())
            self.look_at(area.center(), zoom)

    def look_at(self, centre: QPointF, zoom: float) -> None:
        zoom = min(max(zoom, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1])
        self.fitted = False
        self._centre = centre
        self.setTransform(QTransform.fromScale(zoom, zoom))
        # Qt centres a scene smaller than the view, which frees panning from the scroll bars.
        self.setSceneRect(QRectF(centre.x() - 0.5, centre.y() - 0.5, 1, 1))
        self.viewport().update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        zoom = min(max(self.zoom * factor, _ZOOM_LIMITS[0]), _ZOOM_LIMITS[1])
        about = self._centre if about is None else about
        self._move(about + (self._centre - about) * (self.zoom / zoom), zoom)

    def refit(self) -> None:
        """`fit` at the user's request."""
        self.fit()
        self.moved.emit()

    def scene_point(self, position: QPointF) -> QPointF:
        return self.viewportTransform().inverted()[0].map(position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        steps = event.angleDelta().y() / 120
        self.zoom_by(ZOOM_STEP**steps, self.scene_point(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if (step := arrow_step(key)) is not None:
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(self._centre + step * (2 if fine else 40) / self.zoom, self.zoom)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key == Qt.Key.Key_0:
            self.refit()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at = self._dragged_to = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged_to is None:
            super().mouseMoveEvent(event)
            return
        if self._pressed_at is not None:
            if (event.position() - self._pressed_at).manhattanLength() <= _CLICK_SLACK:
                return
            self._pressed_at = None
        self._move(self._centre - (event.position() - self._dragged_to) / self.zoom, self.zoom)
        self._dragged_to = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._pressed_at is not None and event.button() == Qt.MouseButton.LeftButton
        self._pressed_at = self._dragged_to = None
        if was_click:
            self.clicked.emit(self.scene_point(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Fit to View", self.refit)
        menu.addAction(
            "Export as Picture…", lambda: export_picture(self.viewport(), self.accessibleName())
        )
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.fitted:
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.bounds.isEmpty():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor("#5a6372" if self._paper else theme.colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 0, -16, 0), flags, self.placeholder)
        elif self.dpi:
            with QPainter(self.viewport()) as painter:
                area = self.viewport().rect().adjusted(4, 4, -4, -4).toRectF()
                draw_scale_bar(painter, area, self.dpi * self.zoom)

    def _move(self, centre: QPointF, zoom: float) -> None:
        x = min(max(centre.x(), self.bounds.left()), self.bounds.right())
        y = min(max(centre.y(), self.bounds.top()), self.bounds.bottom())
        self.look_at(QPointF(x, y), zoom)
        self.moved.emit()

    def _restyle(self) -> None:
        self.setBackgroundBrush(QColor("white" if self._paper else theme.colours.canvas))


def arrow_step(key: Qt.Key) -> QPointF | None:
    return {
        Qt.Key.Key_Left: QPointF(-1, 0),
        Qt.Key.Key_Right: QPointF(1, 0),
        Qt.Key.Key_Up: QPointF(0, -1),
        Qt.Key.Key_Down: QPointF(0, 1),
    }.get(key)
