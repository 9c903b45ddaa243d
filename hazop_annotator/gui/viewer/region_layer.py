"""The regions over a frame, and the one that is being drawn or changed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from hazop_annotator.gui.viewer.overlays import Overlay
from hazop_annotator.regions import Region

NO_ENTRY_COLOUR = "#ffffff"


class RegionLayer(QObject):
    """Tools show their drafts here and hand in what is finished. Its owner stores that."""

    changed = Signal()
    picked = Signal(int)  # the HID of an own region that was clicked
    edited = Signal(object)  # what `editable` should become

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.own: Sequence[Overlay] = ()  # they can be picked
        self.editable: tuple[Region, ...] = ()  # those of them that a tool works on
        self.colour = NO_ENTRY_COLOUR  # of what is drawn now
        self.selected: Region | None = None  # one of `editable`
        self.suggested: Sequence[Region] = ()  # no part of any tag
        self.proposed: Sequence[Overlay] = ()  # likewise, until they are confirmed
        self.is_hidden = False
        self.draft: Overlay | None = None  # shown in place of the selected region
        self.outcome: Callable[[], Sequence[Region]] | None = None  # if the tool stopped now
        self._fixed: Sequence[Overlay] = ()

    def show(
        self,
        fixed: Sequence[Overlay],
        own: Sequence[Overlay] = (),
        editable: tuple[Region, ...] = (),
        colour: str = NO_ENTRY_COLOUR,
    ) -> None:
        self._fixed, self.own, self.editable, self.colour = fixed, own, editable, colour
        self.select(self.selected)

    def suggest(self, regions: Sequence[Region]) -> None:
        if regions != self.suggested:
            self.suggested = regions
            self.changed.emit()

    def propose(self, proposed: Sequence[Overlay]) -> None:
        self.proposed = proposed
        self.changed.emit()

    def overlays(self, view: str) -> list[Overlay]:
        suggested = [
            Overlay(region, self.colour, "Suggested", strong=True, dashed=True)
            for region in self.suggested
        ]
        own = [each for each in self.own if not (self.draft and each.region is self.selected)]
        lasting = [] if self.is_hidden else [*self._fixed, *suggested, *own]
        shown = [*lasting, *self.proposed, *filter(None, [self.draft])]
        return [overlay for overlay in shown if overlay.region.view == view]

    def select(self, region: Region | None, hid: int | None = None) -> None:
        if hid is not None:
            self.picked.emit(hid)
        self.selected = next((each for each in self.editable if each == region), None)
        self.changed.emit()

    def toggle_hidden(self) -> None:
        self.is_hidden = not self.is_hidden
        self.select(None)

    def with_selected_as(self, region: Region | None) -> tuple[Region, ...]:
        """The editable regions with that one in place of the selected, or else added."""
        regions = self.editable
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
        if tuple(regions) != self.editable:
            self.edited.emit(tuple(regions))
        self.select(select)
