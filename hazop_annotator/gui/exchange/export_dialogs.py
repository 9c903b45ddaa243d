"""The dialogs that choose what to export, and in which format."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QTreeWidgetItem

from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.widgets import STRETCH, PairList, label, row
from hazop_annotator.study.exchange.exports import ALL, REGION_FORMATS, table_choices
from hazop_annotator.tabular import FORMATS

Export = Callable[[str, Path], object]
_MOST_SHOWN = 14


class _Choice(dialogs.Dialog):
    """A list of names with their descriptions. Accepting it asks where to write."""

    def __init__(
        self, context: Context, title: str, choices: Mapping[str, str], export: Export
    ) -> None:
        super().__init__(context.window, title)
        self.context, self.export = context, export
        self.choices = PairList(fitted_column=0)
        line = self.fontMetrics().height() + 10
        for choice in choices.items():
            QTreeWidgetItem(self.choices, list(choice)).setSizeHint(0, QSize(130, line))
        self.choices.setMinimumWidth(560)
        self.choices.setCurrentIndex(self.choices.model().index(0, 0))
        shown = min(len(choices), _MOST_SHOWN)
        self.choices.setMinimumHeight(line * shown + 4)
        self.choices.itemDoubleClicked.connect(self.accept)
        self.fill(label(title, "heading"), self.choices)

    def ask_where(self, kind: str, suffix: str) -> None:
        name, export = self.choices.current, self.export  # this dialog will be gone by then
        dialogs.choose_new_file(
            self.context.window,
            self.windowTitle(),
            f"{kind} (*{suffix})",
            f"{self.context.study.path.stem} {name}{suffix}",
            lambda path: export(name, path),
        )


class TableDialog(_Choice):
    def __init__(self, context: Context, export: Export) -> None:
        super().__init__(context, "Export table", table_choices(context.study), export)
        self.format = QComboBox(minimumContentsLength=10)
        self.fill(row(label("Format"), self.format, STRETCH))
        self.add_buttons("Export…")
        self.choices.currentItemChanged.connect(self._offer_formats)
        self.format.activated.connect(self._remember_format)
        self.accepted.connect(
            lambda: self.ask_where(self.format.currentText(), f".{self.format.currentData()}")
        )
        self._liked = "csv"
        self._offer_formats()

    def _remember_format(self) -> None:
        self._liked = self.format.currentData()

    def _offer_formats(self) -> None:
        special = {ALL: {"xlsx": FORMATS["xlsx"]}, "checklist": {**FORMATS, "yaml": "YAML"}}
        self.format.clear()
        for suffix, title in special.get(self.choices.current, FORMATS).items():
            self.format.addItem(title, suffix)
        self.format.setCurrentIndex(max(self.format.findData(self._liked), 0))


class RegionsDialog(_Choice):
    def __init__(self, context: Context, export: Export) -> None:
        choices = {name: kind.description for name, kind in REGION_FORMATS.items()}
        super().__init__(context, "Export regions", choices, export)
        self.choices.setFixedHeight(self.choices.minimumHeight())
        advice = "COCO and labelme files can be imported again without loss."
        self.fill(label(advice, "muted", wrap=True))
        self.add_buttons("Export…")
        self.accepted.connect(self._go_on)

    def _go_on(self) -> None:
        suffix = REGION_FORMATS[self.choices.current].suffix
        self.ask_where("COCO" if suffix else "A new folder", suffix)
