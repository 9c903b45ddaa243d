"""Where a study keeps its unpacked recordings, and what a second unpacking may replace."""

import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path

from hazop_annotator.datasets import Dataset
from hazop_annotator.datasets.folders import Folder, absolute
from hazop_annotator.disk.names import stem_for, underscored
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress
from hazop_annotator.recordings import manifest, unpacking
from hazop_annotator.recordings.discovery import Found, discover
from hazop_annotator.recordings.model import Options, Recording
from hazop_annotator.recordings.planning import Plan, make_plan
from hazop_annotator.store import Store, settings
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.log import revisions
from hazop_annotator.study.datasets import add


def recordings_folder(study: Path) -> Path:
    """work.recordings for work.hazop."""
    return absolute(study).with_suffix(".recordings")


def unpacked_before(study: Path, plan: Plan) -> Path | None:
    """The study's folder with some or all of these very frames."""
    folders = Folder(recordings_folder(study)).subfolders
    return next((each.path for each in folders if manifest.continues(each.path, plan)), None)


def planned(found: Sequence[Found], progress: Progress | None = None) -> list[Dataset | Plan]:
    return [make_plan(each, progress) if isinstance(each, Recording) else each for each in found]


def datasets_at(
    store: Store, path: Path, options: Options, name: str | None, progress: Progress | None
) -> list[Dataset]:
    found = discover(path, options, settings.task_name(store))
    return unpack_all(store, planned(found), name, progress)


def unpack_all(
    store: Store,
    found: Sequence[Dataset | Plan],
    name: str | None = None,
    progress: Progress | None = None,
) -> list[Dataset]:
    """The same list with each plan carried out, ready to be added under that name."""
    if name is not None:
        add.require_name(name)
    return [
        _unpack(store, each, add.wanted_name(each.name, name, len(found)), name is None, progress)
        if isinstance(each, Plan)
        else each
        for each in found
    ]


def _unpack(
    store: Store, plan: Plan, name: str, may_be_renamed: bool, progress: Progress | None
) -> Dataset:
    with store.writing():  # a study that cannot take it says so before the long work
        add.adopt_task(store, plan.task)
        add.require_task(store, plan.task, plan.recording.path)
    known = references.datasets(store)
    namesake = next((each for each in known if each.name == name and each.folder), None)
    folder = _folder(store, plan, name, namesake, may_be_renamed)
    outdated = namesake if namesake and not _lies_in(namesake, folder) else None
    if outdated:
        _require_replaceable(store, outdated, plan)
    dataset = unpacking.unpack(plan, folder, progress)
    if outdated:
        old = outdated.require_folder()
        with store.writing():
            _require_replaceable(store, outdated, plan)  # someone may have tagged it meanwhile
            references.delete(store, outdated.key)
        if old.parent.samefile(folder.parent) and manifest.is_unpacked(old):
            shutil.rmtree(old, ignore_errors=True)
    return dataset


def _lies_in(dataset: StoredDataset, folder: Path) -> bool:
    return dataset.folder is not None and folder.exists() and dataset.folder.samefile(folder)


def _folder(
    store: Store, plan: Plan, name: str, namesake: StoredDataset | None, may_be_renamed: bool
) -> Path:
    """The one to go on in, or else a new one. A folder's frames never change."""
    if namesake and manifest.continues(namesake.require_folder(), plan):
        return namesake.require_folder()
    home, known = recordings_folder(store.path), references.datasets(store)
    for folder in (each.path for each in Folder(home).subfolders):
        is_free = may_be_renamed or not any(_lies_in(each, folder) for each in known)
        if is_free and manifest.continues(folder, plan):
            return folder
    stem = underscored(stem_for(name))
    endings = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    return next(path for ending in endings if not (path := home / f"{stem}{ending}").exists())


def _require_replaceable(store: Store, dataset: StoredDataset, plan: Plan) -> None:
    """The same recording may come again with another calibration, until someone works on it."""
    folder, path = dataset.require_folder(), plan.recording.path
    is_raw = any(each.source.path.samefile(folder) for each in plan.sources)
    if not (is_raw or manifest.is_of(folder, plan)):
        raise UserError(
            f"The study has other data under the name “{dataset.name}”. "
            f"Give {path} another name (--name)."
        )
    if revisions.is_worked_on(store, dataset.key):
        raise UserError(
            f"“{dataset.name}” has been worked on, and {path} would now give other pixels, which "
            "its tags would not fit. Add it under another name (--name)."
        )
