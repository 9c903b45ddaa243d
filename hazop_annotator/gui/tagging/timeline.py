"""Under a video's frame: the score, the truth and the tags of each of its frames."""

from bisect import bisect_left
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.palette import location_colours
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.widgets import column
from hazop_annotator.study import SCORE_TOPICS, Topic
from hazop_annotator.study.tagging.timeline import Track, track

if TYPE_CHECKING:
    from hazop_annotator.gui.tagging.timeline_view import TimelineView

_HEIGHT = 88


class Timeline(QWidget):
    def __init__(self, context: Context, browser: Browser) -> None:
        super().__init__()
        self._browser, self._context = browser, context
        self.rows = range(0)  # of the video in view
        self.track: Track | None = None
        self._asked: tuple[object, ...] = ()
        self.view: TimelineView | None = None  # made once pyqtgraph is loaded, in the background
        self._drawn: tuple[object, ...] = ()
        self._tags: list[str] | None = None  # a colour, or none, for each frame of the video
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._draw)
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Timeline")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (browser.moved, browser.marked):
            signal.connect(self._follow)
        browser.marked.connect(self._forget_tags)
        context.theme_changed.connect(self._redraw.start)

    def commands(self) -> list[Command]:
        browser = self._browser
        return [
            Command(
                "blind.scores",
                "Show this video's scores…",
                self._ask_for_scores,
                ["Shift+E"],
                "Layer",
                enabled=lambda: bool(browser.rows and browser.algorithm),
                group=30,
                repeats=False,
            )
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((*SCORE_TOPICS, Topic.EXPOSURE)):
            self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw.start()

    def _seek(self, number: int) -> None:
        """Go to the nearest frame that is listed."""
        listed, row = self._browser.rows, self.rows.start + number
        if not listed:
            return
        if isinstance(listed, range):
            self._browser.go(bisect_left(listed, row))
        else:
            self._browser.go(int(np.abs(np.array(listed) - row).argmin()))

    @property
    def _row(self) -> int:
        return self._browser.rows[self._browser.place]

    def _ask_for_scores(self) -> None:
        frames = self._browser.index.ids[self.rows.start : self.rows.stop]
        self._context.ask_to_see_errors(self._browser.dataset, frames, self._load)

    def _follow(self) -> None:
        browser = self._browser
        if self._asked != (browser.dataset, browser.algorithm, id(browser.index)):
            self.track, self.rows = None, range(0)
            self._load()
        if not browser.rows:
            self.rows = range(0)
        elif self._row not in self.rows:
            self.rows, self._tags = _video_at(browser.index.sequences, self._row), None
        self._redraw.start()

    def _load(self) -> None:
        def load() -> tuple[Track, type["TimelineView"]]:
            view = resolve_name(f"{__package__}.timeline_view:TimelineView")
            return track(self._context.desk, dataset, algorithm), view

        def take(loaded: tuple[Track, type["TimelineView"]]) -> None:
            found, make_view = loaded
            if self.view is None:
                self.view = make_view()
                self.view.sought.connect(self._seek)
                self.setLayout(column(self.view))
            if asked == self._asked and len(found.labels) == len(browser.index):
                self.track, self._drawn = found, ()
                self._redraw.start()

        browser = self._browser
        dataset, algorithm = browser.dataset, browser.algorithm
        self._asked = asked = (dataset, algorithm, id(browser.index))
        if dataset:
            self._context.in_background(load, take, key=self, on_error=lambda error: None)

    def _forget_tags(self) -> None:
        self._tags = None

    def _tag_colours(self) -> list[str]:
        if self._tags is None:
            checklist = self._context.study.checklist
            hues = location_colours(checklist)
            colours = {entry.hid: hues[entry.location] for entry in checklist}
            hids = (min(self._browser.marks(row).hids, default=-1) for row in self.rows)
            self._tags = [colours.get(hid, "") for hid in hids]
        return self._tags

    def _draw(self) -> None:
        if self.view is None or not self.isVisible() or self._context.background.is_stopped:
            return
        self.view.setVisible(bool(self.rows) and self.track is not None)
        if not self.rows or self.track is None:
            return
        video = Track(*(each[self.rows.start : self.rows.stop] for each in self.track))
        wanted = (self.rows, self._tag_colours(), self._context.theme, self.size())
        if wanted != self._drawn:
            self._drawn = wanted
            self.view.resize(self.size())
            self.view.show_video(video, self._tag_colours(), self._context.theme)
        message = self._why_no_scores() if np.isnan(video.scores).all() else ""
        self.view.show_frame(self._row - self.rows.start, message)

    def _why_no_scores(self) -> str:
        browser, blind = self._browser, self._context.desk.blind
        if browser.algorithm is None:
            return "No scores yet. Add results in the Evaluate workspace."
        if blind.errors_seen(browser.dataset).covers(browser.frame_key):
            return f"{browser.algorithm} has no scores for this video."
        remedy = (
            self._context.actions.spell(" {blind.scores} shows them.") if blind.may_lift else ""
        )
        return f"The scores are behind the blind.{remedy}"


def _video_at(sequences: Sequence[str], row: int) -> range:
    start = stop = row
    while start and sequences[start - 1] == sequences[row]:
        start -= 1
    while stop < len(sequences) and sequences[stop] == sequences[row]:
        stop += 1
    return range(start, stop)
