"""Array types, and the decorator for compiled loops."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
lazy import numba

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Arrays = dict[str, NDArray[Any]]
"""Named numeric arrays: the form in which anything derived is cached, never a pickle."""


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop to run without the GIL, and keep the result on disk for later runs."""
    # Sums may be reordered, but infinities keep their meaning.
    fastmath = {"reassoc", "contract", "arcp", "nsz"}
    options = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package nor the home folder is writable
        return cast(Function, numba.njit(**options)(function))
