"""The tool bar above a page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QSlider, QWidget

from sigapp.gui.picker.page_view import PageView, Tool
from sigapp.gui.widgets.basic import ElidedLabel, action, label, named, row, tool_button

_BRUSH_HINT = "Blue is the ink that will be compared. The original file is never altered."
_TOOLS = {
    Tool.SELECT: ("Select", "select", "V", "Click a dashed box or drag a handle. " + _BRUSH_HINT),
    Tool.BOX: ("Draw a Box", "box", "B", "Drag a box around the signature."),
    Tool.ERASE: ("Erase Ink", "erase", "E", "Brush over foreign marks. " + _BRUSH_HINT),
    Tool.RESTORE: ("Restore Ink", "restore", "R", "Brush over lost strokes. " + _BRUSH_HINT),
}


class PageTools(QWidget):
    def __init__(
        self, view: PageView, travel: Callable[[int], None], browse: Callable[[int], None]
    ) -> None:
        """`travel` steps through the undo history, and `browse` through the signatures found."""
        super().__init__()
        self._view = view
        self.hint = ElidedLabel("muted")
        self.found = label(role="muted")
        self.tools = {
            tool: action(self, text, partial(self.use, tool), icon, key)
            for tool, (text, icon, key, _) in _TOOLS.items()
        }
        group = QActionGroup(self)
        for choice in self.tools.values():
            choice.setCheckable(True)
            group.addAction(choice)
        keys = QKeySequence.StandardKey
        self.undo = action(self, "&Undo", partial(travel, -1), "undo", keys.Undo)
        self.redo = action(self, "&Redo", partial(travel, 1), "redo", keys.Redo)
        self.previous = action(self, "Previous Signature", partial(browse, -1), "previous", "P")
        self.next = action(self, "Next Signature", partial(browse, 1), "next", "N")
        self._brush = named(QSlider(Qt.Orientation.Horizontal), "Brush size")
        self._brush.setToolTip("Brush size")
        self._brush.setRange(2, 40)
        self._brush.setValue(view.brush_radius)
        self._brush.setFixedWidth(80)
        self._brush.valueChanged.connect(partial(setattr, view, "brush_radius"))
        zooms = (
            action(self, "Zoom to the Signature", view.frame_box, "zoom-in", "Z"),
            action(self, "Whole Page", view.refit, "fit", "F"),
        )
        self.setLayout(
            row(
                *map(tool_button, self.tools.values()),
                self._brush,
                *map(tool_button, (self.undo, self.redo, *zooms)),
                None,
                self.found,
                *map(tool_button, (self.previous, self.next)),
                spacing=4,
            )
        )
        self.use(Tool.SELECT)

    def use(self, tool: Tool) -> None:
        self.tools[tool].setChecked(True)
        self.hint.setText(_TOOLS[tool][3])
        self._view.tool = tool
        self._brush.setEnabled(self._view.brushing)
        if self._view.brushing and self._view.fitted:
            self._view.frame_box()  # no one can brush a stroke with the whole page in view
        self._view.viewport().update()
