"""Light and dark colours, and the icons that follow them."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from sigapp.assets import resource


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Colours:
    """Hex colours. Blue against orange is safe for the colour-blind; add a word or a shape."""

    window: str
    panel: str
    canvas: str  # behind pictures
    hover: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    selection: str
    genuine: str
    forged: str
    inconclusive: str
    warning: str
    warning_fill: str
    series: tuple[str, ...]  # for the lines of a plot


LIGHT = Colours(
    window="#f3f4f6",
    panel="#ffffff",
    canvas="#e3e6ea",
    hover="#e7eaee",
    border="#d3d7de",
    text="#1b1f27",
    muted="#5a6372",
    disabled="#a2a9b4",
    accent="#2458b8",
    on_accent="#ffffff",
    selection="#dce7fa",
    genuine="#0b66ad",
    forged="#bd4b00",
    inconclusive="#5f6774",
    warning="#875a00",
    warning_fill="#fdf2d8",
    series=("#0072b2", "#d55e00", "#009e73", "#b8609a", "#b98000", "#5f6774"),
)
DARK = Colours(
    window="#1b1d22",
    panel="#24272e",
    canvas="#131519",
    hover="#31353e",
    border="#3a3f49",
    text="#e7e9ed",
    muted="#a0a8b5",
    disabled="#636a76",
    accent="#7fadf7",
    on_accent="#0e1726",
    selection="#2a3c5c",
    genuine="#62b8f0",
    forged="#f79a52",
    inconclusive="#aab1bd",
    warning="#f0c565",
    warning_fill="#3b321b",
    series=("#56b4e9", "#f79a52", "#35c79c", "#e09ac4", "#f0e442", "#aab1bd"),
)


class Theme(QObject):
    """Connect `changed` to a widget's method to redraw whatever it has coloured itself."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self._appearance: Appearance | None = None

    def apply(self, appearance: Appearance = Appearance.SYSTEM) -> None:
        if appearance == self._appearance:
            return
        if self._appearance is None:
            QApplication.setStyle("Fusion")
            QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self._appearance = appearance
        self._restyle()

    def _restyle(self) -> None:
        dark = self._appearance == Appearance.DARK
        if self._appearance == Appearance.SYSTEM:
            dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if dark else LIGHT
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(self.colours))
        sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
        folder = resource("icons").as_posix()
        application.setStyleSheet(sheet.substitute(asdict(self.colours), icons=folder))
        for widget in application.allWidgets():
            for target in (widget, *widget.actions()):
                if isinstance(target, QAbstractButton | QAction) and target.property("glyph"):
                    set_icon(target, target.property("glyph"))
        self.changed.emit()


theme = Theme()


def set_icon(target: QAbstractButton | QAction, name: str) -> None:
    """Show `resources/icons/NAME.svg` in the colour of the text, whichever the theme."""
    target.setProperty("glyph", name)
    primary = target.property("role") == "primary"
    target.setIcon(icon(name, theme.colours.on_accent if primary else theme.colours.text))


@cache
def icon(name: str, colour: str) -> QIcon:
    drawing = resource("icons", f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))
    result = QIcon()
    for size in (18, 36, 112):
        result.addPixmap(_render(renderer, size, 1))
    result.addPixmap(_render(renderer, 36, 0.35), QIcon.Mode.Disabled)
    result.addPixmap(result.pixmap(36), QIcon.Mode.Selected)
    return result


def _render(renderer: QSvgRenderer, size: int, opacity: float) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setOpacity(opacity)
        renderer.render(painter)
    return pixmap


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.panel), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for part, colour in {
        **dict.fromkeys(texts, colours.text),
        **dict.fromkeys((role.Base, role.Button, role.ToolTipBase), colours.panel),
        **dict.fromkeys((role.Highlight, role.Accent, role.Link), colours.accent),
        role.AlternateBase: colours.window,
        role.HighlightedText: colours.on_accent,
        role.PlaceholderText: colours.muted,
    }.items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(colours.disabled))
    return palette
