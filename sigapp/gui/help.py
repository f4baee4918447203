"""The Help menu's pages."""

from PySide6.QtWidgets import QWidget

from sigapp import __version__
from sigapp.gui.widgets.basic import form, label, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.verdict.scale import CAVEATS, PROPOSITIONS, VERBAL_SCALE, odds

_KEYS = {
    "Anywhere": {
        "Ctrl+0 to 5": "Choose a workspace",
        "Ctrl+O": "Open scans",
        "Ctrl+V": "Paste a picture or files",
        "Ctrl+N": "New writer",
        "Ctrl+F": "Search the writers",
        "F9": "Show or hide the writers",
        "Ctrl+Tab": "Next tab",
        "Ctrl+R": "Save the report",
        "+ - 0": "Zoom a picture; fit it",
        "Arrows": "Pan a picture",
    },
    "On a page": {
        "V, B": "Select; draw a box",
        "E, R": "Erase; restore ink",
        "N, P": "Next; previous signature",
        "Ctrl+arrows": "Move the box",
        "Shift+arrows": "Resize the box",
        "Z, F": "Zoom to the box; whole page",
        "Ctrl+Z": "Undo",
        "Enter": "Examine",
        "Ctrl+I": "Whose is it?",
    },
    "On a result": {
        "N": "Next unusual stroke",
        "S, O": "Side by side; overlay",
        "N, P": "Next; previous reference",
        "K": "Blink",
        "M": "Ruler",
        "Space, arrows, Space": "Draw on a scan",
        "PgUp, PgDown": "Another scan to draw on",
        "[, ]": "Previous; next retina",
        "Enter": "Open from Batch or History",
    },
    "In the queue": {
        "P, R, F": "Pay; return; refer",
        "1 to 9": "Decide with that reason",
        "Ctrl+Z": "Undo the decision",
    },
}


def show_keys(parent: QWidget) -> None:
    columns = []
    for title, keys in _KEYS.items():
        columns.append(form(*((key, label(effect, "muted")) for key, effect in keys.items())))
        columns[-1].insertRow(0, label(title, "heading"))
    Dialog(parent, "Keyboard Shortcuts", row(*columns, spacing=28)).open()


def show_reading_guide(parent: QWidget) -> None:
    steps = "; ".join(f"{words} from {odds(start)}" for start, words in VERBAL_SCALE[1:])
    Dialog(
        parent,
        "How to Read a Result",
        label("The likelihood ratio weighs two propositions", "heading"),
        label("\n".join(f"{n}.  {text}" for n, text in enumerate(PROPOSITIONS, start=1))),
        label(
            "A ratio of 100 to 1 means that a score like this one is 100 times as likely under the "
            f"first as under the second. Support is {steps}; and the same the other way round.",
            wrap=True,
        ),
        label("Its limits", "heading"),
        *(label(caveat, wrap=True) for caveat in CAVEATS),
        width=560,
    ).open()


def show_about(parent: QWidget) -> None:
    Dialog(
        parent,
        "About sigapp",
        label(f"sigapp {__version__}", "title"),
        label(
            "A workbench for off-line signature verification. It makes no network connection: "
            "scans, models and results stay in the library file.",
            wrap=True,
        ),
        label("Built with Qt and PySide6, used under the LGPL.", "muted"),
    ).open()
