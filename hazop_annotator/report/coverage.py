"""The sections on the datasets, and on the hazards that they cover and miss."""

import pandas as pd

from hazop_annotator.analysis.coverage import searches, statuses
from hazop_annotator.analysis.coverage.compact import compact_table
from hazop_annotator.analysis.datasets.inventory import datasets_table
from hazop_annotator.colours import location_colours
from hazop_annotator.errors import counted, listing
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report.blocks import (
    NOTHING,
    Block,
    Chart,
    Entries,
    Grid,
    Heading,
    Listed,
    Notice,
    Paragraph,
    shortened,
)
from hazop_annotator.study import Study

_STATES = {
    statuses.ABSENT: "Missing, after a search",
    statuses.UNUSABLE: "Missing, though seen in a form that does not count",
    statuses.NOT_SEARCHED: "Not searched for",
}


def datasets(study: Study) -> list[Block]:
    table = datasets_table(study.store)
    if table.empty:
        return [Notice("The study has no dataset yet.")]
    analysts = statuses.analysts_per_dataset(study.store)
    rows = [
        (
            row.dataset,
            ", ".join(filter(None, (row.layout, row.source))),
            row.resolution.replace("x", " × ") or NOTHING,
            *(f"{count:,}" for count in (row.frames, row.with_gt, row.sequences)),
            str(analysts[row.dataset]),
        )
        for row in table.itertuples()
    ]
    counts = ("Frames>", "With truth>", "Sequences>", "Analysts>")
    small_print = [f"Analysts: {listing(study.analysts, 30)}."] if study.analysts else []
    small_print += [
        f"Data of {listing(names)}: {str(credit).rstrip('.')}."
        for credit, names in table.groupby("credit", sort=False)["dataset"]
        if credit
    ]
    grid = Grid(("Dataset", "Layout", "Resolution", *counts), rows)
    return [grid, Paragraph(" ".join(small_print), is_aside=True)] if small_print else [grid]


def matrix(study: Study, width: int) -> list[Block]:
    if not study.datasets:
        return []
    covered = len(statuses.covered_hids(study.store))
    text = "A dataset covers an entry if it has a counted finding of it."
    if seen := len(statuses.unscorable_hids(study.store)):
        text += (
            f" {counted(seen, 'entry was', 'entries were')} seen only on frames without ground "
            "truth, where algorithms cannot be scored."
        )
    if not covered and not seen:
        return [Paragraph(f"{text} No finding is counted yet."), *_counts(study)]
    if covered:
        frames = len(compact_table(study.store))
        text += (
            f" {counted(frames, 'frame')} {'is' if frames == 1 else 'are'} enough to show "
            f"{'the one covered entry' if covered == 1 else f'all {covered} covered entries'}; "
            "the table “compact” has the list."
        )
    chart = Chart(draw(study, "coverage", width=width), is_indivisible=True)
    return [Paragraph(text), *_counts(study), chart]


def _counts(study: Study) -> list[Block]:
    """Of entries, by dataset."""
    cells, added = statuses.cells(study.store), statuses.contributions_table(study.store)
    counts = pd.DataFrame(
        {
            "Covered>": cells["counted"],
            "Covered, not outlined>": cells["counted"] & (cells["outlined_frames"] == 0),
            "Seen, not counted>": ~cells["counted"] & (cells["frames"] > 0),
            "Searched, not found>": cells["status"] == statuses.ABSENT,
            "Not searched>": cells["status"] == statuses.NONE,
        }
    )
    counts = counts.groupby(cells["dataset"], sort=False).sum()
    if len(counts) > 1:
        counts.insert(1, "Covered only here>", added.set_index("dataset")["only_here"])
    rows = [tuple(map(str, row)) for row in counts.itertuples()]
    return [Grid(("Entries in", *counts.columns), rows)] if rows else []


def missing(study: Study) -> list[Block]:
    table, hues = statuses.missing_table(study.store), location_colours(study.checklist)
    if table.empty:
        return [Paragraph("None: every entry of the checklist is covered.")]
    blocks: list[Block] = [
        Paragraph(
            "Results on this test set say nothing about these entries. An entry is missing only "
            "if someone has looked: one that nobody has searched for may well be there. In a "
            "border case an algorithm should still give a usable result. In a negative case it "
            "should give no answer rather than a wrong one. The colours are those of the "
            "entries' locations in the coverage matrix."
        )
    ]
    looked = searches.per_entry(study.store)
    titles = {
        row.hid: f"{row.title} ({looked[row.hid]})"
        if row.state == statuses.ABSENT and row.hid in looked
        else row.title
        for row in table.itertuples()
    }
    is_negative = table["test_case"] == "ugly"
    for state, label in _STATES.items():
        for noun, is_case in (("border case", ~is_negative), ("negative case", is_negative)):
            entries = [
                Listed(row.hid, titles[row.hid], hues[row.location], shortened(row.criterion, 300))
                for row in table[is_case & (table["state"] == state)].itertuples()
            ]
            if entries:
                blocks += [Heading(f"{label}: {counted(len(entries), noun)}"), Entries(entries)]
    return blocks
