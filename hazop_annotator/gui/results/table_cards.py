"""The sections that show a table."""

from collections.abc import Mapping

import pandas as pd
from PySide6.QtWidgets import QLayout

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.injection.synthetic import injected_hids
from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.figures.drawing import Link
from hazop_annotator.figures.selection import Selection
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.opening import open_link
from hazop_annotator.gui.results.section import Advice, Card, View
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.tasks import HasInjection

_MOST_ROWS_AT_ONCE = 12


class TableCard(Card):
    """A short table under a figure, which gives the advice while there is nothing to show."""

    def __init__(
        self,
        context: Context,
        title: str,
        table: str,
        titles: Mapping[str, str],
        formats: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(context, title, table)
        self._titles, self._formats = titles, formats or {}
        self.rows = TableView()
        self.fill(self.rows)

    def compute(self, view: View) -> pd.DataFrame:
        return Selection(view.dataset).rows_of(self.context.study.table(self.table))

    def present(self, result: pd.DataFrame) -> None:
        self.setVisible(not result.empty)
        self.advise(None)
        self.rows.show_table(result, self._titles, formats=self._formats)
        lines = min(len(result), _MOST_ROWS_AT_ONCE)
        height = lines * self.rows.verticalHeader().defaultSectionSize()
        self.rows.setFixedHeight(height + self.rows.horizontalHeader().sizeHint().height() + 14)


class MissingCard(Card):
    """The paper's Table 3: border cases beside negative cases."""

    fills_page = True

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Entries that no dataset covers", "missing")
        self._summary = widgets.label(role="muted", wrap=True)
        self.border, self.negative = TableView(), TableView()
        self._headings = [widgets.label(role="section"), widgets.label(role="section")]
        inject = context.action("injection.missing").trigger
        self._inject = widgets.button("", inject, "flask-outline")
        self._inject.hide()
        self.controls.addWidget(self._inject)
        halves: list[QLayout] = []
        for heading, rows in zip(self._headings, (self.border, self.negative), strict=True):
            rows.opened.connect(self._open)
            halves.append(widgets.column(heading, rows))
        self.fill(self._summary, widgets.row(*halves, spacing=14))

    def compute(self, view: View) -> tuple[pd.DataFrame, answers.Answer]:
        store = self.context.study.store
        return statuses.missing_table(store), answers.missed(store)

    def present(self, result: tuple[pd.DataFrame, answers.Answer]) -> None:
        table, answer = result
        self.advise(
            Advice("Nothing is missing", "Every entry is covered.") if table.empty else None
        )
        self._summary.setText(" ".join(answer.details[1:]))
        can_be_made = table["hid"].isin(injectable(self.context.study.store).values())
        made = set().union(*injected_hids(self.context.study.store).values())
        left = int((can_be_made & ~table["hid"].isin(made)).sum())
        self._inject.setText(f"Inject the {left} that can be made")
        self._inject.setVisible(left > 0)
        words = can_be_made.map({True: "can be made", False: ""})
        table = table.assign(injection=words.mask(table["hid"].isin(made), "made"))
        is_ugly = table["test_case"] == "ugly"
        titles = {
            "hid": "HID",
            "title": "Entry",
            "state": "State",
            "injection": "Synthetic",
            "note": "Note",
        }
        if not isinstance(self.context.study.task, HasInjection):
            del titles["injection"]
        halves = (
            (self.border, table[~is_ugly], "Border cases, which should still give a result"),
            (self.negative, table[is_ugly], "Negative cases, which should fail in a defined way"),
        )
        for heading, (rows, part, text) in zip(self._headings, halves, strict=True):
            heading.setText(f"{text}: {len(part)}")
            rows.show_table(part, titles)

    def _open(self, row: pd.Series) -> None:
        def first_dataset() -> list[str]:
            cells = statuses.cells(self.context.study.store)
            return list(cells.loc[(cells["hid"] == row["hid"]) & (cells["frames"] > 0), "dataset"])

        def go_on(datasets: list[str]) -> None:
            if datasets:
                open_link(self.context, Link(datasets[0], int(row["hid"])))
            else:
                self.context.say(f"No frame is tagged with {row['hid']} {row['title']}.")

        self.context.in_background(first_dataset, go_on)
