"""Under a video's frame: the score, the truth and the tags of each of its frames."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.palette import blend, location_colours
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.study import SCORE_TOPICS, Topic
from hazop_annotator.study.tagging.timeline import Track, track

_LEFT, _RIGHT, _HEIGHT = 56, 110, 88
_LANES = {"Score": (6, 42), "Truth": (53, 12), "Tags": (70, 12)}  # top and height
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_KEY = "Shift+E"


class Timeline(QWidget):
    def __init__(self, context: Context, browser: Browser) -> None:
        super().__init__()
        self._browser, self._context = browser, context
        self.rows = range(0)  # of the video in view
        self.track: Track | None = None
        self._asked: tuple[object, ...] = ()
        self._tags: list[tuple[range, str]] | None = None  # runs of rows, and their colours
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Timeline")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (browser.moved, browser.marked):
            signal.connect(self._follow)
        browser.marked.connect(self._forget_tags)

    def commands(self) -> list[Command]:
        browser = self._browser
        return [
            Command(
                "blind.scores",
                "Show this video's scores…",
                self._ask_for_scores,
                [_KEY],
                "Layer",
                enabled=lambda: bool(browser.rows and browser.algorithm),
                group=30,
                repeats=False,
            )
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((*SCORE_TOPICS, Topic.EXPOSURE)):
            self._load()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme = self._context.theme
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            for title in _LANES:
                lane = self._lane(title)
                painter.fillRect(lane, QColor(theme.surface))
                painter.drawText(QRectF(10, lane.center().y() - 9, _LEFT, 18), _MIDDLE, title)
            for run, colour in self._tag_runs():
                painter.fillRect(self._span("Tags", run), QColor(colour))
            if self.track is not None:
                self._paint_track(painter, self.track)
            self._note(
                painter, "Tags", f"{self._row - self.rows.start + 1:,} of {len(self.rows):,}"
            )
            painter.fillRect(QRectF(self._x(self._row + 0.5) - 1, 3, 2, _HEIGHT - 6), theme.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Go to the nearest frame that is listed."""
        listed = self._browser.rows
        if not listed:
            return
        share = (event.position().x() - _LEFT) / self._lane("Score").width()
        row = self.rows[min(max(int(share * len(self.rows)), 0), len(self.rows) - 1)]
        if isinstance(listed, range):
            self._browser.go(bisect_left(listed, row))
        else:
            self._browser.go(int(np.abs(np.array(listed) - row).argmin()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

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
        self.update()

    def _load(self) -> None:
        def take(found: Track) -> None:
            if asked == self._asked and len(found.labels) == len(browser.index):
                self.track = found
                self.update()

        browser = self._browser
        self._asked = asked = (browser.dataset, browser.algorithm, id(browser.index))
        if browser.dataset:
            job = partial(track, self._context.desk, browser.dataset, browser.algorithm)
            self._context.in_background(job, take, key=self, on_error=lambda error: None)

    def _forget_tags(self) -> None:
        self._tags = None

    def _tag_runs(self) -> list[tuple[range, str]]:
        if self._tags is None:
            checklist = self._context.study.checklist
            hues = location_colours(checklist)
            colours = {entry.hid: hues[entry.location] for entry in checklist}
            hids = [min(self._browser.marks(row).hids, default=-1) for row in self.rows]
            self._tags = [(run, colours[hid]) for run, hid in self._runs(hids) if hid in colours]
        return self._tags

    def _runs(self, values: Sequence[int]) -> Iterator[tuple[range, int]]:
        start = self.rows.start
        for value, run in groupby(values):
            stop = start + sum(1 for _ in run)
            yield range(start, stop), value
            start = stop

    def _paint_track(self, painter: QPainter, shown: Track) -> None:
        theme, lane = self._context.theme, self._lane("Score")
        labels, values = (each[self.rows.start : self.rows.stop] for each in shown)
        for run, label in self._runs(np.nan_to_num(labels, nan=-1).astype(int).tolist()):
            if label >= 0:
                painter.fillRect(self._span("Truth", run), theme.danger if label else theme.border)
            if label > 0:
                painter.fillRect(self._span("Score", run), blend(theme.danger, theme.surface, 0.1))
        label, score = (each[self._row] for each in shown)
        self._note(painter, "Truth", {0: "normal", 1: "anomalous"}.get(label, "no label"))
        self._note(painter, "Score", "" if np.isnan(score) else f"{score:.2f}")
        if np.isnan(values).all():
            painter.drawText(lane, Qt.AlignmentFlag.AlignCenter, self._why_no_scores())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent), 1))  # a wider pen is many times as slow
        xs = self._x(self.rows.start + 0.5) + np.arange(len(values)) * lane.width() / len(values)
        ys = lane.bottom() - 2 - values * (lane.height() - 4)
        for run, is_scored in self._runs(np.isfinite(values).tolist()):
            part = slice(run.start - self.rows.start, run.stop - self.rows.start)
            if is_scored:
                painter.drawPolyline(QPolygonF(list(map(QPointF, xs[part], ys[part]))))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _why_no_scores(self) -> str:
        browser, blind = self._browser, self._context.desk.blind
        if browser.algorithm is None:
            return "No scores yet. Add results in the Evaluate workspace."
        if blind.errors_seen(browser.dataset).covers(browser.frame_key):
            return f"{browser.algorithm} has no scores for this video."
        return "The scores are behind the blind." + f" {_KEY} shows them." * blind.may_lift

    def _note(self, painter: QPainter, title: str, text: str) -> None:
        lane = self._lane(title)
        painter.setPen(QColor(self._context.theme.muted))
        painter.drawText(QRectF(lane.right() + 8, lane.center().y() - 9, _RIGHT, 18), _MIDDLE, text)

    def _lane(self, title: str) -> QRectF:
        top, height = _LANES[title]
        return QRectF(_LEFT, top, max(self.width() - _LEFT - _RIGHT, 1), height)

    def _x(self, row: float) -> float:
        return _LEFT + (row - self.rows.start) / len(self.rows) * self._lane("Score").width()

    def _span(self, title: str, run: range) -> QRectF:
        top, height = _LANES[title]
        left = self._x(run.start)
        return QRectF(left, top, max(self._x(run.stop) - left, 2), height)


def _video_at(sequences: Sequence[str], row: int) -> range:
    start = stop = row
    while start and sequences[start - 1] == sequences[row]:
        start -= 1
    while stop < len(sequences) and sequences[stop] == sequences[row]:
        stop += 1
    return range(start, stop)
