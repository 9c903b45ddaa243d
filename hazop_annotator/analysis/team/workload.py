"""What each analyst has done, and which frames still wait for them."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.team import analysts

_WHO = ["dataset", "analyst"]


@derived("work", "alias", "frames", "datasets")
def progress_table(store: Store) -> pd.DataFrame:
    """A row for each dataset and analyst. It gives away no frame's tags."""
    frames = _present(store)
    opinions, reviews = records.opinions(store), records.reviews(store)
    assigned, tags = records.assignments(store), opinions[opinions["says"] == YES]
    counted = {
        "reviewed": reviews,
        "assigned": assigned,
        "assigned_reviewed": assigned.merge(reviews, on=["frame_key", "analyst"]),
        "tagged_frames": tags.drop_duplicates(["frame_key", "analyst"]),
        "tags": tags,
        "rejections": opinions[opinions["says"] != YES],
    }
    names = {dataset.key: dataset.name for dataset in references.real_datasets(store)}
    rows = pd.MultiIndex.from_product([list(names.values()), analysts.names(store)], names=_WHO)

    def per_row(table: pd.DataFrame) -> pd.Series:
        return table.groupby(_WHO).size().reindex(rows, fill_value=0)

    table = pd.DataFrame(index=rows)
    sizes = frames["dataset"].value_counts()
    table["frames"] = sizes.reindex(rows.get_level_values("dataset"), fill_value=0).to_numpy()
    for name, objects in counted.items():
        table[name] = per_row(
            objects[["frame_key", "analyst"]].join(frames["dataset"], "frame_key")
        )
    searches = records.searches(store)
    table["searched"] = per_row(searches.assign(dataset=searches["dataset_key"].map(names)))
    # Of the frames dealt to them, or without a deal of all.
    share = table["assigned_reviewed"] / table["assigned"]
    table["done"] = share.fillna(table["reviewed"] / table["frames"])
    return table.reset_index()


def assignments_table(store: Store) -> pd.DataFrame:
    done = records.reviews(store)[["frame_key", "analyst"]].assign(reviewed=True)
    table = records.assignments(store).merge(done, how="left", on=["frame_key", "analyst"])
    table["reviewed"] = table["reviewed"].notna()
    return records.named(store, table, "analyst").drop(columns="frame_key")


def for_second_opinion(store: Store, analyst: str) -> dict[str, list[str]]:
    """By dataset, the frames that only others have judged, with decoys among them."""
    with store.reading():
        columns = ["frame_key", "analyst"]
        reviews = records.reviews(store)[columns]
        judged = pd.concat([records.opinions(store)[columns], reviews])
        own = judged["analyst"] == analyst
        theirs = judged.loc[~own, "frame_key"]
        decoys = _decoys(store, theirs, reviews.loc[reviews["analyst"] != analyst, "frame_key"])
        return _by_dataset(store, pd.concat([theirs, decoys]), judged.loc[own, "frame_key"])


def still_assigned(store: Store, analyst: str) -> dict[str, list[str]]:
    """By dataset, the frames dealt to the analyst that they have not marked reviewed."""
    with store.reading():
        dealt, done = (
            table.loc[table["analyst"] == analyst, "frame_key"]
            for table in (records.assignments(store), records.reviews(store))
        )
        return _by_dataset(store, dealt, done)


def _decoys(store: Store, judged: pd.Series, reviewed: pd.Series) -> pd.Series:
    """An untouched frame for each that is judged but not reviewed, which would betray its tag."""
    frames = _present(store).sample(frac=1, random_state=0)
    is_judged = frames.index.isin(judged)
    wanted = frames.loc[is_judged & ~frames.index.isin(reviewed), "dataset"].value_counts()
    untouched = frames.loc[~is_judged, "dataset"]
    place = untouched.groupby(untouched).cumcount()
    return untouched.index[place < wanted.reindex(untouched).to_numpy()].to_series()


def _present(store: Store) -> pd.DataFrame:
    frames = records.frames(store)
    return frames[~frames["gone"]]


def _by_dataset(store: Store, keys: pd.Series, but_not: pd.Series) -> dict[str, list[str]]:
    frames = _present(store)
    frames = frames[frames.index.isin(keys) & ~frames.index.isin(but_not)]
    return {name: ids.tolist() for name, ids in frames.groupby("dataset", sort=False)["frame"]}
