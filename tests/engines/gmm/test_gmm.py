import numpy as np
import pytest
from scipy import stats

from sigapp.engines.gmm.engine import create
from sigapp.engines.gmm.features import FEATURES, measure, redraw
from sigapp.engines.gmm.mixture import fit_mixture
from sigapp.engines.gmm.settings import Settings
from sigapp.engines.pen_path import pen_path
from sigapp.errors import InputError
from tests.engines.papers_support import ink_of, moved, references, scan


def features_of(image, dpi=None):
    values = measure(pen_path(ink_of(image)), dpi, Settings())
    return dict(zip((feature.name for feature in FEATURES), values, strict=True))


def test_the_features_of_a_frame():
    page = np.full((320, 620), 255, np.uint8)
    page[8:312, 8:612] = 0
    page[12:308, 12:608] = 255
    found = features_of(page, dpi=300)
    assert found["Aspect ratio"] == pytest.approx(2, abs=0.05)
    assert (found["Width"], found["Height"]) == pytest.approx((50.8, 25.4), abs=0.3)
    assert found["Centre of gravity, across"] == pytest.approx(0.5, abs=0.01)
    assert found["Ink pixels"] == pytest.approx(600 * 3, rel=0.1)
    assert found["Horizontal projection, strip 1"] < 0.1 * found["Horizontal projection, strip 3"]


def test_skewness_and_kurtosis_describe_the_ink():
    rows, columns = np.nonzero(redraw(pen_path(ink_of(scan(0, 0))).fitted(200), 3))
    found = features_of(scan(0, 0))
    assert found["Horizontal skewness"] == pytest.approx(stats.skew(columns), abs=0.01)
    assert found["Vertical kurtosis"] == pytest.approx(stats.kurtosis(rows) + 3, rel=0.01)


def test_the_mixture_finds_two_styles_and_gives_their_density():
    random = np.random.default_rng(0)
    samples = random.normal(0, 0.3, (300, 3)) + np.repeat([[-1.4], [0.7]], (100, 200), axis=0)
    mixture = fit_mixture(samples, 2)
    np.testing.assert_allclose(mixture.weights, (1 / 3, 2 / 3), atol=0.02)
    np.testing.assert_allclose(mixture.means.mean(axis=1), (-1.4, 0.7), atol=0.06)
    parts = zip(mixture.weights, mixture.means, mixture.variances, strict=True)
    density = sum(w * stats.multivariate_normal(m, v).pdf(samples) for w, m, v in parts)
    np.testing.assert_allclose(mixture.log_likelihood(samples), np.log(density))


@pytest.mark.parametrize(("count", "wanted", "used"), [(3, 5, 1), (8, 5, 2), (8, 1, 1)])
def test_there_are_no_more_components_than_the_references_support(count, wanted, used):
    engine = create(components=wanted)
    found = engine.compare(engine.train(references(count)), ink_of(scan(0, 10)), {})
    assert found.evidence.components == used


def test_the_version_covers_the_settings():
    assert create().version == create().version != create(components=3).version
    with pytest.raises(InputError, match="components"):
        create(components=0)


def test_the_threshold_is_the_lowest_reference_score():
    engine = create()
    evidence = engine.compare(engine.train(references(6)), ink_of(scan(1, 0)), {}).evidence
    assert len(evidence.reference_scores) == 6
    assert 0 < evidence.soft_score < evidence.threshold == min(evidence.reference_scores) < 1
    assert "is below" in evidence.summary


def test_size_counts_only_when_every_resolution_is_known():
    engine, large = create(), moved(scan(0, 10), scale=1.6)
    known, unknown = references(6, dpi=300), references(6)

    def compared(inks, dpi):
        return engine.compare(engine.train(inks), ink_of(large, dpi), {})

    sizeless = compared(unknown, None)
    assert compared(known, None).score == compared(unknown, 300).score == sizeless.score
    assert compared([*known[:5], unknown[5]], 300).score == sizeless.score
    assert not any(row.unit for row in sizeless.evidence.features)
    too_large = compared(known, 300)
    assert too_large.score < compared(known, 480).score - 0.2
    assert next(row for row in too_large.evidence.features if row.name == "Width").z_score > 3
