"""Who says yes, says no or has passed, without a cell for every frame, entry and analyst."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging.findings import FINDING
from hazop_annotator.errors import UserError
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.tagging.opinions import PROMPTED, YES

BLIND, FINAL = MODES = ("blind", "final")


@dataclass(frozen=True)
class Ratings:
    """A `row` is a place in `records.frames`, an `entry` one in `hids`.

    The stated units are the (frame, entry) on which someone has said yes or no. On all others
    there are only passes, which follow from `reviewed_under` and `listed`.
    """

    analysts: list[str]
    hids: np.ndarray
    reviewed_under: np.ndarray  # row x analyst: the checklist's number, 0 if not reviewed
    listed: np.ndarray  # checklist's number x entry
    opinions: pd.DataFrame  # frame_key, analyst, hid, outline, is_yes, unit, rater
    rows: np.ndarray  # of each stated unit
    entries: np.ndarray
    yes: np.ndarray  # stated unit x analyst
    no: np.ndarray  # said, not merely passed
    looked: np.ndarray  # reviewed the frame under a checklist that has the entry

    @property
    def judged(self) -> np.ndarray:
        return self.yes | self.no | self.looked

    @property
    def passed(self) -> np.ndarray:
        return self.looked & ~self.yes & ~self.no


def ratings(store: Store, mode: str) -> Ratings:
    if mode not in MODES:
        raise UserError(f"A mode is blind or final, not {mode!r}.")
    return _ratings(store, mode if _anyone_prompted(store) else FINAL)


def stated_units(store: Store, rated: Ratings) -> pd.DataFrame:
    """frame_key and hid of each stated unit."""
    keys = records.frames(store).index.to_numpy()
    return pd.DataFrame({"frame_key": keys[rated.rows], "hid": rated.hids[rated.entries]})


@derived
def _anyone_prompted(store: Store) -> bool:
    return len(records.unprompted_opinions(store)) > 0 or any(
        (table["origin"] == PROMPTED).any()
        for table in (records.opinions(store), records.reviews(store))
    )


@derived
def _ratings(store: Store, mode: str) -> Ratings:
    opinions = records.on_its_picture(store, records.opinions(store))
    earlier = records.on_its_picture(store, records.unprompted_opinions(store))
    reviews = records.reviews(store)
    checklists = checklist_versions.checklists(store)
    frames = records.frames(store).index
    names = pd.Index(
        sorted(
            {name for each in (opinions, earlier, reviews) for name in each["analyst"].unique()}
        ),
        dtype=object,
    )
    hids = np.union1d(
        [entry.hid for entry in settings.checklist(store)],
        np.union1d(opinions["hid"].unique(), earlier["hid"].unique()),
    ).astype(np.int64)
    if mode == BLIND:
        opinions = pd.concat([earlier, opinions[opinions["origin"] != PROMPTED]])
        opinions = opinions.drop_duplicates([*FINDING, "analyst"])
        reviews = reviews[reviews["origin"] != PROMPTED]

    hid_lists = [[entry.hid for entry in checklist] for checklist in checklists.values()]
    listed = np.array([np.isin(hids, each) for each in ([], *hid_lists)])
    reviewed_under = np.zeros((len(frames), len(names)), np.int16)
    reviewed_under[
        frames.get_indexer(reviews["frame_key"]), names.get_indexer(reviews["analyst"])
    ] = pd.Index(list(checklists), dtype=object).get_indexer(reviews["checklist"]) + 1

    cells = frames.get_indexer(opinions["frame_key"]) * len(hids)
    stated, unit = np.unique(cells + np.searchsorted(hids, opinions["hid"]), return_inverse=True)
    rows, entries = np.divmod(stated, len(hids))
    rater = names.get_indexer(opinions["analyst"])
    is_yes = (opinions["says"] == YES).to_numpy()
    yes, no = np.zeros((2, len(stated), len(names)), bool)
    yes[unit, rater], no[unit, rater] = is_yes, ~is_yes
    placed = opinions[[*FINDING, "analyst", "outline"]].reset_index(drop=True)
    return Ratings(
        list(names),
        hids,
        reviewed_under,
        listed,
        placed.assign(is_yes=is_yes, unit=unit, rater=rater),
        rows,
        entries,
        yes,
        no,
        listed[reviewed_under[rows], entries[:, None]],
    )
