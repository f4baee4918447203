"""Refits the shipped calibrations: python -m training.calibrations DATA

The ratios are fitted on the corpora, by networks that never saw the writers. Then signatures are
spoiled, to measure how much of a ratio still holds under each flag.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sigapp.assets import resource
from sigapp.engines import ENGINES, get_engine
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation.calibrating import calibrate
from sigapp.evaluation.corpus import Corpus, CorpusWriter, Kind, Sample, read_corpora
from sigapp.evaluation.fitting import judged
from sigapp.evaluation.held_out import ENGINE, read_held_out
from sigapp.evaluation.metrics import cost_in_bits
from sigapp.evaluation.protocol import COUNTS, Protocol, cases_of
from sigapp.evaluation.scoring import Study, score
from sigapp.evaluation.trial_store import TrialFolder
from sigapp.flags import Flag
from sigapp.imaging.ink import Signature
from sigapp.imaging.reading import read_signature, read_signatures
from sigapp.imaging.region import Box
from sigapp.verdict.calibration import Calibration, Effect, shipped_calibration, stand_ins
from sigapp.verdict.decision import MEASURED, NO_VERDICT
from sigapp.verdict.scale import Band
from sigapp.writer import Writer
from training.corpora import link_corpora
from training.drawing import typeset_lines
from training.locator_data import is_held_out, read_grey
from training.marks.kinds import some_marks
from training.marks.lettering import stamp
from training.spoiling import coarse, cutting_box, overlaid, with_room

HELD_OUT = Path(__file__).parent / "held_out" / "writers.json"

_QUESTIONED = {"strokes": 9, "radon-hmm": 4, "gmm": 4}  # of each kind for a writer
# From nine references on, `strokes` blends only the nearest eight, which shifts its scores.
_COUNTS = {"strokes": (*COUNTS, 9)}
_WRITERS, _EACH = 14, 3  # of each corpus, and signatures of each kind, that are spoiled
_MOST_WRONG = 0.02  # of the flagged signatures of one kind
_SHARES = np.linspace(0, 1, 21)


class Trial(NamedTuple):
    is_genuine: bool
    flags: frozenset[Flag]
    log10_lr: float  # before any weakening


def case_of(corpus: Corpus, writer: CorpusWriter, each: int) -> tuple[list[Sample], list[Sample]]:
    """Up to eight references, and this many signatures of each kind; of other days if known."""
    protocol = Protocol(questioned=each)
    if corpus.reference_sittings:
        return protocol.draw_across_days(writer, 8, 1, corpus.writers.index(writer))
    samples = protocol.draw(writer, 8)
    return (samples[:8], samples[8:]) if len(writer.genuine) >= 8 + each else ([], [])


def _spoiled(path: Path, lines: list[np.ndarray], rng: np.random.Generator) -> Iterator[Signature]:
    white, place = with_room(read_grey(path), lines, rng)
    box = cutting_box(place)
    for image, inside in (
        (white, None),
        (overlaid(white, some_marks(place, rng.integers(1, 4))), None),
        (overlaid(white, [(stamp(place), rng.uniform(0.6, 1))]), None),
        (coarse(white, rng), None),
        (white, box) if rng.random() < 0.5 else (np.ascontiguousarray(white[box.slices]), None),
    ):
        try:
            yield read_signature(image, box=inside or Box(0, 0, *image.shape[::-1]))
        except InputError:
            continue


def _trials(study: Study, engines: Sequence[Engine[Any]], fonts: Path) -> dict[str, list[Trial]]:
    rng = np.random.default_rng(0)
    lines, trials = typeset_lines(fonts, rng, 150), {engine.name: [] for engine in engines}
    for corpus in (each for each in study.corpora if each.reference_sittings < 2):
        # The other third of the writers is for the benchmarks.
        writers = [each for each in corpus.writers if not is_held_out("corpora", each.name)]
        for writer in writers[: _WRITERS * (1 + corpus.reference_sittings)]:
            known, questioned = case_of(corpus, writer, _EACH)
            if not known:
                continue
            unseen = study.network_for(corpus, writer).engine
            scorers = [unseen if engine.name == ENGINE else engine for engine in engines]
            references = [read_signature(sample.path) for sample in known]
            enrolled = Writer(references, calibrations=stand_ins(scorers))
            for sample in questioned:
                for signature in _spoiled(sample.path, lines, rng):
                    for scorer in scorers:
                        result = enrolled.examine(signature, scorer)
                        ratio = result.calibration.log10_lr(result.score, len(result.references))
                        trials[scorer.name] += [
                            Trial(sample.kind == Kind.GENUINE, result.flags, ratio)
                        ]
    return trials


def effect_of(trials: Sequence[Trial]) -> Effect:
    """On each side the share of least cost, among those that keep wrong verdicts rare."""
    ratios = np.array([trial.log10_lr for trial in trials])
    genuine = np.array([trial.is_genuine for trial in trials], bool)

    def share(supporting: np.ndarray, is_right: np.ndarray) -> float:
        left = _SHARES[:, None] * supporting.clip(0)
        right, wrong = left[:, is_right], left[:, ~is_right]
        # As if one more had gone wrong, so that a handful of trials proves nothing.
        is_safe = (wrong >= 1).sum(axis=1) + 1 <= _MOST_WRONG * wrong.shape[1]
        if not is_safe.any() or not right.size:
            return 0.0
        costs = cost_in_bits(right).mean(axis=1) + cost_in_bits(-wrong).mean(axis=1)
        return round(float(_SHARES[np.where(is_safe, costs, np.inf).argmin()]), 2)

    return Effect(share(ratios, genuine), share(-ratios, ~genuine), len(trials))


def _store(calibration: Calibration) -> None:
    resource("calibration", f"{calibration.engine}.json").write_text(calibration.to_json())
    shipped_calibration.cache_clear()


def _refit(studies: dict[Engine[Any], Study]) -> None:
    for study in {each.protocol: each for each in studies.values()}.values():
        alike = [engine for engine, own in studies.items() if own.protocol == study.protocol]
        for fitted in calibrate(study, alike, _COUNTS.get(alike[0].name, COUNTS)):
            _store(fitted.calibration)


def _as_scanned(study: Study, engine: Engine[Any]) -> list[Trial]:
    """Simple signatures cannot be made by spoiling, but the corpora hold some."""
    trials = score(study, [(engine, 8)])[engine, 8].trials
    trials = trials[~trials.of(Kind.RANDOM) & (trials.flags == Flag.SIMPLE)]
    plain = replace(trials, flags=np.full(len(trials), ""))
    ratios = judged(engine, plain, shipped_calibration(engine.name).fit, {}, Band()).log10_lr
    pairs = zip(trials.of(Kind.GENUINE).tolist(), ratios.tolist(), strict=True)
    return [Trial(is_genuine, frozenset({Flag.SIMPLE}), ratio) for is_genuine, ratio in pairs]


def _on_sheets(sheets: dict[str, list[Signature]], engine: Engine[Any]) -> list[Trial]:
    """Each genuine sheet as references from one sitting, against the writer's other sheets."""
    trials = []
    for known in (name for name in sheets if "_G" in name):
        writer = Writer(sheets[known], engine)
        for name in sheets:
            if name != known and name.split("_")[0] == known.split("_")[0]:
                for result in map(writer.examine, sheets[name]):
                    ratio = result.calibration.log10_lr(result.score, len(result.references))
                    trials.append(Trial("_G" in name, result.flags & {Flag.ONE_SITTING}, ratio))
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--trials", type=Path, help="a folder that keeps the comparisons")
    options = parser.parse_args()
    engines = [get_engine(name) for name in options.engines]
    with tempfile.TemporaryDirectory() as folder:
        corpora = cases_of(read_corpora(link_corpora(options.data, Path(folder))))
        store = TrialFolder(options.trials) if options.trials else {}
        study = Study(corpora, Protocol(), read_held_out(HELD_OUT), store)
        studies = {
            engine: replace(study, protocol=Protocol(questioned=_QUESTIONED[engine.name]))
            for engine in engines
        }
        _refit(studies)
        sheets = {f.stem: read_signatures(f) for f in sorted(options.data.glob("sheets/*.jpg"))}
        spoiled = _trials(study, engines, options.fonts)
        for engine, own in studies.items():
            trials = spoiled[engine.name] + _as_scanned(own, engine) + _on_sheets(sheets, engine)
            usable = [trial for trial in trials if trial.flags.isdisjoint(NO_VERDICT)]
            effects = {flag: effect_of([t for t in usable if flag in t.flags]) for flag in MEASURED}
            _store(replace(shipped_calibration(engine.name), effects=effects))
            print(engine.name, effects)
        _refit(studies)  # the stated rates depend on the effects


if __name__ == "__main__":
    main()
