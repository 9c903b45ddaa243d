"""The compact test set as a dataset of its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress
from hazop_annotator.store.datasets.copies import COMPACT_LIST
from hazop_annotator.study import Study
from hazop_annotator.study.exchange.exports import write_frames
from hazop_annotator.tabular import Table, write_table
from hazop_annotator.tasks import HasMatchers

if TYPE_CHECKING:
    import pandas as pd


def chosen(study: Study, names: Sequence[str] = ()) -> "pd.DataFrame":
    """The table `compact`, from those datasets or from all."""
    from hazop_annotator.analysis.coverage.compact import compact_table

    known = sorted({study.dataset(each).name for each in names})
    with study.store.reading():
        return compact_table(study.store, *known)


def can_write(study: Study) -> bool:
    """Datasets are written as pairs for matchers."""
    return isinstance(study.task, HasMatchers)


def write_folder(
    study: Study, folder: Path, names: Sequence[str] = (), progress: Progress | None = None
) -> int:
    """Copy the frames to a new or empty folder, with a list of their hazards. Gives their count."""
    if not can_write(study):
        raise UserError("This task's frames cannot be copied. Export the list `compact` instead.")
    table = chosen(study, names)
    if table.empty:
        raise UserError(f"{study.path} has no counted finding to choose frames by. Tag some first.")
    places = zip(table["dataset"], table["frame"], strict=True)
    wanted = [(f"{name}/{frame}", name, frame) for name, frame in places]
    ids = write_frames(study, folder, wanted, progress)
    listed = table.rename(columns={"dataset": "from_dataset", "frame": "from_frame"})
    listed.insert(0, "frame", ids)
    write_table(Table.from_frame("compact", listed), folder / COMPACT_LIST, study.path)
    return len(ids)
