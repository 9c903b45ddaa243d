"""What unpacking a recording will give and cost, from a few of its pairs."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.errors import UserError, counted
from hazop_annotator.progress import Progress
from hazop_annotator.recordings.alignment import Alignment, align, row_offset, tolerance
from hazop_annotator.recordings.calibrations.model import Rig, Size
from hazop_annotator.recordings.calibrations.reading import Calibrations, find_beside, read_given
from hazop_annotator.recordings.fast_png import fast_png
from hazop_annotator.recordings.lidar import Lidar
from hazop_annotator.recordings.matching import SharedPoints, shared_points
from hazop_annotator.recordings.model import Options, Recording, Source
from hazop_annotator.recordings.pairs import chosen_pairs, expected_count

Images = tuple[np.ndarray, np.ndarray]

_SAMPLES = 3
# The pairs that are tried. They lie near the start, since streams are read in order, and the
# later ones are reached only if the lens cap was on.
_PLACES = (0, 1, 2, 10, 30, 100, 300, 1000)


@dataclass(frozen=True)
class SourcePlan:
    source: Source
    size: Size
    alignment: Alignment
    lidar: Lidar | None
    frames: int  # expected
    bytes_each: int


@dataclass(frozen=True)
class Plan:
    recording: Recording
    sources: Sequence[SourcePlan]
    preview: Images  # a pair of the first source, as it will be
    warnings: Sequence[str]
    task = "stereo"

    @property
    def name(self) -> str:
        return self.recording.name

    @property
    def frames(self) -> int:
        return sum(each.frames for each in self.sources)

    @property
    def bytes(self) -> int:
        return sum(each.frames * each.bytes_each for each in self.sources)

    @property
    def contents(self) -> str:
        first = self.sources[0]
        kind = f"{first.source.kind}, {first.source.packing}".removesuffix(", None")
        pairs = counted(self.frames, "pair") if self.frames else "pairs"
        several = f" in {len(self.sources)} sequences" if len(self.sources) > 1 else ""
        truth = ", with ground truth from lidar" if first.lidar else ""
        return f"{kind}: {pairs} of {first.size[0]} x {first.size[1]}{several}{truth}."

    @property
    def lines_up(self) -> bool:
        offsets = ((each.alignment.after, each.size) for each in self.sources)
        return all(offset is not None and offset <= tolerance(size) for offset, size in offsets)

    @property
    def rows(self) -> str:
        """Of the source whose rows line up worst."""
        worst = max((each.alignment for each in self.sources), key=lambda each: each.after or 0)
        if worst.after is None:
            return "The row offset cannot be measured."
        if not (worst.remaps and worst.rectification):
            return f"Rows differ by {worst.after:.2f} px, as recorded."
        files = " and ".join(dict.fromkeys(path.name for path in worst.rectification.rig.files))
        return (
            f"Rows differ by {worst.after:.2f} px once rectified with {files}, and by "
            f"{worst.before:.2f} px before."
        )


def make_plan(recording: Recording, progress: Progress | None = None) -> Plan:
    """Of several sources, those that cannot be used are left out with a warning."""
    options = recording.options
    given = read_given(options.calibrations) if options.calibrations and options.rectify else []
    plans, faults, preview = [], [], None
    for done, source in enumerate(recording.sources):
        if progress:
            progress(done, len(recording.sources))
        try:
            plan, images = _plan(source, recording, given)
        except UserError as error:
            faults.append(error)
            continue
        plans.append(plan)
        preview = preview or images
    if preview is None:
        raise faults[0]
    warnings = [*recording.warnings, *(f"Left out a sequence. {fault}" for fault in faults)]
    for plan in plans:
        warnings += [*plan.alignment.warnings, *plan.source.warnings]
    return Plan(recording, plans, preview, warnings)


def calibrations_of(source: Source, picked: Path) -> Calibrations:
    """Its own, and those from its folder up to the one that the user picked."""
    above = [path for path in source.folder.parents if path.is_relative_to(picked)]
    beside = find_beside(map(Folder, [source.folder, *above]))
    return Calibrations([*source.rigs, *beside.rigs], beside.faults)


def sample(source: Source, options: Options, most: int) -> tuple[Images, list[SharedPoints]]:
    """A pair, and the shared points of up to so many."""
    images: Images | None = None
    samples: list[SharedPoints] = []
    faults: list[str] = []
    with closing(chosen_pairs(source, replace(options, every=1), faults.append)) as pairs:
        for place, pair in enumerate(pairs):
            if place not in _PLACES:
                continue
            try:
                pair.hold()
                left, right = pair.images()
            except UserError as error:
                faults.append(str(error))
                continue
            _require_one_size(source, left, right)
            if not samples:
                images = left, right
            if images and left.shape == images[0].shape and (points := shared_points(left, right)):
                samples.append(points)
            if len(samples) == most or place == _PLACES[-1]:
                break
    if images is None:
        remedy = "Choose another span." if options.has_span else "Check that it is a whole copy."
        raise UserError(f"{source.path} gives no pair of images. {' '.join(faults[:2]) or remedy}")
    return images, samples


def finished(images: Images, alignment: Alignment, swap: bool) -> Images:
    """A pair as the dataset will have it."""
    left, right = images[::-1] if swap else images
    if alignment.rectification and alignment.remaps:
        first, second = alignment.rectification.views
        left, right = first.image(left), second.image(right)
    return (right, left) if alignment.is_swapped else (left, right)


def _plan(source: Source, recording: Recording, given: list[Rig]) -> tuple[SourcePlan, Images]:
    options = recording.options
    found = Calibrations(given, [])
    if options.rectify and not given:
        found = calibrations_of(source, recording.path)
    images, samples = sample(source, options, _SAMPLES if found.rigs else 1)
    if options.swap:
        samples = [each._replace(left=each.right, right=each.left) for each in samples]
    size = images[0].shape[1], images[0].shape[0]
    if options.rectify:
        alignment = align(source.path, size, samples, found, is_given=bool(given))
    else:
        alignment = Alignment(row_offset(samples), row_offset(samples))
    images = finished(images, alignment, options.swap)
    lidar, rectification = source.lidar, alignment.rectification
    if rectification:
        alignment = replace(alignment, rectification=rectification.anew())
    is_turned = options.swap or alignment.is_swapped
    if lidar and (is_turned or not (rectification and rectification.rig.is_metric)):
        message = (
            f"The scans of {source.path} give no ground truth: that needs a calibration in metres "
            "whose first camera is the left one."
        )
        lidar, alignment = None, replace(alignment, warnings=[*alignment.warnings, message])
    bytes_each = sum(len(fast_png(image)) for image in images)
    frames = expected_count(source, options)
    return SourcePlan(source, size, alignment, lidar, frames, bytes_each), images


def _require_one_size(source: Source, left: np.ndarray, right: np.ndarray) -> None:
    if left.shape[:2] != right.shape[:2] or not left.size:
        sizes = ("{1} x {0}".format(*image.shape) for image in (left, right))
        raise UserError(
            f"The views of {source.path} are {' and '.join(sizes)} pixels. Use two of one size."
        )
