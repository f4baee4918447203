import numpy as np

from sigapp.engines import get_engine
from sigapp.report.retina_picture import ACCEPTS, REJECTS, retina_picture
from tests.engines.papers_support import ink_of, references, scan


def test_the_colours_follow_the_votes():
    engine = get_engine("radon-hmm")
    model = engine.train(references(4))
    for writer in (0, 1):
        evidence = engine.compare(model, ink_of(scan(writer, 9)), {}).evidence
        picture = retina_picture(evidence)
        blue, orange = (np.all(picture == colour, axis=2).sum() for colour in (ACCEPTS, REJECTS))
        assert (blue > orange) == evidence.accepted == (writer == 0)
        assert abs(blue / (blue + orange) - evidence.votes.mean()) < 0.1
