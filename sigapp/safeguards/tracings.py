"""Tells a tracing of a reference from the writer's own closest repeats.

The limits lie just beyond the closest that any two signatures of the research corpora come.
"""

from collections.abc import Callable

import numpy as np

# By the number of references: with few of them, little is known of how closely this writer repeats.
_WIDEST_GAPS = (1, 4, 5, 8, 12), (0.55, 0.6, 0.66, 0.85, 0.9)
_LOOSEST_LEADS = (2, 3, 5, 8, 12), (-0.27, -0.14, 0.15, 0.33, 0.45)

_PLAINLY_CLOSER, _CLOSER = 0.6, 0.85  # shares of the gap at which the writer was seen to repeat
_WIDEST_GAP, _WIDEST_REPEAT = 1.15, 1.8


def is_tracing(gap: float, repeat: float, references: int, lead: Callable[[], float]) -> bool:
    """`gap` is to the nearest reference, and `repeat` the least gap that is otherwise known.

    A fresh signature is like one reference here and another there. An unsteady tracing is like the
    same one all along, which is that reference's `lead`.
    """
    if gap < min(_PLAINLY_CLOSER * repeat, np.interp(references, *_WIDEST_GAPS)):
        return True
    share = gap / min(repeat, _WIDEST_REPEAT)
    if references < 2 or gap > _WIDEST_GAP or share > _CLOSER:
        return False
    return bool((gap + share) / 2 - lead() < np.interp(references, *_LOOSEST_LEADS))
