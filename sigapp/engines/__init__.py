"""Ink -> writer model -> score and the evidence behind it."""

from functools import cache
from importlib import import_module
from typing import Any

from sigapp.errors import InputError
lazy from sigapp.engines.base import Engine

ENGINES = ("strokes", "radon-hmm", "gmm")
DEFAULT_ENGINE = ENGINES[0]


@cache
def get_engine(name: str) -> Engine[Any]:
    """The engine with its default settings. Each folder's `engine.py` provides `create`."""
    if name not in ENGINES:
        raise InputError(f"There is no engine '{name}'; choose from {', '.join(ENGINES)}.")
    module = import_module(f"sigapp.engines.{name.replace('-', '_')}.engine")
    engine: Engine[Any] = module.create()
    return engine
