"""Networks for the strokes engine that never saw the writers whom they are to score."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sigapp.engines.base import Engine
from sigapp.errors import InputError
lazy from sigapp.engines.strokes.engine import create

ENGINE = "strokes"
"""The one engine that holds weights fitted on real signatures."""


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    engine: Engine[Any]
    writers: frozenset[str]  # each as CORPUS/WRITER


def read_held_out(path: Path) -> tuple[Network, ...]:
    """From `{"networks": [{"file": "a.onnx", "writers": ["cedar/001", ...]}, ...]}`."""
    try:
        entries = json.loads(path.read_bytes())["networks"]
        listed = [(path.parent / entry["file"], frozenset(entry["writers"])) for entry in entries]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a list of networks with a file and writers.") from error
    networks: list[Network] = []
    for file, writers in listed:
        if not file.is_file():
            raise InputError(f"{path} names {file}, and there is no such file.")
        if twice := [name for network in networks for name in writers & network.writers]:
            raise InputError(f"{path} gives {min(twice)} to two networks.")
        networks.append(Network(f"{len(networks) + 1} {file.name}", create(weights=file), writers))
    return tuple(networks)
