"""The frames that wait for an analyst. The lists give no colleague's tag away."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.store import Store
from hazop_annotator.study.tagging.desk import Desk


def for_second_opinion(desk: Desk) -> dict[str, list[str]]:
    """By dataset, the frames that only others have judged, with decoys among them."""
    store, analyst = desk.store, desk.analyst
    with store.reading():
        columns = ["frame_key", "analyst"]
        reviews = records.reviews(store)[columns]
        judged = pd.concat([records.opinions(store)[columns], reviews])
        own = judged["analyst"] == analyst
        theirs = judged.loc[~own, "frame_key"]
        decoys = _decoys(store, theirs, reviews.loc[reviews["analyst"] != analyst, "frame_key"])
        return _by_dataset(store, pd.concat([theirs, decoys]), judged.loc[own, "frame_key"])


def still_assigned(desk: Desk) -> dict[str, list[str]]:
    """By dataset, the frames dealt to the analyst that they have not marked reviewed."""
    store, analyst = desk.store, desk.analyst
    with store.reading():
        dealt, done = (
            table.loc[table["analyst"] == analyst, "frame_key"]
            for table in (records.assignments(store), records.reviews(store))
        )
        return _by_dataset(store, dealt, done)


def _decoys(store: Store, judged: pd.Series, reviewed: pd.Series) -> pd.Series:
    """An untouched frame for each that is judged but not reviewed, which would betray its tag."""
    frames = records.present_frames(store).sample(frac=1, random_state=0)
    is_judged = frames.index.isin(judged)
    wanted = frames.loc[is_judged & ~frames.index.isin(reviewed), "dataset"].value_counts()
    untouched = frames.loc[~is_judged, "dataset"]
    place = untouched.groupby(untouched).cumcount()
    return untouched.index[place < wanted.reindex(untouched).to_numpy()].to_series()


def _by_dataset(store: Store, keys: pd.Series, but_not: pd.Series) -> dict[str, list[str]]:
    frames = records.present_frames(store)
    frames = frames[frames.index.isin(keys) & ~frames.index.isin(but_not)]
    return {name: ids.tolist() for name, ids in frames.groupby("dataset", sort=False)["frame"]}
