"""Above the image: the dataset, the place in it, the filters and the layers."""

from functools import partial

from PySide6.QtWidgets import QFrame, QMenu

from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.filters import Filters
from hazop_annotator.gui.viewer import FrameView
from hazop_annotator.gui.viewer.controls import LayerBar, fill_names, menu_button, name_box
from hazop_annotator.gui.viewer.text_line import Line
from hazop_annotator.gui.widgets import row
from hazop_annotator.study.tagging.browsing import IN_ORDER


class TopBar(QFrame):
    def __init__(
        self, context: Context, browser: Browser, view: FrameView, filters: Filters
    ) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._study, self._browser = context.study, browser
        self.datasets = name_box("Dataset", 14)
        self.datasets.textActivated.connect(browser.open)
        self.layers = LayerBar(context, view)
        self.layers.algorithms.textActivated.connect(browser.set_algorithm)
        self.place = Line(context)
        self.place.setMinimumWidth(90)
        filter_menu, sort_menu = QMenu(self), QMenu(self)
        filter_menu.aboutToShow.connect(partial(filters.fill_filter_menu, filter_menu))
        sort_menu.aboutToShow.connect(partial(filters.fill_sort_menu, sort_menu))
        self.filter_button = menu_button("filter-outline", "Filter the frames", filter_menu)
        self.sort_button = menu_button("sort", "Sort the frames", sort_menu)
        moves = ("view.grid", "frame.previous", "frame.play", "frame.next")
        line = row(
            self.datasets,
            row(self.filter_button, self.sort_button, *map(context.button, moves), spacing=0),
            self.place,
            self.layers,
            margin=(8, 4, 8, 4),
        )
        self.setLayout(line)
        browser.listed.connect(self.list_names)
        browser.algorithm_changed.connect(self.list_names)
        browser.moved.connect(self._show_place)
        browser.marked.connect(self._show_place)

    def list_names(self) -> None:
        study = self._study
        self.setEnabled(bool(self._browser.dataset))
        fill_names(self.datasets, [each.name for each in study.all_datasets], self._browser.dataset)
        self.layers.list_algorithms(study.algorithm_names, self._browser.algorithm)

    def _show_place(self) -> None:
        browser = self._browser
        if browser.frame is None:
            self.place.say()
            return
        pieces = [(f"{browser.place + 1:,} of {len(browser.rows):,}", "muted")]
        if browser.selection:
            pieces.append((f"{len(browser.selection):,} selected", "accent"))
        pieces.append((browser.frame, "text"))
        if grade := browser.grades.get(browser.frame_key):
            pieces.append((f"bin {grade.bin}, {grade.difficulty:.1f}%", "muted"))
        if browser.overview and browser.overview.reviewed:
            pieces.append((f"{browser.overview.reviewed:,} reviewed", "muted"))
        self.place.say(*pieces)


class Banner(QFrame):
    """Says so while only some frames are listed, or in another order."""

    def __init__(self, context: Context, browser: Browser) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._browser = browser
        self.line = Line(context)
        self._leave = context.button("frames.all", "Show all frames")
        self.setLayout(row(self.line, self._leave, margin=(10, 1, 4, 1)))
        self.hide()
        browser.listed.connect(self._describe)

    def _describe(self) -> None:
        queue, choice = self._browser.queue, self._browser.choice
        parts = [queue.title or "Chosen frames"] if queue else []
        parts += choice.filters
        if choice.order != IN_ORDER:
            parts.append(
                choice.order + ("" if choice.ranked_for is None else f", for {choice.ranked_for}")
            )
        self._leave.setVisible(bool(parts))
        if self._browser.is_synthetic:
            parts.insert(0, "Synthetic frames, which cannot be tagged")
        self.line.say(
            (" · ".join(parts), "text"), (counted(len(self._browser.rows), "frame"), "muted")
        )
        self.setVisible(bool(parts))
