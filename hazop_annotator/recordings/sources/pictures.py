"""Image files: pairs that need rectifying, and pictures that hold both views."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hazop_annotator.datasets.decoding.images import read_image
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.model import Dataset
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.lidar import Lidar, find_lidar
from hazop_annotator.recordings.model import SECOND, Camera, Options, Shot, Source, Warn
from hazop_annotator.recordings.pairs import usual_period
from hazop_annotator.recordings.sources.packing import find_packing

_KEPT_KEYS = ("sequences", "max_disparity", "injected")


@dataclass
class _FileShot(Shot):
    path: Path

    @property
    def file(self) -> Path:
        return self.path

    def image(self) -> np.ndarray:
        return read_image(self.path)


class ImageFiles(Camera):
    def __init__(
        self, folder: Path, files: Mapping[str, str], times: Sequence[int] | None = None
    ) -> None:
        """`files` are paths from the folder by name, and not empty; `times` go with them."""
        self.title, self.count, self.has_clock = str(folder), len(files), times is not None
        times = range(0, len(files) * SECOND, SECOND) if times is None else times
        self._folder, self._shots = folder, sorted(zip(times, files.items(), strict=True))
        self.period = usual_period(sorted(times))
        paths = (folder / file for _, (_, file) in self._shots)
        self.file = next((path for path in paths if path.is_file()), folder)

    def shots(self, warn: Warn) -> Generator[Shot, None, None]:
        for time, (name, file) in self._shots:
            yield _FileShot(name, time, self._folder / file)


def image_pairs(dataset: Dataset) -> Source:
    """A dataset's images, as it has paired them."""
    cameras = [
        ImageFiles(dataset.folder, {frame.id: frame.files[view] for frame in dataset.frames})
        for view in ("left", "right")
    ]
    lidar, warnings = lidar_or_why_not(Folder(dataset.folder))
    warnings += dataset.warnings
    stated = {key: dataset.options[key] for key in _KEPT_KEYS if key in dataset.options}
    return Source(
        "", "Image pairs", dataset.folder, cameras, lidar=lidar, warnings=warnings, stated=stated
    )


def lidar_or_why_not(folder: Folder) -> tuple[Lidar | None, list[str]]:
    try:
        return find_lidar(folder), []
    except UserError as error:
        return None, [str(error)]


def packed_pictures(path: Path, files: Mapping[str, str], options: Options) -> Source | None:
    """`path` is the files' folder, or the only file."""
    camera = ImageFiles(path if path.is_dir() else path.parent, files)
    packing = options.packing or find_packing(camera)
    return Source("", "Pictures", path, (camera,), packing) if packing else None
