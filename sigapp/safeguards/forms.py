"""Groups a writer's references into the forms of their signature, and finds those in none."""

import numpy as np

from sigapp.arrays import Floats
from sigapp.safeguards.likeness import CLOSE

_WIDER = 1.33  # times the usual distance to the nearest other reference
_FURTHEST = 0.84  # however much a writer varies
_STRANGERS = 0.78  # when even the nearest is this far, nothing shows that they are one signature


def limit_of(distances: Floats) -> float:
    """The mean distance up to which references are of one form. The diagonal holds NaN."""
    usual = float(np.median(np.nanmin(distances, axis=1)))
    return _STRANGERS if usual > _STRANGERS else float(np.clip(_WIDER * usual, CLOSE, _FURTHEST))


def group(distances: Floats) -> list[list[int]]:
    """By average linkage, largest first. One reference alone is no form, unless it is the only."""
    if len(distances) == 1:
        return [[0]]
    limit, between = limit_of(distances), np.nan_to_num(distances, nan=np.inf)
    groups = [[index] for index in range(len(distances))]
    while between.min() <= limit:
        kept, merged = sorted(map(int, np.unravel_index(between.argmin(), between.shape)))
        sizes = len(groups[kept]), len(groups[merged])
        between[kept] = between[:, kept] = np.average(between[[kept, merged]], 0, sizes)
        between[merged] = between[:, merged] = np.inf
        groups[kept], groups[merged] = groups[kept] + groups[merged], []
    forms = sorted((sorted(each) for each in groups if len(each) > 1), key=len, reverse=True)
    # A few unlike signatures may pair off by chance: a lesser form must be plainly one.
    is_most = bool(forms) and 2 * len(forms[0]) > len(distances)
    return [
        form
        for form in forms
        if (is_most and form is forms[0]) or np.nanmean(distances[np.ix_(form, form)]) < _STRANGERS
    ]
