"""The sections that show a figure."""

from PySide6.QtWidgets import QComboBox, QLineEdit

from hazop_annotator.analysis.coverage.statuses import covered_hids
from hazop_annotator.checklist.search import search
from hazop_annotator.figures import catalogue, files
from hazop_annotator.figures.drawing import Drawing
from hazop_annotator.figures.palette import LIGHT
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.figure_view import FigureView, Recording
from hazop_annotator.gui.results.opening import open_link
from hazop_annotator.gui.results.section import Advice, Card, View, next_step

_FIGURE_FILES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
_ALL, _COVERED, _MISSING = _KINDS = ("All entries", "Covered", "Missing")


class FigureCard(Card):
    """The figure and the table of one name."""

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, catalogue.offered(context.study)[name].title, name)
        self.figure = FigureView()
        self.figure.opened.connect(lambda link: open_link(context, link))
        self.fill(self.figure, margin=0)  # it has its own
        self.add_export("Figure…", "image-outline", self.export_figure)

    def compute(self, view: View) -> Recording | Advice:
        drawing = self._draw(view)
        return self.why_empty(view) if drawing.is_empty else Recording(drawing)

    def present(self, result: Recording | Advice) -> None:
        if isinstance(result, Recording):
            self.figure.show_recording(result)
        self.advise(result if isinstance(result, Advice) else None)

    def why_empty(self, view: View) -> Advice:
        return next_step(self.context, view)

    def entries(self, view: View) -> frozenset[int] | None:
        return None

    def export_figure(self) -> None:
        """As it is filtered now, but for paper: light, and of the usual width."""
        view = View(self.view and self.view.dataset, catalogue.DEFAULT_WIDTH, LIGHT)
        self.save_as(
            _FIGURE_FILES,
            f"{self.table}.png",
            lambda path, _: files.save(self._draw(view), path, self.context.study.path),
        )

    def _draw(self, view: View) -> Drawing:
        return catalogue.draw(
            self.context.study,
            self.table,
            theme=view.theme,
            width=view.width,
            dataset=view.dataset,
            hids=self.entries(view),
        )


class FilteredFigureCard(FigureCard):
    """A figure of entries, with controls that narrow them down."""

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, name)
        self.search = QLineEdit(placeholderText="Filter entries", clearButtonEnabled=True)
        self.search.setMaximumWidth(220)
        self.location, self.kind = QComboBox(), QComboBox()
        self._list_locations(frozenset({"checklist"}))
        context.changed.connect(self._list_locations)
        self.kind.addItems(_KINDS)
        self._filter: tuple[str, str | None, str] = ("", None, _ALL)
        self.search.textChanged.connect(self._read_controls)
        self.controls.addWidget(self.search)
        for box in (self.location, self.kind) if name == "coverage" else (self.location,):
            box.currentIndexChanged.connect(self._read_controls)
            self.controls.addWidget(box)

    def why_empty(self, view: View) -> Advice:
        if self.context.study.datasets and self.entries(view) is not None:
            return Advice("No entry matches", "Change or clear the filter.")
        return super().why_empty(view)

    def entries(self, view: View) -> frozenset[int] | None:
        text, location, kind = self._filter
        if not text and location is None and kind == _ALL:
            return None
        study = self.context.study
        covered = covered_hids(study.store, view.dataset)
        return frozenset(
            entry.hid
            for entry in search(study.checklist, text)
            if location in (None, entry.location)
            and kind in (_ALL, _COVERED if entry.hid in covered else _MISSING)
        )

    def _list_locations(self, topics: frozenset[str]) -> None:
        if "checklist" in topics:
            self.location.clear()
            self.location.addItems(["All locations", *self.context.study.checklist.locations])

    def _read_controls(self) -> None:
        location = self.location.currentText() if self.location.currentIndex() > 0 else None
        self._filter = (self.search.text().strip(), location, self.kind.currentText())
        self.outdated.emit()
