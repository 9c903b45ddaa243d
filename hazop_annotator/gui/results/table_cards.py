"""The sections that show a table."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
from PySide6.QtWidgets import QLayout

from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.opening import open_link
from hazop_annotator.gui.results.section import Card, View
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.study.results import links, summaries
from hazop_annotator.study.results.advice import Advice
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

    def job(self, view: View) -> Callable[[], pd.DataFrame]:
        return lambda: summaries.rows_of(self.context.study.table(self.table), view.dataset)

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

    def job(self, view: View) -> Callable[[], tuple[pd.DataFrame, str]]:
        return partial(summaries.missing, self.context.study)

    def present(self, result: tuple[pd.DataFrame, str]) -> None:
        table, summary = result
        self.advise(
            Advice("Nothing is missing", "Every entry is covered.") if table.empty else None
        )
        self._summary.setText(summary)
        left = int((table["injection"] == summaries.CAN_BE_MADE).sum())
        self._inject.setText(f"Inject the {left} that can be made")
        self._inject.setVisible(left > 0)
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
        def go_on(link: links.Link | None) -> None:
            if link:
                open_link(self.context, link)
            else:
                self.context.say(f"No frame is tagged with {row['hid']} {row['title']}.")

        job = partial(links.first_tagged, self.context.study, int(row["hid"]))
        self.context.in_background(job, go_on)
