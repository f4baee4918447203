from dataclasses import replace

import numpy as np
import pytest

from sigapp import Band, InputError
from sigapp.evaluation import fitting
from sigapp.evaluation.corpus import Kind
from sigapp.evaluation.figures import sum_up, worst_errors
from sigapp.evaluation.trials import Trials
from tests.evaluation.support import Recorder, simulated


def fitted(trials, false_accepts=None):
    return fitting.fit(Recorder(), trials, 5, false_accepts)


def judged(trials, fit):
    return fitting.judged(Recorder(), trials, lambda _: fit, {}, Band())


def shares(trials, fit):
    """Of forgeries called genuine, and of genuine signatures called forged."""
    ratios = fit.curve(trials.measures[:, 0])
    return np.mean(ratios[trials.of(Kind.SKILLED)] >= 1), np.mean(
        ratios[trials.of(Kind.GENUINE)] <= -1
    )


def test_the_fit_finds_the_true_ratio_of_two_normals():
    scores = np.array([-0.4, 0, 0.4])
    assert fitted(simulated(4000, each=3)).curve(scores) == pytest.approx(
        4 * scores / np.log(10), abs=0.15
    )


@pytest.mark.parametrize("separation", [2, 3, 4])
@pytest.mark.parametrize("writers", [4, 15, 100])
def test_the_error_limits_hold_on_new_writers_however_few_were_fitted_on(separation, writers):
    new = simulated(1500, separation, seed=99, each=4)
    fits = [fitted(simulated(writers, separation, seed)) for seed in range(8)]
    false_accepts, false_rejects = np.mean([shares(new, fit) for fit in fits], axis=0)
    assert false_accepts <= 0.01
    assert false_rejects <= 0.015


def test_a_stricter_rate_holds_for_verdicts_too():
    assert shares(simulated(1500, 3, seed=9), fitted(simulated(200, 3), 0.002))[0] <= 0.002


def test_the_cap_counts_writers_and_not_only_samples():
    few, crowded, many = (
        fitted(simulated(writers, 12, each=each)).curve.ceiling
        for writers, each in ((4, 20), (4, 500), (100, 20))
    )
    assert few < crowded < 1.5 < 2.5 < many <= 4


@pytest.mark.parametrize("separation", [0, -3])
def test_scores_that_tell_nothing_give_no_verdict(separation):
    trials = simulated(40, separation)
    assert set(judged(trials, fitted(trials)).verdict) == {"inconclusive"}


def test_equal_scores_give_no_verdict():
    trials = simulated(5)
    trials.measures[:, 0] = 3
    assert set(judged(trials, fitted(trials)).verdict) == {"inconclusive"}


def test_a_large_corpus_counts_no_more_than_a_small_one():
    small, large = simulated(30, corpus="small"), simulated(60, seed=1, corpus="large", each=60)
    engine = Recorder()
    fitting.fit(engine, Trials.joined([small, large]), 5)
    assert np.mean(engine.tuned_on[0][:, 1] < 1000) == pytest.approx(0.5, abs=0.01)


def test_cross_fitting_never_fits_on_the_writer_judged_or_across_networks():
    trials = Trials.joined([simulated(6, network="a"), simulated(7, 4, 1, "other", network="b")])
    splits, writers = list(fitting.by_writer(trials)), trials.writer_ids
    for fit_on, to_judge in splits:
        assert not set(writers[fit_on]) & set(writers[to_judge])
        assert len(set(trials.network[fit_on | to_judge])) == 1
    assert np.all(sum(to_judge for _, to_judge in splits) == 1)

    engine = Recorder()
    outcomes = fitting.cross_fitted(engine, trials, 5, splits, Band())
    assert np.array_equal(outcomes.score, trials.measures[:, 0])
    assert {frozenset(measures[:, 1]) for measures in engine.tuned_on} == {
        frozenset(trials.measures[fit_on, 1]) for fit_on, _ in splits
    }


def test_each_corpus_can_be_judged_by_the_others_alone():
    trials = Trials.joined([simulated(3, corpus=name) for name in "abc"])
    named = [(trials[on].corpora, trials[to].corpora) for on, to in fitting.by_corpus(trials)]
    assert named == [(["b", "c"], ["a"]), (["a", "c"], ["b"]), (["a", "b"], ["c"])]


def test_one_writer_is_too_few_to_fit_on():
    with pytest.raises(InputError, match="made: too few writers"):
        fitted(simulated(1))


def test_flags_weaken_trials_as_they_do_results():
    trials = simulated(40)
    copies = replace(trials, flags=np.full(len(trials), "copy simple"))
    assert not judged(copies, fitted(trials)).log10_lr.any()


def test_figures_are_for_each_corpus_and_their_plain_mean():
    trials = Trials.joined([simulated(60, 2, corpus="hard"), simulated(9, 12, corpus="easy")])
    outcomes = judged(trials, fitted(trials))
    (hard, easy), mean, writers = sum_up(outcomes, {"hard": 5, "easy": 5}, seed=0)
    assert hard.eer_interval[0] < 0.1587 < hard.eer_interval[1]
    assert (easy.eer, mean.eer, mean.writers) == (0, hard.eer / 2, 69)
    assert hard.eer_with_hindsight < hard.eer
    assert hard.verdicts.simple_accepted is None
    accepted = sum(writer.skilled_called_genuine for writer in writers if writer.corpus == "hard")
    assert hard.verdicts.skilled_accepted == accepted / hard.questioned["skilled"]

    worst = worst_errors(outcomes, 10)
    misleading = np.where(worst.of(Kind.GENUINE), -worst.log10_lr, worst.log10_lr)
    assert misleading.tolist() == sorted(misleading, reverse=True)
    assert misleading[-1] > 0
