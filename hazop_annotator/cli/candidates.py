"""Ranking frames by how likely they are to show an entry."""

from itertools import islice
from typing import Annotated

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import StudyPath, open_study, print_rows, progress_bar, say

_MOST_REMARKS = 20


def find(
    study: StudyPath,
    hid: Annotated[int, typer.Argument(metavar="HID", help="The entry to look for.")],
    dataset: Annotated[
        str | None, terminal.dataset_option("Only this one, instead of all.")
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only so many frames.")] = None,
) -> None:
    """Print the candidates for an entry as CSV, best first and spread across sequences.

    With the networks downloaded, it also learns from all analysts' regions of the entry.
    Frames that are new or have changed are measured first. A scan that is stopped goes on where
    it was.
    """
    from hazop_annotator.study.candidates import search

    with open_study(study) as opened:
        with progress_bar("Measuring frames") as progress:
            ranked = opened.find(hid, dataset, progress=progress)
        remarks = search.remarks(opened, hid, dataset)
    rows = (
        (each.dataset, each.frame, float(f"{each.score:.6g}"), each.evidence)
        for each in islice(ranked, top)
    )
    print_rows(("dataset", "frame", "score", "evidence"), rows)
    for remark in remarks[-_MOST_REMARKS:]:
        say(remark)
    if len(remarks) > _MOST_REMARKS:
        say(f"{len(remarks) - _MOST_REMARKS:,} more like those. `check` lists the damaged files.")
