"""The frame in view with its tags, and the tools that change their regions."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import FrameView, Overlay
from hazop_annotator.gui.viewer.controls import view_buttons
from hazop_annotator.gui.viewer.meters import Meters
from hazop_annotator.gui.viewer.region_layer import NO_ENTRY_COLOUR
from hazop_annotator.gui.viewer.toolbox import TOOLS
from hazop_annotator.gui.viewer.tools import RegionTool
from hazop_annotator.gui.widgets import STRETCH, column, row


class Editor(QWidget):
    tool_chosen = Signal()

    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, timeline: QWidget | None
    ) -> None:
        super().__init__()
        self._browser, self._tagger = browser, tagger
        self.view = FrameView(context)
        self.regions = self.view.regions
        self.meters = Meters(context, self.view)
        self.tools = {name: kind(self.regions) for name, (kind, *_) in TOOLS.items()}
        self.tool_name = "box"
        drawing = (context.button(f"tool.{name}") for name in self.tools)
        buttons = (*drawing, STRETCH, *view_buttons(context, self.meters))
        side = panel(column(*buttons, spacing=2, margin=4), "tools")
        below = [self.meters, timeline] if timeline else [self.meters]
        self.setLayout(row(side, column(self.view, *below, spacing=0), spacing=0))
        tagger.changed.connect(self._show_tags)
        browser.leaving.connect(self.finish_drawing)
        browser.moved.connect(lambda: self.regions.select(None))
        browser.moved.connect(self._show_frame)
        browser.algorithm_changed.connect(self._show_frame)
        self.regions.picked.connect(tagger.choose)
        self.regions.edited.connect(tagger.set_regions)

    @property
    def tool(self) -> RegionTool:
        return self.tools[self.tool_name]

    def choose_tool(self, name: str) -> None:
        self.tool.finish()
        self.tool_name = name
        self._show_tags()
        self.tool_chosen.emit()

    def set_mode(self, mode: Mode) -> None:
        self.tool.finish()
        self.view.set_mode(mode)

    def finish_drawing(self) -> None:
        if self.tool.is_busy:
            self.tool.finish()

    def adjust(self) -> None:
        """Be ready to reshape the tag's first region, or to draw one."""
        self.choose_tool("select" if self.regions.editable else "box")
        self.regions.select(next(iter(self.regions.editable), None))

    def _show_frame(self) -> None:
        self.view.show_frames(self._browser.frames_in_reach(), self._browser.algorithm)

    def _show_tags(self) -> None:
        tagger = self._tagger
        others = []
        own = [
            Overlay(region, NO_ENTRY_COLOUR, "Choose an entry", strong=True, dashed=True)
            for region in tagger.unnamed
        ]
        for tag in tagger.tags:
            colour, title = tagger.colour_of(tag.hid), tagger.title_of(tag.hid)
            for region in tag.regions:
                if tag.analyst == tagger.analyst:
                    own.append(Overlay(region, colour, title, tag.hid == tagger.hid, hid=tag.hid))
                else:
                    others.append(Overlay(region, colour, f"{title} · {tag.analyst}", dashed=True))
        colour = NO_ENTRY_COLOUR if tagger.hid is None else tagger.colour_of(tagger.hid)
        self.view.set_tool(None if tagger.is_fixed else self.tool)
        self.regions.show(others, own, tagger.regions, colour)
