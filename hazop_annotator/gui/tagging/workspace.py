"""The Tag workspace: its parts, and what ties them together."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.gui.candidates.panel import CandidateBar, CandidatesPanel
from hazop_annotator.gui.candidates.suggester import Suggester
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.tagging import commands, memory, tools
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.checklist_panel import ChecklistPanel
from hazop_annotator.gui.tagging.filters import Filters
from hazop_annotator.gui.tagging.grid import Grid
from hazop_annotator.gui.tagging.meters import Meters
from hazop_annotator.gui.tagging.pages import Pages
from hazop_annotator.gui.tagging.player import Player
from hazop_annotator.gui.tagging.sheet import Sheet
from hazop_annotator.gui.tagging.stage import Stage
from hazop_annotator.gui.tagging.strip import Strip
from hazop_annotator.gui.tagging.tag_bar import TagBar
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.timeline import Timeline
from hazop_annotator.gui.tagging.top_bar import Banner, TopBar
from hazop_annotator.gui.viewer import Loader
from hazop_annotator.gui.widgets import STRETCH, column, row, tool_button
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.log.undo import Turned

_REMEMBER_MS = 3000
_SIDE_TOOLS = ("view.fit", "view.actual", "view.guide", "view.regions")


class TagWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.browser = Browser(context, self)
        self.tagger = Tagger(self.browser)
        self.sheet = Sheet(self.tagger)
        self.stage = Stage(self.sheet)
        self.player = Player(self.browser, self.stage)
        self.meters = Meters(self.stage, self.sheet)
        self.timeline = None if context.study.task.scores_pixels else Timeline(self.browser)
        self.filters = Filters(self.tagger)
        self.top_bar = TopBar(self.browser, self.stage, self.filters)
        self.banner = Banner(self.browser)
        self.tag_bar = TagBar(self.tagger)
        self.strip = Strip(self.tagger)
        self.grid = Grid(self.tagger)
        self.panel = ChecklistPanel(self.tagger)
        self.suggester = Suggester(self.sheet)
        self.candidates = CandidatesPanel(self.suggester)
        self.candidate_bar = CandidateBar(self.suggester)
        self.panel.card.candidates_slot.addWidget(self.candidates)
        self.tools = {name: kind(self.sheet) for name, kind in tools.TOOLS.items()}
        self.tool_name = "box"
        self.shows_grid = False
        self.shows_strip = True
        self._shaped_for = ""  # the dataset whose images gave the thumbnails their shape
        self._state: object = None
        self._lay_out()
        self.choose_tool(self.tool_name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._remembering = QTimer(self, singleShot=True, interval=_REMEMBER_MS)
        self._remembering.timeout.connect(partial(memory.save, self))
        self.browser.leaving.connect(self._finish_drawing)
        self.browser.listed.connect(self.show_page)
        self.browser.moved.connect(self._remembering.start)
        self.sheet.changed.connect(self._update_commands)
        self.browser.marked.connect(self._update_commands)
        self.suggester.changed.connect(self._update_commands)
        self.suggester.went.connect(self._show_candidate)
        self.stage.shown.connect(self._follow_picture)
        self.grid.opened.connect(self.toggle_grid)
        context.turned.connect(self._go_to_undone)
        self._read_from = self._sources()
        memory.restore(self)

    @property
    def tool(self) -> tools.SheetTool:
        return self.tools[self.tool_name]

    def commands(self) -> list[Command]:
        return commands.every_command(self) + (self.timeline.commands() if self.timeline else [])

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(("alias", "checklist")):
            self.tagger.read_study()
            self.panel.list_entries()
        self.browser.refresh(topics)
        self.suggester.refresh(topics)
        if self.timeline:
            self.timeline.refresh(topics)
        if not topics.isdisjoint(("work", "exposure", "alias")):
            self.tagger.read_tags()
            self.panel.card.look_again()
        if not topics.isdisjoint(("datasets", "scores")):
            self.top_bar.list_names()
        if (sources := self._sources()) != self._read_from:
            self._read_from = sources
            self.reload()
        elif "exposure" in topics:
            self.stage.load()

    def reload(self) -> None:
        """Read the files again."""
        for gallery in (self.strip, self.grid):
            gallery.loader.forget()
            gallery.lay_out()
        self.stage.reload()
        self.show_page()

    def restyle(self) -> None:
        self.stage.restyle()
        self.update()

    def show_frames(self, frames: FrameList) -> None:
        queue = frames if frames.frames else None
        self.shows_grid = False
        self.browser.open(frames.dataset, frames.frames[0] if queue else None, queue)
        if frames.hid is not None:
            self.panel.field.clear()
            self.tagger.choose(frames.hid)
        if frames.algorithm is not None:
            self.top_bar.choose_algorithm(frames.algorithm)
            results = [mode for mode in self.stage.modes if mode.shows_result]
            self.stage.set_mode(results[-1] if results else self.stage.modes[0])
        elif self.stage.mode.shows_result:
            self.stage.set_mode(self.stage.modes[0])

    def shut_down(self) -> None:
        self.browser.leaving.emit()
        memory.save(self)
        for timer in self.findChildren(QTimer):
            timer.stop()
        for loader in self.findChildren(Loader):
            loader.close()

    def choose_tool(self, name: str) -> None:
        self.tool_name = name
        self.stage.set_tool(self.tool)
        self.meters.update_gauge()

    def choose_mode(self, mode: Mode) -> None:
        def show() -> None:
            self.shows_grid = False
            self.show_page()
            self.stage.set_mode(mode)

        if mode.shows_result:
            self.context.ask_to_see_errors(self.browser.dataset, self.browser.targets, show)
        else:
            show()

    def toggle_grid(self) -> None:
        self._finish_drawing()
        self.shows_grid = not self.shows_grid
        self.show_page()

    def toggle_strip(self) -> None:
        self.shows_strip = not self.shows_strip
        self.show_page()

    def stop_typing(self) -> None:
        self.tag_bar.note.save()
        self.panel.field.clear()
        self.setFocus()

    def show_page(self) -> None:
        browser = self.browser
        self.pages.show_or_explain(self.grid if self.shows_grid else self._viewer)
        self.strip.setVisible(self.pages.currentWidget() is self._viewer and self.shows_strip)
        self.tag_bar.setVisible(bool(browser.rows))
        self.top_bar.setEnabled(bool(browser.dataset))

    def event(self, event: QEvent) -> bool:
        # A held key waits for each frame, so that the view stops when the key does.
        if event.type() == QEvent.Type.ShortcutOverride and self._is_too_early(event):
            event.accept()
            return True
        # An open polygon is not stored yet, so Undo itself would turn earlier work round.
        if (
            isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Undo)
            and isinstance(self.tool, tools.PolygonTool)
            and self.tool.is_busy
        ):
            if event.type() == QEvent.Type.KeyPress:
                self.tool.take_back()
            event.accept()
            return True
        return super().event(event)

    def _is_too_early(self, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.isAutoRepeat()
            and self.stage.is_waiting
            and not self.shows_grid
        )

    def _sources(self) -> list[int | None]:
        """The versions of what the loaded pictures rest on."""
        versions = self.context.study.store.versions()
        return [versions.get(topic) for topic in ("datasets", "frames", "setting")]

    def _lay_out(self) -> None:
        context = self.context

        side = QFrame()
        side.setObjectName("tools")
        drawing = (tool_button(context.action(f"tool.{name}")) for name in self.tools)
        names = (name for name in _SIDE_TOOLS if name != "view.guide" or self.meters.has_guide)
        seeing = (tool_button(context.action(name)) for name in names)
        side.setLayout(column(*drawing, STRETCH, *seeing, spacing=2, margin=4))
        self._viewer = QWidget()
        below = [self.meters, self.timeline] if self.timeline else [self.meters]
        self._viewer.setLayout(row(side, column(self.stage, *below, spacing=0), spacing=0))
        self.pages = Pages(self.browser, (self._viewer, self.grid), self.reload)
        middle = QWidget()
        middle.setLayout(
            column(self.banner, self.candidate_bar, self.pages, self.tag_bar, self.strip, spacing=0)
        )
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.splitter.addWidget(middle)
        self.splitter.addWidget(self.panel)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setSizes([900, 340])
        whole = column(self.top_bar, self.splitter, spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _update_commands(self) -> None:
        """After a click. Most steps and drags change nothing that a command depends on."""
        tagger, browser = self.tagger, self.browser
        state = (
            *(tagger.hid, tagger.tag, tagger.may_act, bool(tagger.unnamed), self.tool.is_busy),
            *(bool(browser.selection), browser.marks().reviewed, browser.overview),
            *(self.suggester.is_active, self.suggester.is_deciding, not self.suggester.candidates),
        )
        if state != self._state:
            self._state = state
            self.context.update_commands()

    def _show_candidate(self) -> None:
        self.stop_typing()
        if self.shows_grid:
            self.toggle_grid()

    def _finish_drawing(self) -> None:
        if self.tool.is_busy:
            self.tool.finish()

    def _follow_picture(self) -> None:
        loaded = self.stage.loaded
        self.strip.give_way(self.stage.is_waiting and not self.stage.mode.shows_result)
        if loaded is not None and self._shaped_for != self.browser.dataset:
            self._shaped_for = self.browser.dataset
            for gallery in (self.strip, self.grid):
                gallery.set_aspect(loaded.pictures[0].width / loaded.pictures[0].height)
        elif loaded is None and not self.stage.is_waiting:
            self.show_page()  # its drive may have been unplugged

    def _go_to_undone(self, turned: Turned) -> None:
        keys = [key for key in turned.changed if key.frame and key.kind != Kind.SERIES]
        if not keys or not self.isVisible():
            return
        key = next((key for key in keys if key.frame == self.browser.frame_key), keys[0])
        dataset = next(each.name for each in self.context.study.datasets if each.key == key.dataset)
        index = self.context.study.frames(dataset)
        if key.frame in index.row_of_key:
            self.browser.show(dataset, index.ids[index.row_of_key[key.frame]])
            if key.kind == Kind.OPINION:
                self.tagger.choose(key.hid)
