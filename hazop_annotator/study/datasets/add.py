"""Adding datasets to a study."""

from collections.abc import Sequence
from pathlib import Path

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.datasets import Dataset, fingerprint, same_data
from hazop_annotator.datasets.model import choices
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.injection.synthetic_datasets import follow_recipes
from hazop_annotator.store import Store, settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.study.datasets.refresh import Changes, is_same, take_in
from hazop_annotator.tasks import get_task


def require_name(name: str) -> None:
    if not name.strip():
        raise UserError("A dataset's name cannot be empty.")


def adopt_task(store: Store, task: str) -> bool:
    """An empty study turns to its first dataset's task, unless it was given a checklist."""
    own = settings.task_name(store)
    if own == task or references.all_datasets(store):
        return False
    if set(checklist_versions.checklists(store)) != {builtin_checklist(own).digest}:
        return False
    settings.start_with(store, builtin_checklist(task))
    return True


def require_task(store: Store, task: str, path: Path) -> None:
    if task != settings.task_name(store):
        theirs, ours = map(get_task, (task, settings.task_name(store)))
        raise UserError(
            f"{path} is a dataset for {theirs.wording.title}, and this study's task is "
            f"{ours.wording.title}. Add it to a study of its own."
        )


def wanted_name(own: str, given: str | None, datasets: int) -> str:
    """A name that is given to several datasets at once goes before each one's own."""
    if given is None:
        return own
    return given.strip() if datasets == 1 else f"{given.strip()} {own}"


def add(store: Store, found: Sequence[Dataset], name: str | None = None) -> list[Changes]:
    """Add all of the datasets or none. One that the study has already is brought up to date."""
    if name is not None:
        require_name(name)
    prints = [fingerprint(dataset) for dataset in found]
    with store.writing():
        results = []
        for dataset in found[:1]:
            adopt_task(store, dataset.task)
        for dataset, sample in zip(found, prints, strict=True):
            require_task(store, dataset.task, dataset.folder)
            wanted = wanted_name(dataset.name, name, len(found))
            results.append(_add_one(store, dataset, sample, wanted, is_named=name is not None))
        follow_recipes(store)
    return results


def is_in_place(stored: StoredDataset, found: Dataset) -> bool:
    """Whether that is the very dataset, in the very folder, that the study refers to."""
    if stored.layout != found.layout or choices(stored.options) != choices(found.options):
        return False
    return (folder := stored.folder) is not None and folder.samefile(found.folder)


def _add_one(
    store: Store, found: Dataset, sample: dict[str, str], name: str, *, is_named: bool
) -> Changes:
    ids = {frame.id for frame in found.frames}
    # The files of the others are not looked at, so that the hundredth dataset costs no more.
    here = {found.folder}
    known = [
        each
        for each in references.datasets(store)
        if each.name == name or not here.isdisjoint(each.places) or _may_be_same(each, ids, sample)
    ]
    for stored in sorted(known, key=lambda stored: stored.name != name):
        if stored.name == name:
            if is_in_place(stored, found) or is_same(stored, found, sample):
                return take_in(store, stored, found, sample)
            raise UserError(
                f"The study has other data under the name “{name}”. "
                f"Give {found.folder} another name (--name)."
            )
        has_moved = same_data(stored.fingerprint, sample) and stored.folder is None
        if not is_named and (is_in_place(stored, found) or has_moved):
            return take_in(store, stored, found, sample)
    key = references.insert(store, name, found.layout, found.options, sample)
    references.update(store, key, **references.paths_to(store, found.folder))
    frames.replace(store, key, found.frames)
    twins = tuple(each.name for each in known if is_same(each, found, sample))
    count, is_synthetic = len(found.frames), references.dataset(store, name).is_synthetic
    return Changes(name, count, added=count, is_new=True, twins=twins, is_synthetic=is_synthetic)


def _may_be_same(stored: StoredDataset, ids: set[str], sample: dict[str, str]) -> bool:
    theirs = stored.fingerprint
    if sample.keys().isdisjoint(theirs):
        return not ids.isdisjoint(theirs)
    return not sample.items().isdisjoint(theirs.items()) and bool(same_data(theirs, sample))
