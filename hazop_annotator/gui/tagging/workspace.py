"""The Tag workspace: its parts, and what ties them together."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.layouts import panel, splitter
from hazop_annotator.gui.parts import LastJob, Workspace
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.candidates.commands import suggesting
from hazop_annotator.gui.tagging.candidates.panel import CandidateBar, CandidatesPanel
from hazop_annotator.gui.tagging.candidates.suggester import Suggester
from hazop_annotator.gui.tagging.commands import frames, outlining, tags, views
from hazop_annotator.gui.tagging.entries.panel import ChecklistPanel
from hazop_annotator.gui.tagging.frames.filters import Filters
from hazop_annotator.gui.tagging.frames.pages import Pages
from hazop_annotator.gui.tagging.frames.player import Player
from hazop_annotator.gui.tagging.frames.top_bar import Banner, TopBar
from hazop_annotator.gui.tagging.memory import Memory
from hazop_annotator.gui.tagging.outlining.carrier import Carrier
from hazop_annotator.gui.tagging.outlining.clicker import Clicker
from hazop_annotator.gui.tagging.outlining.encoder import Encoder
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.bar import TagBar
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.gui.tagging.tags.note import NoteField
from hazop_annotator.gui.tagging.timeline import Timeline
from hazop_annotator.gui.viewer.tools import PolygonTool
from hazop_annotator.gui.widgets import column, timer
from hazop_annotator.study import Topic
from hazop_annotator.study.tagging import UndoResult
from hazop_annotator.study.tagging.browsing import find_undone
from hazop_annotator.tasks import HasCues, ScoresPixels

_REMEMBER_MS = 3000
_PICTURE_TOPICS = frozenset({Topic.DATASETS, Topic.FRAMES, Topic.SETTING})


class TagWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.browser = browser = Browser(context, self)
        self.tagger = tagger = Tagger(context, browser)
        self.timeline = (
            None if isinstance(context.study.task, ScoresPixels) else Timeline(context, browser)
        )
        self.editor = Editor(context, browser, tagger, self.timeline)
        self.view, self.regions = self.editor.view, self.editor.regions
        self.encoder = Encoder(context, self)
        self.clicker = Clicker(context, browser, tagger, self.editor, self.encoder)
        self.carrier = Carrier(context, browser, tagger, self.editor, self.encoder)
        self.view.reloaded.connect(self.encoder.forget)

    def build(self) -> Iterator[None]:
        context, browser, tagger = self.context, self.browser, self.tagger
        self.pages = Pages(context, browser, tagger, self.editor)
        self.player = Player(browser, self.view)
        self.filters = Filters(context, browser, tagger)
        self.top_bar = TopBar(context, browser, self.view, self.filters)
        self.banner = Banner(context, browser)
        yield
        self._note = NoteField(context, browser, tagger)
        self.tag_bar = TagBar(context, browser, tagger, self._note)
        self.suggester = Suggester(context, browser, tagger, self.regions)
        self.candidates = CandidatesPanel(context, browser, self.suggester)
        self.candidate_bar = CandidateBar(context, tagger, self.suggester)
        yield
        self.panel = ChecklistPanel(context, browser, tagger, self.candidates)
        yield
        self._lay_out()
        yield
        self._state: object = None
        # Its own, since the first refresh names every topic, while the pictures are still good.
        self._watcher = context.study.watch()
        splitters = {"columns": self.splitter, "panel": self.panel.splitter}
        self._memory = Memory(context.study, browser, tagger, self.editor, self.pages, splitters)
        browser.moved.connect(timer(self, _REMEMBER_MS, self._memory.save).start)
        tagger.keys_changed.connect(self._memory.save)
        for signal in (self.regions.changed, browser.marked, self.suggester.changed):
            signal.connect(self._update_commands)
        self.suggester.went.connect(self._show_candidate)
        context.undone.connect(self._go_to_undone)
        self._memory.restore()

    def commands(self) -> list[Command]:
        context, browser, tagger, editor = self.context, self.browser, self.tagger, self.editor
        confirm, delete, back = self._general_commands()
        has_cues = isinstance(context.study.task, HasCues)
        return [
            *frames.moving(context, browser, tagger, self.player, self.pages),
            *frames.selecting(browser),
            back,
            confirm,
            *tags.tagging(context, browser, tagger, editor, self._note),
            delete,
            *tags.choosing(browser, tagger, self.panel, self.pages.grid),
            *views.drawing(context, tagger, editor, self.encoder),
            *outlining.assisting(tagger, self.clicker, self.carrier),
            *views.layering(context, browser, editor, self.pages, self.top_bar.layers),
            *views.seeing(editor, self.pages),
            *views.lifting(context, browser, tagger),
            *(suggesting(tagger, self.suggester, editor) if has_cues else ()),
            *self.filters.commands(),
            *(self.timeline.commands() if self.timeline else ()),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.ALIAS, Topic.CHECKLIST)):
            self.tagger.read_study()
            self.panel.list_entries()
        self.browser.refresh(topics)
        self.suggester.refresh(topics)
        if self.timeline:
            self.timeline.refresh(topics)
        if not topics.isdisjoint((Topic.WORK, Topic.EXPOSURE, Topic.ALIAS)):
            self.tagger.read_tags()
        self.panel.refresh(topics)
        if not topics.isdisjoint((Topic.DATASETS, Topic.SCORES)):
            self.top_bar.list_names()
        if self._watcher.changes() & _PICTURE_TOPICS:
            self.pages.reload()
        elif Topic.EXPOSURE in topics:
            self.view.load()

    def restyle(self) -> None:
        self.update()

    def show_frames(self, frames: FrameList) -> None:
        queue, modes = frames if frames.frames else None, self.view.modes
        self.browser.open(frames.dataset, frames.frames[0] if queue else None, queue)
        self.pages.show_grid(False)
        if frames.hid is not None:
            self.panel.field.clear()
            self.tagger.choose(frames.hid)
        if frames.algorithm is not None:
            self.browser.set_algorithm(frames.algorithm)
            results = [mode for mode in modes if mode.shows_result]
            self.editor.set_mode(results[-1] if results else modes[0])
        elif self.view.mode.shows_result:
            self.editor.set_mode(modes[0])

    def shut_down(self) -> None:
        self.editor.finish_drawing()
        self._note.save()
        self._memory.save()

    def last_jobs(self) -> Iterator[LastJob]:
        yield from self.clicker.last_jobs()
        yield LastJob("Ending the work in the background…", lambda _: self.encoder.close())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        # A held key waits for each frame, so that the view stops when the key does.
        is_early = event.isAutoRepeat() and self.view.is_waiting and not self.pages.shows_grid
        if is_early and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        # An open polygon is not stored yet, so Undo itself would turn earlier work round.
        is_undo = QKeySequence(event.keyCombination()) in self.context.action("undo").shortcuts()
        if is_undo and (polygon := self._open_polygon()):
            if event.type() == QEvent.Type.KeyPress:
                polygon.take_back()
            event.accept()
            return True
        return super().event(event)

    def _lay_out(self) -> None:
        parts = (self.banner, self.candidate_bar, self.pages, self.tag_bar, self.pages.strip)
        self.splitter = splitter(panel(column(*parts, spacing=0)), self.panel, [900, 340])
        self.splitter.setStretchFactor(0, 1)
        self.setLayout(column(self.top_bar, self.splitter, spacing=0, growing=self.splitter))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _general_commands(self) -> tuple[Command, Command, Command]:
        """Enter, Delete and Esc, whose meaning depends on what the analyst is in the middle of."""
        browser, tagger, editor = self.browser, self.tagger, self.editor

        def may_delete() -> bool:
            has_target = tagger.tag or tagger.unnamed or browser.selection or editor.tool.is_busy
            is_deciding = self.suggester.is_deciding or self.carrier.is_open
            return tagger.may_act and bool(has_target or is_deciding)

        def may_confirm() -> bool:
            return tagger.may_act and (tagger.hid is not None or editor.tool.is_busy)

        once = partial(Command, repeats=False)
        return (
            once(
                "tag.add",
                "Tag with the chosen entry",
                self._confirm,
                ["Return", "Enter"],
                "Tag",
                "tag-plus-outline",
                enabled=may_confirm,
                group=10,
            ),
            once(
                "tag.delete",
                "Delete the region or the tag",
                self._delete,
                ["Del", "Backspace"],
                "Tag",
                "trash-can-outline",
                enabled=may_delete,
                group=20,
            ),
            once("back", "Cancel, deselect or leave the queue", self._back_out, ["Esc"]),
        )

    def _confirm(self) -> None:
        """End what is being drawn or typed, or else tag."""
        if self.editor.tool.is_busy:
            self.editor.finish_drawing()
            return
        if self.carrier.is_open:
            self.carrier.confirm()
        elif self.suggester.is_deciding:
            self.suggester.accept()
        elif self._is_only_choosing():
            text = "Draw its region, or press {tag.add} to tag the whole frame."
            self.context.say(self.context.actions.spell(text))
        elif not self._note.hasFocus():
            self.tagger.add()
        if self.tagger.hid is not None:
            self._stop_typing()

    def _is_only_choosing(self) -> bool:
        """Whether the search is on an entry that needs a region, and none waits for it."""
        tagger = self.tagger
        if not self.panel.field.hasFocus() or tagger.hid is None or tagger.unnamed:
            return False
        return tagger.checklist[tagger.hid].scope == "region"

    def _delete(self) -> None:
        """The last corner of an open polygon, or the selected region, or else the tag."""
        if polygon := self._open_polygon():
            polygon.take_back()
        elif self.carrier.is_open:
            self.carrier.discard()
        elif self.regions.selected is not None and not self.browser.selection:
            self.regions.commit(self.regions.with_selected_as(None))
        elif self.tagger.unnamed:
            self.tagger.set_regions(())
        elif self.suggester.is_deciding:
            self.suggester.dismiss()
        else:
            self.tagger.remove()

    def _back_out(self) -> None:
        """Leave the innermost thing that the analyst is in."""
        if self.panel.field.hasFocus() or self._note.hasFocus():
            self._stop_typing()
        elif self.editor.tool.is_busy:
            self.editor.tool.cancel()
        elif self.carrier.is_open:
            self.carrier.discard()
        elif self.player.isActive():
            self.player.stop()
        elif self.tagger.unnamed:
            self.tagger.set_regions(())
        elif self.browser.selection:
            self.browser.step(0)
        elif self.suggester.is_active:
            self.suggester.leave()
        elif self.browser.queue is not None:
            self.browser.open(self.browser.dataset)
        else:
            self.regions.select(None)
            self.tagger.choose(None)

    def _open_polygon(self) -> PolygonTool | None:
        tool = self.editor.tool
        return tool if isinstance(tool, PolygonTool) and tool.is_busy else None

    def _stop_typing(self) -> None:
        self._note.save()
        self.panel.field.clear()
        self.setFocus()

    def _update_commands(self) -> None:
        """After a click. Most steps and drags change nothing that a command depends on."""
        tagger, browser, tool = self.tagger, self.browser, self.editor.tool
        state = (
            *(tagger.hid, tagger.tag, tagger.may_act, bool(tagger.unnamed), tool.is_busy),
            *(bool(browser.selection), browser.marks().reviewed, browser.overview),
            *(self.suggester.is_active, self.suggester.is_deciding, not self.suggester.candidates),
        )
        if state != self._state:
            self._state = state
            self.context.update_commands()

    def _show_candidate(self) -> None:
        self._stop_typing()
        self.pages.show_grid(False)

    def _go_to_undone(self, result: UndoResult) -> None:
        undone = find_undone(self.context.desk, result, self.browser.frame_key)
        if undone and self.isVisible():
            self.browser.show(undone.dataset, undone.frame)
            if undone.hid is not None:
                self.tagger.choose(undone.hid)
