from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigapp import InputError, imaging, safeguards
from sigapp.engines import ENGINES, get_engine
from sigapp.evaluation.calibrating import probe_scores
from sigapp.verdict.calibration import (
    Calibration,
    Fit,
    FittedSet,
    Rates,
    pipeline_of,
    shipped_calibration,
    support_statement,
)
from sigapp.verdict.curve import Curve
from sigapp.verdict.decision import MEASURED

SCORES = np.linspace(-8, 8, 401)
REFIT = "fit it again, as docs/verdicts.md describes"


@pytest.fixture
def calibration():
    curve = Curve(centre=0, rise=1, fall=2, bend=0.2, floor=-3, ceiling=2.5)
    fits = (
        Fit(4, {"for": 4}, curve, drift=-4),
        Fit(9, {"for": 9}, replace(curve, centre=2 / 3), drift=-4),
    )
    rates = tuple(
        Rates(count, 40, 500, 900, 0.008, 0.012, undecided, 0.0, 0.03, 0.1)
        for count, undecided in ((4, 0.3), (9, 0.1))
    )
    return Calibration("gmm", pipeline_of(get_engine("gmm")), fits, rates, (FittedSet("ours", 40),))


@given(*[st.floats(0.01, 50)] * 3)
def test_every_curve_rises_through_its_centre_and_keeps_to_its_caps(rise, fall, bend):
    ratios = Curve(0, rise, fall, bend, -3, 2)(SCORES)
    assert np.all(np.diff(ratios) >= -1e-12)
    assert np.array_equal(np.sign(ratios), np.sign(SCORES))
    assert -3 <= ratios[0].round(12) < ratios[-1].round(12) <= 2


def test_a_count_takes_the_fit_at_or_below_it(calibration):
    assert [calibration.tuning(n)["for"] for n in (1, 4, 8, 9, 100)] == [4, 4, 4, 9, 9]
    assert calibration.rates(8).references == 4


def test_between_fits_the_neutral_score_follows_the_references(calibration):
    ratios = [calibration.log10_lr(2.0, count) for count in (4, 6, 9)]
    assert ratios == sorted(ratios, reverse=True)


@pytest.mark.parametrize("count", [5, 8, 30, 100])
def test_off_the_fitted_counts_ratios_rise_and_are_no_stronger_than_the_estimate(
    calibration, count
):
    fit = calibration.fit(count)
    ratios = np.array([fit.log10_lr(score, count) for score in SCORES])
    estimate = fit.curve(SCORES - fit.drift * (count**-0.5 - fit.references**-0.5))
    assert np.all(np.diff(ratios) >= 0)
    assert np.all(np.abs(ratios) <= np.abs(estimate))


def test_json_gives_back_the_same_calibration(calibration):
    again = Calibration.from_json(calibration.to_json())
    assert (again, again.version) == (calibration, calibration.version)
    assert replace(calibration, fits=calibration.fits[::-1]).version != calibration.version


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-40],
        lambda text: "[]",
        lambda text: text.replace('"rise": 1', '"rise": -1'),
        lambda text: text.replace('"sets"', '"gone"'),
    ],
)
def test_a_damaged_calibration_is_refused(calibration, damage):
    with pytest.raises(InputError, match="damaged"):
        Calibration.from_json(damage(calibration.to_json()))


def test_other_cleaning_or_another_engine_makes_it_stale(calibration, monkeypatch):
    assert calibration.is_current(get_engine("gmm"))
    assert not calibration.is_current(get_engine("radon-hmm"))
    monkeypatch.setattr(imaging, "LIFT_VERSION", "other")
    assert not calibration.is_current(get_engine("gmm"))


def test_another_survey_of_the_references_makes_it_stale(calibration, monkeypatch):
    monkeypatch.setattr(safeguards, "SURVEY_VERSION", "other")
    assert not calibration.is_current(get_engine("gmm"))


@pytest.mark.parametrize("name", ENGINES)
def test_the_shipped_rates_are_across_days_and_each_effect_was_measured(name):
    shipped = shipped_calibration(name)
    assert shipped.across_days
    assert all(shipped.effects[flag].trials > 0 for flag in MEASURED)


def test_the_statement_gives_the_rates_and_what_more_references_would_bring(calibration):
    statement = support_statement(calibration, 5)
    assert "4 references, 30% of results were inconclusive, 0.8% of skilled" in statement
    assert "With 9, 10% were inconclusive" in statement
    assert "With 9," not in support_statement(calibration, 12)
    assert "at least 4 references" in support_statement(calibration, 2)


@pytest.mark.parametrize("name", ENGINES)
def test_the_shipped_calibration_is_of_this_version(name):
    assert shipped_calibration(name).is_current(get_engine(name)), REFIT


@pytest.mark.parametrize("name", ENGINES)
def test_the_code_still_gives_the_scores_that_were_calibrated(name):
    shipped = shipped_calibration(name)
    fit = shipped.fits[-1]
    # Other processors round differently: allow what moves the log ratio by a twentieth.
    slack = 0.05 / max(fit.curve.rise, fit.curve.fall)
    expected = pytest.approx(shipped.probes, abs=slack, rel=0.005)
    assert probe_scores(get_engine(name), fit) == expected, f"raise the version and {REFIT}"


@pytest.mark.parametrize("name", ENGINES)
def test_the_shipped_calibration_starts_where_its_engine_does(name):
    assert shipped_calibration(name).fits[0].references == get_engine(name).min_references
