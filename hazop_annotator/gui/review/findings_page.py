"""Going through a queue of findings, one key each."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.layouts import panel, stack
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.review.case_view import CaseDetails, CasePicture
from hazop_annotator.gui.review.decisions import MENU, Decisions, deciding, key_button
from hazop_annotator.gui.review.queue_list import QueueList
from hazop_annotator.gui.viewer.controls import view_buttons
from hazop_annotator.gui.widgets import (
    RIGHT,
    STRETCH,
    EmptyState,
    PairList,
    button,
    column,
    label,
    row,
    tooltip,
)
from hazop_annotator.study.review import cases
from hazop_annotator.study.review.cases import Case
from hazop_annotator.study.review.worklist import (
    QUEUES,
    RULED,
    TO_CONFIRM,
    Queue,
    Worklist,
    counts,
    first_with_work,
)
from hazop_annotator.study.tagging import UndoResult

_SLOW_SECONDS, _PAUSE_MS = 0.3, 3000
_COUNT_AFTER_MS = 60  # counting competes with the window's thread, so the first case goes first
Read = tuple[Worklist, float, Queue | None]  # the seconds that it took; a queue to go to instead


class FindingsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.context = context
        self.worklist = Worklist(context.desk, QUEUES[0])
        self.case: Case | None = None
        self._queues: dict[str, Queue] = {}  # by title, in the chooser's order
        self._is_slow = False
        self._seeks_work = False  # so a queue in which nothing waits gives way to another
        self._is_through = False  # the last finding has just been decided
        self._reloader = Reloader(
            self, context, self._reading, self._load, on_error=context.complain
        )
        self._counter = Reloader(self, context, self._counting, self._show_counts)
        self._build()
        for queue in QUEUES:
            self._add(queue)
        self.chooser.setCurrentIndex(self.chooser.model().index(0, 0))
        self.decisions.decided.connect(self._advance)
        self.decisions.typing_ended.connect(self.setFocus)
        self.chooser.currentItemChanged.connect(self._on_chosen)
        self.chooser.itemPressed.connect(self._stay)
        self.list.selectionModel().currentRowChanged.connect(lambda: self._open())
        self.list.scrolled.connect(self._reveal_list)
        context.undone.connect(self._follow)

    def _build(self) -> None:
        context = self.context
        self.chooser = PairList(fitted_column=1)
        self.chooser.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.chooser.setStyleSheet("QTreeView::item { padding: 3px 4px; }")
        self.list = QueueList(context, self.worklist)
        self._advice = label(role="muted", wrap=True)
        side = panel(column(self.chooser, self._advice, self.list, margin=10))
        side.setFixedWidth(270)

        self.picture, self.details = CasePicture(context), CaseDetails(context)
        self.details.setFixedWidth(280)
        self.decisions = Decisions(context)
        picture = self.picture
        looking = row(*view_buttons(context, picture.meters), spacing=0)
        bar = panel(row(picture.layers, STRETCH, looking, margin=(8, 4, 8, 4)), "toolbar")
        middle = column(picture, picture.meters, self.decisions, spacing=0, growing=picture)
        below = row(middle, self.details, spacing=0)
        self._case_page = panel(column(bar, below, spacing=0, growing=below))
        self._go_on = key_button(context, "work", "Go to the next queue with work", primary=True)
        self._empty = EmptyState("check-all", "", "", self._go_on)
        self._skips = [
            key_button(context, "show", "Show this one"),
            button("Show all in this queue", self._reveal_all),
        ]
        judge_first = context.action("team.second-opinions").trigger
        self.blind = EmptyState(
            "eye-off-outline",
            "You have not marked this frame reviewed",
            "Once you have seen a colleague's tag, what you say on that frame counts as prompted, "
            "and is left out of the blind agreement. That cannot be undone.",
            button("Give blind second opinions first", judge_first, primary=True),
            *self._skips,
        )
        self.pages = stack(self._empty, self.blind, self._case_page)
        self.setLayout(row(side, self.pages, spacing=0))

    def commands(self) -> list[Command]:
        move = partial(Command, menu=MENU, enabled=self.isVisible)
        later, earlier = partial(self._step, 1), partial(self._step, -1)
        return [
            *self.decisions.commands(),
            deciding(
                "show",
                "Show the hidden finding",
                self._reveal_current,
                "Shift+T",
                self.blind.isVisible,
            ),
            move("frame.next", "Next finding", later, ["D", "Right", "Down"], icon="chevron-right"),
            move(
                "frame.previous",
                "Previous finding",
                earlier,
                ["A", "Left", "Up"],
                icon="chevron-left",
            ),
            move(
                "review.work",
                "Next queue with work",
                self.seek_work,
                ["PgDown"],
                enabled=self._go_on.isVisible,
            ),
            move(
                "review.tag",
                "Open the frame in Tag",
                self._open_in_tag,
                ["Ctrl+T"],
                icon="tag-outline",
            ),
            *self.picture.commands(),
        ]

    @property
    def is_up_to_date(self) -> bool:
        return self._reloader.is_up_to_date and self._counter.is_up_to_date

    def seek_work(self) -> None:
        """Unless something waits in this queue, open the first in which something does."""
        self._seeks_work = True
        if self.worklist.first_waiting() is None:
            self._reloader.reload()

    def refresh(self) -> None:
        """In a large study, reading the queues again would slow the keys, so it awaits a pause."""
        if self._is_slow and len(self.worklist):
            self._reloader.reload_after(_PAUSE_MS)
            self._open()
        else:
            self._reloader.reload_after(0)  # once a decision has marked the rows that are to stay

    def show_queue(self, queue: Queue) -> None:
        """It takes the place of one with the same title."""
        self._stay()
        self.chooser.setCurrentItem(self._add(queue))
        if self.worklist.queue is not queue:
            self._on_chosen()

    def forget_pictures(self) -> None:
        self.picture.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._open()

    def _stay(self) -> None:
        self._seeks_work = False

    def _step(self, by: int) -> None:
        place = len(self.worklist) if self._is_through else self.list.place
        if 0 <= place + by < len(self.worklist):
            self.list.go_to_row(place + by)

    def _advance(self, new_hid: int | None) -> None:
        """Never stay on what was decided, where the next key would overwrite the ruling."""
        self.setFocus()
        self._stay()
        if (later := self.worklist.mark_decided(self.list.place, new_hid)) is not None:
            self.list.go_to_row(later)
        else:
            self._is_through = True
            self.list.rows.load(self.worklist)
            self._show_nothing_waits()

    def _open_in_tag(self) -> None:
        if self.case:
            dataset, frame, _, hid, _ = self.case.finding
            self.context.show_frames(FrameList(dataset, [frame], "From Review", hid))

    def _add(self, queue: Queue) -> QTreeWidgetItem:
        self._queues[queue.title] = queue
        item = self.chooser.topLevelItem(list(self._queues).index(queue.title))
        if item is None:
            item = QTreeWidgetItem(self.chooser, [queue.title, ""])
            item.setTextAlignment(1, RIGHT)
            self.chooser.setFixedHeight(len(self._queues) * self.chooser.sizeHintForRow(0) + 4)
        item.setToolTip(0, tooltip(queue.description))
        return item

    def _on_chosen(self) -> None:
        self.worklist = Worklist(self.context.desk, self._queues[self.chooser.current])
        self.list.rows.load(self.worklist)
        self._is_through = False
        self._go_on.hide()
        self._show_empty("", "")
        self._reloader.reload()

    def _counting(self) -> Callable[[], list[int]]:
        return partial(counts, self.context.desk, list(self._queues.values()))

    def _show_counts(self, counted: list[int]) -> None:
        for place, count in enumerate(counted):
            if item := self.chooser.topLevelItem(place):
                item.setText(1, f"{count:,}" if count else "–")
        elsewhere = (each for each in QUEUES if each not in (RULED, self.worklist.queue))
        self._go_on.setVisible(any(counted[QUEUES.index(each)] for each in elsewhere))
        self.context.update_commands()

    def _reading(self) -> Callable[[], Read]:
        worklist, seeks_work = self.worklist, self._seeks_work

        def read() -> Read:
            started = time.thread_time()
            newer = worklist.reread()
            seconds = time.thread_time() - started
            _ = self.context.study.analysts  # kept for the colours of a case
            is_wanted = seeks_work and newer.first_waiting() is None
            return newer, seconds, first_with_work(self.context.desk) if is_wanted else None

        return read

    def _load(self, read: Read) -> None:
        newer, seconds, busier = read
        self._is_slow |= seconds > _SLOW_SECONDS
        if self._reloader.is_due:  # it is outdated already
            return
        if busier and self._seeks_work and busier is not self.worklist.queue:
            self.show_queue(busier)
            return
        self._counter.reload_after(_COUNT_AFTER_MS)
        bar = self.list.verticalScrollBar()
        scrolled, place = bar.value(), self.worklist.take(newer, self.list.place)
        self._advice.setText(self.worklist.queue.description)
        self.list.rows.load(self.worklist)
        waiting = self.worklist.first_waiting()
        self._seeks_work &= waiting is None
        if self._is_through and (waiting is None or self.worklist.queue is RULED):
            self._show_nothing_waits()
        elif len(self.worklist):
            self.list.go_to_row((waiting or 0) if place is None else place)
            if place is not None:
                bar.setValue(scrolled)
        elif self.context.desk.is_alone:
            self._show_empty(
                "Reviewing takes two analysts",
                "Hand a colleague a copy of this study and merge it back, or share a team folder. "
                "Both are in the Team menu.",
            )
        else:
            self._show_nothing_waits()

    def _show_nothing_waits(self) -> None:
        if self._is_through:
            advice = self.context.actions.spell("Step back ({frame.previous}) to see it again.")
            self._show_empty("That was the last one in this queue", advice)
        else:
            self._show_empty("Nothing waits in this queue", "")

    def _show_empty(self, title: str, advice: str) -> None:
        self.case = None
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
        self.pages.setCurrentWidget(self._empty)
        self.context.update_commands()

    def _reveal_list(self) -> None:
        if not self.isVisible():
            return
        try:
            self.worklist.reveal(self.list.in_view())
        except UserError as error:
            self.context.say(str(error))
        self.list.repaint_texts()

    def _reveal_current(self) -> None:
        self.context.act(partial(self.worklist.skip_judging, self.list.place))
        self._open()

    def _reveal_all(self) -> None:
        self.worklist.skip_judging()
        self._open()

    def _open(self) -> None:
        worklist, place, self.case = self.worklist, self.list.place, None
        if place < 0 or not self.isVisible():
            return
        self._is_through = False
        self._reveal_list()
        self.case = self.context.act(partial(worklist.open, place))
        if self.case is None:
            for each in self._skips:
                each.setVisible(cases.may_skip_judging(self.context.desk))
            self.pages.setCurrentWidget(self.blind)
        else:
            self.picture.show_case(self.case, worklist.upcoming(place))
            self.details.show_case(self.case, *worklist.status(place), worklist.outcome(place))
            self.decisions.show_case(self.case, is_own_opinion=worklist.queue is TO_CONFIRM)
            self.pages.setCurrentWidget(self._case_page)
        self.context.update_commands()

    def _follow(self, turned: UndoResult) -> None:
        """Go to what an undo has changed."""
        for key in turned.changed[:2] if self.isVisible() else ():
            if (place := self.worklist.place_of(key.frame, key.hid)) is not None:
                self.list.go_to_row(place)
                return
