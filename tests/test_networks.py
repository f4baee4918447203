from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from sigapp.assets import resource
from sigapp.networks import shipped

NAMES = sorted(path.stem for path in resource().glob("*.onnx"))


@pytest.mark.parametrize("name", NAMES)
def test_each_network_answers_as_it_did_in_training_on_any_thread(name):
    with np.load(Path(__file__).parent / "network-answers" / f"{name}.npz") as stored:
        inputs = dict(stored)
    expected = inputs.pop("answer")
    with ThreadPoolExecutor(3) as pool:
        for answer in pool.map(lambda _: shipped(name)(**inputs), range(6)):
            assert answer == pytest.approx(expected, abs=2e-3)
