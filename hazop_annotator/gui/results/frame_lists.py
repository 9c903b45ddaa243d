"""The sections that list frames. Each row stays behind the blind until the analyst asks."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar

import pandas as pd

from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs, widgets
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.results.opening import after_lifts
from hazop_annotator.gui.results.section import TABLE_FILES, Card, View
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.progress import Progress
from hazop_annotator.study.coverage import compact
from hazop_annotator.study.results import frame_lists
from hazop_annotator.study.results.advice import Advice
from hazop_annotator.study.results.frame_lists import Listing


class FrameListCard(Card):
    fills_page = True
    titles: ClassVar[Mapping[str, str]]
    reveals: ClassVar[str]

    def __init__(self, context: Context, title: str, table: str) -> None:
        super().__init__(context, title, table)
        self._title = title
        self._listing = Listing(pd.DataFrame(), 0, "", [])
        self._summary = widgets.label(role="muted", wrap=True)
        self._hidden = widgets.EmptyState(
            "eye-off-outline",
            "",
            f"Listing them shows {self.reveals}.",
            widgets.button("Show them…", lambda: self.reveal(self.outdated.emit), primary=True),
        )
        self.rows = TableView()
        self.rows.opened.connect(self._open)
        self.fill(self._summary, self.rows, self._hidden)

    def present(self, result: Listing | Advice) -> None:
        if isinstance(result, Advice):
            return self.advise(result)
        self.advise(None)
        self._listing = result
        self._summary.setText(result.summary)
        self._hidden.title.setText(f"{counted(result.hidden, 'frame')} behind the blind")
        self._hidden.setVisible(result.hidden > 0)
        self.rows.setVisible(not result.shown.empty)
        return self.rows.show_table(result.shown, self.titles)

    def reveal(self, then: Callable[[], object]) -> None:
        after_lifts(self.context, self._listing.lifts, then)

    def export_table(self) -> None:
        assert self.view is not None
        study, name, listing = self.context.study, self.table, self.job(self.view)

        def write(path: Path, progress: Progress) -> None:
            frame_lists.export(study, name, listing(), path, self.context.desk.analyst)

        self.reveal(partial(self.save_as, TABLE_FILES, f"{name}.csv", write))

    def _open(self, row: pd.Series) -> None:
        """The chosen frame first, then the rest of its dataset's."""
        shown = self._listing.shown
        ids = shown.loc[shown["dataset"] == row["dataset"], "frame"].tolist()
        first = ids.index(row["frame"])
        self.context.show_frames(FrameList(row["dataset"], ids[first:] + ids[:first], self._title))


class UnexplainedCard(FrameListCard):
    reveals = "their bins, so what you tag there afterwards is marked as assisted"
    titles: ClassVar[Mapping[str, str]] = {
        "dataset": "Dataset",
        "frame": "Frame",
        "median": "Median difficulty (%)",
        "hard_for": "Hard for",
        "algorithms": "Of algorithms",
        "reviewed": "Reviewed",
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Unexplained frames", "unexplained")

    def job(self, view: View) -> Callable[[], Listing | Advice]:
        return partial(frame_lists.unexplained, self.context.study, self.context.desk, view.dataset)


class CompactCard(FrameListCard):
    reveals = "other analysts' tags, so what you say there afterwards is marked as prompted"
    titles: ClassVar[Mapping[str, str]] = {
        "dataset": "Dataset",
        "frame": "Frame",
        "needed_for": "Needed for",
        "hids": "All its HIDs",
        "titles": "Entries",
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Compact test set", "compact")
        if compact.can_write(context.study):
            self.add_export("Dataset folder…", "folder-outline", lambda: self.reveal(self._choose))

    def job(self, view: View) -> Callable[[], Listing | Advice]:
        return partial(frame_lists.compact_set, self.context.study, self.context.desk, view.dataset)

    def _choose(self) -> None:
        names = [self.view.dataset] if self.view and self.view.dataset else []

        def write(folder: Path, progress: Progress) -> None:
            compact.write_folder(self.context.study, folder, names, progress)

        dialogs.choose_empty_folder(
            self, "Choose an empty folder", lambda path: self.write(path, write)
        )
