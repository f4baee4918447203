"""Signatures written in one go are more alike than any of them is to one of another day."""

from collections import Counter
from collections.abc import Sequence

from sigapp.imaging.ink import Signature

_NEARLY_ALL = 0.8
_A_DAY = len("2019-04-30")


def one_sitting(references: Sequence[Signature], questioned: Signature | None = None) -> bool:
    """Whether the references share a page or a date, and the questioned signature does not."""
    counts = Counter(occasion for each in references for occasion in _occasions(each))
    ((occasion, count),) = counts.most_common(1)
    elsewhere = questioned is None or occasion not in _occasions(questioned)
    return elsewhere and count >= max(2, _NEARLY_ALL * len(references))


def days_among(references: Sequence[Signature]) -> int:
    """How many different dates they bear."""
    return len({each.signed_on for each in references} - {None})


def _occasions(signature: Signature) -> list[object]:
    page = signature.sha256, signature.page
    return [page, signature.signed_on] if len(signature.signed_on or "") == _A_DAY else [page]
