"""Skipped without the research data. The figures are the benchmarks'; these catch a collapse."""

from collections import Counter

import pytest

import sigapp
from tests.benchmarks.unseen import enroll_unseen


def files(folder):
    return sorted(folder.iterdir())


def test_honest_signatures_of_another_day_are_seldom_accused_and_forgeries_seldom_pass(real_data):
    honest, forged = Counter(), Counter()
    for person in files(real_data / "corpora" / "svc")[::5]:
        genuine = files(person / "genuine")
        writer = enroll_unseen("svc", person.name, genuine[:10])
        honest.update(writer.verify(path).verdict for path in genuine[10:15])
        forged.update(writer.verify(path).verdict for path in files(person / "forged")[::4])
    assert honest["forged"] <= 2 < 12 <= honest["genuine"]
    assert forged["genuine"] <= 2 < 12 <= forged["forged"]


@pytest.mark.parametrize(
    ("folder", "person"), [("field/marked", "021"), ("awkward/spoiled", "012")]
)
def test_marked_paper_seldom_costs_a_verdict_and_never_turns_one(real_data, folder, person):
    writer = sigapp.enroll(files(real_data / "corpora" / "cedar" / person / "genuine")[:12])
    verdicts = Counter(writer.verify(path).verdict for path in files(real_data / folder))
    assert verdicts["forged"] == 0
    clean = writer.verify((real_data / folder).parent / "clean.png").verdict
    assert verdicts[clean] >= 0.8 * verdicts.total()
