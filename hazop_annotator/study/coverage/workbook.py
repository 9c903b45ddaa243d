"""The coverage matrix as sheets that explain themselves."""

from dataclasses import replace

import pandas as pd

from hazop_annotator.analysis.coverage import searches, statuses
from hazop_annotator.analysis.coverage.statuses import ABSENT, NONE
from hazop_annotator.colours import blend, ink_on, location_colours
from hazop_annotator.store import Store, settings
from hazop_annotator.tabular import Table

_FIXED = 3  # columns before the datasets'
_WHITE, _GREY, _FAINT = "#ffffff", "#e6e8ec", "#8a93a1"
_COUNTS = "coverage counts"
_FRAMES = "coverage frames"


def sheets(store: Store, table: Table) -> list[Table]:
    """The table `coverage` in colour, its legend, its cells' counts and the frames behind them."""
    cells = statuses.cells(store)
    matrix = replace(table, colours=_colours(store, cells), frozen_columns=_FIXED)
    frames = Table.from_frame(
        _FRAMES, statuses.frames_of_cells(store), "The frames behind each cell of the coverage."
    )
    counts = _counts(store, matrix, cells)
    return [matrix, _legend(store, cells), counts, frames, *_searches(store, cells)]


def _searches(store: Store, cells: pd.DataFrame) -> list[Table]:
    """What each `absent` rests on, if any search has counted its frames."""
    looked, checklist = searches.per_cell(store), settings.checklist(store)
    rows = []
    for cell in cells[cells["status"] == ABSENT].itertuples():
        found = looked.get((cell.dataset, cell.hid))
        words = str(found or "none found; the frames were not counted")
        rows.append(
            (cell.hid, checklist[cell.hid].title, cell.dataset, words, *(found or (None, None)))
        )
    headers = ("hid", "title", "dataset", "search", "shown", "frames")
    table = Table.from_rows("coverage searches", headers, rows)
    return [replace(table, caption="How many frames each search was shown.")] if looked else []


def _colours(store: Store, cells: pd.DataFrame) -> dict[tuple[int, int], tuple[str, str]]:
    """As in the figure: the hue is the location's, dark if counted and light if only seen."""
    checklist = settings.checklist(store)
    hues = [location_colours(checklist)[entry.location] for entry in checklist]
    fills = {(row, _FIXED - 1): blend(hue, _WHITE, 0.14) for row, hue in enumerate(hues)}
    colours = {}
    for number, cell in enumerate(cells.itertuples()):
        column, row = divmod(number, len(hues))
        if cell.frames:
            hue = hues[row]
            fills[row, _FIXED + column] = hue if cell.counted else blend(hue, _WHITE, 0.3)
        elif cell.status == ABSENT:
            fills[row, _FIXED + column] = _GREY
        else:
            colours[row, _FIXED + column] = (_WHITE, _FAINT)
    return colours | {where: (fill, ink_on(fill)) for where, fill in fills.items()}


def _legend(store: Store, cells: pd.DataFrame) -> Table:
    counted, uses = statuses.counted_statuses(store), cells["status"].value_counts()
    rows = [
        (
            status,
            "yes" if status in counted else "no",
            None if status == statuses.SYNTHETIC else int(uses.get(status, 0)),
            meaning,
        )
        for status, meaning in statuses.MEANINGS.items()
    ]
    notes = {
        "a cell": "has the best status among the dataset's frames, in this order",
        "its colour": "is the location's: dark if it counts, and light if it was only seen",
        "not outlined": "tagged without a region, so its size is the analyst's word",
        _COUNTS: "that sheet has the number of frames that count; it is empty if not searched",
        _FRAMES: "that sheet lists the frames behind each cell",
    }
    headers = ("value", "covers the entry", "cells", "meaning")
    notes_rows = [(name, None, None, text) for name, text in notes.items()]
    legend = Table.from_rows("coverage legend", headers, [*rows, *notes_rows])
    return replace(legend, caption="What the cells of the coverage mean.")


def _counts(store: Store, matrix: Table, cells: pd.DataFrame) -> Table:
    """The matrix again, with numbers of frames. Synthetic datasets have none that count."""
    names = statuses.dataset_names(store)
    counts = [None if cell.status == NONE else cell.counted_frames for cell in cells.itertuples()]
    columns = [counts[place * len(matrix) :][: len(matrix)] for place in range(len(names))]
    sums = cells.groupby("hid")[["counted_frames", "outlined_frames"]].sum()
    not_outlined = (sums["counted_frames"] - sums["outlined_frames"]).to_dict()
    return replace(
        matrix,
        name=_COUNTS,
        headers=[*matrix.headers[: _FIXED + len(names)], "of these, not outlined"],
        columns=[
            *matrix.columns[:_FIXED],
            *columns,
            [not_outlined.get(hid) or None for hid in matrix.columns[0]],
        ],
        caption="How many frames count for each entry; empty where nobody has searched.",
    )
