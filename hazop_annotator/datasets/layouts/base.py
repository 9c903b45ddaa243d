"""What a layout is, and the two ways in which layouts arrange their files."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple
from unicodedata import normalize

from hazop_annotator.datasets.folders import IMAGE_SUFFIXES, MAP_SUFFIXES, Folder, natural_order
from hazop_annotator.datasets.model import TRUTH, Dataset, Frame
from hazop_annotator.errors import counted, listing

Details = Mapping[str, Any]
Folders = Mapping[str, Folder]  # by layer
_NOT_UNICODE = re.compile(r"[\ud800-\udfff]")
_PAIRED = ("left", "right", TRUTH)  # the layers whose files are missed if no frame has them


class LayoutInfo(NamedTuple):
    """A layout's row in the survey."""

    title: str
    source: str  # "real" or "synthetic"; empty where the layout does not say
    shots: str  # "single shots" or "sequences"
    precision: str  # of the ground truth
    credit: str


@dataclass
class Part:
    """The frames of one dataset, as a layout collects them."""

    root: Folder
    label: str = ""  # tells apart the datasets that share a root
    frames: list[Frame] = field(default_factory=list)
    unpaired: list[str] = field(default_factory=list)  # paths from the root
    warnings: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    task: str = "stereo"

    def dataset(self, layout: str, within: str = "") -> Dataset:
        """The frames that have a file at or below the path `within`."""
        frames, unpaired, warnings = self.frames, self.unpaired, list(self.warnings)
        if within:
            prefix = f"{within}/"
            frames = [f for f in frames if any(p.startswith(prefix) for p in f.files.values())]
            unpaired = [path for path in unpaired if path.startswith(prefix)]
        if not "".join([frame.id for frame in frames]).isascii():
            if garbled := [ascii(frame.id) for frame in frames if _NOT_UNICODE.search(frame.id)]:
                warnings.append(
                    f"Left out {counted(len(garbled), 'frame')} in {self.root.path} with a name "
                    f"that is not UTF-8: {listing(garbled)}. Rename the files to use them."
                )
            frames = [_composed(frame) for frame in frames if not _NOT_UNICODE.search(frame.id)]
        if unpaired:
            warnings.append(
                f"Left out {counted(len(unpaired), 'file')} in {self.root.path} for want of a left "
                f"or right image: {listing(sorted(unpaired))}. Add the missing images to use them."
            )
        options = {"within": within, "part": self.label}
        return Dataset(
            name=self.root.name,
            folder=self.root.path,
            task=self.task,
            layout=layout,
            frames=frames,
            options={key: value for key, value in options.items() if value} | self.options,
            warnings=warnings,
        )


def _composed(frame: Frame) -> Frame:
    """macOS spells an accented letter in a file name as two characters, other systems as one."""
    return frame._replace(id=normalize("NFC", frame.id), sequence=normalize("NFC", frame.sequence))


@dataclass(frozen=True)
class Layout:
    name: str
    info: LayoutInfo
    # The dataset's root if this folder shows the layout, else None.
    root_of: Callable[[Folder], Folder | None]
    # The datasets at a root. Of the options, "within" is the path that the user picked below it:
    # a layout may use it to list less.
    scan: Callable[[Folder, Mapping[str, Any]], Iterator[Part]]
    # The names of the layout's own subfolders: the search for datasets stays out of them, and
    # climbs out of one that the user picked.
    own_folders: str = "(?!)"
    is_last_resort: bool = False  # it fits too much to be tried before all else has failed

    def owns(self, folder_name: str) -> bool:
        return re.fullmatch(self.own_folders, folder_name, re.IGNORECASE) is not None


def holding(*alternatives: tuple[str, ...]) -> Callable[[Folder], Folder | None]:
    """A `root_of` for layouts whose root has all the names of one alternative."""
    return lambda folder: folder if any(folder.has(*names) for names in alternatives) else None


def suffixes_of(layer: str) -> tuple[str, ...]:
    if layer == "calibration":
        return ("txt",)
    return (*IMAGE_SUFFIXES, "pfm", "npy") if layer in ("left", "right") else MAP_SUFFIXES


def files_by_key(
    root: Folder, folder: Folder, layer: str, key: Callable[[str], str] | None = None
) -> dict[str, str]:
    """A layer's files in one folder: stem, or `key` of the stem -> path from the root."""
    paths = folder.stems(suffixes_of(layer), folder.prefix(root))
    return {key(stem): path for stem, path in paths.items()} if key else paths


def add_paired(
    part: Part,
    layers: Mapping[str, Mapping[str, str]],
    details: Details,
    id_prefix: str = "",
    sequence: str | Callable[[str], str] = "",
) -> None:
    """Add a frame for each key that has a left and a right file. Layers map keys to paths.

    Without a sequence, each frame is its own.
    """
    left, right = layers["left"], layers["right"]
    # A layer at a time, with one look-up for each file: this is most of a large scan's time.
    keys = natural_order(filter(right.__contains__, left))
    files: list[dict[str, str]] = [{} for _ in keys]
    for layer, paths in layers.items():
        if not paths:
            continue
        column = list(map(paths.get, keys))
        for frame_files, path in zip(files, column, strict=True):
            if path:
                frame_files[layer] = path
        if layer in _PAIRED and len(column) - column.count(None) < len(paths):
            part.unpaired += [paths[key] for key in paths.keys() - set(keys)]
    ids = [id_prefix + key for key in keys] if id_prefix else keys
    if callable(sequence):
        sequences: Iterable[str] = map(sequence, keys)
    else:
        sequences = repeat(sequence) if sequence else ids
    part.frames += map(Frame, ids, sequences, files, repeat(details))


def add_folders(
    part: Part,
    folders: Folders,
    details: Details,
    id_prefix: str = "",
    sequence: str | Callable[[str], str] = "",
    key: Callable[[str], str] | None = None,
) -> None:
    """Add the frames of one folder per layer, whose files have the same names."""
    layers = {name: files_by_key(part.root, folder, name, key) for name, folder in folders.items()}
    add_paired(part, layers, details, id_prefix, sequence)


def both_views(images: Folder, truth: Folder, left: str = "left", right: str = "right") -> Folders:
    """The layers of a dataset whose images and ground truth each have a folder for each view."""
    views = {"left": images / left, "right": images / right}
    return views | {"truth": truth / left, "truth_right": truth / right}


def scene_files(root: Folder, scene: Folder, **stems: str) -> dict[str, str]:
    """Layer -> path from the root, for those of the lower-case stems that the scene has."""
    prefix, files = scene.prefix(root), {}
    for layer, stem in stems.items():
        if name := scene.file(stem, suffixes_of(layer)):
            files[layer] = prefix + name
    return files


def add_scene(
    part: Part, frame_id: str, sequence: str, files: dict[str, str], details: Details
) -> None:
    if "left" in files and "right" in files:
        part.frames.append(Frame(frame_id, sequence, files, details))
    else:
        part.unpaired += [files[layer] for layer in _PAIRED if layer in files]


def scenes(root: Folder, options: Mapping[str, Any]) -> list[Folder]:
    """The root's subfolders, or only the one that the user picked."""
    picked = options.get("within", "").partition("/")[0]
    return [root.child(picked)] if picked else root.subfolders


def scene_layout(
    name: str,
    info: LayoutInfo,
    is_scene: Callable[[Folder], object],
    add: Callable[[Part, Folder], None],
    own_folders: str = Layout.own_folders,
) -> Layout:
    """A layout with one folder for each scene."""

    def scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
        part = Part(root)
        for scene in filter(is_scene, scenes(root, options)):
            add(part, scene)
        yield part

    return Layout(name, info, lambda f: f.parent if is_scene(f) else None, scan, own_folders)
