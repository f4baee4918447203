"""The scales on which an examiner grades an opinion, and what each grade says."""

from dataclasses import dataclass
from enum import StrEnum

from sigapp.errors import InputError
from sigapp.verdict.scale import Verdict


class Scale(StrEnum):
    NINE_POINT = "nine-point"
    LIKELIHOOD = "likelihood"


class Cause(StrEnum):
    """How a signature that is not a natural one was made."""

    SIMULATION = "simulation"
    TRACING = "tracing"
    DISGUISE = "disguise"
    TRANSFER = "transfer"

    @property
    def sentence(self) -> str:
        return {
            Cause.SIMULATION: "It shows signs of simulation: freehand copying of a signature.",
            Cause.TRACING: "It shows signs of having been traced.",
            Cause.DISGUISE: "It shows signs of disguise: a deliberate change of one's own writing.",
            Cause.TRANSFER: "It shows signs of transfer: it was copied in from another document.",
        }[self]


@dataclass(frozen=True)
class Grade:
    code: str  # as stored and typed
    scale: Scale
    level: int  # from 4, for the writer, to -4
    title: str
    sentence: str  # with a place for the writer's name

    def verdict(self, cause: str = "") -> Verdict:
        """The nearest of the three words. A mere indication is too weak for either side."""
        self._check(cause)
        if abs(self.level) == 1 or not (self.level or cause):
            return Verdict.INCONCLUSIVE
        return Verdict.FORGED if cause or self.level < 0 else Verdict.GENUINE

    def _check(self, cause: str) -> None:
        if self.scale is Scale.LIKELIHOOD:
            contradicts = bool(cause) and self.level > 0
        elif self.level > 0:
            contradicts = cause in (Cause.SIMULATION, Cause.TRACING)
        else:
            contradicts = self.level < 0 and cause == Cause.DISGUISE
        if contradicts:
            raise InputError(f"An opinion of '{self.title}' cannot name {cause}.")


_WROTE, _DID_NOT = "wrote the signature.", "did not write the signature."
_NINE_POINTS = (
    ("identification", "Identification", f"{{}} {_WROTE}"),
    ("highly-probable", "Highly probable", f"It is highly probable that {{}} {_WROTE}"),
    ("probable", "Probable", f"{{}} probably {_WROTE}"),
    (
        "indications",
        "Indications",
        f"There are indications, far from conclusive, that {{}} {_WROTE}",
    ),
    ("no-conclusion", "No conclusion", f"It cannot be said whether {{}} {_WROTE}"),
    (
        "indications-not",
        "Indications did not",
        f"There are indications, far from conclusive, that {{}} {_DID_NOT}",
    ),
    ("probably-not", "Probably did not", f"{{}} probably {_DID_NOT}"),
    (
        "highly-probably-not",
        "Highly probably did not",
        f"It is highly probable that {{}} {_DID_NOT}",
    ),
    ("elimination", "Elimination", f"{{}} {_DID_NOT}"),
)
_NATURAL = "that {0} signed naturally"
_OTHERWISE = "that someone else made the signature or {0} disguised it"


def _support(level: int) -> Grade:
    if not level:
        sentence = f"The findings support neither the view {_NATURAL} nor the view {_OTHERWISE}."
        return Grade("neither", Scale.LIKELIHOOD, 0, "Support for neither", sentence)
    degree = ("weak", "moderate", "strong", "very strong")[abs(level) - 1]
    side, favoured, other = (
        ("for", _NATURAL, _OTHERWISE) if level > 0 else ("against", _OTHERWISE, _NATURAL)
    )
    return Grade(
        f"{degree} {side}".replace(" ", "-"),
        Scale.LIKELIHOOD,
        level,
        f"{degree.capitalize()} support {side} a natural signature",
        f"The findings give {degree} support to the view {favoured}, over the view {other}.",
    )


GRADES = {
    grade.code: grade
    for grade in (
        *(
            Grade(code, Scale.NINE_POINT, 4 - place, title, sentence)
            for place, (code, title, sentence) in enumerate(_NINE_POINTS)
        ),
        *map(_support, range(4, -5, -1)),
    )
}


def grades_of(scale: str) -> list[Grade]:
    """From the strongest for the writer to the strongest against."""
    return [grade for grade in GRADES.values() if grade.scale == scale]
