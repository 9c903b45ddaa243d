"""Measures the range of a dataset whose images have more than 8 bits."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hazop_annotator.bit_depth import Spread, range_in_use, spread_of
from hazop_annotator.datasets.decoding.images import image_size, is_deep, read_array
from hazop_annotator.datasets.fingerprints import content_hash, sample
from hazop_annotator.datasets.layers import VIEWS
from hazop_annotator.datasets.model import RANGE, Dataset, Frame
from hazop_annotator.errors import UserError
from hazop_annotator.progress import in_threads

_PROBED_FRAMES = 8
_FEWEST_FRAMES, _MOST_FRAMES = 8, 64
_MEASURED_PIXELS = 32_000_000  # of each view


def with_range(dataset: Dataset, earlier: Mapping[str, Any]) -> Dataset:
    """`earlier` are the options of the last scan, which spare decoding the same sample again."""
    if not dataset.frames or RANGE in dataset.frames[0].details:
        return dataset
    if not (pixels := _deep_pixels(dataset)):
        return dataset
    count = min(max(_MEASURED_PIXELS // pixels, _FEWEST_FRAMES), _MOST_FRAMES)
    paths = _images(dataset.folder, sample(dataset.frames, count))
    kept, digest = earlier.get(RANGE, {}), _digest(paths)
    if kept.get("sample") != digest:
        if not (spreads := [each for each in in_threads(_spread, paths, None) if each]):
            return dataset
        kept = {"sample": digest, "measured": list(range_in_use(spreads))}
    added = {RANGE: {"measured": kept["measured"]}}
    distinct = {id(frame.details): frame.details for frame in dataset.frames}
    details = {key: {**each, **added} for key, each in distinct.items()}
    frames = [frame._replace(details=details[id(frame.details)]) for frame in dataset.frames]
    return replace(dataset, frames=frames, options={**dataset.options, RANGE: kept})


def frames_read(dataset: Dataset) -> list[Frame]:
    """All whose images `with_range` may read."""
    return [*_probed(dataset), *sample(dataset.frames, _MOST_FRAMES)]


def _probed(dataset: Dataset) -> Sequence[Frame]:
    return dataset.frames[:: math.ceil(len(dataset.frames) / _PROBED_FRAMES)]


def _images(folder: Path, frames: Sequence[Frame]) -> list[Path]:
    return [folder / frame.files[view] for frame in frames for view in VIEWS if view in frame.files]


def _deep_pixels(dataset: Dataset) -> int:
    """The size of a deep image, or 0 if a few headers across the dataset show none."""
    for path in _images(dataset.folder, _probed(dataset)):
        with suppress(UserError):  # the dataset check reports it
            if is_deep(path):
                return math.prod(image_size(path))
    return 0


def _digest(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with suppress(UserError):
            digest.update(content_hash(path).encode())
    return digest.hexdigest()[:16]


def _spread(path: Path) -> Spread | None:
    try:
        return spread_of(read_array(path)) if is_deep(path) else None
    except UserError:
        return None
