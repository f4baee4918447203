"""Array types, and the decorator for compiled loops."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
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
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package nor the home folder is writable
        return cast(Function, numba.njit(**options)(function))
    _bring_compiled(function, Path(compiled.stats.cache_path))
    return cast(Function, compiled)


def _bring_compiled(function: Callable[..., Any], cache: Path) -> None:
    """numba overlooks what the installation compiled if this user may not write beside it."""
    source = Path(function.__code__.co_filename)
    installed, name = source.with_name("__pycache__"), f"{source.stem}.{function.__name__}-*"
    if cache == installed:
        return
    with suppress(OSError):
        for index in installed.glob(f"{name}.nbi"):
            own = cache / index.name
            if not own.exists() or own.stat().st_mtime < index.stat().st_mtime:
                for file in (*installed.glob(f"{index.stem}.*.nbc"), index):
                    file.copy(cache / f"{os.getpid()}.part").replace(cache / file.name)
