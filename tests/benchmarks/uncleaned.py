"""`sigapp evaluate` with nothing removed but the paper, to show what the cleaning is worth.

python -m tests.benchmarks.uncleaned $CORPORA [the options of `sigapp evaluate`, except --trials]
"""

import sys
from unittest.mock import patch

from sigapp.cli import main
from sigapp.imaging.lifting import lift
from sigapp.imaging.lifting.cleaning import Cleaned

if __name__ == "__main__":
    with (
        patch.object(lift, "clean", lambda strokes, *_: Cleaned(strokes)),
        patch.object(lift, "_remove_strays", lambda state: state),
    ):
        main(["evaluate", *sys.argv[1:]])
