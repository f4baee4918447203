"""Notices when the writers being scored helped to fit what scores them."""

from sigapp.evaluation import held_out
from sigapp.evaluation.corpus import Corpus
from sigapp.evaluation.scoring import Study
from sigapp.verdict.calibration import Calibration, FittedSet, shipped_calibration

# As downloaded, the public sets have other names and bytes than the copies that were fitted on.
_PUBLISHED_AS = {"cedar": "CEDAR", "bengali": "BHSig260", "hindi": "BHSig260", "dutch": "SigComp"}


def fitted_set(corpus: Corpus, writers: set[str]) -> FittedSet:
    marks = [writer.mark for writer in corpus.writers if writer.name in writers]
    return FittedSet(corpus.name, len(marks), " ".join(sorted(marks)))


def optimism(study: Study, engine: str, applied: Calibration | None) -> list[str]:
    """Warnings for the reader. `applied` is the calibration used, unless one is cross-fitted."""
    notes = []
    if applied and (seen := [c.name for c in study.corpora if _among(c, applied)]):
        notes.append(
            f"The {engine} calibration seems to have been fitted on {', '.join(seen)}, so these "
            "figures are optimistic; cross-fitting gives fair ones."
        )
    if engine == held_out.ENGINE:
        seen = [
            corpus.name
            for corpus in study.corpora
            if _among(corpus, shipped_calibration(engine))
            and not all(study.network_for(corpus, writer) for writer in corpus.writers)
        ]
        if seen:
            notes.append(
                f"The {engine} engine's network seems to have been trained on {', '.join(seen)}, "
                "so these figures are optimistic; held-out networks give fair ones."
            )
    return notes


def _among(corpus: Corpus, calibration: Calibration) -> bool:
    marks = {writer.mark for writer in corpus.writers}
    return any(
        corpus.name.lower() == fitted.name.lower()
        or corpus.layout == _PUBLISHED_AS.get(fitted.name)
        or marks.intersection(fitted.marks.split())
        for fitted in calibration.sets
    )
