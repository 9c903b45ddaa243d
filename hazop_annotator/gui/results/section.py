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
from hazop_annotator.gui.exchange.table_notes import TABLE_NOTES
from hazop_annotator.gui.widgets import STRETCH
from hazop_annotator.progress import Progress
from hazop_annotator.study.exchange.exports import shows_tags
from hazop_annotator.study.results.advice import Advice
from hazop_annotator.tabular import FORMATS

TABLE_FILES = ";;".join(f"{title} (*.{suffix})" for suffix, title in FORMATS.items())
_STEPS = {  # where advice can lead: a button's text, and its command
    "add": ("Add a dataset…", "dataset.add"),
    "tag": ("Tag frames", "workspace.tag"),
    "evaluate": ("Evaluate", "workspace.evaluate"),
    "review": ("Review findings", "workspace.review"),
    "trend": ("See the trend", "results.trend"),
}


class View(NamedTuple):
    """What the page is set to."""

    dataset: str | None
    width: int  # of a figure
    theme: Theme


class StepButton(QPushButton):
    """It leads to where the next step is taken, and shows only while there is one."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.hide()
        self._command = ""
        self.setProperty("primary", True)
        self.clicked.connect(lambda: context.action(self._command).trigger())

    def lead_to(self, place: str) -> None:
        text, self._command = _STEPS[place] if place else ("", "")
        self.setText(text)
        self.setVisible(bool(place))


class Section(QWidget):
    outdated = Signal()  # its own controls have changed
    fills_page = False

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.view: View | None = None  # of what it shows
        self.advice: Advice | None = None  # which it gives in place of a result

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
        self._go = StepButton(context)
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
        self.advice = advice
        self.show()
        self._waiting.hide()
        self.body.setVisible(advice is None)
        self.empty.setVisible(advice is not None)
        for button in self._buttons:
            button.setEnabled(advice is None)
        if advice is not None:
            self.empty.title.setText(advice.title)
            self.empty.advice.setText(advice.text)
            self._go.lead_to(advice.leads_to)

    def export_table(self) -> None:
        def write(path: Path) -> None:
            job = partial(self.context.study.export, self.table)
            start = partial(self.write, path, job, TABLE_NOTES.get(self.table, ""))
            if shows_tags(self.table, path):
                self.context.ask_to_see_all(start, tags=True, errors=False)
            else:
                start()

        dialogs.choose_new_file(self, "Export", TABLE_FILES, f"{self.table}.csv", write)

    def save_as(self, kinds: str, name: str, write: Callable[[Path, Progress], object]) -> None:
        dialogs.choose_new_file(self, "Export", kinds, name, lambda path: self.write(path, write))

    def write(self, path: Path, write: Callable[[Path, Progress], object], note: str = "") -> None:
        def tell(_: object) -> None:
            if note:
                self.context.report(f"Wrote {path}. {note}")
            else:
                self.context.say(f"Wrote {path}")

        self.context.write_out(f"Writing {path.name}", lambda progress: write(path, progress), tell)
