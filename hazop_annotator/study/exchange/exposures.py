"""Recording that frames' errors leave the study, and saying who has seen behind the blind."""

from collections import defaultdict
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.copies import Place
from hazop_annotator.store.log import exposures as stored
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.blind import places_of_errors

if TYPE_CHECKING:
    import pandas as pd

    from hazop_annotator.study.facade import Study

EXPORTED, SAW_ERRORS, SAW_TAGS = "exported frames' errors", "saw errors", "saw others' tags"
_MOST_SINGLE_FRAMES = 1000  # an export of more counts as one of their whole dataset


class Exposure(NamedTuple):
    when: datetime  # the first time, by that person's clock
    who: str
    act: str  # one of the three above
    extent: str  # what was exported, or which frames were seen


def record_export(store: Store, what: str, rows: "pd.DataFrame", by: str | None = None) -> None:
    """Call it before the errors or bins of those rows' frames are handed out."""
    places: set[Place] = set()
    for dataset, ids in rows.groupby("dataset")["frame"].unique().items():
        index = frames.index(store, references.dataset(store, str(dataset)).key)
        is_whole = len(ids) >= min(len(index), _MOST_SINGLE_FRAMES)
        places |= places_of_errors(store, str(dataset), None if is_whole else list(ids))
    name = analysts.tidy_name(by or analysts.system_user())
    try:
        stored.record_export(store, name, what, places)
    except UserError as error:
        place = " HAZOP_HOME moves that folder." if store.read_only else ""
        raise UserError(
            f"Frames' errors are given out only once that is on record. {error}{place}"
        ) from error


def exposures(study: "Study") -> list[Exposure]:
    """Who has exported frames' errors or lifted the blind, the earliest first."""
    store = study.store
    with store.reading():
        found = [
            Exposure(datetime.fromisoformat(each.at), each.by, EXPORTED, each.what)
            for each in stored.exports(store)
        ]
        grouped = defaultdict(list)
        for look in stored.looks(store):
            grouped[analysts.current_name(store, look.analyst), look.kind].append(look)
        names = {each.key: each.name for each in study.all_datasets}
    for (who, kind), looks in grouped.items():
        whole = {each.dataset for each in looks if not each.frame}
        single = {each.frame for each in looks if each.dataset not in whole}
        parts = sorted(f"all of {names[key]}" for key in whole if key in names)
        parts += [counted(len(single), "frame")] if single else []
        first = datetime.fromisoformat(min(each.at for each in looks))
        act = SAW_ERRORS if kind == Kind.SAW_ERRORS else SAW_TAGS
        found.append(Exposure(first, who, act, listing(parts)))
    return sorted(found)
