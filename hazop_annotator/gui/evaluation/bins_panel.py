"""Each algorithm's bins on one dataset, filling as scores arrive."""

from collections.abc import Sequence
from math import isnan

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.gui.evaluation.bin_bar import BinBar
from hazop_annotator.gui.widgets import RIGHT, STRETCH, label, row
from hazop_annotator.study.evaluation.progress import Overview
from hazop_annotator.tasks import BIN_RANGES, BINS

_WIDEST_NAME = 180


class BinsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[QLabel, BinBar, QLabel, QLabel]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        keys = [
            row(_swatch(letter), label(f"{letter} {span}", "muted"), spacing=4)
            for letter, span in zip(BINS, BIN_RANGES, strict=True)
        ]
        self._grid.addLayout(row(*keys, STRETCH, spacing=14), 0, 1)
        self._grid.addWidget(label("Mean", "muted"), 0, 2, RIGHT)

    def show_overviews(self, overviews: Sequence[Overview]) -> None:
        while len(self.rows) > len(overviews):
            for unused in self.rows.pop():
                self._grid.removeWidget(unused)
                unused.deleteLater()
        while len(self.rows) < len(overviews):
            self.rows.append((label(), BinBar(20), label(), label(role="muted")))
            self.rows[-1][2].setAlignment(RIGHT)
            for place, widget in enumerate(self.rows[-1]):
                self._grid.addWidget(widget, len(self.rows), place)
        for (name, bar, mean, counts), each in zip(self.rows, overviews, strict=True):
            elide = Qt.TextElideMode.ElideMiddle
            name.setText(self.fontMetrics().elidedText(each.algorithm, elide, _WIDEST_NAME))
            bar.show_counts(each.bins, each.algorithm)
            mean.setText("" if isnan(each.mean) else f"{each.mean:.1f} %")
            parts = [f"{each.scored:,} of {each.scorable:,} scored"]
            if each.failed:
                parts.append(f"{each.failed:,} failed")
            if each.trained_on:
                parts.append(f"trained on {each.trained_on:,}")
            counts.setText(", ".join(parts))


def _swatch(letter: str) -> QWidget:
    swatch = QLabel()
    swatch.setFixedSize(10, 10)
    swatch.setStyleSheet(f"background: {BIN_COLOURS[letter]}; border-radius: 2px;")
    return swatch
