import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from sigapp.gui.images import Picture, to_array, to_qimage, to_qtransform
from sigapp.gui.picker.page_view import PageView, Tool
from sigapp.gui.widgets.image_view import ImageView
from tests.gui.driver import LEFT, PLAIN


@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 3), (5, 7, 4)])
def test_odd_widths_and_strided_arrays_survive_the_round_trip(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)[::-1, ::-1]
    channels = pixels.reshape(5, 7, -1)
    assert np.array_equal(to_array(to_qimage(pixels))[..., : channels.shape[2]], channels)


def test_an_affine_map_means_the_same_to_qt():
    affine = np.array([[1.0, 2, 3], [4, 5, 6]])
    assert to_qtransform(affine).map(QPointF(10, 20)).toTuple() == (53, 146)


def test_the_wheel_zooms_about_the_pointer(qtbot):
    view = ImageView("Picture")
    qtbot.addWidget(view)
    view.show()
    view.show_image(np.zeros((300, 900), np.uint8))
    pointer, zoom = QPointF(60, 90), view.zoom
    before = view.scene_point(pointer)
    still = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    view.wheelEvent(QWheelEvent(pointer, pointer, QPoint(), QPoint(0, 240), *still))
    assert view.zoom == pytest.approx(zoom * 1.25**2)
    assert view.scene_point(pointer).toTuple() == pytest.approx(before.toTuple(), abs=2 / zoom)


def test_a_fax_is_shown_square_and_boxed_in_its_stored_pixels(qtbot):
    view = PageView()
    qtbot.addWidget(view)
    view.resize(500, 500)
    view.show()
    view.show_page(Picture.of(np.zeros((200, 400), np.uint8)), aspect=2)
    view.tool = Tool.BOX
    with qtbot.waitSignal(view.box_picked) as picked:
        qtbot.mousePress(view.viewport(), LEFT, pos=view.mapFromScene(300, 300))
        qtbot.mouseMove(view.viewport(), view.mapFromScene(100, 100))
        qtbot.mouseRelease(view.viewport(), LEFT, pos=view.mapFromScene(100, 100))
    assert view.bounds.size().toTuple() == (400, 400)
    assert picked.args[0] == pytest.approx((100, 50, 200, 100), abs=1)
