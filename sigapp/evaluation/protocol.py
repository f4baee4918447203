"""Which signatures of a corpus are the references, and which are questioned."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sigapp.evaluation.corpus import Corpus, CorpusWriter, Kind, Sample

COUNTS = (1, 2, 3, 5, 8, 12)
"""The numbers of references that a calibration is fitted at."""

MIN_QUESTIONED = 2
"""A writer with fewer genuine signatures left to question is skipped."""

_RANDOM_FORGERIES = 8  # for each writer
_STRANGERS = 32  # the writers who supply them; their signatures stay in memory


@dataclass(frozen=True)
class Protocol:
    """Draws depend on the seed and on the files' contents, never on their names."""

    seed: int = 0
    questioned: int | None = None  # at most this many of each kind for a writer

    def draw(self, writer: CorpusWriter, references: int) -> list[Sample]:
        """The samples that take part. The first genuine ones that can be read are the references.

        The references for a smaller number are among those for a larger one.
        """
        limit = self.questioned
        return [
            *self._shuffled(writer.genuine)[: None if limit is None else references + limit],
            *self._shuffled(writer.forged)[:limit],
            *self._shuffled(writer.simple)[:limit],
        ]

    def strangers(self, corpus: Corpus) -> list[Sample]:
        """One genuine signature each of some writers, to serve as the others' random forgeries."""
        firsts = (self._shuffled(w.genuine)[0] for w in corpus.writers if w.genuine)
        chosen = self._shuffled(firsts, "strangers")[:_STRANGERS]
        return [replace(sample, kind=Kind.RANDOM) for sample in chosen]

    def random_forgeries(self, writer: CorpusWriter, strangers: Sequence[Sample]) -> list[Sample]:
        own = {sample.sha256 for sample in (*writer.genuine, *writer.forged, *writer.simple)}
        others = self._shuffled((s for s in strangers if s.sha256 not in own), writer.mark)
        return others[:_RANDOM_FORGERIES][: self.questioned]

    def _shuffled(self, samples: Iterable[Sample], salt: str = "") -> list[Sample]:
        def rank(sample: Sample) -> bytes:
            return hashlib.sha256(f"{self.seed} {salt} {sample.sha256}".encode()).digest()

        return sorted(samples, key=rank)


def can_supply(writer: CorpusWriter, references: int) -> bool:
    return len(writer.genuine) >= references + MIN_QUESTIONED


def standard_count(corpus: Corpus) -> int:
    """Twelve references, or the next usual number below that half of the writers can supply."""
    for count in reversed(COUNTS):
        if 2 * sum(can_supply(writer, count) for writer in corpus.writers) >= len(corpus.writers):
            return count
    return COUNTS[0]
