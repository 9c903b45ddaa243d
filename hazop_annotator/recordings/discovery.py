"""Finds the datasets and the recordings at a path that the user picked."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from hazop_annotator.datasets import Dataset, find_datasets, scan_again
from hazop_annotator.datasets.decoding.video import VIDEO_SUFFIXES
from hazop_annotator.datasets.discovery import MAX_DEPTH, MAX_OTHER_FOLDERS
from hazop_annotator.datasets.folders import IMAGE_SUFFIXES, Folder, absolute, natural_order
from hazop_annotator.datasets.layouts.videos import VIDEOS
from hazop_annotator.datasets.own_data import OWN_LAYOUT
from hazop_annotator.disk.names import underscored
from hazop_annotator.errors import UserError, listing
from hazop_annotator.recordings import manifest
from hazop_annotator.recordings.alignment import row_offset, tolerance
from hazop_annotator.recordings.model import (
    BAG_SUFFIXES,
    NO_OPTIONS,
    RECORDING_SUFFIXES,
    NotStereo,
    Options,
    Recording,
    Source,
)
from hazop_annotator.recordings.planning import calibrations_of, sample
from hazop_annotator.recordings.sources import bags, euroc, kitti_raw, pictures, videos
from hazop_annotator.recordings.sources.packing import packing_choices

Found = Dataset | Recording

_ANOMALY = "anomaly"
_MOST_PLAIN_VIDEOS = 3  # that are searched in vain for two views before the rest are passed over
_FOLDER_KINDS = (euroc.KIND, kitti_raw.KIND)  # whose images would also pass for a plain dataset


def discover(path: Path | str, options: Options, study_task: str | None = None) -> list[Found]:
    """A dataset is used where it lies, unless its images have to be changed."""
    try:
        return _discover(absolute(path), options)
    except UserError:
        if study_task == _ANOMALY and options == NO_OPTIONS:  # the study says what videos are for
            with suppress(UserError):
                return _discover(absolute(path), Options(task=_ANOMALY))
        raise


def _discover(path: Path, options: Options) -> list[Found]:
    if options.task not in (None, Recording.task):
        found: list[Found] = [*_of_task(path, options.task)]
    elif path.is_file() and _suffix(path) in RECORDING_SUFFIXES:
        found = [*_file(path, options)]
    else:
        found = _folder(path, options)
    if options.task and not (found := [each for each in found if each.task == options.task]):
        raise UserError(f"{path} holds no data for the task {options.task}. Leave --task out.")
    kept = [each for each in found if isinstance(each, Dataset)]
    if options.needs_unpacking and len(kept) == len(found):
        raise UserError(
            f"{kept[0].folder} is in a known layout or has ground truth, and is used as it is. "
            "Leave out --calibration, --every, --start, --end and --swap: they are for recordings."
        )
    return found


def _suffix(path: Path) -> str:
    return path.suffix[1:].lower()


def _of_task(path: Path, task: str | None) -> list[Dataset]:
    """Any videos will do for anomaly detection, once the user has asked for it."""
    if task == _ANOMALY and path.is_file() and _suffix(path) in VIDEO_SUFFIXES:
        return [replace(scan_again(path.parent, VIDEOS.name, {"only": path.name}), name=path.stem)]
    if task != _ANOMALY or not path.is_dir():
        return find_datasets(path)
    with suppress(UserError):
        if found := [each for each in find_datasets(path) if each.task == task]:
            return found
    return [replace(scan_again(path, VIDEOS.name, {}), name=path.name)]


def _file(path: Path, options: Options) -> list[Recording]:
    if _suffix(path) in IMAGE_SUFFIXES:
        if source := pictures.packed_pictures(path, {path.stem: path.name}, options):
            return [Recording(path.stem, path, [source], options)]
        raise NotStereo(
            f"{path} shows one view. Pick the folder of the left and right images, or say how "
            "it holds two views (--packing).",
            packing_choices(options),
        )
    search = _Search(options)
    if _suffix(path) in BAG_SUFFIXES:
        is_part = _suffix(path) != "bag" and bags.is_bag_folder(Folder(path.parent))
        search.take(partial(bags.bag, path.parent if is_part else path, options))
    elif not options.packing and (pair := _with_partner(path)):
        search.take(partial(videos.two_videos, *pair))
    else:
        search.videos(path.parent, [path])
    search.require_any()
    return [Recording(search.sources[0].name, path, search.named(), options)]


def _with_partner(video: Path) -> tuple[Path, Path] | None:
    """In its own folder, or in one beside that."""
    folder = Folder(video.parent)
    for root, folders in ((folder, [folder]), (folder.parent, folder.parent.subfolders)):
        paths = [path for each in folders for path in _files(each, VIDEO_SUFFIXES)]
        for pair in videos.paired_videos(root.path, paths):
            if video in pair and (root is folder or pair[0].name == pair[1].name):
                return pair
    return None


def _files(folder: Folder, suffixes: tuple[str, ...]) -> list[Path]:
    return [folder.path / name for name in natural_order(folder.stems(suffixes, "").values())]


def _folder(path: Path, options: Options) -> list[Found]:
    datasets, refusal = [], None
    try:
        # A study that lies among its recordings has their unpacked copies beside it.
        datasets = [
            each
            for each in find_datasets(path)
            if each.folder == path or not manifest.is_unpacked(each.folder)
        ]
    except UserError as error:
        if not path.is_dir():
            raise
        refusal = error
    if not path.is_dir() or any(_is_final(each, path) for each in datasets):
        return [_unpacked_if_need_be(each, path, options) for each in datasets]
    search = _Search(options)
    search.folder(Folder(path))
    own = [source.path for source in search.sources if source.kind in _FOLDER_KINDS]
    datasets = [each for each in datasets if not any(map(each.folder.is_relative_to, own))]
    found = [_unpacked_if_need_be(each, path, options) for each in datasets]
    if not (found or search.sources) and (source := _packed_pictures(Folder(path), options)):
        search.sources.append(source)
    if not (found or search.sources or search.faults):
        raise refusal or UserError(f"{path} holds only unpacked recordings. Pick one of them.")
    if not found:
        search.require_any()
    return [*found, *search.recordings(path, [each.name for each in found])]


def _is_final(dataset: Dataset, picked: Path) -> bool:
    """Whether it ends the search: it has a known layout, or the picked folder describes it."""
    is_described = "description" in dataset.options and dataset.folder == picked
    return dataset.layout != OWN_LAYOUT or is_described


def _packed_pictures(folder: Folder, options: Options) -> Source | None:
    """Those of the folder, or else those of its subfolders."""
    files = folder.stems(IMAGE_SUFFIXES, "")
    for inner in [] if files else folder.subfolders:
        prefix = f"{inner.name}/"
        files |= {prefix + stem: name for stem, name in inner.stems(IMAGE_SUFFIXES, prefix).items()}
    ordered = {name: files[name] for name in natural_order(files)}
    return pictures.packed_pictures(folder.path, ordered, options) if files else None


def _unpacked_if_need_be(dataset: Dataset, picked: Path, options: Options) -> Found:
    if dataset.layout != OWN_LAYOUT or any(frame.has_truth for frame in dataset.frames):
        return dataset
    is_described = "description" in dataset.options
    if not options.needs_unpacking and (is_described or not options.rectify):
        return dataset
    source = pictures.image_pairs(dataset)
    if options.needs_unpacking or _wants_rectifying(source, picked, options):
        return Recording(dataset.name, picked, [source], options)
    return dataset


def _wants_rectifying(source: Source, picked: Path, options: Options) -> bool:
    """Or ground truth from its lidar, which needs the calibration too."""
    if not any(calibrations_of(source, picked)):
        return False
    with suppress(UserError):  # the dataset check reports damaged images
        (left, _), samples = sample(source, options, 1)
        size = left.shape[1], left.shape[0]
        return source.lidar is not None or (row_offset(samples) or 0) > tolerance(size)
    return False


class _Search:
    """Collects sources, and what is wrong with those that cannot be used."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.sources: list[Source] = []
        self.faults: list[UserError] = []

    def take(self, make: Callable[[], Source]) -> None:
        try:
            self.sources.append(make())
        except UserError as error:
            self.faults.append(error)

    def folder(self, picked: Folder) -> None:
        for folder in (picked.parent, picked.parent.parent):  # the user may have picked one camera
            is_camera = picked.prefix(folder).lower().startswith(("cam", "image_0", "velodyne"))
            if is_camera and self._take_folder(folder):
                return
        clips = []
        for folder in self._plain_folders(picked):
            clips += _files(folder, VIDEO_SUFFIXES)
            for path in _files(folder, BAG_SUFFIXES):
                self.take(partial(bags.bag, path, self.options))
        pairs = [] if self.options.packing else videos.paired_videos(picked.path, clips)
        for pair in pairs:
            self.take(partial(videos.two_videos, *pair))
        paired = {path for pair in pairs for path in pair}
        self.videos(picked.path, [path for path in clips if path not in paired])

    def videos(self, root: Path, paths: Sequence[Path]) -> None:
        """Those without a partner."""
        before, plain = len(self.sources), 0
        for done, path in enumerate(paths):
            if plain == _MOST_PLAIN_VIDEOS and len(self.sources) == before:
                rest = listing(path.name for path in paths[done:])
                self.faults.append(videos.OneView(f"{root} has more videos like those: {rest}."))
                return
            self.take(partial(videos.packed_video, path, self.options))
            plain = sum(isinstance(fault, videos.OneView) for fault in self.faults)

    def _plain_folders(self, picked: Folder) -> Iterator[Folder]:
        """It takes the folders that are a source on the way."""
        closed: set[Folder] = set()
        folders = picked.walk(MAX_DEPTH, lambda folder: folder.parent not in closed)
        for folder in islice(folders, MAX_OTHER_FOLDERS):
            is_unpacked = manifest.MANIFEST_NAME in folder.names and manifest.is_unpacked(
                folder.path
            )
            if is_unpacked or self._take_folder(folder):
                closed.add(folder)
            else:
                yield folder

    def _take_folder(self, folder: Folder) -> bool:
        if euroc.is_euroc(folder):
            self.take(partial(euroc.euroc, folder))
        elif kitti_raw.is_drive(folder):
            self.take(partial(kitti_raw.drive, folder))
        elif bags.is_bag_folder(folder):
            self.take(partial(bags.bag, folder.path, self.options))
        else:
            return False
        return True

    def require_any(self) -> None:
        if self.sources:
            return
        if not isinstance(self.faults[0], videos.OneView):
            raise self.faults[0]
        anomaly = {"Videos for anomaly detection": Options(task=_ANOMALY)}
        raise NotStereo(
            f"{self.faults[0]} Name a stereo pair like left.mp4 and right.mp4, say how one video "
            "holds two views (--packing), or add it for anomaly detection (--task anomaly).",
            packing_choices(self.options) | anomaly,
        )

    def named(self) -> list[Source]:
        """Each with a name of its own that a folder can have."""
        counts = Counter(source.name.casefold() for source in self.sources)
        named: dict[str, Source] = {}
        for source in self.sources:
            name = source.name
            if name and counts[name.casefold()] > 1:
                name = f"{source.path.parent.name}-{name}"
            name = name and underscored(name.lstrip(".").encode(errors="replace").decode())
            while name.casefold() in named:
                name += "_"
            named[name.casefold()] = replace(source, name=name)
        return list(named.values())

    def recordings(self, path: Path, taken_names: Sequence[str]) -> list[Recording]:
        """Sources of one kind are the sequences of one dataset."""
        kinds: dict[str, list[Source]] = {}
        for source in self.named():
            kinds.setdefault(source.kind, []).append(source)
        warnings = [f"Left out: {fault}" for fault in self.faults]
        recordings = []
        for kind, sources in kinds.items():
            is_alone = len(kinds) == 1 and path.name not in taken_names
            name = path.name if is_alone else f"{path.name} ({kind})"
            recordings.append(Recording(name, path, sources, self.options, warnings))
            warnings = []
        return recordings
