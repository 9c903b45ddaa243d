"""The tables that list what the study is made of."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.datasets import layout_info
from hazop_annotator.store import Store, settings
from hazop_annotator.store.datasets import references


def checklist_table(store: Store) -> pd.DataFrame:
    return pd.DataFrame(entry.cells for entry in settings.checklist(store))


def frames_table(store: Store) -> pd.DataFrame:
    columns = ["dataset", "sequence", "frame", "has_gt", "synthetic"]
    return records.present_frames(store)[columns].reset_index(drop=True)


def datasets_table(store: Store) -> pd.DataFrame:
    """The survey of the paper's Table 1. Resolutions are those of the frames measured so far."""
    frames = records.present_frames(store)
    sizes = records.extents(store).join(frames["dataset_key"], on="frame_key", how="inner")
    rows = []
    for dataset in references.datasets(store):
        own = frames[frames["dataset_key"] == dataset.key]
        info = layout_info(dataset.layout)
        rows.append(
            {
                "dataset": dataset.name,
                "layout": info.title,
                "resolution": _resolution(sizes[sizes["dataset_key"] == dataset.key]),
                "frames": len(own),
                "with_gt": int(own["has_gt"].sum()),
                "without_gt": int((~own["has_gt"]).sum()),
                "sequences": own["sequence"].nunique(),
                "gt_precision": info.precision,
                "source": "injected" if dataset.is_synthetic else info.source,
                "shots": info.shots,
                "credit": info.credit,
            }
        )
    return pd.DataFrame(rows)


def _resolution(extents: pd.DataFrame) -> str:
    sizes = sorted(set(zip(extents["width"], extents["height"], strict=True)))
    ends = dict.fromkeys(sizes[:1] + sizes[-1:])
    return " to ".join(f"{width}x{height}" for width, height in ends)
