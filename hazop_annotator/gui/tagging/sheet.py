"""The regions over the frame in view, and the one that is being drawn or changed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import Overlay
from hazop_annotator.regions import Region

_UNNAMED = "#ffffff"  # the colour of a region that has no entry yet


class Sheet(QObject):
    """Tools show their drafts here, and hand in what is finished."""

    changed = Signal()

    def __init__(self, tagger: Tagger) -> None:
        super().__init__(tagger)
        self.tagger = tagger
        self.selected: Region | None = None  # one of `tagger.regions`
        self.is_hidden = False
        self.draft: Overlay | None = None  # shown in place of the selected region
        self.outcome: Callable[[], Sequence[Region]] | None = None  # if the tool stopped now
        self.own: list[tuple[int | None, Overlay]] = []  # with the HID of each
        self.suggested: list[Overlay] = []  # by a cue; no part of any tag
        self._others: list[Overlay] = []
        tagger.changed.connect(self._rebuild)
        tagger.browser.moved.connect(lambda: self.select(None))

    @property
    def colour(self) -> str:
        return _UNNAMED if self.tagger.hid is None else self.tagger.colour_of(self.tagger.hid)

    def overlays(self, view: str) -> list[Overlay]:
        own = [each for _, each in self.own if not (self.draft and each.region is self.selected)]
        lasting = [] if self.is_hidden else self._others + self.suggested + own
        shown = [*lasting, *filter(None, [self.draft])]
        return [overlay for overlay in shown if overlay.region.view == view]

    def select(self, region: Region | None, hid: int | None = None) -> None:
        if hid is not None:
            self.tagger.choose(hid)
        self.selected = next((each for each in self.tagger.regions if each == region), None)
        self.changed.emit()

    def show_hidden(self, is_hidden: bool) -> None:
        self.is_hidden = is_hidden
        self.select(None)

    def with_selected_as(self, region: Region | None) -> tuple[Region, ...]:
        """The tag's regions with that one in place of the selected, or else added."""
        regions = self.tagger.regions
        if self.selected is None:
            return tuple(filter(None, (*regions, region)))
        return tuple(filter(None, (region if each is self.selected else each for each in regions)))

    def preview(self, region: Region | None) -> None:
        draft = Overlay(region, self.colour, strong=True) if region else None
        self.show_draft(draft, lambda: self.with_selected_as(region))

    def show_draft(
        self, draft: Overlay | None, outcome: Callable[[], Sequence[Region]] | None
    ) -> None:
        self.draft, self.outcome = draft, outcome
        self.changed.emit()

    def commit(self, regions: Sequence[Region], select: Region | None = None) -> None:
        self.draft = self.outcome = None
        self.is_hidden = False
        if tuple(regions) != self.tagger.regions:
            self.tagger.set_regions(regions)
        self.select(select)

    def _rebuild(self) -> None:
        tagger = self.tagger
        self.own = [
            (None, Overlay(region, _UNNAMED, "Choose an entry", strong=True, dashed=True))
            for region in tagger.unnamed
        ]
        self._others = []
        for tag in tagger.tags:
            colour, title = tagger.colour_of(tag.hid), tagger.title_of(tag.hid)
            for region in tag.regions:
                if tag.analyst == tagger.analyst:
                    own = Overlay(region, colour, title, strong=tag.hid == tagger.hid)
                    self.own.append((tag.hid, own))
                else:
                    label = f"{title} · {tag.analyst}"
                    self._others.append(Overlay(region, colour, label, dashed=True))
        self.select(self.selected)
