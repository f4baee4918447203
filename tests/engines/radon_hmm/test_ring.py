from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from sigapp.engines.pen_path import pen_path
from sigapp.engines.radon_hmm.model import statistics
from sigapp.engines.radon_hmm.ring import align, even_ring, train_ring, viterbi
from sigapp.engines.radon_hmm.rotation import state_angles
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import observe, whole_turn
from sigapp.engines.radon_hmm.zoning import zone
from tests.engines.papers_support import references

SETTINGS = Settings()


@pytest.fixture(scope="module")
def sequences():
    return [observe(zone(pen_path(ink), SETTINGS).retina(8), SETTINGS) for ink in references(4)]


@settings(deadline=None, derandomize=True)
@given(st.integers(1, 7), st.integers(1, 4), st.integers(0, 1000))
def test_viterbi_finds_what_brute_force_does(steps, states, seed):
    costs = np.random.default_rng(seed).integers(0, 9, (steps, states)).astype(np.float32)
    moves = product(range(states), *[(0, 1)] * (steps - 1))
    paths = [np.cumsum(move) % states for move in moves]
    total, path = viterbi(costs)
    assert total == min(costs[range(steps), one].sum() for one in paths)
    assert total == costs[range(steps), path].sum()
    assert any(np.array_equal(path, one) for one in paths)


def textbook_viterbi(emissions, transitions):
    """Dense and in logarithms, from a uniform start: it knows nothing of rings."""
    best, trail = emissions[0] - np.log(len(transitions)), []
    for emission in emissions[1:]:
        ways = best[:, None] + transitions
        trail.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + emission
    path = [best.argmax()]
    for came_from in reversed(trail):
        path.append(came_from[path[-1]])
    return best.max(), np.array(path[::-1])


def test_decoding_is_that_of_a_general_gaussian_hmm(sequences):
    means = train_ring(sequences[:3], SETTINGS).means
    seen = whole_turn(sequences[3]).astype(float)
    emissions = np.column_stack(
        [multivariate_normal(mean, 0.5).logpdf(seen) for mean in whole_turn(means).astype(float)]
    )
    allowed = np.eye(64) + np.roll(np.eye(64), 1, axis=1)
    log_likelihood, path = textbook_viterbi(emissions, np.where(allowed, np.log(0.5), -np.inf))
    constants = np.log(64) + 255 * np.log(2) + 256 * 120 * np.log(np.pi)
    ours = align(sequences[3], means, SETTINGS)
    assert 256 * ours.dissimilarity == pytest.approx(-log_likelihood - constants, rel=1e-4)
    assert np.mean(ours.path == path) > 0.99


def test_the_first_means_share_the_observations_equally(sequences):
    ring = even_ring(sequences, SETTINGS)
    expected = np.mean([whole_turn(one).reshape(64, 4, -1) for one in sequences], axis=(0, 2))
    np.testing.assert_allclose(whole_turn(ring.means), expected, atol=1e-4)
    angles = np.degrees(state_angles(ring)) % 360
    np.testing.assert_allclose(angles, (4 * np.arange(64) + 1.5) * 360 / 256, atol=1e-6)


def test_each_re_estimation_fits_better(sequences):
    rings = [train_ring(sequences, Settings(iterations=count)) for count in range(4)]
    costs = [sum(align(s, ring.means, SETTINGS).dissimilarity for s in sequences) for ring in rings]
    assert all(after < before for before, after in pairwise(costs))


def test_leaving_one_out_removes_all_trace_of_it(sequences):
    left_out = even_ring(sequences, SETTINGS).without(0, sequences[0])
    np.testing.assert_allclose(left_out, even_ring(sequences[1:], SETTINGS).means, atol=1e-4)


def test_without_the_usual_values_mu_and_sigma_are_the_papers():
    own = np.random.default_rng(0).uniform(50, 90, (5, 16))
    mu, sigma = statistics(own, Settings(level_share=0, spread_weight=0))
    np.testing.assert_allclose([mu, sigma], [own.mean(axis=0), own.std(axis=0, ddof=1)])


def test_references_that_agree_exactly_still_leave_room():
    assert (statistics(np.zeros((3, 16)), SETTINGS)[1] > 1).all()
