"""Videos with frame labels: UCSD, ShanghaiTech, and any others with a label CSV or on request."""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from hazop_annotator.datasets.decoding import frame_labels
from hazop_annotator.datasets.decoding.frame_labels import VideoNames, video_name
from hazop_annotator.datasets.decoding.video import MOST_FRAMES, VIDEO_SUFFIXES, video_file
from hazop_annotator.datasets.folders import IMAGE_SUFFIXES, Folder, natural_order
from hazop_annotator.datasets.layouts.base import Layout, LayoutInfo, Part, holding
from hazop_annotator.datasets.model import IMAGE, INDEX, KIND, LABEL, TRUTH, Frame
from hazop_annotator.errors import UserError, counted, listing

_HOLDERS = ("frames", "videos")
_SPLITS = ("testing", "test")
_OWN = "|".join((*_HOLDERS, *_SPLITS))
_MASKS = "test_frame_mask"
_NO_CLIP = re.compile(rf"{_OWN}|train(ing)?|test_(frame|pixel)_mask|.*_gt", re.IGNORECASE)
_NUMBER = re.compile(r"(?<!\d)\d{1,7}$")
_MOST_TABLES = 20  # CSV files in one folder that are looked into
# UCSD's lists give no lengths. These are the published clips', by a checksum of their ranges.
_PUBLISHED_LENGTHS: dict[int, Sequence[int]] = {
    0x577D67F6: [200] * 36,
    0xD76EFB7B: [180, 180, 150, 180, 150, 180, 180, 180, 120, 150, 180, 180],
}


@dataclass
class Clip:
    """Its images and labels, by frame index."""

    images: dict[int, str] = field(default_factory=dict)
    stems: dict[int, str] = field(default_factory=dict)  # of the images that are files
    first: int = 0  # the number in the name of frame 0
    labels: dict[int, int] = field(default_factory=dict)
    label_file: str = ""


Clips = dict[str, Clip]
Labeller = Callable[[Part, Clips, Mapping[str, Any]], None]


def _scan(label: Labeller, root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    part = Part(root, task="anomaly")
    clips = _clips(part) if "only" not in options else _one_clip(part, options["only"])
    label(part, clips, options)
    misfits = []
    for name in natural_order(clips):
        clip = clips[name]
        part.frames += _frames(name, clip)
        if clip.images and clip.labels and clip.images.keys() != clip.labels.keys():
            misfits.append(f"{name} ({len(clip.images):,} images, {len(clip.labels):,} labels)")
    if misfits:
        part.warnings.append(
            f"In {root.path} the frame count and the labels differ for {listing(misfits)}. Frames "
            "without a label are not scored. Check that the labels belong to these videos."
        )
    unlabelled = [name for name, clip in clips.items() if not clip.labels]
    unseen = [name for name, clip in clips.items() if not clip.images]
    for lacking, lack in (
        (unlabelled, "labels, which cannot be scored"),
        (unseen, "images, only with labels"),
    ):
        if lacking:
            videos = counted(len(lacking), "video")
            part.warnings.append(
                f"{root.path} has {videos} without {lack}: {listing(sorted(lacking), 3)}."
            )
    yield part


def _frames(name: str, clip: Clip) -> Iterator[Frame]:
    digits = next((len(stem) for stem in clip.stems.values() if stem.isdecimal()), 3)
    for index in sorted(clip.images.keys() | clip.labels.keys()):
        files = {IMAGE: clip.images[index]} if index in clip.images else {}
        if index in clip.labels:
            files[TRUTH] = clip.label_file
        stem = clip.stems.get(index) or f"{index + clip.first:0{digits}d}"
        yield Frame(f"{name}/{stem}", name, files, _details(index, clip.labels.get(index)))


@lru_cache(maxsize=2**16)
def _details(index: int, label: int | None) -> Mapping[str, Any]:
    return {KIND: "video", INDEX: index, LABEL: label}


def _clips(part: Part) -> Clips:
    """Video files and folders of images. Where a video is there as both, the folder counts."""
    root, clips = part.root, {}
    places = [root, *(root / split for split in _SPLITS if root.has(split))]
    places += [place / name for place in places for name in _HOLDERS if place.has(name)]
    numbered: dict[str, dict[int, tuple[str, str]]] = {}
    for folder in (folder for place in places for folder in place.subfolders):
        images = folder.stems(IMAGE_SUFFIXES, folder.prefix(root))
        if images and not _NO_CLIP.fullmatch(folder.name):
            numbered[folder.name] = _numbered(images)
    first = int(all(min(images) == 1 for images in numbered.values()))
    for name, files in numbered.items():
        paths = {number - first: path for number, (_, path) in files.items()}
        clips[name] = Clip(paths, {at - first: stem for at, (stem, _) in files.items()}, first)
    for place in places:
        for name, path in place.stems(VIDEO_SUFFIXES, place.prefix(root)).items():
            try:
                if name not in clips:
                    length = video_file(root.path / path).length
                    clips[name] = Clip(dict.fromkeys(range(length), path))
            except UserError as error:
                part.warnings.append(str(error))
    return clips


def _one_clip(part: Part, name: str) -> Clips:
    part.options["only"] = name
    length = video_file(part.root.path / name).length
    return {name.rpartition(".")[0]: Clip(dict.fromkeys(range(length), name))}


def _numbered(images: Mapping[str, str]) -> dict[int, tuple[str, str]]:
    """By the number that ends each name, so that a missing image shifts no other; else in order."""
    found = ((_NUMBER.search(stem), stem) for stem in images)
    stems = {int(number[0]): stem for number, stem in found if number}
    if len(stems) < len(images) or max(stems) > MOST_FRAMES:
        stems = dict(enumerate(natural_order(images)))
    return {number: (stem, images[stem]) for number, stem in stems.items()}


def _ucsd_list(folder: Folder) -> str | None:
    return folder.file("ucsdped1", ("m",)) or folder.file("ucsdped2", ("m",))


def _label_ucsd(part: Part, clips: Clips, options: Mapping[str, Any]) -> None:
    if (file := _ucsd_list(part.root)) is None:
        return
    listed = frame_labels.read_ranges(part.root.path / file)
    published = _PUBLISHED_LENGTHS.get(zlib.crc32(repr(listed).encode()))
    names, is_repacked = VideoNames(clips), any(name.isdecimal() for name in clips)
    for number, ranges in enumerate(listed, 1):
        name = names.find(str(number)) or (f"{number:02d}" if is_repacked else f"Test{number:03d}")
        clip = clips.get(name) or Clip(first=int(not is_repacked))
        if not is_repacked and clip.stems and not clip.first and 0 not in clip.stems:
            # A UCSD clip is numbered from 1, even if its first images are missing.
            images = {at - 1: path for at, path in clip.images.items()}
            clip = Clip(images, {at - 1: stem for at, stem in clip.stems.items()}, 1)
        length = published[number - 1] if published else max(clip.images, default=-1) + 1
        if not length:
            part.warnings.append(
                f"Left out {name}: {part.root.path / file} gives no lengths, and it has no frames "
                "to count. Add its frames, or use a label CSV."
            )
            continue
        clip.labels = dict.fromkeys(range(max([length, *(each.stop for each in ranges)])), 0)
        clip.labels |= {index: 1 for each in ranges for index in each}
        clip.label_file, clips[name] = file, clip


def _label_shanghaitech(part: Part, clips: Clips, options: Mapping[str, Any]) -> None:
    masks = part.root / _MASKS
    for name, path in masks.stems(("npy",), masks.prefix(part.root)).items():
        try:
            labels = frame_labels.read_label_array(part.root.path / path)
        except UserError as error:
            part.warnings.append(str(error))
            continue
        clip = clips.setdefault(name, Clip())
        clip.labels, clip.label_file = dict(enumerate(labels)), path


def _label_tables(folder: Folder) -> list[str]:
    names = [name for name in folder.names if name.lower().endswith((".csv", ".tsv"))]
    names = sorted(names, key=lambda name: ("label" not in name.lower(), name))[:_MOST_TABLES]
    tables = [name for name in names if frame_labels.is_label_table(folder.path / name)]
    return [name for name in tables if "label" in name.lower()] or tables


def _label_from_table(part: Part, clips: Clips, options: Mapping[str, Any]) -> None:
    if "only" in options:
        return
    tables = [options["labels"]] if "labels" in options else _label_tables(part.root)
    if len(tables) > 1:
        raise UserError(
            f"{part.root.path} has several label tables: {listing(tables)}. "
            "Name the right one in place of the folder."
        )
    if not tables:
        return
    part.options["labels"] = tables[0]
    given, names = frame_labels.read_label_table(part.root.path / tables[0]), VideoNames(clips)
    labelled = {names.find(name) or video_name(name): own for name, own in given.items()}
    if len(labelled) < len(given):
        raise UserError(
            f"{part.root.path / tables[0]} has several names for one video, or several videos of "
            "one name. Give each video one name of its own."
        )
    ends = [max(clips[name].images) == max(own) for name, own in labelled.items() if name in clips]
    first = int(all(min(own) == 1 for own in labelled.values()) and not (ends and all(ends)))
    for name, own in labelled.items():
        clip = clips.setdefault(name, Clip(first=first))
        clip.labels, clip.label_file = {at - first: label for at, label in own.items()}, tables[0]


def _plain_root(folder: Folder) -> Folder | None:
    """Without labels, only the benchmarks' testing/frames or testing/videos shows the task."""
    if _label_tables(folder):
        return folder
    if re.fullmatch(_OWN, folder.name, re.IGNORECASE) and _plain_root(folder.parent):
        return None
    splits = [folder / name for name in _SPLITS if folder.has(name)]
    holders = [split / name for split in splits for name in _HOLDERS if split.has(name)]
    names = [name.lower() for holder in holders for name in holder.names]
    is_stereo = any("left" in name for name in names) and any("right" in name for name in names)
    return folder if names and not is_stereo else None


UCSD = Layout(
    "ucsd",
    LayoutInfo("UCSD Ped", "real", "sequences", "frame labels", "Mahadevan et al., CVPR 2010"),
    lambda folder: folder if _ucsd_list(folder) else None,
    partial(_scan, _label_ucsd),
    rf"{_OWN}|test\d+(_gt)?",
)
SHANGHAITECH = Layout(
    "shanghaitech",
    LayoutInfo("ShanghaiTech", "real", "sequences", "frame labels", "Luo et al., ICCV 2017"),
    holding((_MASKS,)),
    partial(_scan, _label_shanghaitech),
    rf"{_OWN}|test_(frame|pixel)_mask",
)
VIDEOS = Layout(
    "videos",
    LayoutInfo("Videos", "", "sequences", "frame labels", ""),
    _plain_root,
    partial(_scan, _label_from_table),
    _OWN,
    is_last_resort=True,
)
