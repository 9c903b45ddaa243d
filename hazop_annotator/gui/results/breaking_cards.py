"""The results page on breaking points."""

import pandas as pd

from hazop_annotator.analysis.injection.breaking import series_groups
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results.figure_cards import FilteredFigureCard
from hazop_annotator.gui.results.section import Advice, Section, View
from hazop_annotator.gui.results.table_cards import TableCard

_TITLES = {
    "dataset": "Dataset",
    "hid": "HID",
    "title": "Entry",
    "algorithm": "Algorithm",
    "frames": "Frames",
    "clean_bad4": "Bad-4, clean",
    "strongest_bad4": "Bad-4, strongest",
    "note": "Breaking point",
}


def sections(context: Context) -> list[Section]:
    return [BreakingCard(context), PointsCard(context, "By algorithm", "breaking", _TITLES)]


class PointsCard(TableCard):
    def compute(self, view: View) -> pd.DataFrame:
        table = self.context.study.table(self.table)
        return table if view.dataset is None else table[table["source"] == view.dataset]


class BreakingCard(FilteredFigureCard):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "breaking")
        inject = context.action("injection.open").trigger
        self.controls.addWidget(widgets.button("Inject a hazard…", inject, "flask-outline"))

    def why_empty(self, view: View) -> Advice:
        made = [
            each
            for each in series_groups(self.context.study.store)
            if view.dataset in (None, each.source)
        ]
        if not made:
            text = (
                "Inject a hazard into real frames at rising strength, to see where each algorithm "
                "breaks. The page “Missing” makes all that your datasets lack."
            )
            return Advice("No synthetic frames yet", text)
        if not any(each.curves for each in made):
            return Advice("No series is scored yet", "Evaluate the synthetic frames.", "evaluate")
        return super().why_empty(view)
