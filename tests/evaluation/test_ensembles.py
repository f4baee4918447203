import numpy as np
import pytest

from sigapp.errors import InputError
from sigapp.evaluation.ensembles import candidates_in_roc, error_by_size


def trials(separation, writers=9, each=40, retinas=6):
    genuine = np.arange(writers * each) % 2 == 0
    noise = np.random.default_rng(0).normal(size=(len(genuine), retinas))
    return noise + separation * ~genuine[:, None], genuine, np.repeat(range(writers), each)


def test_independent_retinas_beat_the_global_one():
    found = error_by_size(*trials(1.5))
    assert found.sizes == (1, 3, 5, 6)
    assert found.global_alone == pytest.approx(0.227, abs=0.04)
    assert found.errors[0] > found.errors[1] > found.errors[2]
    assert found.gain > 0.4
    assert found.selected == error_by_size(*trials(1.5)).selected


def test_selecting_on_noise_gains_nothing_on_other_writers():
    measures, genuine, writers = trials(0, retinas=10)
    cloud = candidates_in_roc(measures, genuine)
    assert cloud.true_accepts[cloud.selected] - cloud.false_accepts[cloud.selected] > 0.08
    assert error_by_size(measures, genuine, writers).selected == pytest.approx(0.5, abs=0.035)


def test_the_cloud_holds_every_subset_within_the_named_rate():
    cloud = candidates_in_roc(*trials(1.5)[:2], false_accepts=0.05)
    assert np.bincount(cloud.sizes).tolist() == [0, 6, 15, 20, 15, 6, 1]
    assert cloud.false_accepts.max() <= 0.05
    assert len(cloud.members) == cloud.sizes[cloud.selected]


def test_writers_without_forgeries_do_not_count():
    measures, genuine, writers = trials(1, writers=4)
    with pytest.raises(InputError, match="at least 3 writers"):
        error_by_size(measures, genuine | (writers < 2), writers)
