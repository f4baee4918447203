"""Signatures written in one go are more alike than any of them is to one of another day."""

from collections import Counter
from collections.abc import Sequence

from sigapp.imaging.ink import Signature

ALLOWANCE = 4.0
"""How much of the evidence against, in log10 odds, another day and pen alone can produce."""

NOTE = (
    "The references are from one page or one day, so they do not show how this writer varies from "
    "day to day. Only a gross difference can then count against a signature; add references from "
    "other days for a firmer result."
)

_NEARLY_ALL = 0.8


def one_sitting(references: Sequence[Signature], questioned: Signature | None = None) -> bool:
    """Whether the references share a page or a date, and the questioned signature does not."""
    counts = Counter(occasion for each in references for occasion in _occasions(each))
    ((occasion, count),) = counts.most_common(1)
    elsewhere = questioned is None or occasion not in _occasions(questioned)
    return elsewhere and count >= max(2, _NEARLY_ALL * len(references))


def _occasions(signature: Signature) -> list[object]:
    page = signature.sha256, signature.page
    return [page, signature.signed_on] if signature.signed_on else [page]
