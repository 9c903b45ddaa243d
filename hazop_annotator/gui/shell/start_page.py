"""The first thing that a user sees: the ways into a study."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QToolButton, QTreeWidgetItem, QWidget

from hazop_annotator.gui.commands import ActionTable
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.preferences import recent_studies
from hazop_annotator.gui.widgets import STRETCH, PairList, column, label, row, tooltip
from hazop_annotator.locations import shipped

_WIDTH = 780
_WAYS_IN = {
    "open.dataset": (
        "Open a dataset",
        "KITTI, Middlebury, Sintel, Freiburg, ETH3D and more, or your own rig's folders.",
    ),
    "open.study": ("Open a study", "Go on with your own work, or with a colleague's .hazop file."),
    "open.demo": ("Try the demo", "Rendered scenes, two simulated analysts and real results."),
}


class StartPage(QWidget):
    study_chosen = Signal(object)

    def __init__(self, actions: ActionTable) -> None:
        super().__init__()
        logo = QLabel(pixmap=QIcon(str(shipped("resources", "icon.svg"))).pixmap(56, 56))
        heading = column(
            label("HAZOP Annotator", "title"),
            label("Is your test set hard enough? Tag its hazards, and find out.", "muted"),
            spacing=2,
        )
        self.tiles = {name: _tile(actions.action(name), *text) for name, text in _WAYS_IN.items()}
        self._recent_title = label("Recent studies", "section")
        self.recent = PairList(fitted_column=0)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setStyleSheet(
            "QTreeView { border-radius: 8px; padding: 5px; } QTreeView::item { padding: 6px; }"
        )
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        self.recent.itemClicked.connect(self._choose)
        self.recent.itemActivated.connect(self._choose)
        hint = label(
            "You can also drop a dataset's folder, a recording or a study on this window.", "muted"
        )
        top, ways = row(logo, heading, STRETCH, spacing=16), row(*self.tiles.values(), spacing=14)
        middle = panel(column(top, ways, column(self._recent_title, self.recent), hint, spacing=24))
        middle.setFixedWidth(_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, margin=16))

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        paths = recent_studies()
        for path in paths:
            item = QTreeWidgetItem(self.recent, [path.stem, str(path.parent)])
            item.setData(0, Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(1, tooltip(str(path)))
            item.setForeground(1, self.palette().placeholderText())
        self.recent.setFixedHeight(len(paths) * max(self.recent.sizeHintForRow(0), 0) + 14)
        self.recent.setVisible(bool(paths))
        self._recent_title.setVisible(bool(paths))

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.study_chosen.emit(Path(item.data(0, Qt.ItemDataRole.UserRole)))


def _tile(action: QAction, title: str, text: str) -> QPushButton:
    picture = QToolButton()
    picture.setObjectName("picture")
    picture.setIconSize(QSize(28, 28))
    picture.setIcon(action.icon())
    picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    tile = QPushButton(autoDefault=True)
    tile.setObjectName("tile")
    tile.setAccessibleName(title)
    tile.setFixedHeight(144)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    words = label(title, "heading"), label(text, "muted", wrap=True)
    tile.setLayout(column(row(picture, STRETCH), *words, STRETCH, spacing=6, margin=16))
    tile.clicked.connect(action.trigger)
    return tile
