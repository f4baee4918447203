import numpy as np
import pytest
from llreval import cllr as llreval_cllr
from llreval.pav_rocch import PAV, ROCCH
from llreval.utils import tarnon_2_scoreslabels

from sigapp.evaluation import metrics


@pytest.fixture(params=[(0, 6), (1, 6), (2, 1), (3, 0)], ids=["a", "b", "ties", "coarse"])
def scores(request):
    seed, decimals = request.param
    rng = np.random.default_rng(seed)
    return rng.normal(1, 1, 300).round(decimals), rng.normal(-1, 1.4, 450).round(decimals)


def test_the_convex_hull_eer_and_least_cost_are_those_of_llreval(scores):
    pav = PAV(*tarnon_2_scoreslabels(*scores))
    assert metrics.convex_hull_eer(*scores) == pytest.approx(ROCCH(pav).EER(), abs=1e-6)
    assert metrics.min_cllr(*scores) == pytest.approx(llreval_cllr.min_cllr(pav), abs=1e-6)


def test_cllr_is_that_of_llreval(scores):
    natural = [ratios * np.log(10) for ratios in scores]
    assert metrics.cllr(*scores) == pytest.approx(llreval_cllr.cllr(*natural))


def test_the_plain_eer_is_a_little_above_the_hulls(scores):
    assert -1e-12 <= metrics.equal_error_rate(*scores) - metrics.convex_hull_eer(*scores) < 0.02


@pytest.mark.parametrize(
    ("genuine", "forged", "eer"),
    [
        ([2, 3], [0, 1], 0),
        ([0, 1], [2, 3], 1),
        ([1, 1], [1], 0.5),
        ([1, 3, 4, 5], [-2, -1, 0, 2], 0.25),
    ],
)
def test_eers_that_can_be_seen_by_eye(genuine, forged, eer):
    assert metrics.equal_error_rate(np.array(genuine, float), np.array(forged, float)) == eer


def test_a_score_at_the_threshold_is_accepted():
    curve = metrics.roc(np.array([1.0, 2.0]), np.array([0.0, 1.0]))
    assert curve.equal_error_threshold == 1
    assert (curve.false_accepts[1], curve.false_rejects[1]) == (0.5, 0)


def test_the_bootstrap_counts_writers_and_not_samples():
    rng = np.random.default_rng(0)
    writers = np.repeat(np.arange(10), 30)
    genuine = np.where(writers == 0, -5.0, 5.0) + rng.normal(size=300)
    forged = np.where(writers == 0, 5.0, -5.0) + rng.normal(size=300)
    by_writer = metrics.resampled_eers(genuine, forged, writers, writers, rng)
    by_sample = metrics.resampled_eers(genuine, forged, np.arange(300), np.arange(300), rng)
    assert by_writer.mean() == pytest.approx(0.1, abs=0.02)
    assert by_writer.std() > 3 * by_sample.std()
