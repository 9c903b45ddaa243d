"""Results that list frames. A row stays behind the blind until the analyst lifts it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis.difficulty.samples import samples
from hazop_annotator.analysis.difficulty.unexplained import median_column, unexplained_table
from hazop_annotator.analysis.evaluation.scores import protocol_caption
from hazop_annotator.errors import UserError, counted
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.coverage import compact
from hazop_annotator.study.exchange.exposures import record_export
from hazop_annotator.study.results.advice import Advice, next_step
from hazop_annotator.study.results.links import NeededLift
from hazop_annotator.study.results.summaries import rows_of
from hazop_annotator.study.tables import gives_frames_errors
from hazop_annotator.study.tagging import lifts
from hazop_annotator.study.tagging.blind import Seen
from hazop_annotator.tabular import Table, write_table


class Listing(NamedTuple):
    shown: pd.DataFrame
    hidden: int  # the number of other rows
    summary: str
    lifts: list[NeededLift]  # which would show those too


def unexplained(study: Study, desk: Desk, dataset: str | None) -> Listing | Advice:
    store = study.store
    if not any(dataset in (None, sample.dataset) for sample in samples(store)):
        return next_step(study, dataset)
    table = rows_of(unexplained_table(store), dataset)
    table = table.rename(columns={median_column(store): "median"})
    rule = "in bin D or E for most algorithms"
    if table.empty:
        return Advice("No unexplained frame", f"No untagged frame is {rule}.")
    summary = f"{counted(len(table), 'frame')} without a tag, {rule}; {protocol_caption(store)}."
    return _listing(study, table, summary, desk.blind.errors_seen, partial(lifts.for_errors, desk))


def compact_set(study: Study, desk: Desk, dataset: str | None) -> Listing | Advice:
    table = compact.chosen(study, [dataset] if dataset else ())
    if table.empty:
        return next_step(study, dataset, needs_scores=False)
    entries = counted(len(set(" ".join(table["hids"]).split())), "entry", "entries")
    note = table["note"].iat[0] or "no smaller set does"
    summary = f"This set of {counted(len(table), 'frame')} covers the {entries} found; {note}."
    if desk.is_alone:
        return Listing(table, 0, summary, [])
    return _listing(study, table, summary, desk.blind.tags_seen, partial(lifts.for_tags, desk))


def export(
    study: Study, name: str, listing: Listing | Advice, path: Path, by: str | None = None
) -> None:
    if isinstance(listing, Advice):
        raise UserError(f"{path} was not written. {listing.title}.")
    if gives_frames_errors(study.store, name, listing.shown):
        record_export(study.store, name, listing.shown, by)
    write_table(Table.from_frame(name, listing.shown, listing.summary), path, study.path)


def _listing(
    study: Study,
    table: pd.DataFrame,
    summary: str,
    seen_in: Callable[[str], Seen],
    lift: Callable[[str, Sequence[str]], lifts.Lift | None],
) -> Listing:
    is_seen, needed = np.ones(len(table), bool), list[NeededLift]()
    for name, rows in table.groupby("dataset", sort=False).indices.items():
        index, seen, frames = study.frames(name), seen_in(name), table["frame"].iloc[rows].tolist()
        is_seen[rows] = [seen.covers(index.keys[index.row_of_id[frame]]) for frame in frames]
        needed.append(partial(lift, name, frames))
    return Listing(table[is_seen], int((~is_seen).sum()), summary, needed)
