"""Your own data: a folder for each layer, and how its ground truth is stored."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from hazop_annotator.datasets.decoding.images import read_array
from hazop_annotator.datasets.folders import (
    Folder,
    absolute,
    as_on_disk,
    existing_folder,
    natural_order,
)
from hazop_annotator.datasets.image_range import with_range
from hazop_annotator.datasets.layers import LAYERS, WHITE
from hazop_annotator.datasets.layouts.base import Details, Part, add_paired
from hazop_annotator.datasets.model import RANGE, Dataset
from hazop_annotator.datasets.pairing.files import paired_files
from hazop_annotator.errors import UserError, listing

OWN_LAYOUT = "own"
FOLDER_FIELDS = (*LAYERS, "calibration")
SEQUENCES = ("folders", "one", "none")
AUTO = "auto"
MAX_SUBFOLDER_DEPTH = 6


@dataclass(frozen=True)
class OwnData:
    """A description of data in no known layout. `scan` turns it into a dataset."""

    left: Path
    right: Path
    truth: Path | None = None
    scale: float | None = None  # disparity, or depth in metres = stored value / scale
    invalid: float | None = None  # the stored value for unknown; 0 unless given
    depth: bool = False  # the truth is depth, which needs the focal length and the baseline
    focal_length: float | None = None  # pixels
    baseline: float | None = None  # metres
    max_disparity: int | None = None  # the search range
    sequences: str = "folders"  # each subfolder is one; "one": all frames; "none": each frame
    units: str = AUTO  # for the statistics; or "sequences" as they are, or a number of frames
    truth_right: Path | None = None
    visible: Path | None = None  # masks, white where the right camera sees the pixel too
    foreground: Path | None = None
    calibration: Path | None = None  # a text file for each frame, in Middlebury's or KITTI's form
    name: str = ""
    injected: str = ""  # if the frames are synthetic, the HIDs in them: "183 1217"
    black: float | None = None  # the range of images with more than 8 bits; measured unless given
    white: float | None = None

    @classmethod
    def from_options(cls, folder: Path, options: Mapping[str, Any]) -> "OwnData":
        """The description that a dataset's options keep."""
        values = {field.name: options[field.name] for field in fields(cls) if field.name in options}
        for layer in values.keys() & set(FOLDER_FIELDS):
            values[layer] = as_on_disk(absolute(folder / values[layer]))
        return cls(**values)

    def scan(self, folder: Path | None = None, earlier: Mapping[str, Any] | None = None) -> Dataset:
        """Pair the files. The dataset's folder is `folder` if all lie in it, else a common one.

        `earlier` are the options that the last scan gave.
        """
        self._require_sense()
        paths = {name: absolute(p) for name in FOLDER_FIELDS if (p := getattr(self, name))}
        root = Folder(_common_folder(list(paths.values()), folder))
        tops = {layer: existing_folder(path) for layer, path in paths.items()}
        part, details = Part(root, options=self._options(root.path, paths)), self._details()
        below = {
            inner.prefix(top)
            for top in (tops["left"], tops["right"])
            for inner in top.walk(MAX_SUBFOLDER_DEPTH, lambda f: f.path not in paths.values())
        }
        for path in natural_order(below):
            layers = paired_files(root, {layer: top / path for layer, top in tops.items()})
            sequence = {"folders": path[:-1], "one": "all", "none": ""}[self.sequences]
            add_paired(part, layers, details, path, sequence)
        dataset = replace(part.dataset(OWN_LAYOUT), name=self.name or root.name)
        self._require_frames(dataset)
        return with_range(dataset, earlier or {})

    def _require_sense(self) -> None:
        for name in ("scale", "focal_length", "baseline", "max_disparity"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise UserError(f"The {name} is {value:g}. Give a positive number.")
        if self.depth and not (self.focal_length and self.baseline):
            raise UserError(
                f"{self.truth} holds depth, which turns into disparity only with the cameras' "
                "focal_length (pixels) and baseline (metres). Give both in the data's description."
            )
        if (self.black, self.white) != (None, None) and not (self.black or 0) < (
            self.white or -math.inf
        ):
            raise UserError("The images' white is missing, or not above their black. Give both.")
        if not re.fullmatch(r"([0-9]{1,9}( +|$))*", self.injected):
            raise UserError(f"injected is {self.injected!r}. Give HIDs, such as 183 1217.")
        if not re.fullmatch(rf"{AUTO}|sequences|[1-9][0-9]{{0,8}}", str(self.units)):
            raise UserError(
                f"units is {self.units!r}. Use {AUTO}, sequences or a number of frames."
            )
        if self.sequences not in SEQUENCES:
            raise UserError(f"sequences is {self.sequences!r}. Use one of: {listing(SEQUENCES)}.")

    def _require_frames(self, dataset: Dataset) -> None:
        if not dataset.frames:
            raise UserError(
                f"No image in {self.left} has a partner in {self.right}. The two files of a pair "
                "need the same name apart from words such as left and right, the same number, or "
                "nearly the same timestamp."
            )
        if not self.truth:
            return
        truth = next((frame.files["truth"] for frame in dataset.frames if frame.has_truth), None)
        if truth is None:
            raise UserError(
                f"No file in {self.truth} is named like a left image, such as "
                f"{dataset.frames[0].id}. Rename the files, or leave the ground truth out."
            )
        if self.scale is None and _holds_whole_numbers(dataset.folder / truth):
            meaning = "metre (1000 for millimetres)" if self.depth else "pixel (256 in KITTI)"
            raise UserError(
                f"{dataset.folder / truth} holds whole numbers, which do not say how many make a "
                f"{meaning}. Give that scale in the data's description (dataset.yaml)."
            )

    def _options(self, root: Path, paths: Mapping[str, Path]) -> dict[str, Any]:
        changed = {
            field.name: value
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }
        return changed | {layer: path.relative_to(root).as_posix() for layer, path in paths.items()}

    def _details(self) -> Details:
        encoding = {"scale": self.scale, "invalid": self.invalid}
        if self.depth and self.focal_length and self.baseline:
            encoding["focal_baseline"] = self.focal_length * self.baseline
        encoding = {key: value for key, value in encoding.items() if value is not None}
        stated = {
            "ndisp": self.max_disparity,
            "focal_length": self.focal_length,
            "baseline": self.baseline,
        }
        calibration = {key: value for key, value in stated.items() if value}
        details: dict[str, Any] = {"truth": encoding, "visible": WHITE, "calibration": calibration}
        if self.white is not None:
            details[RANGE] = {"stated": [self.black or 0, self.white]}
        return details


def _holds_whole_numbers(path: Path) -> bool:
    try:
        return read_array(path).dtype.kind != "f"
    except UserError:  # the dataset check reports it, and the other frames still work
        return False


def _common_folder(paths: list[Path], preferred: Path | None) -> Path:
    if preferred and all(path.is_relative_to(preferred) for path in paths):
        return preferred
    try:
        return Path(os.path.commonpath(paths))
    except ValueError:
        raise UserError(f"{listing(paths)} are on different drives. Put them on one.") from None
