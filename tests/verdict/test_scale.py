import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigapp import Band, Flag, InputError, Verdict
from sigapp.verdict.calibration import Effect, Fit
from sigapp.verdict.decision import MEASURED, NO_VERDICT, decide
from sigapp.verdict.scale import odds, strength, wording

ratios = st.floats(-9, 9)
flag_sets = st.frozensets(st.sampled_from(Flag))
bands = st.builds(Band, st.floats(-4, 0), st.floats(0, 4))
EFFECTS = {Flag.CROSSED: Effect(1.0, 0.45, 100), Flag.CLUTTER: Effect(0.5, 0.0, 100)}


def judge(ratio, flags, band):
    decision = decide(ratio, 5, flags, Fit(5, {}, float), EFFECTS, band)
    return decision.log10_lr, decision.verdict


@pytest.mark.parametrize(
    ("ratio", "verdict"),
    [(1, "genuine"), (0.99, "inconclusive"), (-0.99, "inconclusive"), (-1, "forged")],
)
def test_weak_evidence_is_inconclusive(ratio, verdict):
    assert judge(ratio, (), Band()) == (ratio, verdict)


def test_each_end_of_the_band_moves_alone():
    band = Band(-0.5, 2)
    assert [judge(r, (), band)[1] for r in (-0.6, 1.5, 2)] == ["forged", "inconclusive", "genuine"]


@pytest.mark.parametrize("ends", [(0.5, 1), (-2, -1), (math.nan, 1)])
def test_a_band_must_include_neutral_evidence(ends):
    with pytest.raises(InputError, match="must include 0"):
        Band(*ends)


@pytest.mark.parametrize("ratio", [0.0, math.nan])
def test_no_evidence_is_no_verdict_even_without_a_band(ratio):
    assert judge(ratio, (), Band(0, 0)) == (0, Verdict.INCONCLUSIVE)


@pytest.mark.parametrize("flag", [*NO_VERDICT, *sorted(set(MEASURED) - set(EFFECTS))])
@given(ratios, flag_sets, bands)
def test_what_no_trial_measured_leaves_no_verdict(flag, ratio, flags, band):
    assert judge(ratio, flags | {flag}, band) == (0, Verdict.INCONCLUSIVE)


@given(ratios, flag_sets, bands)
def test_a_share_of_nothing_never_accuses(ratio, flags, band):
    assert judge(ratio, flags | {Flag.CLUTTER}, band)[1] != Verdict.FORGED


@given(ratios, flag_sets)
def test_flags_never_strengthen_or_turn_the_evidence(ratio, flags):
    weakened, _ = judge(ratio, flags, Band())
    assert abs(weakened) <= min(abs(ratio) + 1e-8, 4)
    assert weakened * ratio >= 0


@given(st.floats(-4, 4))
def test_words_number_and_verdict_agree(ratio):
    shown, verdict = judge(ratio, (), Band())
    times = max(float(part.replace(",", "")) for part in odds(shown).split(" to "))
    assert (verdict != "inconclusive") == (times >= 10) == (abs(round(shown, 2)) >= 1)
    assert (verdict != "inconclusive") == (strength(shown) not in ("no", "weak"))


def test_the_verbal_scale():
    words = [strength(math.log10(ratio)) for ratio in (1.9, 2, 10, 100, 1000, 1 / 50)]
    assert words == ["no", "weak", "moderate", "moderately strong", "strong", "moderate"]


@pytest.mark.parametrize(
    ("ratio", "text"),
    [
        (1.5, "Moderate support for a genuine signature"),
        (-3.2, "Strong support for imitation or disguise"),
        (-0.5, "Inconclusive: weak support for imitation or disguise"),
        (0.1, "Inconclusive: no support for either proposition"),
    ],
)
def test_people_read_support_and_never_forged(ratio, text):
    assert wording(*judge(ratio, (), Band())) == text


def test_odds_keep_two_figures():
    assert [odds(r) for r in (4, 2.545, -0.5)] == ["10,000 to 1", "350 to 1", "1 to 3.1"]
    assert odds(0.998) == "9.9 to 1"


def test_each_side_is_weakened_by_its_own_share():
    verdicts = [judge(ratio, {Flag.CROSSED}, Band())[1] for ratio in (1.1, -2, -2.5)]
    assert verdicts == [Verdict.GENUINE, Verdict.INCONCLUSIVE, Verdict.FORGED]
