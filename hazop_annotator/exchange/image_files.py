"""The image that a shape was drawn on. Its path counts from the file that gives it."""

import filecmp
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets.decoding.images import read_image
from hazop_annotator.errors import UserError
from hazop_annotator.exchange.names import FrameFinder, Place
from hazop_annotator.exchange.orientation import orientation_of, turned_pixels

_THUMBNAIL = (48, 48)
_ALIKE = 0.9  # the correlation of two thumbnails, which recompressing or brightening keeps
_FLAT = 1e-3


class DrawnOn(NamedTuple):
    frame: int
    view: str  # "" if nothing tells
    shown: Path | None = None  # the file whose EXIF says how other tools turned it


class ImageFinder:
    def __init__(self, finders: Mapping[int, FrameFinder]) -> None:
        self._finders = finders
        self._real_folder = cache(lambda folder: Path(os.path.realpath(folder)))
        self.find = cache(self._find)
        self.dataset_with = cache(self._dataset_with)

    def _dataset_with(self, text: str, beside: Path) -> str | None:
        """The name of the one dataset that has that very file."""
        path = self._path(text, beside)
        having = [each.dataset.name for each in self._finders.values() if each.with_file(path)]
        return having[0] if len(having) == 1 else None

    def _find(self, dataset: int, text: str, beside: Path | None) -> DrawnOn:
        finder = self._finders[dataset]
        if beside is None:
            return DrawnOn(*finder.find(text))
        path = self._path(text, beside)
        if places := finder.with_file(path):
            return DrawnOn(*finder.only(text, places), path)
        places = finder.with_name(text, path)
        if len({frame for frame, _ in places}) > 1:
            places = finder.nearest(places, path)
        files = {place: file for place in places if (file := finder.file_of(place))}
        if files and os.path.isfile(path) and (copy := _copy_among(path, files, finder)):  # noqa: PTH113
            return copy
        places = finder.nearest(places, path)
        shown = (files[each] for each in sorted(places) if each in files)
        return DrawnOn(*finder.only(text, places), next(shown, None))

    def _path(self, text: str, beside: Path) -> Path:
        text = text.replace("\\", "/").replace("\0", "")
        # A file from elsewhere does not get to make this machine call at a network share.
        path = beside / (text.lstrip("/") if text.startswith("//") else text)
        return self._real_folder(path.parent) / path.name


def _copy_among(path: Path, files: Mapping[Place, Path], finder: FrameFinder) -> DrawnOn | None:
    """The image of which `path` is a copy. None if the pictures cannot tell."""
    try:
        same = {place for place, file in files.items() if filecmp.cmp(path, file, shallow=False)}
        scores = {(place, path): 1.0 for place in same}
        scores = scores or _likenesses(path, files)
    except (OSError, UserError):
        return None
    best = max(scores.values())
    if best < _ALIKE:
        raise UserError(
            f"It was drawn on {path}, which is another picture than the one of that name in "
            f"“{finder.dataset.name}”. Add the dataset that has it, and import it there."
        )
    tied = dict(key for key, score in scores.items() if score == best)
    places = finder.nearest(set(tied), path)
    return DrawnOn(*finder.only(path.name, places), tied[min(places)])


def _likenesses(path: Path, files: Mapping[Place, Path]) -> dict[tuple[Place, Path], float]:
    """A copy has either the stored pixels, or those that its original shows."""
    copy, own = _thumbnail(path), orientation_of(path)
    scores = {}
    for place, file in files.items():
        original, orientation = _thumbnail(file), orientation_of(file)
        shown = turned_pixels(copy, own), turned_pixels(original, orientation)
        scores[place, file] = _likeness(*shown)
        scores[place, path] = _likeness(copy, original)
    return scores


def _thumbnail(path: Path) -> NDArray[Any]:
    small = cv2.resize(read_image(path).astype(np.float32), _THUMBNAIL, None, 0, 0, cv2.INTER_AREA)
    return small.mean(axis=2) if small.ndim == 3 else small


def _likeness(one: NDArray[Any], other: NDArray[Any]) -> float:
    if min(one.std(), other.std()) < _FLAT:
        return float(max(one.std(), other.std()) < _FLAT)
    return float(np.corrcoef(one.ravel(), other.ravel())[0, 1])
