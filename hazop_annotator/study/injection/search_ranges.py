"""Letting exported synthetic frames keep the search ranges that they have in the study."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hazop_annotator.datasets.calibration import Calibration, format_calibration
from hazop_annotator.datasets.description import DESCRIPTION_NAME
from hazop_annotator.disk.writing import explained, make_folder_for
from hazop_annotator.evaluation.search_ranges import of_frame, search_range
from hazop_annotator.tasks import HasMatchers

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study


def write_search_ranges(study: "Study", dataset: str, folder: Path, ids: Mapping[str, str]) -> None:
    """Into the dataset in `folder`. `ids` leads from its frames to those of the study."""
    of_dataset = search_range(study.store, study.dataset(dataset))
    lines = (folder / DESCRIPTION_NAME).read_text("utf-8").splitlines()
    if of_dataset.is_given:
        lines.append(f"max_disparity: {of_dataset.disparities}")
    else:
        lines.append("calibration: calibration")
        for new_id, frame in ids.items():
            layers = study.layers(dataset, frame)
            searched, _ = of_frame(cast(HasMatchers, study.task), layers, of_dataset)
            calibration = replace(layers.calibration or Calibration(), ndisp=searched)
            _write(folder / "calibration" / f"{new_id}.txt", format_calibration(calibration))
    _write(folder / DESCRIPTION_NAME, "".join(f"{line}\n" for line in dict.fromkeys(lines)))


def _write(path: Path, text: str) -> None:
    make_folder_for(path)
    with explained(path, "written"):
        path.write_text(text, "utf-8")
