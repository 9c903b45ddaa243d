"""The small parts that every view is built from. Text given to them is never taken as markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

import qtawesome
from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QIcon
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSlider,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from hazop_annotator.gui.layouts import panel

Role = Literal["", "title", "heading", "section", "muted", "good", "warning", "danger"]
Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom
STRETCH = None  # among the items of a row or a column
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Icons read these whenever they are painted, so a new theme changes them in place.
ICON_INK, FAINT_ICON_INK = QColor("black"), QColor("grey")
_EDITED = {
    QLineEdit: "textChanged",
    QComboBox: "currentIndexChanged",
    QCheckBox: "toggled",
    QAbstractSpinBox: "valueChanged",
    QSlider: "valueChanged",
    QListWidget: "itemChanged",
}


def icon(name: str, colour: str | None = None) -> QIcon:
    """A Material Design icon, or "off|on" for a switch. Without a colour it follows the theme."""
    off, _, on = name.partition("|")
    return qtawesome.icon(
        f"mdi6.{off}",
        on=f"mdi6.{on or off}",
        color=colour or ICON_INK,
        color_disabled=FAINT_ICON_INK,
    )


def label(text: str = "", role: Role = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def set_text(shown: QLabel, text: str, role: Role = "") -> None:
    shown.setText(text)
    if role != shown.property("role"):
        shown.setProperty("role", role)
        shown.style().polish(shown)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so this always is."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def no_mnemonic(text: str) -> str:
    """For buttons, menus and tabs, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, on_click: Callable[[], object], icon_name: str = "", *, primary: bool = False
) -> QPushButton:
    made = QPushButton(no_mnemonic(text))
    if icon_name and not primary:  # the theme's icon colour would not show on the accent
        made.setIcon(icon(icon_name))
    made.setProperty("primary", primary)
    made.clicked.connect(lambda: on_click())
    return made


def tool_button(action: QAction, *, with_text: bool = False) -> QToolButton:
    """A flat button for a command. It never takes the keyboard focus."""
    made = QToolButton(autoRaise=True)
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setDefaultAction(action)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def timer(
    parent: QObject, milliseconds: int, action: Callable[[], object], *, repeats: bool = False
) -> QTimer:
    """It has yet to be started."""
    made = QTimer(parent, interval=milliseconds, singleShot=not repeats)
    made.timeout.connect(action)
    return made


def row(*items: Item, spacing: int = 8, margin: Margin = 0, growing: Item = None) -> QHBoxLayout:
    """`growing` is the item that takes the spare room."""
    return _filled(QHBoxLayout(), items, spacing, margin, growing)


def column(*items: Item, spacing: int = 8, margin: Margin = 0, growing: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin, growing)


def combo(choices: Iterable[str]) -> QComboBox:
    """Of a mapping, each text's value is its `currentData`."""
    made = QComboBox()
    for text in choices:
        made.addItem(text, choices[text] if isinstance(choices, Mapping) else text)
    return made


def on_edit(then: Callable[[], object], *controls: QWidget) -> None:
    """Call `then` whenever the text, the number or the choice in one of the controls changes."""
    for control in controls:
        signal = next(name for kind, name in _EDITED.items() if isinstance(control, kind))
        getattr(control, signal).connect(lambda *_: then())


def card(*items: Item, margin: int = 14) -> QFrame:
    """A raised panel with its items in a column."""
    return panel(column(*items, margin=margin), "card")


class PairList(QTreeWidget):
    """A flat list with two texts in each row, of which one column is as wide as its contents."""

    def __init__(self, fitted_column: int) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.header().setSectionResizeMode(fitted_column, QHeaderView.ResizeMode.ResizeToContents)
        if fitted_column == 1:
            self.header().setStretchLastSection(False)
            self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    @property
    def current(self) -> str:
        """The first text of the current row."""
        return self.currentIndex().siblingAtColumn(0).data() or ""


class EmptyState(QWidget):
    """What a view shows while it has nothing: why, and what to do next."""

    def __init__(self, icon_name: str, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        picture = QToolButton()
        picture.setObjectName("picture")
        picture.setIconSize(QSize(48, 48))
        picture.setIcon(icon(icon_name))
        picture.setEnabled(False)
        self.title = label(title, "heading")
        self.advice = label(advice, "muted", wrap=True)
        self.advice.setMaximumWidth(460)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        advice_row = row(STRETCH, self.advice, STRETCH)
        advice_row.setStretch(1, 100)
        parts = (row(STRETCH, picture, STRETCH), self.title, advice_row)
        self.setLayout(column(STRETCH, *parts, row(STRETCH, *buttons, STRETCH), STRETCH, margin=16))


def add_items(box: QBoxLayout, items: Iterable[Item], growing: Item) -> None:
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is growing))
        else:
            box.addWidget(item, int(item is growing))


def _filled(box: Box, items: Iterable[Item], spacing: int, margin: Margin, growing: Item) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    add_items(box, items, growing)
    return box
