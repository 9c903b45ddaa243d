"""Merging colleagues' studies into this one."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from hazop_annotator.disk.names import AnyPath
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.injection.synthetic_datasets import follow_recipes
from hazop_annotator.evaluation.measuring import measure
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db import snapshots
from hazop_annotator.store.freshness import adopted_pictures, pictures
from hazop_annotator.store.merge import studies, validation
from hazop_annotator.store.merge.studies import Incoming, Merged
from hazop_annotator.study.datasets import refresh
from hazop_annotator.study.pictures import changes

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study


def merge(
    study: "Study", *others: AnyPath, preview: bool = False, progress: Progress | None = None
) -> Merged:
    """Take in the work of all those studies, or of none. A preview changes nothing."""
    with TemporaryDirectory() as scratch:
        incoming = [
            Incoming(Path(path), Path(scratch, f"{at}.hazop")) for at, path in enumerate(others)
        ]
        incoming = list(in_threads(_prepare, incoming, progress))
        study.store.require_in_place()
        merged = studies.merge(study.store, incoming, preview=preview)
    if not preview:
        finish_merge(study.store, merged, progress)
    return merged


def finish_merge(store: Store, merged: Merged, progress: Progress | None = None) -> None:
    """Link new datasets where their data is found, and measure what nobody has measured."""
    for dataset in references.datasets(store):
        if not dataset.places and not _link(store, dataset.name, merged.places.get(dataset.name)):
            merged.notes.append(
                f"“{dataset.name}” is not on this machine. Its tables are complete; to see its "
                "images, relink it."
            )
    studies.add_notes(store, merged)
    follow_recipes(store)
    if merged.scores:
        refresh.refresh(store, progress)
    elif merged.revisions:
        refresh.check_worked_on(store, progress)
    if merged.revisions:
        measure(store, progress=progress)
        merged.notes += starmap(changes.warning, changes.changed_frames(store).items())


def _link(store: Store, dataset: str, places: Sequence[Path] | None) -> bool:
    for place in filter(os.path.isdir, places or ()):
        with suppress(UserError):  # other data lies there
            refresh.relink(store, dataset, place, None)
            return True
    return False


def _prepare(other: Incoming) -> Incoming:
    """Make and validate the copy, and let its relative paths lead where the original's do."""
    snapshots.snapshot(other.path, other.copy)
    validation.validate(other.copy, other.path)
    with closing(Store(other.copy)) as copy:
        references.anchor_paths(copy, other.path.resolve().parent)
        if adopted_pictures.is_waiting(copy):  # its own files tell what it was tagged on
            changes.check(copy)
            pictures.read_new(copy)
    return other
