"""A pyqtgraph plot in the theme's colours."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from sigapp.gui.theme import theme
from sigapp.gui.widgets.basic import column
from sigapp.gui.widgets.files import export_picture

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")


class Plot(QWidget):
    """Draw on `item`, a PlotItem. The axes follow the theme; redraw data on `theme.changed`."""

    def __init__(self, name: str, x_label: str = "", y_label: str = "") -> None:
        super().__init__()
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAccessibleName(name)
        self.view.setAcceptDrops(False)
        self.item = self.view.getPlotItem()
        self.item.hideButtons()
        for side, text in (("bottom", x_label), ("left", y_label)):
            self.item.getAxis(side).enableAutoSIPrefix(False)
            if text:
                self.item.setLabel(side, text)
        self.setAccessibleName(name)
        self.setLayout(column(self.view))
        theme.changed.connect(self._restyle)
        self._restyle()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Fit to View", lambda: self.item.autoRange())
        menu.addAction("Export as Picture…", lambda: export_picture(self, self.accessibleName()))
        menu.popup(event.globalPos())

    def _restyle(self) -> None:
        colours = theme.colours
        self.view.setBackground(colours.panel)
        for side in ("left", "bottom", "right", "top"):
            self.item.getAxis(side).setPen(colours.disabled)
            self.item.getAxis(side).setTextPen(colours.muted)
        if self.item.legend is not None:
            self.item.legend.setLabelTextColor(colours.text)
