"""The section on a task's own measures, for a task that has tables of its own."""

import pandas as pd

from hazop_annotator.analysis.evaluation.scores import metrics_table
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.figures.charts.breakdowns import METRIC_TITLES
from hazop_annotator.report.blocks import Block, Chart, Grid, Heading
from hazop_annotator.study import Study


def measures(study: Study, width: int) -> list[Block]:
    if not study.task.breakdowns or (table := metrics_table(study.store)).empty:
        return []
    rows = [
        (
            *(row.dataset, row.algorithm, METRIC_TITLES.get(row.metric, row.metric)),
            *("undefined" if pd.isna(row.value) else f"{row.value:.4f}", row.note),
        )
        for row in table.itertuples()
    ]
    blocks: list[Block] = [Grid(("Dataset", "Algorithm", "Metric", "Value>", "Note"), rows)]
    for drawing in (draw(study, name, width=width) for name in study.task.breakdowns):
        blocks += [] if drawing.is_empty else [Heading(drawing.title), Chart(drawing)]
    return blocks
