"""The sections that list frames. Each row stays behind the blind until the analyst asks."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis.difficulty.samples import samples
from hazop_annotator.analysis.difficulty.unexplained import median_column, unexplained_table
from hazop_annotator.analysis.evaluation.scores import protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures.selection import Selection
from hazop_annotator.gui import dialogs, widgets
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.results.section import TABLE_FILES, Advice, Card, View, next_step
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.progress import Progress
from hazop_annotator.study.coverage import compact
from hazop_annotator.study.tagging.blind import Seen
from hazop_annotator.tabular import Table, write_table


class _Listing(NamedTuple):
    table: pd.DataFrame
    is_seen: np.ndarray
    summary: str


class _FrameListCard(Card):
    fills_page = True
    titles: ClassVar[Mapping[str, str]]
    reveals: ClassVar[str]

    def __init__(self, context: Context, title: str, table: str) -> None:
        super().__init__(context, title, table)
        self._title = title
        self.listed = self._shown = pd.DataFrame()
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

    def frames(self, view: View) -> tuple[pd.DataFrame, str] | Advice:
        """The rows, and a sentence about them."""
        raise NotImplementedError

    def seen(self, dataset: str) -> Seen | None:
        """None if there is nothing to hide."""
        raise NotImplementedError

    def ask(self, dataset: str, frames: list[str], then: Callable[[], object]) -> None:
        raise NotImplementedError

    def compute(self, view: View) -> _Listing | Advice:
        if isinstance(found := self.frames(view), Advice):
            return found
        table, summary = found
        is_seen = np.ones(len(table), bool)
        for name, rows in table.groupby("dataset").indices.items():
            if (seen := self.seen(name)) is not None:
                index = self.context.study.frames(name)
                keys = (index.keys[index.row_of_id[frame]] for frame in table["frame"].iloc[rows])
                is_seen[rows] = [seen.covers(key) for key in keys]
        return _Listing(table, is_seen, summary)

    def present(self, result: _Listing | Advice) -> None:
        if isinstance(result, Advice):
            return self.advise(result)
        self.advise(None)
        self.listed, self._shown = result.table, result.table[result.is_seen]
        hidden = len(self.listed) - len(self._shown)
        self._summary.setText(result.summary)
        self._hidden.title.setText(f"{counted(hidden, 'frame')} behind the blind")
        self._hidden.setVisible(hidden > 0)
        self.rows.setVisible(not self._shown.empty)
        return self.rows.show_table(self._shown, self.titles)

    def reveal(self, then: Callable[[], object]) -> None:
        """Ask for each dataset in turn."""
        for name, rows in reversed(list(self.listed.groupby("dataset", sort=False))):
            then = partial(self.ask, name, rows["frame"].tolist(), then)
        then()

    def export_table(self) -> None:
        table = Table.from_frame(self.table, self.listed, self._summary.text())

        def write(path: Path, progress: Progress) -> None:
            write_table(table, path, self.context.study.path)

        self.reveal(partial(self.save_as, TABLE_FILES, f"{self.table}.csv", write))

    def _open(self, row: pd.Series) -> None:
        """The chosen frame first, then the rest of its dataset's."""
        ids = self._shown.loc[self._shown["dataset"] == row["dataset"], "frame"].tolist()
        first = ids.index(row["frame"])
        self.context.show_frames(FrameList(row["dataset"], ids[first:] + ids[:first], self._title))


class UnexplainedCard(_FrameListCard):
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

    def frames(self, view: View) -> tuple[pd.DataFrame, str] | Advice:
        store, selection = self.context.study.store, Selection(view.dataset)
        if not any(selection.has_dataset(sample.dataset) for sample in samples(store)):
            return next_step(self.context, view)
        table = selection.rows_of(unexplained_table(store))
        table = table.rename(columns={median_column(store): "median"})
        rule = "in bin D or E for most algorithms"
        if table.empty:
            return Advice("No unexplained frame", f"No untagged frame is {rule}.")
        return (
            table,
            f"{counted(len(table), 'frame')} without a tag, {rule}; {protocol_caption(store)}.",
        )

    def seen(self, dataset: str) -> Seen:
        return self.context.desk.blind.errors_seen(dataset)

    def ask(self, dataset: str, frames: list[str], then: Callable[[], object]) -> None:
        self.context.ask_to_see_errors(dataset, frames, then)


class CompactCard(_FrameListCard):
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
        if compact.can_write(context.study.store):
            self.add_export("Dataset folder…", "folder-outline", lambda: self.reveal(self._choose))

    def frames(self, view: View) -> tuple[pd.DataFrame, str] | Advice:
        study = self.context.study
        table = compact.chosen(study.store, [view.dataset] if view.dataset else ())
        if table.empty:
            return next_step(self.context, view, needs_scores=False)
        entries = counted(len(set(" ".join(table["hids"]).split())), "entry", "entries")
        note = table["note"].iat[0] or "no smaller set does"
        return (
            table,
            f"This set of {counted(len(table), 'frame')} covers the {entries} found; {note}.",
        )

    def seen(self, dataset: str) -> Seen | None:
        desk = self.context.desk
        is_alone = set(self.context.study.analysts) <= {desk.analyst}
        return None if is_alone else desk.blind.tags_seen(dataset)

    def ask(self, dataset: str, frames: list[str], then: Callable[[], object]) -> None:
        self.context.ask_to_see_tags(dataset, frames, then)

    def _choose(self) -> None:
        names = [self.view.dataset] if self.view and self.view.dataset else []
        store = self.context.study.store

        def write(folder: Path, progress: Progress) -> None:
            compact.write_folder(store, folder, names, progress)

        dialogs.choose_empty_folder(
            self, "Choose an empty folder", lambda path: self.write(path, write)
        )
