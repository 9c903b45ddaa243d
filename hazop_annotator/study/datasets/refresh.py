"""Keeping up with a study's datasets as they move and change."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.datasets import Dataset, fingerprint, same_data, scan_again
from hazop_annotator.datasets.discovery import files_read
from hazop_annotator.datasets.folders import noting_listings
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.injection.synthetic_datasets import follow_recipes
from hazop_annotator.evaluation.measuring import measure_these
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import pictures, seals
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.store.tagging import extents
from hazop_annotator.study.pictures import changes as picture_changes

_SURVEYED_FRAMES = 8


class Changes(NamedTuple):
    """How a dataset differs from when the study last looked."""

    dataset: str
    frames: int
    added: int = 0
    gone: int = 0
    changed: int = 0
    is_new: bool = False
    moved_to: Path | None = None
    twins: tuple[str, ...] = ()  # for a new one, the study's datasets that share frames with it
    is_synthetic: bool = False
    other_data_at: Path | None = None  # its folder, if most images there are not the study's

    @property
    def summary(self) -> str:
        if self.is_new:
            what = counted(self.frames, "synthetic frame" if self.is_synthetic else "frame")
            return f"Added “{self.dataset}”: {what}."
        counts = {"new": self.added, "gone": self.gone, "changed": self.changed}
        news = "".join(f", {count:,} {word}" for word, count in counts.items() if count)
        state = f"now at {self.moved_to}" if self.moved_to else "up to date"
        return f"“{self.dataset}” is {state}: {counted(self.frames, 'frame')}{news}."

    @property
    def warnings(self) -> list[str]:
        if self.other_data_at:
            return [
                f"The images in {self.other_data_at} are not those that “{self.dataset}” was "
                "tagged on. If that is the wrong folder, `relink` it to the right one."
            ]
        return [
            f"“{self.dataset}” has the same images as “{twin}”, in some frames or all. Each keeps "
            "its own tags and scores. To give a dataset another folder instead, `relink` it."
            for twin in self.twins
        ]


def relink(store: Store, name: str | None, folder: Path, progress: Progress | None) -> Changes:
    stored = references.real(store, name)
    found = scan_again(folder, stored.layout, stored.options)
    sample = fingerprint(found)
    if not (
        is_same(stored, found, sample) or picture_changes.has_same_pixels(store, stored, found)
    ):
        raise UserError(
            f"{folder} holds other data than “{stored.name}”, so its tags would not fit. "
            "Choose the folder that the dataset was moved to, or `add` this one as a new dataset."
        )
    changes = take_in(store, stored, found, sample)
    changes = _check(store, changes, found, progress)
    _refresh_synthetic(store, progress)
    return changes


def refresh(store: Store, progress: Progress | None = None) -> list[Changes]:
    """Take in new, gone and changed files. A dataset that cannot be reached is left as it is."""
    freshness.adopt_old_stamps(store)
    known = [] if store.read_only else references.datasets(store)
    results = [changes for stored in known if (changes := _refresh(store, stored, progress))]
    _refresh_synthetic(store, progress)
    return results


def _refresh(store: Store, stored: StoredDataset, progress: Progress | None) -> Changes | None:
    if sealed := seals.if_unchanged(store, stored, progress):
        if later := frames.some(store, sealed.newly_worked_on):
            picture_changes.check_dataset(store, stored, progress, later)
        return Changes(stored.name, sealed.frames)
    try:
        with noting_listings() as listings:
            found = scan(stored)
    except UserError:
        return None
    draft = None
    if len(found.frames) >= seals.FEWEST_FRAMES and (read := files_read(found)) is not None:
        draft = seals.Draft(store, stored, found, listings, read, progress)
    # Other data keeps the old fingerprint, so that the right folder can still be linked.
    sample = fingerprint(found)
    is_other = same_data(stored.fingerprint, sample) is False
    changes = take_in(store, stored, found, dict(stored.fingerprint) if is_other else sample)
    changes = _check(store, changes, found, progress, draft.taken if draft else None)
    if draft and sample == stored.fingerprint:
        draft.keep()
    if is_other and picture_changes.is_settled(store, stored):
        is_other = False
    return changes._replace(other_data_at=found.folder if is_other else None)


def check_worked_on(store: Store, progress: Progress | None) -> None:
    """After a merge: compare the files here with those that the others tagged and measured."""
    for stored in references.datasets(store):
        if folder := stored.folder:
            worked_on = frames.some(store, pictures.worked_on(store, stored.key))
            freshness.check_frames(store, stored.key, folder, worked_on.values(), progress)
            picture_changes.check_dataset(store, stored, progress, worked_on)


def scan(stored: StoredDataset) -> Dataset:
    references.require_real(stored)
    found = scan_again(stored.require_folder(), stored.layout, stored.options)
    return replace(found, name=stored.name)


def survey(store: Store, name: str) -> None:
    """Measure a few frames across the dataset, so that the survey can give its resolution."""
    dataset = references.dataset(store, name)
    spread = frames.spread(store, dataset.key, _SURVEYED_FRAMES)
    sample = [key for key in spread if extents.image_size(store, key) is None]
    measure_these(store, {(dataset.key, key): {frozenset({WHOLE_FRAME})} for key in sample})


def is_same(stored: StoredDataset, found: Dataset, sample: dict[str, str]) -> bool:
    verdict = same_data(stored.fingerprint, sample)
    if verdict is None:  # the samples do not meet, so sample again among the study's own
        shared = [frame for frame in found.frames if frame.id in stored.fingerprint]
        sample = fingerprint(replace(found, frames=shared))
        verdict = same_data(stored.fingerprint, sample)
    return bool(verdict)


def take_in(store: Store, stored: StoredDataset, found: Dataset, sample: dict[str, str]) -> Changes:
    before = list(frames.frames(store, stored.key).values())
    differs = before != list(found.frames)
    moved_to = None if stored.folder and stored.folder.samefile(found.folder) else found.folder
    paths = references.paths_to(store, found.folder)
    has_moved = references.places(store, **paths) != stored.places
    is_alike = (stored.layout, stored.options) == (found.layout, found.options)
    if differs or has_moved or sample != stored.fingerprint or not is_alike:
        with store.writing():
            references.update(
                store,
                stored.key,
                layout=found.layout,
                options=found.options,
                fingerprint=sample or stored.fingerprint,
                **paths,
            )
            if differs:
                frames.replace(store, stored.key, found.frames)
    old, new = {frame.id for frame in before}, {frame.id for frame in found.frames}
    return Changes(stored.name, len(new), len(new - old), len(old - new), moved_to=moved_to)


def _check(
    store: Store,
    changes: Changes,
    found: Dataset,
    progress: Progress | None,
    taken: freshness.Taken | None = None,
) -> Changes:
    stored = references.dataset(store, changes.dataset)
    touched = freshness.check_frames(store, stored.key, found.folder, found.frames, progress, taken)
    shown = pictures.shown_now(store, stored.key) if touched.unscored else {}
    keys = frames.index(store, stored.key).keys  # `take_in` has put them in the same order
    picture_changes.check_dataset(
        store, stored, progress, dict(zip(keys, found.frames, strict=True))
    )
    unlike = _count_unlike(store, stored.key, touched.unscored, shown, progress)
    return changes._replace(changed=len(touched.changed) + unlike)


def _count_unlike(
    store: Store,
    dataset: int,
    measured: Mapping[int, tuple[int, ...]],
    shown: Mapping[int, str],
    progress: Progress | None,
) -> int:
    """Measure these frames again, and count those with another size, ground truth or picture."""
    if not measured:
        return 0
    due = extents.unmeasured(store)  # their regions too, so that each is decoded only once
    measure_these(store, {(dataset, key): due[dataset, key] for key in measured}, progress)
    now = pictures.shown_now(store, dataset)
    return sum(
        was not in ((), freshness.last_measured(store, key))
        or shown.get(key) not in (None, now.get(key))
        for key, was in measured.items()
    )


def _refresh_synthetic(store: Store, progress: Progress | None = None) -> None:
    """Let the synthetic frames follow their recipes and their originals' files."""
    follow_recipes(store)
    for each in [] if store.read_only else references.synthetic_datasets(store):
        if folder := each.folder:
            made = frames.frames(store, each.key).values()
            freshness.check_frames(store, each.key, folder, made, progress)
