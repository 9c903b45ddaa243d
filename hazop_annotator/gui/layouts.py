"""Containers that hold other widgets."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QWidget,
)


def panel(layout: QLayout, name: str = "") -> QFrame:
    """The layout as a widget. The style sheet knows it by its name."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def form(fields: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    made = QFormLayout()
    for title, field in fields.items():
        made.addRow(title, field)
    return made


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def splitter(first: QWidget, second: QWidget, sizes: list[int]) -> QSplitter:
    made = QSplitter(childrenCollapsible=False, handleWidth=1)
    made.addWidget(first)
    made.addWidget(second)
    made.setSizes(sizes)
    return made


class Scroller(QScrollArea):
    """It has no frame, and scrolls only up and down."""

    def __init__(self, page: QWidget | None = None) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if page is not None:
            self.setWidget(page)
