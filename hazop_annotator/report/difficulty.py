"""The sections that rest on scores."""

from collections import defaultdict

import pandas as pd

from hazop_annotator.analysis.difficulty.correlation import OTHERS, correlation_table
from hazop_annotator.analysis.difficulty.unexplained import median_column, unexplained_table
from hazop_annotator.errors import counted, listing
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report.blocks import (
    Block,
    Chart,
    Grid,
    Heading,
    Paragraph,
    percent,
    rest_of,
)
from hazop_annotator.study import Study

_MOST_UNEXPLAINED, _MOST_MEANS = 10, 100


def correlation(study: Study, width: int) -> list[Block]:
    table = correlation_table(study.store)
    if table.empty:
        return []
    blocks: list[Block] = [
        Paragraph(
            f"A frame's difficulty ({study.task.wording.difficulty}, "
            f"{study.task.wording.definition}) falls into one of five bins, from A (easy) to E "
            "(hard). Where hazards explain failures, the hazard frames gather in the hard bins."
        ),
        Chart(draw(study, "bins", width=width)),
        *_means(table[table["against"] == OTHERS]),
    ]
    if table["auc"].notna().any():
        blocks += [
            Heading("Are hazard frames harder?"),
            Paragraph(
                "The paper's question is simpler than the first page's: it asks whether a frame "
                "has a hazard, not how much. The AUC is the chance that a hazard frame is harder "
                "than a control frame. 0.5 means no relation, and 1 that it always is."
            ),
            Chart(draw(study, "correlation", width=width)),
        ]
    return blocks


def subsets(study: Study, width: int) -> list[Block]:
    if not correlation_table(study.store)["hazard_frames"].any():
        return []
    drawing = draw(study, "subsets", width=width)
    text = (
        "Could a few frames stand for a whole dataset? The curves follow each algorithm's mean "
        "error as frames are added. Sorting makes any frames look hard, so the hazard frames, "
        "hardest first, are set against as many random frames that are sorted in the same way."
    )
    return [] if drawing.is_empty else [Paragraph(text), Chart(drawing)]


def _means(table: pd.DataFrame) -> list[Block]:
    rows = [
        (
            *(row.dataset, row.algorithm),
            *(f"{row.hazard_frames:,}", percent(row.mean_hazard)),
            *(f"{row.other_frames:,}", percent(row.mean_other)),
        )
        for row in table.head(_MOST_MEANS).itertuples()
    ]
    groups = ("Hazard frames>", "Their mean>", "Other frames>", "Their mean>")
    notes = table.assign(note=table["note"].str.split("; ")).explode("note")
    # These say nothing about means. The figure of the AUC has them.
    notes = notes[(notes["note"] != "") & ~notes["note"].str.match("an (AUC|interval) needs")]
    remarks = defaultdict(list)
    for note, about in notes.groupby("note", sort=False):
        remarks[_whom(table, about)].append(note)
    said = [("; ".join(texts), whom) for whom, texts in remarks.items()][:_MOST_MEANS]
    return [
        Grid(("Dataset", "Algorithm", *groups), rows),
        *rest_of(len(table), len(rows), "correlation"),
        *([Grid(("Note", "Applies to"), said)] if said else []),
    ]


def _whom(table: pd.DataFrame, some: pd.DataFrame) -> str:
    """A short name for some of the table's rows."""
    if len(some) == table["dataset"].isin(some["dataset"]).sum():
        return listing(some["dataset"].unique())
    return listing(f"{row.algorithm} on {row.dataset}" for row in some.itertuples())


def hardest_unexplained(study: Study) -> pd.DataFrame:
    """The only frames whose errors a report gives."""
    table = unexplained_table(study.store)
    table = table.assign(difficulty=table[median_column(study.store)].astype(float))
    return table.nlargest(_MOST_UNEXPLAINED, "difficulty")


def unexplained(study: Study, keep_blind: bool) -> list[Block]:
    if correlation_table(study.store).empty:
        return []
    table = unexplained_table(study.store)
    heading = Heading("Unexplained frames")
    if table.empty:
        return [heading, Paragraph("None: no untagged frame is hard for most algorithms.")]
    if keep_blind:
        number = counted(len(table), "untagged frame is", "untagged frames are")
        text = f"{number} hard for most algorithms. To keep the blind, this report names none."
        return [heading, Paragraph(text)]
    rows = [
        (
            *(row.dataset, row.frame, "yes" if row.reviewed else "no"),
            *(f"{row.hard_for} of {row.algorithms}", percent(row.difficulty)),
        )
        for row in hardest_unexplained(study).itertuples()
    ]
    return [
        heading,
        Paragraph(
            f"{counted(len(table), 'frame')} without a tag {'is' if len(table) == 1 else 'are'} "
            "hard for most algorithms. The cause may be a hazard that was overlooked, one that "
            "the checklist lacks, or a fault in the ground truth."
        ),
        Grid(("Dataset", "Frame", "Reviewed", "Hard for>", "Median difficulty>"), rows),
        *rest_of(len(table), len(rows), "unexplained"),
    ]
