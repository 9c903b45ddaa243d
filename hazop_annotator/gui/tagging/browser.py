"""Which frames the analyst is going through, and where they are among them."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.study import Topic
from hazop_annotator.study.evaluation.progress import USUAL_ALGORITHM
from hazop_annotator.study.tagging import browsing
from hazop_annotator.study.tagging.browsing import Choice, Grade, Group
from hazop_annotator.study.tagging.frame_marks import UNMARKED, Extents, Marks, Overview

_NEIGHBOURS = (1, 2, -1, 3)  # to load ahead, counted the way that the analyst is going


class Browser(QObject):
    """A row is a frame's number in its dataset; a place is its number in the list in view.

    The list is made when a filter is chosen, so that tagging does not pull frames from under
    the analyst.
    """

    leaving = Signal()  # the frame is about to change
    moved = Signal()
    listed = Signal()
    marked = Signal()  # badges, counts or the selection have changed
    algorithm_changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.dataset = ""
        self.index = browsing.NO_FRAMES
        self.rows: Sequence[int] = ()
        self.groups: list[Group] = []
        self.place = 0
        self._heading = 1  # the way that the analyst went last
        self.selection: set[int] = set()  # places; empty unless there are several
        self.is_synthetic = False
        self.queue: FrameList | None = None
        self.choice = Choice()
        self._coming: Choice | None = None  # it waits for the grades
        self.algorithm: str | None = None
        self.overview: Overview | None = None  # while it is being read
        self.grades: dict[int, Grade] = {}
        self._key = 0
        self._anchor = 0
        self._is_reading = False  # the overview
        self._is_list_due = self._are_extents_due = False  # once it has been read
        self._last_frames: dict[int, str] = {}  # by dataset key

    @property
    def frame(self) -> str | None:
        return self.frame_at(self.place) if self.rows else None

    @property
    def frame_key(self) -> int:
        return self.index.keys[self.rows[self.place]] if self.rows else 0

    @property
    def targets(self) -> list[str]:
        """The frames that a command acts on."""
        places = sorted(self.selection) or [self.place]
        return [self.frame_at(place) for place in places] if self.rows else []

    def suggests(self, hid: int) -> bool:
        """Whether the frame in view is listed as a candidate for the entry."""
        if self.queue and self.queue.is_suggested and self.queue.hid == hid:
            return True
        return self.choice.ranked_for == hid and self.frame_key in self.choice.ranked

    def frame_at(self, place: int) -> str:
        return self.index.ids[self.rows[place]]

    def frames_in_reach(self) -> list[tuple[str, str]]:
        """The one in view, and then those that may be asked for next."""
        places = (self.place + step * self._heading for step in (0, *_NEIGHBOURS))
        listed = range(len(self.rows))
        return [(self.dataset, self.frame_at(place)) for place in places if place in listed]

    def marks(self, row: int | None = None) -> Marks:
        """Of that row, or of the frame in view."""
        key = self.frame_key if row is None else self.index.keys[row]
        return self.overview.marks(key) if self.overview else UNMARKED

    def group_at(self, place: int) -> Group:
        return self.groups[bisect_right(self.groups, place, key=lambda group: group.start) - 1]

    def open(self, dataset: str, frame: str | None = None, queue: FrameList | None = None) -> None:
        """Show the dataset without filters: all of it, or the queue."""
        self.leaving.emit()
        stored = self._context.study.dataset(dataset)
        is_other = stored.key != self._key
        self.dataset, self._key, self.queue, self.choice = stored.name, stored.key, queue, Choice()
        self._coming = None
        self.rows, self.index = (), self._context.study.frames(dataset)
        if is_other:
            self.overview, self.grades = None, {}
        self._list(frame or self._last_frames.get(self._key))
        if is_other:
            self._read_overview()
            self._read_grades()

    def show(self, dataset: str, frame: str) -> None:
        """Go to the frame, leaving the queue and filters only if they lack it."""
        row = self.index.row_of_id.get(frame) if dataset == self.dataset else None
        if row is not None and row in self.rows:
            self.go(self.rows.index(row))
        else:
            self.open(dataset, frame)

    def set_choice(self, choice: Choice) -> None:
        """One that needs the grades takes effect when they have been read."""
        if choice.needs_grades:
            self._coming = choice
            self._read_grades()
        else:
            self._coming = None
            self._choose(choice)

    def _choose(self, choice: Choice) -> None:
        self.leaving.emit()
        # A new order starts from its top; a filter stays near the frame in view.
        frame = self.frame if choice.order == self.choice.order else None
        self.choice = choice
        self._list(frame)

    def set_algorithm(self, algorithm: str) -> None:
        self.algorithm, self.grades = algorithm, {}
        if self.choice.needs_grades:
            self._coming = self._coming or self.choice
        self._read_grades()
        self.marked.emit()
        self.algorithm_changed.emit()

    def go(self, place: int, *, extend: bool = False) -> None:
        if not self.rows:
            return
        place = min(max(place, 0), len(self.rows) - 1)
        first, last = sorted((self._anchor, place))
        self._anchor = self._anchor if extend else place
        self._go(place, set(range(first, last + 1)) if extend else set())

    def step(self, count: int, *, extend: bool = False) -> None:
        self.go(self.place + count, extend=extend)

    def step_sequence(self, way: int) -> None:
        """To the first frame of the next or the previous sequence."""
        group = self.group_at(self.place if way > 0 else max(self.place - 1, 0))
        if not group.title:
            self.step(way)
        elif way < 0 or group.start + group.length < len(self.rows):
            self.go(group.start + group.length if way > 0 else group.start)

    def toggle(self, place: int) -> None:
        selection = (self.selection or {self.place}) ^ {place} or {place}
        self._anchor = place
        self._go(place if place in selection else min(selection), selection)

    def select(self, places: range) -> None:
        self._go(self.place, set(places))

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES)):
            self._follow_datasets()
        if not self.dataset:
            return
        # Other files may void a review, and other settings change what counts.
        rules = self._context.study.settings
        if self.overview is not None and (Topic.FRAMES in topics or self.overview.rules != rules):
            self._read_overview()
        elif Topic.LOG in topics and self.overview is not None:
            if self.overview.catch_up():
                self.marked.emit()
            else:
                self._read_overview()
        if Topic.EXTENTS in topics:
            self._read_extents()
        if not topics.isdisjoint((Topic.SCORES, Topic.EXPOSURE, Topic.SETTING)):
            self._read_grades()

    def _go(self, place: int, selection: set[int]) -> None:
        selection = selection if len(selection) > 1 else set()
        is_reselected, self.selection = selection != self.selection, selection
        if place != self.place:
            self.leaving.emit()
            self._heading = 1 if place > self.place else -1
            self.place = place
            self._arrive()
        if is_reselected:
            self.marked.emit()

    def _arrive(self) -> None:
        if self.frame is not None:
            self._last_frames[self._key] = self.frame
        self._context.current.go(self.dataset, self.frame or "")
        self.moved.emit()

    def _list(self, frame: str | None) -> None:
        known_here = self._context.study.all_datasets
        self.is_synthetic = any(each.is_synthetic for each in known_here if each.key == self._key)
        rows: Sequence[int] = range(len(self.index))
        if self.queue is not None:
            known = self.index.row_of_id
            rows = [known[each] for each in dict.fromkeys(self.queue.frames) if each in known]
        self._is_list_due = (self._is_reading or not self.overview) and self.choice != Choice()
        if self.overview is not None and self.overview.index is self.index:
            rows = browsing.choose(self.overview, rows, self.choice, self.grades)
        row = self.index.row_of_id.get(frame, -1) if frame else -1
        if row in rows:
            self.place = rows.index(row)
        else:
            is_in_order = self.queue is None and self.choice.order == browsing.IN_ORDER
            self.place = max(min(bisect_right(rows, row), len(rows) - 1), 0) if is_in_order else 0
        self.rows, self.groups = rows, browsing.groups(self.index, rows)
        self.selection, self._anchor = set(), self.place
        self.listed.emit()
        self._arrive()

    def _follow_datasets(self) -> None:
        """One may have been added, renamed or removed, or its frames may have changed."""
        study = self._context.study
        names = {each.key: each.name for each in study.all_datasets}
        if self._key in names:
            index, frame = study.frames(names[self._key]), self.frame
            if names[self._key] != self.dataset or index is not self.index:
                self.dataset = names[self._key]
                self.leaving.emit()
                self.index, self.overview = index, None
                self._list(frame)
                self._read_overview()
        elif names:
            self.open(next(iter(names.values())))
        else:
            self.dataset, self._key, self.index, self.overview = "", 0, browsing.NO_FRAMES, None
            self._list(None)

    def _read_overview(self) -> None:
        def take(overview: Overview) -> None:
            if overview.dataset != self.dataset:
                return
            if not overview.catch_up():
                self._read_overview()
                return
            self.overview, self._is_reading = overview, False
            if self._is_list_due:
                self._choose(self.choice)
            self.marked.emit()
            if self._are_extents_due:
                self._read_extents()

        self._is_reading = True
        job = partial(Overview, self._context.desk, self.dataset, self._context.give_way_to_views)
        self._context.in_background(job, take, key=(self, "overview"), on_error=_ignore)

    def _read_extents(self) -> None:
        def take(extents: Extents) -> None:
            if overview is None or overview is not self.overview:
                return
            if overview.take_extents(extents):
                self.marked.emit()
            else:
                self._read_overview()

        overview, self._are_extents_due = self.overview, self._is_reading
        if overview and not self._is_reading:
            key = self, "extents"
            self._context.in_background(overview.read_extents, take, key=key, on_error=_ignore)

    def _read_grades(self) -> None:
        def take(grades: dict[int, Grade]) -> None:
            if asked != (self.dataset, self.algorithm):
                return
            if grades != self.grades:
                self.grades = grades
                self.marked.emit()
            if choice := self._coming:
                self._coming = None
                self._choose(choice)

        names = self._context.study.algorithm_names
        usual = USUAL_ALGORITHM if USUAL_ALGORITHM in names else next(iter(names), None)
        if self.algorithm not in (*names, usual):
            self.algorithm = usual
            self.algorithm_changed.emit()
        asked = self.dataset, self.algorithm
        job = partial(browsing.grades_in_sight, self._context.desk, *asked)
        self._context.in_background(job, take, key=(self, "grades"), on_error=_ignore)


def _ignore(error: Exception) -> None:
    """The dataset was renamed or removed meanwhile, and a new job follows."""
