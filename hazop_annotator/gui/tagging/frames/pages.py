"""The middle of the workspace: one frame, the grid of all, or why there are none."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.grid import Grid
from hazop_annotator.gui.tagging.frames.strip import Strip
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.gui.widgets import EmptyState, button


class Pages(QStackedWidget):
    """It also shows and hides `strip`, which its owner lays out."""

    def __init__(self, context: Context, browser: Browser, tagger: Tagger, editor: Editor) -> None:
        super().__init__()
        self._study, self._browser = context.study, browser
        self._editor, self._view = editor, editor.view
        self.grid, self.strip = Grid(context, browser, tagger), Strip(context, browser, tagger)
        self.shows_grid, self.shows_strip = False, True
        self._shaped_for = ""  # the dataset whose images gave the thumbnails their shape

        def remedy(text: str, command: str) -> QWidget:
            return button(text, context.action(command).trigger, primary=True)

        self._no_dataset = EmptyState(
            "folder-image",
            "This study has no dataset yet",
            "Add a dataset's folder, or drop one on this window.",
            remedy("Add a dataset…", "dataset.add"),
        )
        self._unplugged = EmptyState(
            "link-variant-off",
            "",
            "Plug its drive in, or say where it is now. Its tags and results are safe.",
            remedy("Find the dataset…", "dataset.relink"),
            button("Try again", self.reload),
        )
        self._no_frames = EmptyState(
            "filter-remove-outline",
            "No frame matches",
            "Change the filters, or go back to the whole dataset.",
            remedy("Show the whole dataset", "frames.all"),
        )
        for page in (editor, self.grid, self._no_dataset, self._unplugged, self._no_frames):
            self.addWidget(page)
        browser.listed.connect(self._show_page)
        self._view.shown.connect(self._follow_picture)
        self.grid.opened.connect(self.toggle_grid)

    def show_grid(self, is_shown: bool) -> None:
        self.shows_grid = is_shown
        self._show_page()

    def toggle_grid(self) -> None:
        self._editor.finish_drawing()
        self.show_grid(not self.shows_grid)

    def toggle_strip(self) -> None:
        self.shows_strip = not self.shows_strip
        self._show_page()

    def zoom_by(self, factor: float) -> None:
        (self.grid if self.shows_grid else self._view.canvases[0]).zoom_by(factor)

    def reload(self) -> None:
        """Read the files again."""
        for gallery in (self.strip, self.grid):
            gallery.loader.forget()
            gallery.lay_out()
        self._view.reload()
        self._show_page()

    def _show_page(self) -> None:
        dataset = self._browser.dataset
        page: QWidget = self.grid if self.shows_grid else self._editor
        if not dataset:
            page = self._no_dataset
        elif self._study.dataset(dataset).folder is None:
            page = self._unplugged
            self._unplugged.title.setText(f"“{dataset}” is not where it was")
        elif not self._browser.rows:
            page = self._no_frames
        self.setCurrentWidget(page)
        self.strip.setVisible(page is self._editor and self.shows_strip)

    def _follow_picture(self) -> None:
        view, loaded = self._view, self._view.loaded
        self.strip.give_way(view.is_waiting and not view.mode.shows_result)
        if loaded is not None and self._shaped_for != self._browser.dataset:
            self._shaped_for = self._browser.dataset
            for gallery in (self.strip, self.grid):
                gallery.set_aspect(loaded.pictures[0].width / loaded.pictures[0].height)
        elif loaded is None and not view.is_waiting:
            self._show_page()  # its drive may have been unplugged
