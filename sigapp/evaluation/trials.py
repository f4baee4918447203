"""Comparisons of labelled signatures, as columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sigapp.arrays import Bools, Floats, Ints
from sigapp.evaluation.corpus import Kind
from sigapp.flags import Flag

Texts = NDArray[np.str_]

_CASEWORK_WEIGHT = 2


@dataclass(frozen=True, eq=False)
class Trials:
    """One row for each questioned signature. Nothing here depends on a calibration."""

    corpus: Texts
    writer: Texts
    network: Texts  # the held-out network that scored the row; empty for the shipped engine
    across_days: Bools  # whether the genuine signatures are of other sittings than the references
    file: Texts  # within the corpus
    kind: Texts
    references: Ints  # those used, which may be fewer than were drawn
    flags: Texts  # separated by spaces
    measures: Floats

    def __len__(self) -> int:
        return len(self.kind)

    def __getitem__(self, rows: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = ([getattr(part, column.name) for part in parts] for column in fields(cls))
        return cls(*map(np.concatenate, columns))

    def of(self, kind: Kind) -> Bools:
        return np.asarray(self.kind == kind.value)

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(self.corpus.tolist()))

    @property
    def writer_ids(self) -> Ints:
        """From 0, and distinct for writers of one name in different corpora."""
        return np.unique(self.corpus + "/" + self.writer, return_inverse=True)[1]

    @property
    def writer_count(self) -> int:
        return int(self.writer_ids.max(initial=-1)) + 1

    def weights(self, kind: Kind) -> Floats:
        """For the rows of one kind. They sum to 1, and each corpus has an equal share, but for
        those across days, which count for more.

        One with under half the usual number of writers gets less, lest a few people decide a fit.
        """
        rows = self.of(kind)
        _, corpus, sizes = np.unique(self.corpus[rows], return_inverse=True, return_counts=True)
        writers = np.bincount(corpus[np.unique(self.writer_ids[rows], return_index=True)[1]])
        shares = np.minimum(writers, np.median(writers) / 2)
        shares[corpus[self.across_days[rows]]] *= _CASEWORK_WEIGHT
        return np.asarray((shares / shares.sum() / sizes)[corpus])


@dataclass(frozen=True, eq=False)
class Outcomes(Trials):
    """Trials with what the product says of each under some calibration."""

    score: Floats
    log10_lr: Floats
    verdict: Texts


def flags_as_text(flags: Collection[Flag]) -> str:
    return " ".join(sorted(flags))


def flags_from_text(text: str) -> frozenset[Flag]:
    return frozenset(map(Flag, text.split()))
