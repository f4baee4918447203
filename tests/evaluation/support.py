"""A small drawn corpus, and trials with known distributions."""

import numpy as np
import pytest

from sigapp.demo.synthetic import write_corpus
from sigapp.engines.base import Engine
from sigapp.evaluation.trials import Trials


@pytest.fixture(scope="session")
def corpus_folder(tmp_path_factory):
    """Three writers with five genuine signatures and two forgeries each. Leave it as it is."""
    return write_corpus(tmp_path_factory.mktemp("corpus") / "drawn", range(3), genuine=5, forged=2)


class Recorder(Engine):
    """Scores by the first measure, and keeps what each tuning was fitted on."""

    name, version, min_references = "gmm", "1", 1
    describe = train = compare = pack = unpack = None

    def __init__(self):
        super().__init__()
        self.tuned_on = []

    def tune(self, measures, genuine, false_accepts=None):
        self.tuned_on.append(measures)
        return {}


def simulated(
    writers, separation=4.0, seed=0, corpus="made", network="", each=14, across_days=True
):
    """Unit normal scores, two fifths of whose variance is the writer's. Measure 2 is the writer."""
    rng = np.random.default_rng(seed)
    means = {"genuine": separation / 2, "skilled": -separation / 2, "random": -2 * separation}
    kind, writer = np.divmod(np.arange(3 * writers * each) // each, writers)
    own = rng.normal(0, 0.4**0.5, (3, writers))[kind, writer]
    scores = np.array(list(means.values()))[kind] + own + rng.normal(0, 0.6**0.5, len(kind))
    return Trials(
        corpus=np.full(len(kind), corpus),
        writer=writer.astype(str),
        network=np.full(len(kind), network),
        across_days=np.full(len(kind), across_days),
        file=np.arange(len(kind)).astype(str),
        kind=np.array(list(means))[kind],
        references=np.full(len(kind), 5),
        flags=np.full(len(kind), ""),
        measures=np.column_stack([scores, writer + 1000 * seed]),
    )
