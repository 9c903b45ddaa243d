"""Measuring tagged areas once, so that the rules can be applied with the datasets unplugged."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress, in_batches, in_threads
from hazop_annotator.regions import Region, drawn_pixels
from hazop_annotator.store import Store, freshness, settings
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.freshness import Extent, pictures
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.store.tagging import extents, outlines
from hazop_annotator.store.tagging.extents import Wanted
from hazop_annotator.tasks import Task

_Job = tuple[Path, int, frames.Frame, dict[int, list[Region]]]  # the regions by outline


def measure(
    store: Store, only: tuple[int, int] | None = None, progress: Progress | None = None
) -> None:
    """Measure what is new, on one (dataset, frame) or on all, as far as the files are there."""
    if not store.read_only:
        pictures.read_new(store, only and only[1], progress)
        with store.reading():
            wanted = extents.unmeasured(store, only)
        measure_these(store, wanted, progress)
        with store.reading():
            wanted = extents.undecided_unions(store, settings.settings(store).min_truth, only)
        measure_these(store, wanted, progress)


def out_of_reach(store: Store) -> list[str]:
    """A message for each dataset whose new areas have to wait for its drive."""
    gone = [each for each in references.datasets(store) if each.folder is None]
    waiting = {dataset for dataset, _ in extents.unmeasured(store, None)} if gone else set()
    return [
        f"The dataset “{each.name}” cannot be reached. Its tags are kept, and their areas are "
        "measured when you plug its drive in, or `relink` it."
        for each in gone
        if each.key in waiting
    ]


def extent_of(
    task: Task, layers: FrameLayers, regions: Sequence[Region], known: NDArray[np.bool_]
) -> Extent:
    """The extent of the regions, or without any of the frame. `known` has ground truth."""
    height, width = known.shape
    if not regions:
        return Extent(width, height, known.size, known.size, int(np.count_nonzero(known)))
    mask = task.region_mask(layers, regions, width, height)
    return Extent(
        width,
        height,
        drawn_pixels(regions, width, height),
        int(np.count_nonzero(mask)),
        int(np.count_nonzero(mask & known)),
    )


def measure_these(store: Store, wanted: Wanted, progress: Progress | None = None) -> None:
    if not (keys := {dataset for dataset, _ in wanted}):
        return
    regions_of = cache(partial(_regions, store))
    with store.reading():
        task = study_task(store)
        folders = {each.key: each.folder for each in references.datasets(store) if each.key in keys}
        present = frames.some(store, (key for dataset, key in wanted if folders.get(dataset)))
        jobs: list[_Job] = [
            (
                folder,
                key,
                present[key],
                # The frame's own share of ground truth decides how much a region needs.
                {WHOLE_FRAME: []} | {outlines.union_id(each): regions_of(each) for each in unions},
            )
            for (dataset, key), unions in wanted.items()
            if key in present and (folder := folders[dataset])
        ]

    def measure_frame(job: _Job) -> freshness.MeasuredExtents | None:
        folder, key, frame, regions = job
        stamp = freshness.stamp(folder, frame)
        try:
            layers, known = open_for_measuring(task, open_frame(folder, frame))
        except UserError:  # the image has gone or is damaged; the finding says it is unmeasured
            return None
        measured = {name: extent_of(task, layers, each, known) for name, each in regions.items()}
        return key, stamp, measured

    with in_batches(partial(freshness.keep_extents, store)) as keep:
        one_by_one = map(measure_frame, jobs)  # a single tag is not worth a thread
        results = in_threads(measure_frame, jobs, progress) if len(jobs) > 1 else one_by_one
        for measured in filter(None, results):
            keep(measured)


def _regions(store: Store, parts: frozenset[int]) -> list[Region]:
    return [region for outline in parts for region in outlines.load(store, outline)]


def open_for_measuring(task: Task, layers: FrameLayers) -> tuple[FrameLayers, NDArray[np.bool_]]:
    """The frame's layers and its pixels with ground truth. Damaged truth is no truth."""
    folder, frame = layers.folder, layers.frame
    width, height = layers.size
    try:
        if frame.has_truth and (known := task.truth_mask(layers)).shape == (height, width):
            return layers, known
    except UserError:
        pass
    files = {layer: name for layer, name in frame.files.items() if layer != TRUTH}
    return open_frame(folder, frame._replace(files=files)), np.zeros((height, width), bool)
