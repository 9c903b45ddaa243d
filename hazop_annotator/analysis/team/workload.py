"""What each analyst has done."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.team import analysts

_WHO = ["dataset", "analyst"]


@derived
def progress_table(store: Store) -> pd.DataFrame:
    """A row for each dataset and analyst. It gives away no frame's tags."""
    frames = records.present_frames(store)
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
