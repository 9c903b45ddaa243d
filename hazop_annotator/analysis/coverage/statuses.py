"""Which entries each dataset covers, which none does, and what each dataset adds."""

from collections import Counter

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.coverage import searches
from hazop_annotator.analysis.injection.synthetic import injected_hids
from hazop_annotator.analysis.review.outcomes import CONFIRMED_APART, told_statuses
from hazop_annotator.analysis.tagging.findings import (
    CONFIRMED,
    DISPUTED,
    IMAGE_CHANGED,
    NO_GT,
    RULED_OUT,
    SINGLE,
    TOO_SMALL,
    findings,
)
from hazop_annotator.errors import counted
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log.objects import WHOLE_FRAME

ABSENT, NONE = "absent", "none"
SYNTHETIC = "synthetic"  # in a synthetic dataset's column; it never counts
BEST_FIRST = (CONFIRMED, SINGLE, DISPUTED, TOO_SMALL, NO_GT, IMAGE_CHANGED, ABSENT, NONE)
MEANINGS = {
    CONFIRMED: "two or more analysts tagged it on one frame, or a ruling accepted it",
    SINGLE: "one analyst tagged it; this says nothing of the number of frames",
    DISPUTED: "tagged by one analyst and rejected by another, with no ruling",
    TOO_SMALL: "seen, but its region is too small",
    NO_GT: "seen, but not scorable: its frame or region lacks ground truth",
    IMAGE_CHANGED: "tagged on a picture that has changed since",
    ABSENT: "someone searched the dataset for it, and did not find it",
    NONE: "not searched: nobody has tagged it or recorded a search, so it may well be there",
    SYNTHETIC: "injected into synthetic frames",
}
UNUSABLE, NOT_SEARCHED = "unusable", "not-searched"
UNSCORABLE = "seen without ground truth"
ONE_ANALYST = "only one analyst worked on it"

_FIXED_COLUMNS = ("hid", "title", "location")


def dataset_names(store: Store) -> list[str]:
    return [dataset.name for dataset in references.real_datasets(store)]


@derived
def cells(store: Store) -> pd.DataFrame:
    """dataset, hid, status, counted, frames (with any finding), counted_frames: every cell.

    It is `unscorable` if it has a finding that would count, but that its frame has no truth.
    `outlined_frames` are those of the counted frames whose finding has a region.
    """
    names, hids = dataset_names(store), [entry.hid for entry in settings.checklist(store)]
    found = findings(store)[["dataset", "hid", "status", "counted", "region", "unscorable"]]
    is_listed = found["hid"].isin(hids) & found["dataset"].isin(names)
    found = found[is_listed & (found["status"].to_numpy() != RULED_OUT)]
    name_of = {dataset.key: dataset.name for dataset in references.real_datasets(store)}
    searched = records.searches(store)
    searched = searched[searched["hid"].isin(hids) & searched["dataset_key"].isin(name_of)]

    def places(dataset: pd.Series, hid: pd.Series) -> np.ndarray:
        return pd.Index(names).get_indexer(dataset) * len(hids) + pd.Index(hids).get_indexer(hid)

    best = np.full(len(names) * len(hids), BEST_FIRST.index(NONE))
    best[places(searched["dataset_key"].map(name_of), searched["hid"])] = BEST_FIRST.index(ABSENT)
    place = places(found["dataset"], found["hid"])
    np.minimum.at(best, place, pd.Index(BEST_FIRST).get_indexer(found["status"]))
    counted_frames = np.bincount(place[found["counted"].to_numpy()], minlength=len(best))
    is_outlined = (found["counted"] & (found["region"] != WHOLE_FRAME)).to_numpy()
    is_seen = np.bincount(place[found["unscorable"].to_numpy()], minlength=len(best)) > 0
    return pd.DataFrame(
        {
            "dataset": np.repeat(np.array(names, object), len(hids)),
            "hid": np.tile(np.array(hids, np.int64), len(names)),
            "status": np.array(BEST_FIRST, object)[best],
            "counted": counted_frames > 0,
            "frames": np.bincount(place, minlength=len(best)),
            "counted_frames": counted_frames,
            "outlined_frames": np.bincount(place[is_outlined], minlength=len(best)),
            "unscorable": is_seen & (counted_frames == 0),
        }
    )


@derived
def confirmed_apart(store: Store) -> dict[tuple[str, int], int]:
    """By dataset and HID, the confirmed findings whose analysts outlined different things."""
    found = findings(store)
    apart = found[told_statuses(store, found) == CONFIRMED_APART]
    return dict(Counter(zip(apart["dataset"], apart["hid"], strict=True)))


def covered_hids(store: Store, dataset: str | None = None) -> set[int]:
    """The entries with a counted finding, in that dataset or in any."""
    return _hids_with(store, "counted", dataset)


def unscorable_hids(store: Store, dataset: str | None = None) -> set[int]:
    """The entries that are not covered there, but were seen on frames without ground truth."""
    return _hids_with(store, "unscorable", dataset) - covered_hids(store, dataset)


def _hids_with(store: Store, flag: str, dataset: str | None) -> set[int]:
    table = cells(store)
    rows = np.flatnonzero(table[flag])
    if dataset is not None:
        rows = rows[np.asarray(table["dataset"].array[rows]) == dataset]
    return set(table["hid"].to_numpy()[rows].tolist())


def coverage_words(covered: int, unscorable: int, entries: int) -> str:
    """So that data without ground truth never reads as covering nothing."""
    of_all = f"of {counted(entries, 'entry', 'entries')}"
    if unscorable and not covered:
        return f"{unscorable} {of_all} seen, but not scorable"
    return f"{covered} {of_all} covered" + (f", {unscorable} more seen" if unscorable else "")


def frames_of_cell(store: Store, dataset: str, hid: int) -> list[str]:
    """The frames behind a cell, those with the best status first."""
    found = findings(store)
    found = found[found["hid"] == hid]
    found = found[(found["dataset"] == dataset) & (found["status"] != RULED_OUT)]
    found = found[~records.frames(store).loc[found["frame_key"], "gone"].to_numpy()]
    order = np.argsort(pd.Index(BEST_FIRST).get_indexer(found["status"]), kind="stable")
    return found["frame"].iloc[order].tolist()


def counted_statuses(store: Store) -> tuple[str, ...]:
    return (CONFIRMED, SINGLE) if settings.settings(store).count_single else (CONFIRMED,)


def frames_of_cells(store: Store) -> pd.DataFrame:
    """The findings behind all cells, in the matrix's order. It knows nothing of the blind."""
    titles = {entry.hid: entry.title for entry in settings.checklist(store)}
    found = findings(store)
    found = found[(found["status"] != RULED_OUT) & found["hid"].isin(titles)]
    found = found[found["dataset"].isin(dataset_names(store))]
    found = found.iloc[np.argsort(pd.Index(titles).get_indexer(found["hid"]), kind="stable")]
    is_outlined = found["region"] != WHOLE_FRAME
    return found.assign(
        title=found["hid"].map(titles),
        region=np.where(is_outlined, "outlined", "not outlined"),
        area=found["area"].where(is_outlined),
    )[["hid", "title", "dataset", "frame", "status", "counted", "region", "area", "note"]]


def coverage_table(store: Store) -> pd.DataFrame:
    entries, names = settings.checklist(store).entries, dataset_names(store)
    columns = {name: [getattr(entry, name) for entry in entries] for name in _FIXED_COLUMNS}
    statuses = cells(store)["status"].to_numpy().reshape(len(names), len(entries))
    injected = [
        (name, [SYNTHETIC if entry.hid in hids else NONE for entry in entries])
        for name, hids in injected_hids(store).items()
    ]
    for name, column in [*zip(names, statuses, strict=True), *injected]:
        heading = name
        while heading in columns or (heading != name and heading in names):
            heading += " (dataset)"
        columns[heading] = list(column)
    return pd.DataFrame(columns)


def missing_table(store: Store) -> pd.DataFrame:
    """The paper's Table 3: the entries that are counted in no dataset."""
    table, covered = cells(store), covered_hids(store)
    statuses: dict[int, dict[str, str]] = {}
    for cell in table.itertuples():
        words = UNSCORABLE if cell.unscorable else cell.status
        statuses.setdefault(cell.hid, {})[cell.dataset] = words
    rows = []
    for entry in settings.checklist(store):
        if entry.hid not in covered:
            state, note = _state(statuses.get(entry.hid, {}))
            if state == ABSENT and (looked := searches.per_entry(store).get(entry.hid)):
                note = f"{looked} frames; {note}"
            facts = entry.hid, entry.title, entry.test_case
            rows.append((*facts, state, entry.location, note, entry.criterion))
    columns = ["hid", "title", "test_case", "state", "location", "note", "criterion"]
    return pd.DataFrame(rows, columns=columns)


def _state(statuses: dict[str, str]) -> tuple[str, str]:
    if seen := {name: each for name, each in statuses.items() if each not in (ABSENT, NONE)}:
        return UNUSABLE, "; ".join(f"{status} in {name}" for name, status in seen.items())
    if searched := list(statuses.values()).count(ABSENT):
        return ABSENT, f"searched for in {searched} of {counted(len(statuses), 'dataset')}"
    return NOT_SEARCHED, ""


@derived
def analysts_per_dataset(store: Store) -> dict[str, int]:
    """How many have an opinion, a review or a search there."""
    frames, searches = records.frames(store), records.searches(store)
    worked = set(zip(searches["dataset_key"].tolist(), searches["analyst"], strict=True))
    for work in (records.opinions(store), records.reviews(store)):
        owners = frames["dataset_key"].to_numpy()[frames.index.get_indexer(work["frame_key"])]
        codes, names = pd.factorize(work["analyst"].to_numpy())
        pairs = pd.unique(owners * len(names) + codes).tolist()
        worked.update((pair // len(names), names[pair % len(names)]) for pair in pairs)
    analysts = Counter(dataset for dataset, _ in worked)
    return {each.name: analysts[each.key] for each in references.datasets(store)}


@derived
def contributions_table(store: Store) -> pd.DataFrame:
    """Per dataset: how many entries it covers, and which of them no other does."""
    names, hids = dataset_names(store), np.array([each.hid for each in settings.checklist(store)])
    covers, is_unscorable, frames = (
        cells(store)[column].to_numpy().reshape(len(names), len(hids))
        for column in ("counted", "unscorable", "frames")
    )
    alone, unusable = covers & (covers.sum(axis=0) == 1), (frames > 0) & ~covers
    rows = []
    for row, name in enumerate(names):
        analysts, only_here = analysts_per_dataset(store)[name], hids[alone[row]]
        unscorable = int(is_unscorable[row].sum())
        notes = [{0: "nobody has worked on it", 1: ONE_ANALYST}.get(analysts, "")]
        if unscorable:
            entries = counted(unscorable, "entry was", "entries were")
            notes.insert(0, f"{entries} {UNSCORABLE}, and cannot be scored")
        rows.append(
            (
                name,
                int(covers[row].sum()),
                unscorable,
                int(unusable[row].sum()),
                len(only_here),
                " ".join(map(str, only_here)),
                analysts,
                "; ".join(filter(None, notes)),
            )
        )
    counts = ["covered", "unscorable", "unusable", "only_here"]
    return pd.DataFrame(rows, columns=["dataset", *counts, "only_here_hids", "analysts", "note"])
