"""Going through a queue of findings, one key each."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTreeWidgetItem, QWidget

from hazop_annotator.analysis.review import queues
from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.review.case_view import CaseDetails, CasePicture
from hazop_annotator.gui.review.decisions import Decisions
from hazop_annotator.gui.review.queue_list import QueueList
from hazop_annotator.gui.widgets import EmptyState, PairList, button, column, label, row, tooltip
from hazop_annotator.store.log.undo import Turned
from hazop_annotator.study.review import cases
from hazop_annotator.study.review.cases import Case, Finding

TO_CONFIRM, CHOSEN = "to-confirm", "chosen"
_SLOW_SECONDS, _PAUSE_MS = 0.3, 3000
_COUNT_AFTER_MS = 60  # counting competes with the window's thread, so the first case goes first


class Source(NamedTuple):
    title: str
    description: str
    find: Callable[[], pd.DataFrame]


class FindingsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.context = context
        self.queue = next(iter(queues.QUEUES))
        self.case: Case | None = None
        self._sources: dict[str, Source] = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._visited: set[tuple[int, int]] = set()  # they keep their rows once they are decided
        self._opens_all = self._is_slow = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read_queue)
        self._build()
        store = context.study.store
        for name, queue in queues.QUEUES.items():
            self._add(name, Source(*queue[:2], partial(queues.queue, store, name)))
        advice = "Colleagues' findings on which you have not said yes or no."
        self._add(
            TO_CONFIRM,
            Source(
                "For you to confirm", advice, lambda: queues.to_confirm(store, context.desk.analyst)
            ),
        )
        self.chooser.setCurrentItem(self._items[self.queue])
        self.chooser.currentItemChanged.connect(self._on_chosen)
        self.list.selectionModel().currentRowChanged.connect(lambda: self._open())
        self.list.scrolled.connect(self._reveal_list)
        context.turned.connect(self._follow)

    def _build(self) -> None:
        context = self.context
        self.chooser = PairList(fitted_column=1)
        self.chooser.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.chooser.setStyleSheet("QTreeView::item { padding: 3px 4px; }")
        self.list = QueueList(context)
        self._advice = label(role="muted", wrap=True)
        side = QWidget()
        side.setFixedWidth(270)
        side.setLayout(column(self.chooser, self._advice, self.list, margin=10))

        self.picture, self.details = CasePicture(context), CaseDetails(context)
        self.details.setFixedWidth(280)
        self.decisions = Decisions(self)
        self._case_page = QFrame()
        middle = column(self.picture, self.decisions, spacing=0)
        middle.setStretch(0, 1)
        self._case_page.setLayout(row(middle, self.details, spacing=0))
        self._empty = EmptyState("check-all", "", "")
        self._skips = [
            button("Show this one (S)", self.reveal_current),
            button("Show all in this queue", self._reveal_all),
        ]
        self.gate = EmptyState(
            "eye-off-outline",
            "You have not judged this frame yet",
            "Once you have seen a colleague's tag, what you say on that frame counts as prompted, "
            "and is left out of the blind agreement. That cannot be undone.",
            button("Give blind second opinions first", self._judge_first, primary=True),
            *self._skips,
        )
        self.pages = QStackedWidget()
        for page in (self._empty, self.gate, self._case_page):
            self.pages.addWidget(page)
        self.setLayout(row(side, self.pages, spacing=0))

    @property
    def current(self) -> Finding | None:
        place = self.list.currentIndex().row()
        return self.list.rows.finding(place) if place >= 0 else None

    def refresh(self) -> None:
        """In a large study, reading the queues again would slow the keys, so it awaits a pause."""
        if self._is_slow:
            self._pause.start()
            self._open()
        else:
            self._read_queue()

    def show_queue(self, name: str) -> None:
        self.chooser.setCurrentItem(self._items[name])

    def show_chosen(self, description: str, find: Callable[[], pd.DataFrame]) -> None:
        """A queue of the findings behind a figure."""
        store = self.context.study.store
        self._add(
            CHOSEN,
            Source("From the agreement", description, lambda: queues.as_queue(store, find())),
        )
        if self.queue == CHOSEN:
            self._on_chosen()
        self.show_queue(CHOSEN)

    def step(self, by: int) -> bool:
        place = self.list.currentIndex().row() + by
        if is_inside := 0 <= place < self.list.rows.rowCount():
            self.list.go_to(place)
        return is_inside

    def advance(self) -> None:
        """Go on after a decision, to the next finding that still waits."""
        place = self.list.currentIndex().row()
        self.list.rows.table.loc[place, ["waits", "status", "note"]] = False, "", ""
        waits = self.list.rows.table["waits"]
        later = waits.index[waits.astype(bool) & (waits.index > place)]
        if len(later):
            self.list.go_to(int(later[0]))
        else:
            self.context.say("That was the last one in this queue.")
            self._open()

    def reveal_current(self) -> None:
        if finding := self.current:
            self.context.act(lambda: cases.reveal(self.context.desk, [finding]))
            self._open()

    def open_in_tag(self) -> None:
        if self.case:
            dataset, frame, _, hid, _ = self.case.finding
            self.context.show_frames(FrameList(dataset, [frame], f"HID {hid} in review", hid))

    def shut_down(self) -> None:
        self._pause.stop()
        self.picture.loader.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._open()

    def _add(self, name: str, source: Source) -> None:
        self._sources[name] = source
        if name not in self._items:
            self._items[name] = QTreeWidgetItem(self.chooser, [source.title, ""])
            self._items[name].setTextAlignment(
                1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
            self.chooser.setFixedHeight(len(self._items) * self.chooser.sizeHintForRow(0) + 4)
        self._items[name].setToolTip(0, tooltip(source.description))

    def _on_chosen(self) -> None:
        item = self.chooser.currentItem()
        self.queue = next(name for name, each in self._items.items() if each is item)
        self._visited, self._opens_all = set(), False
        self.list.rows.load(self.list.rows.table.iloc[:0])
        self._show_empty("", "")
        self._read_queue()

    def _read_queue(self) -> None:
        store, shown = self.context.study.store, self.list.rows.table.copy()
        find, visited = self._sources[self.queue].find, set(self._visited)

        def read() -> pd.DataFrame:
            started = time.thread_time()
            table = queues.updated(store, shown, find(), visited)
            self._is_slow |= time.thread_time() - started > _SLOW_SECONDS
            return table

        self.context.in_background(read, self._load, key=(self, "queue"))

    def _count(self) -> None:
        sources = dict(self._sources)
        self.context.in_background(
            lambda: {name: len(each.find()) for name, each in sources.items()},
            self._show_counts,
            key=(self, "counts"),
        )

    def _show_counts(self, counts: dict[str, int]) -> None:
        for name, count in counts.items():
            self._items[name].setText(1, f"{count:,}" if count else "–")

    def _load(self, table: pd.DataFrame) -> None:
        if self._pause.isActive() and self.list.rows.rowCount():  # it is outdated already
            return
        QTimer.singleShot(_COUNT_AFTER_MS, self, self._count)
        before, bar = self.current, self.list.verticalScrollBar()
        scrolled = bar.value()
        self._advice.setText(self._sources[self.queue].description)
        self.list.rows.load(table)
        if len(table):
            place = self.list.rows.row_of(before.frame_key, before.hid) if before else None
            self.list.go_to(place or 0)
            bar.setValue(0 if place is None else scrolled)
        elif len({*self.context.study.analysts, self.context.desk.analyst}) < 2:
            self._show_empty(
                "Reviewing takes two analysts",
                "Hand a colleague a copy of this study and merge it back, or share a team folder. "
                "Both are in the Team menu.",
            )
        else:
            self._show_empty("Nothing waits here", "Choose another queue on the left.")

    def _show_empty(self, title: str, advice: str) -> None:
        self.case = None
        self._empty.title.setText(title)
        self._empty.advice.setText(advice)
        self.pages.setCurrentWidget(self._empty)

    def _may_show(self, finding: Finding) -> bool:
        desk = self.context.desk
        return self._opens_all or cases.is_seen(desk, finding) or cases.has_judged(desk, finding)

    def _reveal_list(self) -> None:
        if not self.isVisible():
            return
        try:
            cases.reveal(self.context.desk, list(filter(self._may_show, self.list.in_view())))
        except UserError as error:
            self.context.say(str(error))
        self.list.repaint_texts()

    def _reveal_all(self) -> None:
        self._opens_all = True
        self._open()

    def _judge_first(self) -> None:
        self.context.action("team.second-opinions").trigger()

    def _open(self) -> None:
        finding, desk, self.case = self.current, self.context.desk, None
        if finding is None or not self.isVisible():
            return
        self._reveal_list()
        if self._may_show(finding):
            self.case = self.context.act(lambda: cases.open_case(desk, finding))
        if self.case is None:
            for each in self._skips:
                each.setVisible(cases.may_skip_judging(desk))
            self.pages.setCurrentWidget(self.gate)
        else:
            rows, place = self.list.rows, self.list.currentIndex().row()
            self._visited.add((finding.frame_key, finding.hid))
            upcoming = [rows.finding(each) for each in range(place, rows.rowCount())[1:3]]
            self.picture.show_case(self.case, upcoming)
            self.details.show_case(self.case, *rows.table.loc[place, ["status", "note"]])
            self.decisions.show_case(self.case, is_own_opinion=self.queue == TO_CONFIRM)
            self.pages.setCurrentWidget(self._case_page)
        self.context.update_commands()

    def _follow(self, turned: Turned) -> None:
        """Go to what an undo has changed."""
        for key in turned.changed[:2] if self.isVisible() else ():
            if (place := self.list.rows.row_of(key.frame, key.hid)) is not None:
                self.list.go_to(place)
                return
