"""Loads the engines while the user is still finding their files."""

from sigapp.engines import ENGINES
from sigapp.gui import workspaces
from sigapp.progress import Progress
lazy from sigapp.demo.pages import letter
lazy from sigapp.demo.synthetic import SyntheticWriter
lazy from sigapp.imaging.reading import locate, read_signature
lazy from sigapp.writer import Writer

_ACTIVITY = "Preparing the engines…"


def warm_up(progress: Progress) -> None:
    """Examine a synthetic signature, which compiles each kernel or loads it from disk."""
    progress(_ACTIVITY, 0, 0)
    hand = SyntheticWriter(0)
    questioned, *references = (read_signature(hand.genuine(index)) for index in range(4))
    writer = Writer(references)
    for engine in ENGINES:
        progress(_ACTIVITY, 0, 0)
        writer.examine(questioned, engine)
    locate(letter([hand.genuine(0)])[0])
    for entry in workspaces.ALL.values():
        progress(_ACTIVITY, 0, 0)
        entry.load()
