import json

import numpy as np
import pytest

from sigapp.engines.radon_hmm.engine import create
from sigapp.engines.radon_hmm.ensemble import Ensemble
from sigapp.engines.radon_hmm.selection import RHOS, generate, transform_thresholds
from sigapp.errors import InputError
from tests.engines.papers_support import ink_of, references, scan


def trials(count, retinas, seed=0):
    """Each retina has its own scale, and separates the classes better than the one before."""
    genuine = np.arange(count) % 3 == 0
    noise = np.random.default_rng(seed).normal(size=(count, retinas))
    apart = np.linspace(0.3, 1.5, retinas)
    return (noise + np.outer(~genuine, apart)) * np.arange(1, retinas + 1), genuine


def test_each_threshold_lies_on_its_radial_line():
    z_scores, genuine = trials(6000, 3)
    taus = transform_thresholds(z_scores, genuine)
    assert taus.shape == (3, 900)
    accepted = z_scores[:, :, None] < taus
    angles = np.degrees(np.arctan2(accepted[genuine].mean(0), 1 - accepted[~genuine].mean(0)))
    np.testing.assert_allclose(angles, np.tile(RHOS, (3, 1)), atol=0.1)


@pytest.mark.parametrize("limit", [None, 0.05])
@pytest.mark.parametrize(("retinas", "stride"), [(5, 1), (16, 1285)])
def test_the_search_finds_what_brute_force_does(limit, retinas, stride):
    z_scores, genuine = trials(200, retinas)
    found = generate(z_scores, genuine, limit)
    assert len(found.steps) == 2**retinas - 1
    votes = z_scores[:, :, None] < found.taus
    for row in range(len(found.steps) - 1, -1, -stride):
        members = list(found.ensemble(row).members)
        accepted = votes[:, members].mean(axis=1) >= 0.5
        accepts, rejects = accepted[~genuine].mean(axis=0), 1 - accepted[genuine].mean(axis=0)
        losses = np.maximum(accepts, rejects) if limit is None else rejects[accepts <= limit]
        assert found.losses[row] == pytest.approx(losses.min())
        assert found.false_accepts[row] == pytest.approx(accepts[found.steps[row]])


def test_useless_retinas_are_left_out():
    z_scores, genuine = trials(3000, 7)
    z_scores[:, :4] = np.random.default_rng(1).normal(size=(3000, 1))
    found = generate(z_scores, genuine)
    assert {4, 5, 6} <= set(found.ensemble(found.best()).members) < set(range(7))


@pytest.mark.parametrize("limit", [None, 0.02])
def test_the_stored_tuning_scores_as_it_votes(limit):
    engine = create()
    z_scores, genuine = trials(600, 16)
    tuning = json.loads(json.dumps(engine.tune(z_scores, genuine, limit)))
    accepted = engine.score(z_scores, tuning) > 0
    if limit:
        assert accepted[~genuine].mean() <= limit
    else:
        assert accepted[~genuine].mean() == pytest.approx(1 - accepted[genuine].mean(), abs=0.02)

    ensemble, fresh = Ensemble.from_tuning(tuning, engine.settings), trials(600, 16, seed=1)[0]
    votes = (fresh < ensemble.thresholds)[:, list(ensemble.members)]
    assert np.array_equal(engine.score(fresh, tuning) > 0, votes.mean(axis=1) >= 0.5)
    ramp = np.repeat(np.linspace(-500, 500, 2001)[:, None], 16, axis=1)
    assert (np.diff(engine.score(ramp, tuning)) < 0).all()


def test_tied_scores_still_give_a_rising_table():
    z_scores, genuine = trials(60, 3)
    assert (np.diff(transform_thresholds(z_scores.round(-1), genuine)) > 0).all()


def test_the_evidence_counts_the_members_votes():
    engine = create()
    model = engine.train(references(4))
    tuning = {**Ensemble.from_tuning({}, engine.settings).to_tuning(), "members": [0, 7, 8]}
    own, other = (engine.compare(model, ink_of(scan(writer, 9)), tuning) for writer in (0, 1))
    assert own.score > 0 > other.score
    assert own.evidence.accepted
    assert other.evidence.summary == "0 of 3 voting retinas accept; 2 are needed."


def test_one_class_alone_cannot_select():
    with pytest.raises(InputError, match="both genuine and forged"):
        generate(np.zeros((5, 16)), np.ones(5, bool))
