"""A seeded share of what `tests.benchmarks.fuzzing` does at length."""

import pytest

from tests.damage import attempt

SEEDS = {
    **dict.fromkeys(("box", "date", "amount", "table"), 500),
    **{"workbook": 100, "document": 100, "export": 30},
}


@pytest.mark.parametrize("target", SEEDS)
def test_damaged_input_is_read_or_refused_with_a_sentence(target, tmp_path):
    accepted = {attempt(target, seed, tmp_path) for seed in range(SEEDS[target])}
    assert accepted == ({True} if target == "amount" else {True, False})
