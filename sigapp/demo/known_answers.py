"""The self-test's synthetic cases, and what the release makes of them.

They are stored as files, as no library promises to draw or to roll dice alike in every version.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from sigapp.assets import resource
from sigapp.engines import ENGINES
from sigapp.imaging.reading import read_signature
from sigapp.progress import Progress, silent
from sigapp.writer import enroll

FOLDER = resource("selftest")
CASES = {
    "genuine.png": "Genuine",
    "imitation.png": "Imitation",
    "other-writer.png": "Another writer",
    "photocopy.tif": "Copy of a reference",
    "cheque.jpg": "On a cheque",
    "letter.pdf": "On a letter",
}
# Processors round differently, which can move a pixel at the edge of a stroke.
RATIO_TOLERANCE = 0.05  # in log10
SCORE_TOLERANCE = 0.02  # of the range of the engine's scores, as each has a scale of its own
BOX_TOLERANCE = 3  # pixels


@dataclass(frozen=True)
class Answer:
    file: str
    engine: str
    box: list[int]
    score: float
    log10_lr: float
    verdict: str
    flags: list[str]

    def differences(self, expected: Answer) -> list[str]:
        """The names of whatever is further from `expected` than rounding can explain."""
        sides = zip(self.box, expected.box, strict=True)
        scores = [one.score for one in released() if one.engine == self.engine]
        alike = {
            "box": all(abs(found - known) <= BOX_TOLERANCE for found, known in sides),
            "score": abs(self.score - expected.score)
            <= SCORE_TOLERANCE * (max(scores) - min(scores)),
            "ratio": abs(self.log10_lr - expected.log10_lr) <= RATIO_TOLERANCE,
            "verdict": self.verdict == expected.verdict,
            "flags": self.flags == expected.flags,
        }
        return [name for name, same in alike.items() if not same]


def answers(progress: Progress = silent) -> Iterator[Answer]:
    """From the files, with the shipped calibrations and the default band."""
    writer = enroll(FOLDER / "references", progress=progress)
    signatures = {file: read_signature(FOLDER / file) for file in CASES}
    for done, (engine, file) in enumerate(product(ENGINES, CASES)):
        progress("Testing", done, len(ENGINES) * len(CASES))
        result = writer.examine(signatures[file], engine)
        box, flags = list(map(int, result.signature.box)), sorted(map(str, result.flags))
        figures = round(float(result.score), 4), round(float(result.log10_lr), 4)
        yield Answer(file, engine, box, *figures, result.verdict.value, flags)


@cache
def released() -> list[Answer]:
    return [Answer(**one) for one in json.loads((FOLDER / "answers.json").read_bytes())]
