"""What was fitted on other writers to turn one engine's scores into likelihood ratios."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from sigapp import imaging, safeguards
from sigapp.assets import resource
from sigapp.engines.base import Engine, Tuning
from sigapp.errors import InputError
from sigapp.flags import Flag
from sigapp.verdict.curve import Curve
from sigapp.verdict.scale import strength


@dataclass(frozen=True)
class Rates:
    """How verdicts fared on labelled signatures. Shares run from 0 to 1."""

    references: int
    writers: int
    genuine: int  # signatures questioned
    forged: int  # skilled forgeries questioned
    false_accepts: float  # of the skilled forgeries, those called genuine
    false_rejects: float  # of the genuine signatures, those called forged
    inconclusive: float  # of both, with the two kinds weighted equally
    random_accepts: float | None  # of other writers' signatures, those called genuine
    eer: float
    cllr: float


@dataclass(frozen=True)
class Fit:
    """The calibration for one number of references, and for those up to the next fit."""

    references: int
    tuning: Tuning
    curve: Curve
    drift: float = 0.0  # how scores move with further references, for each unit of 1 / sqrt(n)

    def log10_lr(self, score: float, references: int) -> float:
        if references == self.references:
            return float(self.curve(score))
        # The drift is an estimate, so the weaker reading counts; or neither, where they disagree.
        shift = self.drift * (references**-0.5 - self.references**-0.5)
        readings = self.curve([score - 0.75 * shift, score - 1.25 * shift]).tolist()
        trust = min(self.references / references, 1) ** 0.1  # it wanes with the distance
        return float(trust * sorted([0.0, *readings])[1])


@dataclass(frozen=True)
class Effect:
    """The shares of a log ratio that a fault leaves, as trials with that fault bore them out."""

    for_genuine: float
    against: float
    trials: int

    def share(self, log10_lr: float) -> float:
        return self.for_genuine if log10_lr > 0 else self.against


@dataclass(frozen=True)
class FittedSet:
    """A corpus that a calibration was fitted on."""

    name: str
    writers: int
    marks: str = ""  # a short digest of one file of each writer, to know the corpus again


@dataclass(frozen=True)
class Calibration:
    engine: str
    pipeline: str  # the version of the code that made the scores
    fits: tuple[Fit, ...]  # by rising number of references
    cross_fitted: tuple[Rates, ...]  # for each fit, under the default band, on unseen writers
    sets: tuple[FittedSet, ...]
    false_accepts: float | None = None  # the rate that the engine was tuned at, if not the EER
    probes: tuple[float, ...] = ()  # scores of fixed synthetic signatures, to notice changed code
    across_days: bool = False  # whether the rates are for signatures of other days
    effects: Mapping[Flag, Effect] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not 0 < len(self.fits) == len(self.cross_fitted):
            raise ValueError("a calibration needs at least one fit, and the rates of each")

    @cached_property
    def version(self) -> str:
        """Identifies this very fit."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:12]

    @property
    def origin(self) -> str:
        """What it was fitted on, such as "77 writers of cedar, svc"."""
        names = ", ".join(fitted.name for fitted in self.sets)
        return f"{sum(fitted.writers for fitted in self.sets)} writers of {names}"

    def is_current(self, engine: Engine[Any]) -> bool:
        return (self.engine, self.pipeline) == (engine.name, pipeline_of(engine))

    def fit(self, references: int) -> Fit:
        return self.fits[self._index(references)]

    def tuning(self, references: int) -> Tuning:
        return self.fit(references).tuning

    def log10_lr(self, score: float, references: int) -> float:
        return self.fit(references).log10_lr(score, references)

    def rates(self, references: int) -> Rates:
        """Those of the largest number of references fitted that does not exceed this one."""
        return self.cross_fitted[self._index(references)]

    def _index(self, references: int) -> int:
        return max(sum(fit.references <= references for fit in self.fits) - 1, 0)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @staticmethod
    def from_json(text: str) -> Calibration:
        try:
            fields = json.loads(text)
            fields["fits"] = tuple(
                Fit(**fit | {"curve": Curve(**fit["curve"])}) for fit in fields["fits"]
            )
            fields["cross_fitted"] = tuple(Rates(**rates) for rates in fields["cross_fitted"])
            fields["sets"] = tuple(FittedSet(**fitted) for fitted in fields["sets"])
            fields["probes"] = tuple(fields["probes"])
            effects = fields.get("effects", {}).items()
            fields["effects"] = {Flag(flag): Effect(**effect) for flag, effect in effects}
            return Calibration(**fields)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError("The calibration is damaged; fit it again or remove it.") from error


def pipeline_of(engine: Engine[Any]) -> str:
    """Names all the code between a file and this engine's score."""
    shared = f"lift {imaging.LIFT_VERSION}, survey {safeguards.SURVEY_VERSION}"
    return f"{shared}, {engine.name} {engine.version}"


@cache
def shipped_calibration(engine_name: str) -> Calibration:
    path = resource("calibration", f"{engine_name}.json")
    return Calibration.from_json(path.read_text(encoding="utf-8"))


def stand_ins(engines: Iterable[Engine[Any]]) -> dict[str, Calibration]:
    """The shipped fits, passed as current: for trials of engines that have no fit of their own."""
    return {
        engine.name: replace(shipped_calibration(engine.name), pipeline=pipeline_of(engine))
        for engine in engines
    }


def support_statement(calibration: Calibration, references: int) -> str:
    """What this many references can support, in plain sentences."""
    if references < calibration.fits[0].references:
        least = calibration.fits[0].references
        return f"The {calibration.engine} engine needs at least {least} references."
    rates, curve = calibration.rates(references), calibration.fit(references).curve
    counted = "one reference" if rates.references == 1 else f"{rates.references} references"
    counted += " and signatures from other days" * calibration.across_days
    statement = (
        f"In trials on other writers with {counted}, {rates.inconclusive:.0%} of results were "
        f"inconclusive, {rates.false_accepts:.1%} of skilled forgeries were called genuine, and "
        f"{rates.false_rejects:.1%} of genuine signatures were called imitations. "
        f"At best they give {strength(curve.ceiling)} support for a genuine signature."
    )
    best = calibration.cross_fitted[-1]
    if best.inconclusive < rates.inconclusive - 0.01:
        statement += f" With {best.references}, {best.inconclusive:.0%} were inconclusive."
    return statement
