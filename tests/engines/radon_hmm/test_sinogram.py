import numpy as np
import pytest
from skimage.draw import disk
from skimage.transform import radon as reference_radon

from sigapp.engines.pen_path import PenPath, pen_path
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import decimate, fold, observe, radon, whole_turn
from sigapp.engines.radon_hmm.zoning import Retina, zone
from sigapp.errors import InputError
from tests.engines.papers_support import references

SETTINGS = Settings()


@pytest.fixture(scope="module")
def zoning():
    return zone(pen_path(references(1)[0]), SETTINGS)


def test_the_transform_is_scikit_images(zoning):
    seen = zoning.retina(8)
    retina = Retina(seen.points.round(), seen.lengths, seen.radius + 1, seen.dimension)
    ours = radon(retina, SETTINGS)
    middle = ours.shape[1] // 2
    image = np.zeros((ours.shape[1],) * 2)
    for (x, y), length in zip(retina.points, retina.lengths, strict=True):
        dot = disk((middle + y, middle + x), SETTINGS.pen_width / 2)
        image[dot] += length * SETTINGS.pen_width / len(dot[0])
    theirs = reference_radon(image, np.arange(128) * 180 / 128, preserve_range=True).T
    assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(theirs)


def test_every_projection_holds_all_of_the_ink(zoning):
    for number in range(SETTINGS.retinas):
        retina = zoning.retina(number)
        ink = retina.lengths.sum() * SETTINGS.pen_width
        np.testing.assert_allclose(radon(retina, SETTINGS).sum(axis=1), ink, rtol=1e-4)


def test_zeros_go_and_the_rest_is_stretched():
    rows = np.array([[0, 1, 0, 0, 3, 2, 0], [0] * 7, [0, 0, 4, 0, 0, 0, 0]], np.float32)
    np.testing.assert_allclose(decimate(rows, 5), [[1, 2, 3, 2.5, 2], [0] * 5, [4] * 5])


@pytest.mark.parametrize(("number", "dimension"), [(0, 512), (8, 240)])
def test_observations_are_the_papers(zoning, number, dimension):
    retina = zoning.retina(number)
    half = decimate(radon(retina, SETTINGS), dimension)
    final = whole_turn(observe(retina, SETTINGS))
    assert final.shape == (256, dimension)
    np.testing.assert_allclose(final, np.vstack([half, half[:, ::-1]]) / half.std(), atol=1e-3)


def test_folding_keeps_distances():
    rows = np.random.default_rng(0).random((2, 10), np.float32)
    folded = fold(rows, 1.0)
    expected = np.linalg.norm(rows[0] - rows[1])
    assert np.linalg.norm(folded[:, 0] - folded[:, 1]) == pytest.approx(expected, rel=1e-5)


def test_the_lines_divide_the_ink_by_their_shares(zoning):
    points, lengths = zoning.trace.points, zoning.trace.lengths
    assert zoning.trace.extent.max() == pytest.approx(512)
    for axis, lines, percents in (
        (1, zoning.rows, (1, 50, 99)),
        (0, zoning.columns, (1, 25, 50, 75, 99)),
    ):
        before = [100 * lengths[points[:, axis] < line].sum() / lengths.sum() for line in lines]
        assert before == pytest.approx(percents, abs=0.7)
    assert zoning.centre(10) == (zoning.columns[4], zoning.rows[1])


def test_an_empty_retina_observes_zeros():
    diagonal = np.repeat(np.arange(300, dtype=np.float32)[:, None], 2, axis=1)
    corner = zone(PenPath(diagonal, np.ones(300, np.float32)), SETTINGS).retina(5)
    assert len(corner.points) == 0
    assert not observe(corner, SETTINGS).any()


@pytest.mark.parametrize("change", [{"rows": ()}, {"rows": (101,)}, {"radius": 0}, {"states": 63}])
def test_impossible_settings_are_refused(change):
    with pytest.raises(InputError):
        Settings(**change)
