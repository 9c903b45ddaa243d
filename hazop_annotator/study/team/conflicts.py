"""The conflicts that an analyst may see: those on colleagues' tags are behind the blind."""

from typing import NamedTuple

import pandas as pd

from hazop_annotator.analysis.team.conflicts import conflicts
from hazop_annotator.store.log.objects import NO_HID, Kind
from hazop_annotator.study.review import cases
from hazop_annotator.study.review.cases import Finding
from hazop_annotator.study.tagging.desk import Desk


class Conflicts(NamedTuple):
    table: pd.DataFrame  # its `hid` is text, and empty where there is none
    hidden: int


def visible(desk: Desk) -> Conflicts:
    with desk.store.reading():
        hidden = _hidden(desk)
        table = conflicts(desk.store).drop(index=list(hidden))
    hids = table["hid"].astype(str).mask(table["hid"] == NO_HID, "")
    return Conflicts(table.assign(hid=hids), len(hidden))


def reveal(desk: Desk) -> None:
    cases.reveal(desk, list(_hidden(desk).values()))


def _hidden(desk: Desk) -> dict[int, Finding]:
    """By their rows."""
    table = conflicts(desk.store)
    tells = table["kind"].isin([Kind.OPINION, Kind.UNPROMPTED, Kind.RULING])
    others = table.loc[tells & (table["name"] != desk.analyst), list(Finding._fields[:4])]
    findings = {row: Finding(*parts) for row, *parts in others.itertuples()}
    return {row: each for row, each in findings.items() if not cases.is_seen(desk, each)}
