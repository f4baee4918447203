import numpy as np

from sigapp.imaging.ink import Ink
from sigapp.report.pictures import INK_COLOUR, UNSURE_COLOUR, heat_legend, heat_map, ink_picture


def stroke():
    density = np.zeros((100, 400), np.uint8)
    density[48:53, 20:380] = 255
    return Ink(density, density > 0, np.eye(2, 3))


def test_ink_is_dark_on_white():
    picture = ink_picture(stroke())
    assert (tuple(picture[50, 200]), tuple(picture[0, 0])) == (INK_COLOUR, (255, 255, 255))


def test_the_heat_map_agrees_with_its_legend_and_haloes_only_the_unusual():
    across = np.arange(20, 380, 7.0)
    points = np.column_stack([across, np.full_like(across, 50)])
    picture = heat_map(stroke(), points, (across > 200).astype(float)).astype(int)
    legend = heat_legend()[0]
    assert np.abs(picture[50, 60] - legend[0]).max() <= 2
    assert np.abs(picture[50, 340] - legend[-1]).max() <= 2
    assert picture[55, 60].min() == 255
    assert picture[55, 340].min() < 230


def test_strokes_under_foreign_ink_have_their_own_colour():
    density = np.array([[0, 255, 255]], np.uint8)
    ink = Ink(density, density > 0, np.eye(2, 3), unsure=np.array([[True, True, False]]))
    assert ink_picture(ink).tolist() == [[[255] * 3, [*UNSURE_COLOUR], [*INK_COLOUR]]]
