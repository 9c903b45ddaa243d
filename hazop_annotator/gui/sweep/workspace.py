"""The Sweep workspace: it shows an entry's frames, and records what the analyst says of them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from hazop_annotator.checklist.everyday import everyday
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.layouts import panel, stack
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.sweep.entry_list import EntryList
from hazop_annotator.gui.sweep.wall import Wall
from hazop_annotator.gui.tagging.candidates.extension import Scanner
from hazop_annotator.gui.viewer.text_line import Line
from hazop_annotator.gui.widgets import STRETCH, EmptyState, column, label, row, tooltip
from hazop_annotator.study import Topic
from hazop_annotator.study.sweep import wall
from hazop_annotator.study.sweep.progress import SweepProgress
from hazop_annotator.study.sweep.wall import Tile
from hazop_annotator.study.tagging import UndoResult

_LIST_WIDTH = 250
_MOST_CRITERIA = 4  # on show, of several entries
_OUTLINE = "Outline the affected area, and go back to Sweep ({workspace.sweep})."
_ANEW = (Topic.DATASETS, Topic.FRAMES, Topic.CHECKLIST)


class SweepWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.progress: SweepProgress | None = None
        self.hids: list[int] = []  # that the wall is about
        self._is_reading = self._was_scanning = False
        self._needs_pairs = self._wants_pairs = False  # the entries do; the analyst does
        self._scanner = context.extension(Scanner)
        self.entries, self.wall = EntryList(context), Wall(context)
        self.count, self.bar = label(role="section"), QProgressBar(textVisible=False)
        self.title, self.place = label(role="heading"), label(role="muted")
        self.criterion = label(wrap=True)
        self.criterion.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Room for three lines is kept, so that the wall does not jump from entry to entry.
        self.criterion.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.datasets, self.advice = Line(context), Line(context)
        self._empty = EmptyState("broom", "Nothing to sweep", "Add a dataset first.")
        self._page = panel(row(self._side(), self._middle(), spacing=10, margin=8))
        self._stack = stack(self._page, self._empty)
        self.setLayout(column(self._stack))
        self.setFocusProxy(self.wall)
        self.entries.itemSelectionChanged.connect(self._follow_choice)
        self.wall.clicked.connect(self.accept)
        self.wall.opened.connect(self.open_in_tag)
        self.wall.turned.connect(self._read_tags)
        self.wall.turned.connect(context.update_commands)
        self.wall.painted.connect(self._describe)
        self._scanner.progressed.connect(self._follow_scan)
        context.actions.keys_changed.connect(self._name_none_button)
        context.undone.connect(self._go_to_undone)

    def commands(self) -> list[Command]:
        def may_decide() -> bool:
            return bool(self.hids) and not self.context.desk.is_read_only

        def page(name: str, title: str, way: int, key: str, icon: str) -> Command:
            turn, can_turn = partial(self.wall.turn, way), partial(self.wall.can_turn, way)
            return look(name, title, turn, [key], icon=icon, enabled=can_turn)

        look = partial(Command, menu="Sweep", enabled=lambda: bool(self.hids), group=20)
        decide = partial(Command, menu="Sweep", enabled=may_decide, group=10, repeats=False)
        step, entry = self.wall.step, self.entries.step
        also = partial(entry, extend=True)
        return [
            decide("sweep.none", "None anywhere, and go on", self.find_none, ["X"], icon="cancel"),
            decide("sweep.accept", "Accept the frame", self.accept, ["C"], icon="check"),
            decide("sweep.remove", "Remove the frame's tag", self.remove, ["Del"]),
            look("sweep.open", "Open in Tag", self.open_in_tag, ["Ctrl+T"], icon="tag-outline"),
            look("frame.next", "Next frame", partial(step, 1), ["D", "Right"]),
            look("frame.previous", "Previous frame", partial(step, -1), ["A", "Left"]),
            page("sweep.more", "More frames", 1, "PgDown", "chevron-down"),
            page("sweep.back", "Earlier frames", -1, "PgUp", "chevron-up"),
            look("sweep.next", "Next entry", partial(entry, 1), ["Down"]),
            look("sweep.previous", "Previous entry", partial(entry, -1), ["Up"]),
            look("sweep.also_next", "Choose the next entry too", partial(also, 1), ["Shift+Down"]),
            look("sweep.also_previous", "Choose the previous too", partial(also, -1), ["Shift+Up"]),
            look(
                "sweep.regions",
                "Show the regions",
                self.wall.toggle_regions,
                ["H"],
                checked=lambda: self.wall.shows_regions,
            ),
            look(
                "view.pairs",
                "Show both views",
                self._toggle_pairs,
                ["E"],
                enabled=lambda: len(self.context.study.task.views) > 1,
                checked=lambda: self.wall.is_paired,
                repeats=False,
            ),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(_ANEW):
            self.wall.forget()
            self.hids, self.wall.ahead = [], ()
            self.wall.show_tiles(())
            self._read_progress()
        elif Topic.SETTING in topics:
            self._read_progress()
        elif Topic.LOG in topics and self.progress and not self._is_reading:
            self._take_in(self.progress.catch_up())
        if Topic.EXTENTS in topics and (progress := self.progress):
            self.context.in_background(
                progress.read_extents,
                lambda newer: self._take_in(progress.take_extents(newer)),
                key=(self, "extents"),
                on_error=_ignore,
            )

    def restyle(self) -> None:
        self._show_progress()

    def showEvent(self, event: QShowEvent) -> None:
        """A region that was drawn in Tag meanwhile brings frames like it."""
        if self.wall.tiles and self._scanner.can_learn:
            self._read_tiles(if_new=True)

    def accept(self) -> None:
        context, tile = self.context, self.wall.tile
        if tile is None or (picture := self.wall.picture(tile)) is None:
            return
        if (hid := self._hid_of(tile)) is None:
            context.say("Choose one entry, to say which this frame shows.")
        elif tile in self.wall.tags:
            context.say(context.actions.spell("It is tagged. {sweep.remove} removes the tag."))
        elif (proposed := self.wall.proposal(tile)) is None:
            context.say("Nothing was tagged: its region is still being outlined.")
        elif not proposed.is_lacking or context.study.checklist[hid].scope == "frame":
            context.desk.note_shown(tile.dataset, tile.frame, picture.stamp)
            context.act(partial(wall.accept, context.desk, tile, hid, proposed.regions))
        else:
            self.open_in_tag()
            context.say(context.actions.spell(_OUTLINE))

    def remove(self) -> None:
        tile = self.wall.tile
        if tile and tile in self.wall.tags and (hid := self._hid_of(tile)) is not None:
            self.context.act(partial(self.context.desk.withdraw, tile.dataset, tile.frame, hid))

    def open_in_tag(self) -> None:
        if tile := self.wall.tile:
            hid, frames = self._hid_of(tile), [tile.frame]
            self.context.show_frames(
                FrameList(tile.dataset, frames, "From Sweep", hid, is_suggested=tile.is_candidate)
            )

    def find_none(self) -> None:
        """In each dataset that has no tag of the entry, among the frames that were shown."""
        progress, context, hids = self.progress, self.context, self.hids
        if progress is None or self._is_reading or not self.wall.is_complete:
            context.say("Nothing was recorded: the frames are still loading.")
            return
        shown = {
            (each.dataset, hid): self._shown_of(each.dataset)
            for hid in hids
            for each in progress.overviews
            if each.dataset not in progress.found_in(hid)
        }
        if not context.attempt(partial(wall.mark_none, context.desk, shown)):
            return
        unseen = {name for hid in hids for name in progress.open_in(hid) if not shown[name, hid]}
        later = self.wall.tiles[self.wall.first + self.wall.page_size :][: len(progress.overviews)]
        fresh = unseen - {tile.dataset for tile in self.wall.page}
        if unseen:
            context.say(f"Still open in {listing(sorted(unseen))}: no frame of it has been shown.")
        if any(tile.dataset in fresh for tile in later):
            self.wall.turn(1)
        elif (following := progress.next_open(hids[-1])) is not None:
            self.entries.choose(following)
        else:
            context.say("Every entry is settled. Results has the coverage.")

    def _side(self) -> QFrame:
        hint = label("Shift-click or Ctrl-click to mark several at once.", "muted", wrap=True)
        self.bar.setFixedHeight(6)
        side = panel(column(self.count, self.bar, self.entries, hint, spacing=6))
        side.setFixedWidth(_LIST_WIDTH)
        return side

    def _middle(self) -> QFrame:
        button = self.context.button
        self.none_button = button("sweep.none", "None anywhere ({sweep.none})")
        pairs = button("view.pairs", "Both views ({view.pairs})")
        pairs.setHidden(len(self.context.study.task.views) < 2)
        buttons = (
            pairs,
            button("sweep.open", "Open in Tag ({sweep.open})"),
            button("sweep.back"),
            button("sweep.more", "More ({sweep.more})"),
            self.none_button,
        )
        self.title.setMinimumWidth(1)
        heading = row(self.title, STRETCH, self.place)
        foot = row(self.advice, *buttons, spacing=2)
        parts = (heading, self.criterion, self.datasets, self.wall, foot)
        return panel(column(*parts, spacing=4, growing=self.wall))

    def _toggle_pairs(self) -> None:
        if self._needs_pairs:
            self.context.say("Both views stay, since one alone cannot show this entry.")
            return
        self._wants_pairs = not self._wants_pairs
        self.wall.set_paired(self._wants_pairs)

    def _hid_of(self, tile: Tile) -> int | None:
        return self.hids[0] if len(self.hids) == 1 else tile.hid

    def _shown_of(self, dataset: str) -> set[str]:
        return {frame for name, frame in self.wall.shown if name == dataset}

    def _take_in(self, has_caught_up: bool) -> None:
        if has_caught_up:
            self._show_progress()
        else:
            self._read_progress()

    def _read_progress(self) -> None:
        def take(progress: SweepProgress) -> None:
            if not progress.catch_up():
                self._read_progress()
                return
            self.progress, self._is_reading = progress, False
            has_work = bool(progress.overviews and progress.entries)
            self._stack.setCurrentWidget(self._page if has_work else self._empty)
            if not has_work:
                return
            self.entries.list_entries(progress)
            if not self.entries.chosen:
                first = progress.next_open()
                self.entries.choose(progress.entries[0].hid if first is None else first)
            self._follow_choice()
            self._show_progress()

        self._is_reading = True
        job = partial(SweepProgress, self.context.desk)
        self.context.in_background(job, take, key=(self, "progress"), on_error=_ignore)

    def _follow_choice(self) -> None:
        if (chosen := self.entries.chosen) and chosen != self.hids:
            self.hids = chosen
            self.wall.shown, self.wall.names_entries = set(), len(chosen) > 1
            self.wall.show_tiles(())
            self._needs_pairs = wall.needs_both_views(self.context.desk, chosen)
            self.wall.set_paired(self._needs_pairs or self._wants_pairs)
            self._scanner.start()
            self._read_tiles()
            self.context.update_commands()

    def _read_tiles(self, *, if_new: bool = False) -> None:
        def take(tiles: Sequence[Tile]) -> None:
            if hids != self.hids or self.progress is None:
                return
            if if_new and {each for each in tiles if each.is_candidate} <= set(self.wall.tiles):
                return
            self.wall.show_tiles(tiles)
            if (following := self.progress.next_open(hids[-1])) is not None:
                job = partial(read_ahead, [following])
                context.in_background(job, load_ahead, key=(self, "ahead"), on_error=_ignore)

        def read_ahead(hids: list[int]) -> tuple[Sequence[Tile], bool]:
            return wall.tiles(context.desk, hids), wall.needs_both_views(context.desk, hids)

        def load_ahead(read: tuple[Sequence[Tile], bool]) -> None:
            self.wall.ahead, self.wall.is_ahead_paired = read[0], read[1] or self._wants_pairs
            self.wall.update()

        context, hids = self.context, self.hids
        job = partial(wall.tiles, context.desk, hids)
        context.in_background(job, take, key=(self, "tiles"), on_error=_ignore)

    def _follow_scan(self) -> None:
        """Only a spread gives way to new candidates: a candidate may be about to be clicked."""
        has_ended = self._was_scanning and not self._scanner.is_busy
        self._was_scanning = self._scanner.is_busy
        is_untouched = self.wall.place == 0 and not any(t.is_candidate for t in self.wall.page)
        if has_ended and self.hids and is_untouched:
            self._read_tiles()
        if self.isVisible():
            self._describe()

    def _go_to_undone(self, result: UndoResult) -> None:
        hids = [key.hid for key in result.changed if key.hid in self.entries.hids]
        if self.isVisible() and hids and set(hids).isdisjoint(self.hids):
            self.entries.choose(min(hids, key=self.entries.hids.index))

    def _show_progress(self) -> None:
        if progress := self.progress:
            settled, total = progress.settled, len(progress.entries)
            self.count.setText(f"{settled:,} of {total:,} settled")
            self.bar.setRange(0, total)
            self.bar.setValue(settled)
            self.entries.show_states(progress)
            self._read_tags()

    def _read_tags(self) -> None:
        tags = {}
        with suppress(UserError), self.context.study.reading():  # a refresh follows a lost frame
            for tile in self.wall.page:
                hid = self._hid_of(tile)
                if hid is not None and (tag := wall.own_tag(self.context.desk, tile, hid)):
                    tags[tile] = tag.regions
        self.wall.tags = tags
        self.wall.update()
        self._describe()

    def _describe(self) -> None:
        if self.progress is None or not self.hids:
            return
        entries = [each for each in self.progress.entries if each.hid in self.hids]
        first, total = self.entries.hids.index(self.hids[0]) + 1, len(self.entries.hids)
        lines = [f"{each.hid} {each.title}: {each.criterion}" for each in entries]
        if len(entries) == 1:
            self.title.setText(f"{entries[0].hid} {entries[0].title}")
            example = everyday(self.context.study.checklist.task, entries[0]).example
            texts = entries[0].criterion, example and f"Example: {example}"
            self.criterion.setText("\n".join(filter(None, texts)))
            self.place.setText(f"{entries[0].location} · {first:,} of {total:,}".lstrip(" ·"))
        else:
            rest = [each.title for each in entries[_MOST_CRITERIA:]]
            more = [f"Also: {listing(rest, 8)}."] if rest else []
            self.title.setText(f"{len(entries):,} entries")
            self.criterion.setText("\n".join(lines[:_MOST_CRITERIA] + more))
            self.place.setText(f"from {first:,} of {total:,}")
        self.criterion.setToolTip(tooltip("\n".join(lines)))
        self.datasets.say(*self._standings(self.progress))
        self._name_none_button()
        self.advice.say(self._advice())

    def _name_none_button(self) -> None:
        """Beside a tag, "None anywhere" would seem to deny it."""
        is_found = self.progress is not None and any(map(self.progress.found_in, self.hids))
        text = "No more, go on" if is_found else "None anywhere"
        spelled = self.context.actions.spell(text + " ({sweep.none})")
        self.context.action("sweep.none").setIconText(spelled)

    def _standings(self, progress: SweepProgress) -> list[tuple[str, str]]:
        hid, is_one = self.hids[0], len(self.hids) == 1
        before = wall.shown_before(self.context.desk, hid) if is_one else {}
        pieces = []
        for each in progress.overviews:
            name, size = each.dataset, len(each.index)
            if is_one and each.found[hid]:
                pieces.append((f"{name}: {counted(each.found[hid], 'frame')} tagged", "good"))
            elif name in before:
                ids = before[name]
                words = "none found" if ids is None else f"none in {len(ids):,} of {size:,}"
                pieces.append((f"{name}: {words}", "text"))
            else:
                pieces.append((f"{name}: {len(self._shown_of(name)):,} of {size:,} shown", "muted"))
        return pieces

    def _advice(self) -> tuple[str, str]:
        tiles, end = self.wall.tiles, self.wall.first + self.wall.page_size
        if not tiles:
            return "Loading…", "muted"
        if later := sum(tile.is_strong for tile in tiles[end:]):
            return f"Click to accept. Later pages have {counted(later, 'more candidate')}.", "text"
        if any(tile.is_candidate for tile in self.wall.page):
            return "Click a candidate to accept it.", "muted"
        if self._scanner.is_busy:
            return "Candidates are still being measured.", "warning"
        if len(self.hids) > 1:
            return "A spread of frames. To tag one, choose a single entry.", "muted"
        return "A spread of frames. Click one that shows the entry.", "muted"


def _ignore(error: Exception) -> None:
    """A dataset or an entry has just gone, and that change asks again."""
