"""Finds the datasets at a folder, whichever of its levels the user picked."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hazop_annotator.datasets.description import (
    DESCRIPTION_NAME,
    described_dataset,
    find_description,
)
from hazop_annotator.datasets.fingerprints import SAMPLE_FRAMES, sample
from hazop_annotator.datasets.folders import Folder, absolute, existing_folder
from hazop_annotator.datasets.image_range import frames_read, with_range
from hazop_annotator.datasets.layouts import LAYOUTS, middlebury_classic, rendered, videos
from hazop_annotator.datasets.layouts.base import Layout, LayoutInfo
from hazop_annotator.datasets.layouts.videos import VIDEOS
from hazop_annotator.datasets.model import Dataset
from hazop_annotator.datasets.own_data import OWN_LAYOUT, OwnData
from hazop_annotator.datasets.pairing import guessing
from hazop_annotator.errors import UserError

MAX_DEPTH = 6
MAX_OTHER_FOLDERS = 20_000
_SPLIT_NAME = re.compile(r"(train(ing)?|test(ing)?|val)[FHQ]?|data|balanced", re.IGNORECASE)
_READ_OTHER_FILES = (  # the scans of all other layouts only list folders
    middlebury_classic.MIDDLEBURY_2001,
    middlebury_classic.MIDDLEBURY_2003,
    middlebury_classic.MIDDLEBURY_V2,
    middlebury_classic.MIDDLEBURY_2006,
    rendered.FALLING_THINGS,
    videos.UCSD,
    videos.SHANGHAITECH,
    VIDEOS,
)


def find_datasets(path: Path | str) -> list[Dataset]:
    """Every dataset at, below or around a folder, with distinct default names; or a YAML file's."""
    path = absolute(path)
    if path.suffix.lower() in (".yaml", ".yml") and not os.path.isdir(path):  # noqa: PTH112
        return [described_dataset(path)]
    if path.suffix.lower() in (".csv", ".tsv") and os.path.isfile(path):  # noqa: PTH113
        labelled = scan_again(path.parent, VIDEOS.name, {"labels": path.name})
        return [replace(labelled, name=path.stem)]
    picked = existing_folder(path)
    if description := find_description(picked):
        return [described_dataset(description)]
    usual = [each for each in LAYOUTS.values() if not each.is_last_resort]
    others: list[Folder] = []
    datasets = _search(picked, usual, {}, others)
    if not datasets and (name := picked.file("dataset", ("yaml", "yml"))):
        return [described_dataset(path / name)]  # says what is wrong with it
    if datasets := _with_own_data(datasets, picked, others):
        return _named(datasets, path)
    if datasets := _search(picked, [each for each in LAYOUTS.values() if each.is_last_resort], {}):
        return _named(datasets, path)
    raise UserError(
        f"{path} holds no dataset in a known layout. Pick the folder of one such as KITTI, "
        "Middlebury, Dark Zurich or UCSD, or one of videos with a label CSV (video, frame_index, "
        f"label), or describe your own left and right folders in a {DESCRIPTION_NAME}."
    )


def scan_again(folder: Path | str, layout: str, options: Mapping[str, Any]) -> Dataset:
    """A dataset as it is now. `folder` is its own, or any that `find_datasets` finds it from."""
    picked = existing_folder(absolute(folder))
    if layout == OWN_LAYOUT:
        description = absolute(picked.path / options.get("description", ""))
        if os.path.isfile(description):  # noqa: PTH113
            described = described_dataset(description, options)
            if described.folder == picked.path or description.parent == picked.path:
                return described
        return OwnData.from_options(picked.path, options).scan(picked.path, options)
    if layout not in LAYOUTS:
        raise UserError(f"{folder} has the layout {layout!r}, which is new. Update the program.")
    known = LAYOUTS[layout]

    def matching(datasets: Iterable[Dataset]) -> list[Dataset]:
        wanted = layout, options.get("part")
        return [found for found in datasets if (found.layout, found.options.get("part")) == wanted]

    found = matching(_scan(known, picked, options)) or matching(_search(picked, [known], options))
    if len(found) != 1:
        raise UserError(
            f"{picked.path} holds {'several datasets' if found else 'no frames'} in the layout "
            f"of {known.info.title}. Pick the dataset's own folder."
        )
    return found[0]


def files_read(dataset: Dataset) -> list[str] | None:
    """What `scan_again` and `fingerprint` read besides listings, or None if that is not known."""
    if dataset.layout != OWN_LAYOUT and LAYOUTS[dataset.layout] in _READ_OTHER_FILES:
        return None
    frames = [*frames_read(dataset), *sample(dataset.frames, SAMPLE_FRAMES)]
    paths = [path for frame in frames for path in frame.files.values()]
    return [*paths, own] if (own := dataset.options.get("description")) else paths


def layout_info(layout: str) -> LayoutInfo:
    if layout in LAYOUTS:
        return LAYOUTS[layout].info
    return LayoutInfo("Your own data" if layout == OWN_LAYOUT else layout, "", "", "", "")


def _with_own_data(known: list[Dataset], picked: Folder, others: list[Folder]) -> list[Dataset]:
    """Add those that the names of folders or files show, in folders that show no layout."""
    guesses: list[OwnData] = []
    described = [each for each in known if each.layout == OWN_LAYOUT]
    taken = {each.folder / each.options["left"] for each in described}
    for folder in others if known else dict.fromkeys([picked, *others]):
        if not taken.isdisjoint((folder.path, *folder.path.parents)):
            continue
        guess = guessing.from_folders(folder)
        if guess and guess.left not in taken:
            guesses.append(guess)
            taken.update(filter(None, (guess.left, guess.right, guess.truth, guess.truth_right)))
            taken.update([guess.truth.parent] if guess.truth and guess.truth_right else [])
    if not (known or guesses):
        around = guessing.from_folders(picked.parent)
        is_view = around is not None and picked.path in (around.left, around.right)
        guesses += filter(None, [around if is_view else guessing.from_files(picked)])
    datasets, faults = list(known), []
    for guess in guesses:
        try:
            datasets.append(guess.scan())
        except UserError as error:
            faults.append(error)
    if faults and not datasets:
        raise faults[0]
    left_out = [f"Left out a dataset: {fault}" for fault in faults]
    return [replace(d, warnings=[*d.warnings, *left_out]) for d in datasets[:1]] + datasets[1:]


def _search(
    picked: Folder,
    layouts: Collection[Layout],
    options: Mapping[str, Any],
    others: list[Folder] | None = None,
) -> list[Dataset]:
    """The datasets that the picked folder is a piece of, or else those below it.

    The folders that it passes on the way down, and that show none, are added to `others`.
    """
    above: list[Dataset] = []
    inner = picked
    for _ in range(MAX_DEPTH):
        for layout in layouts:
            if layout.owns(inner.name) and (root := layout.root_of(inner.parent)):
                above += _scan(layout, root, {**options, "within": picked.prefix(root)[:-1]})
        inner = inner.parent
    return above or list(_search_below(picked, layouts, options, [] if others is None else others))


def _search_below(
    picked: Folder, layouts: Collection[Layout], options: Mapping[str, Any], others: list[Folder]
) -> Iterator[Dataset]:
    scanned: set[tuple[str, Path]] = set()
    shown_by: dict[Folder, list[Layout]] = {}

    def enter(folder: Folder) -> bool:
        shown = shown_by.get(folder.parent)
        return shown is not None and not any(layout.owns(folder.name) for layout in shown)

    for folder in picked.walk(MAX_DEPTH, enter):
        if description := find_description(folder):
            yield described_dataset(description)
            continue
        roots = [(layout, root) for layout in layouts if (root := layout.root_of(folder))]
        shown_by[folder] = [layout for layout, _ in roots]
        others += [] if roots else [folder]
        if len(others) > MAX_OTHER_FOLDERS:
            raise UserError(
                f"{picked.path} has more than {MAX_OTHER_FOLDERS:,} folders that belong to no "
                "dataset. Pick a folder closer to the data."
            )
        for layout, root in roots:
            if (layout.name, root.path) not in scanned:
                scanned.add((layout.name, root.path))
                within = picked.prefix(root)[:-1]
                yield from _scan(layout, root, {**options, "within": within} if within else options)


def _scan(layout: Layout, root: Folder, options: Mapping[str, Any]) -> Iterator[Dataset]:
    for part in layout.scan(root, options):
        dataset = part.dataset(layout.name, options.get("within", ""))
        if dataset.frames:
            yield with_range(dataset, options)


def _named(datasets: list[Dataset], picked: Path) -> list[Dataset]:
    """Give each dataset the shortest of its names that no other has."""
    datasets = sorted(datasets, key=lambda dataset: dataset.folder)
    if len(datasets) == 1:
        return [replace(datasets[0], name=picked.name or datasets[0].layout)]
    choices = [_names(dataset, picked, place) for place, dataset in enumerate(datasets, 1)]
    names = [next(choice) for choice in choices]
    while clashes := {name for name, count in Counter(names).items() if count > 1}:
        names = [next(c) if n in clashes else n for n, c in zip(names, choices, strict=True)]
    return [replace(dataset, name=name) for dataset, name in zip(datasets, names, strict=True)]


def _names(dataset: Dataset, picked: Path, place: int) -> Iterator[str]:
    path = [picked.name, *dataset.folder.parts[len(picked.parts) :]]
    own = max((i for i, name in enumerate(path) if not _SPLIT_NAME.fullmatch(name)), default=0)
    label = [dataset.options["part"]] if "part" in dataset.options else []
    yield dataset.name if dataset.layout == OWN_LAYOUT else path[own]
    yield "-".join(path[own:] + label)
    yield "-".join(path[min(own, 1) :] + label)
    yield "-".join([*path[min(own, 1) :], *label, dataset.layout])
    while True:
        path[own] += f"-{place}"
        yield path[own]
