"""A part of a results page, which is worked out in the background and then shown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from hazop_annotator.figures.figure import MARGIN
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui import dialogs, widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.widgets import STRETCH
from hazop_annotator.progress import Progress
from hazop_annotator.study.results.advice import Advice
from hazop_annotator.tabular import FORMATS

TABLE_FILES = ";;".join(f"{title} (*.{suffix})" for suffix, title in FORMATS.items())
_WORKSPACES = {"tag": "Tag frames", "evaluate": "Evaluate", "review": "Review"}


class View(NamedTuple):
    """What the page is set to."""

    dataset: str | None
    width: int  # of a figure
    theme: Theme


class Section(QWidget):
    outdated = Signal()  # its own controls have changed
    fills_page = False

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.view: View | None = None  # of what it shows

    @property
    def is_complete(self) -> bool:
        """Whether it shows all of what it was last given."""
        return True

    def job(self, view: View) -> Callable[[], Any]:
        """Read the controls, and give what is to run in the background."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        raise NotImplementedError


class Card(Section):
    """A section with a title, buttons to export it, and advice while it is empty."""

    def __init__(self, context: Context, title: str, table: str = "") -> None:
        super().__init__(context)
        self.table = table
        self.body = QWidget(visible=False)
        self.controls, self.tools = widgets.row(), widgets.row()
        self._workspace = ""
        self._go = widgets.button("", lambda: context.show_workspace(self._workspace), primary=True)
        self.empty = widgets.EmptyState("chart-box-outline", "", "", self._go)
        self.empty.hide()
        self._waiting = widgets.label("Working it out…", "muted")
        self._buttons: list[QPushButton] = []
        if table:
            self.add_export("Table…", "table-arrow-down", self.export_table)
        heading = widgets.label(title, "heading")
        header = widgets.row(heading, self.controls, STRETCH, self.tools, spacing=18)
        header.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, 0)
        self._waiting.setMargin(MARGIN)
        inside = widgets.column(header, self._waiting, self.body, self.empty, spacing=0)
        inside.setStretch(2, 1)
        inside.setStretch(3, 1)
        self.setLayout(widgets.column(widgets.card(inside, margin=2)))

    def fill(self, *items: QWidget | QLayout | None, margin: int = MARGIN) -> None:
        self.body.setLayout(widgets.column(*items, margin=margin))

    def add_export(self, text: str, icon_name: str, on_click: Callable[[], object]) -> None:
        self._buttons.append(widgets.button(text, on_click, icon_name))
        self._buttons[-1].setEnabled(False)
        self.tools.insertWidget(0, self._buttons[-1])

    def advise(self, advice: Advice | None) -> None:
        """Show the advice in place of the body, or with None the body."""
        self._waiting.hide()
        self.body.setVisible(advice is None)
        self.empty.setVisible(advice is not None)
        for button in self._buttons:
            button.setEnabled(advice is None)
        if advice is not None:
            self.empty.title.setText(advice.title)
            self.empty.advice.setText(advice.text)
            self._workspace = advice.workspace
            self._go.setText(_WORKSPACES.get(advice.workspace, ""))
            self._go.setVisible(bool(advice.workspace))

    def export_table(self) -> None:
        write = partial(self.context.study.export, self.table)
        self.save_as(TABLE_FILES, f"{self.table}.csv", write)

    def save_as(self, kinds: str, name: str, write: Callable[[Path, Progress], object]) -> None:
        dialogs.choose_new_file(self, "Export", kinds, name, lambda path: self.write(path, write))

    def write(self, path: Path, write: Callable[[Path, Progress], object]) -> None:
        self.context.with_progress(
            f"Writing {path.name}",
            lambda progress: write(path, progress),
            lambda _: self.context.say(f"Wrote {path}"),
        )
