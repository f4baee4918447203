"""Which signatures of a corpus are the references, and which are questioned."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from sigapp.errors import InputError
from sigapp.evaluation.corpus import TWO_SITTINGS, Corpus, CorpusWriter, Kind, Sample
from sigapp.evaluation.modes import Draw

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
        genuine = self._shuffled(writer.genuine)[: None if limit is None else references + limit]
        return genuine + self._forgeries(writer)

    def draw_across_days(
        self, writer: CorpusWriter, references: int, sittings: int, turn: int
    ) -> tuple[list[Sample], list[Sample]]:
        """References from this many sittings, as many as those hold; and what is questioned.

        Of two sittings the first gives the references. More take turns, writer by writer.
        """
        days = writer.sittings
        if len(days) <= sittings:
            return [], []
        first = turn % len(days) if len(days) > 2 else 0
        days = days[first:] + days[:first]
        in_turn = zip_longest(*map(self._shuffled, days[:sittings]))
        known = [sample for each in in_turn for sample in each if sample][:references]
        later = self._shuffled(sample for day in days[sittings:] for sample in day)
        return known, later[: self.questioned] + self._forgeries(writer)

    def _forgeries(self, writer: CorpusWriter) -> list[Sample]:
        kinds = writer.forged, writer.simple
        return [sample for kind in kinds for sample in self._shuffled(kind)[: self.questioned]]

    def strangers(self, corpus: Corpus) -> list[Sample]:
        """One genuine signature each of some writers, to serve as the others' random forgeries."""
        firsts = (self._shuffled(w.genuine)[0] for w in corpus.writers if w.genuine)
        chosen = self._shuffled(firsts, "strangers")[:_STRANGERS]
        return [replace(sample, kind=Kind.RANDOM) for sample in chosen]

    def random_forgeries(self, writer: CorpusWriter, strangers: Sequence[Sample]) -> list[Sample]:
        own = {sample.sha256 for sample in (*writer.genuine, *writer.forged, *writer.simple)}
        others = self._shuffled((s for s in strangers if s.sha256 not in own), writer.mark)
        return others[:_RANDOM_FORGERIES][: self.questioned and self.questioned // 2]

    def _shuffled(self, samples: Iterable[Sample], salt: str = "") -> list[Sample]:
        def rank(sample: Sample) -> bytes:
            return hashlib.sha256(f"{self.seed} {salt} {sample.sha256}".encode()).digest()

        return sorted(samples, key=rank)


def cases_of(corpora: Sequence[Corpus], draw: Draw | None = None) -> tuple[Corpus, ...]:
    """Under the casework protocol, references come from one sitting and, as a case of its own,
    from two. By default it holds for each corpus in which half of the writers have sittings."""
    cases: list[Corpus] = []
    for corpus in corpora:
        sittings = sorted(len(writer.sittings) for writer in corpus.writers)
        usual = 0 if draw == Draw.STANDARD else sittings[len(sittings) // 2]
        if draw == Draw.CASEWORK and usual < 2:
            raise InputError(
                f"{corpus.folder}: the casework protocol needs each writer's genuine signatures in "
                "a subfolder for each sitting, or with dates such as 2019-04-30 in their names."
            )
        cases.append(replace(corpus, reference_sittings=int(usual > 1)))
        if usual > 2:
            cases.append(replace(corpus, name=corpus.name + TWO_SITTINGS, reference_sittings=2))
    return tuple(cases)


def can_supply(writer: CorpusWriter, references: int) -> bool:
    return len(writer.genuine) >= references + MIN_QUESTIONED


def standard_count(corpus: Corpus) -> int:
    """Twelve references, or the next usual number below that half of the writers can supply."""
    if corpus.reference_sittings:  # as many as those hold
        days = (writer.sittings[: corpus.reference_sittings] for writer in corpus.writers)
        held = sorted(sum(map(len, each)) for each in days)
        return min(held[len(held) // 2], COUNTS[-1])
    for count in reversed(COUNTS):
        if 2 * sum(can_supply(writer, count) for writer in corpus.writers) >= len(corpus.writers):
            return count
    return COUNTS[0]
