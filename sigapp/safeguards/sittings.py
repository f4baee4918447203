"""Signatures written in one go are more alike than any of them is to one of another day."""

from collections import Counter
from collections.abc import Sequence

from sigapp.imaging.ink import Signature

ALLOWANCE = 3.5
"""How much of the evidence against, in log10 odds, another day and pen alone can produce."""

NOTE = (
    "The references are from one page, so they do not show how this writer varies from day to "
    "day. Only a gross difference can then count against a signature; add references from other "
    "days for a firmer result."
)

_NEARLY_ALL = 0.8


def one_sitting(references: Sequence[Signature], questioned: Signature | None = None) -> bool:
    """Whether the references share a page, and the questioned signature is not on it."""
    ((page, count),) = Counter((each.sha256, each.page) for each in references).most_common(1)
    elsewhere = questioned is None or (questioned.sha256, questioned.page) != page
    return elsewhere and count >= max(2, _NEARLY_ALL * len(references))
