"""The one-page record of a self-test."""

import platform
from collections.abc import Sequence
from importlib import import_module

from sigapp.demo.known_answers import BOX_TOLERANCE, CASES, RATIO_TOLERANCE, SCORE_TOLERANCE, Answer
from sigapp.engines import ENGINES, get_engine
from sigapp.library.selftests import SelfTest
from sigapp.report.blocks import Cell, Facts, Printout, Signing, Table, Text
from sigapp.verdict.calibration import shipped_calibration

_TITLE = "Self-test record"
_LIBRARIES = {"NumPy": "numpy", "numba": "numba", "OpenCV": "cv2", "Pillow": "PIL"}


def record_of(test: SelfTest, pairs: Sequence[tuple[Answer, Answer]]) -> Printout:
    """`pairs` holds what was found, and what the release gives."""
    libraries = (
        f"{name} {import_module(module).__version__}" for name, module in _LIBRARIES.items()
    )
    engines = (
        f"{name} {get_engine(name).version}, calibration {shipped_calibration(name).version}"
        for name in ENGINES
    )
    facts = (
        ("System", platform.platform()),
        ("Software", ", ".join([f"Python {platform.python_version()}", *libraries])),
        ("Engines", "; ".join(engines)),
    )
    cells = {(found.file, found.engine): _cell(found, expected) for found, expected in pairs}
    rows: list[list[Cell]] = [
        [title, *(cells[file, name] for name in ENGINES)] for file, title in CASES.items()
    ]
    method = (
        "Each synthetic document was read from its file and examined against synthetic references "
        "by each engine. A check passes if the verdict and the flags are the release's, the "
        f"logarithm of the ratio is within {RATIO_TOLERANCE}, the score within "
        f"{SCORE_TOLERANCE:.0%} of its range, and the signature's box within "
        f"{BOX_TOLERANCE} pixels. The test shows that this "
        "installation computes what the release does. It does not measure accuracy."
    )
    blocks = (
        Text(test.statement, "notice" if test.failed else "strong"),
        Facts(facts),
        Table(["Ratio's log10; score", *ENGINES], rows, [1] + [1.15] * len(ENGINES)),
        Text(method, "small"),
        Signing(test.examiner, "Ran the test"),
    )
    return Printout(_TITLE, f"sigapp {test.release}", blocks)


def _cell(found: Answer, expected: Answer) -> tuple[str, str]:
    differences = found.differences(expected)
    outcome = f"FAILED ({', '.join(differences)})" if differences else "Passed"
    return f"{outcome}: {_figures(found)}", f"Release: {_figures(expected)}"


def _figures(answer: Answer) -> str:
    return f"{answer.log10_lr:+.2f}; {answer.score:+.2f}".replace("-", "−")
