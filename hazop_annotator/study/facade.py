"""`Study`: one object that leads to everything a study can do."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from hazop_annotator.checklist import Checklist
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.datasets import Dataset, FrameLayers, find_datasets
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.algorithms import update_versions
from hazop_annotator.evaluation.measuring import measure
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, Watcher, settings
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.frames import FrameIndex
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db import backups, file
from hazop_annotator.store.evaluation import algorithms as stored_algorithms
from hazop_annotator.store.log.installation import system_user
from hazop_annotator.store.settings import Settings
from hazop_annotator.store.team import analysts
from hazop_annotator.study import tables
from hazop_annotator.study.datasets import add, refresh
from hazop_annotator.study.datasets.refresh import Changes
from hazop_annotator.study.settings import change_settings
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.tasks import Task, get_task

if TYPE_CHECKING:
    import pandas as pd

    from hazop_annotator.analysis.candidates.ranking import Ranking
    from hazop_annotator.checklist.difference import Difference
    from hazop_annotator.checklist.draft import Draft
    from hazop_annotator.evaluation.algorithms import Choice
    from hazop_annotator.evaluation.runner import Evaluation, Outcome
    from hazop_annotator.exchange.importing import Imported
    from hazop_annotator.store.merge.studies import Merged
    from hazop_annotator.study.evaluation.runs import Added
    from hazop_annotator.study.injection.series import Injection

AnyPath = str | PathLike[str]


class Study:
    """An open .hazop file. There is nothing to save: each change is on disk when it returns.

    Where a method takes a dataset's name, None means the study's only dataset.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._auto_backup = backups.AutoBackup(store)

    @classmethod
    def open(cls, path: AnyPath, *, refresh: bool = True, read_only: bool = False) -> Self:
        """Open a study and, unless told not to, take in what has changed in its datasets."""
        study = cls(Store(Path(path), read_only))
        try:
            update_versions(study.store, of_plugins=False)
            if refresh:
                study.refresh()
        except BaseException:
            study.close()
            raise
        return study

    @classmethod
    def create(
        cls, path: AnyPath, checklist: Checklist | None = None, task: str = "stereo"
    ) -> Self:
        """Make an empty study, with the task's built-in checklist unless another is given."""
        if Path(path).exists():
            raise UserError(f"{path} exists already. Open it, or choose another name.")
        file.create(Path(path), checklist or builtin_checklist(get_task(task).name))
        backups.set_aside(Path(path))
        return cls.open(path)

    def close(self) -> None:
        with suppress(UserError):  # the work itself is on disk, and closing must not fail
            self.back_up()
        self.store.close()

    def back_up(self) -> None:
        """Copy the study to the user's data folder, if it has new work. Closing does so too."""
        self._auto_backup.back_up_if_changed()

    def watch(self) -> Watcher:
        """Its `changes()` gives the topics that have changed since it was last asked."""
        return Watcher(self.store)

    def reading(self) -> AbstractContextManager[object]:
        """A block in which this thread sees the study as it is at one moment, and cannot write."""
        return self.store.reading()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def task(self) -> Task:
        return study_task(self.store)

    @property
    def checklist(self) -> Checklist:
        return settings.checklist(self.store)

    @property
    def settings(self) -> Settings:
        return settings.settings(self.store)

    @property
    def analysts(self) -> list[str]:
        return list(analysts.names(self.store))

    @property
    def datasets(self) -> list[StoredDataset]:
        """Those that were added."""
        return list(references.datasets(self.store))

    @property
    def all_datasets(self) -> list[StoredDataset]:
        """Those that were added, and then the synthetic ones that were made from them."""
        return references.all_datasets(self.store)

    def dataset(self, name: str | None = None) -> StoredDataset:
        return references.dataset(self.store, name)

    def frames(self, dataset: str | None = None) -> FrameIndex:
        return frames.index(self.store, self.dataset(dataset).key)

    def layers(self, dataset: str | None, frame: str) -> FrameLayers:
        """A frame's images and ground truth, each decoded when it is first asked for."""
        stored = self.dataset(dataset)
        (key,) = frames.keys_of(self.store, stored, frame)
        return open_frame(stored.require_folder(), frames.frame(self.store, key))

    def scan(self, dataset: str | None = None) -> Dataset:
        """The dataset as it is on disk now."""
        return refresh.scan(self.dataset(dataset))

    def add(self, source: AnyPath | Sequence[Dataset], name: str | None = None) -> list[Changes]:
        """Add the datasets in a folder or a YAML description, or those already found."""
        found = find_datasets(Path(source)) if isinstance(source, str | PathLike) else source
        results = add.add(self.store, found, name)
        if not all(result.is_new for result in results):
            self.refresh()
        for result in results:
            refresh.survey(self.store, result.dataset)
        return results

    def relink(
        self, dataset: str | None, folder: AnyPath, progress: Progress | None = None
    ) -> Changes:
        """Say where a dataset is now. A folder with other data is refused."""
        changes = refresh.relink(self.store, dataset, Path(folder), progress)
        self.measure(progress)
        return changes

    def refresh(self, progress: Progress | None = None) -> list[Changes]:
        """Take in frames that have come or gone, and outdate the scores of changed files."""
        return refresh.refresh_all(self.store, progress)

    def measure(self, progress: Progress | None = None) -> None:
        """Measure the tagged areas that are new, as far as their datasets can be reached."""
        measure(self.store, progress=progress)

    def rename_dataset(self, dataset: str, new_name: str) -> None:
        add.rename(self.store, dataset, new_name)

    def remove_dataset(self, dataset: str) -> None:
        """Take out a dataset that was added by mistake. One that has been worked on is refused."""
        add.remove(self.store, dataset)

    def desk(self, analyst: str | None = None, *, measures: bool = True) -> Desk:
        """Where that analyst, or else the system's user, tags, reviews and undoes."""
        return Desk(self.store, system_user() if analyst is None else analyst, measures=measures)

    def change_settings(self, by: str | None = None, **changes: Any) -> None:
        """Change fields of `settings`, as one action of that person or of the system's user."""
        change_settings(self.store, by or system_user(), changes)

    def revise_checklist(
        self, source: "AnyPath | Draft", *, by: str | None = None, dry_run: bool = False
    ) -> "Difference":
        """Take a revised checklist, as one action. A dry run only gives the difference."""
        from hazop_annotator.study.checklist import revise

        if isinstance(source, str | PathLike):
            source = revise.read_revised(self, Path(source))
        if dry_run:
            return revise.compare(self.store, source)
        difference = revise.take(self.store, source, by or system_user())
        self.measure()
        return difference

    def import_tags(
        self, path: AnyPath, analyst: str | None = None, dataset: str | None = None, **options: Any
    ) -> "Imported":
        """Add a file's tags, as one action. For the options see `exchange.importing`."""
        from hazop_annotator.study.exchange.imports import import_file

        return import_file(self.store, Path(path), analyst, dataset, **options)

    def export(self, name: str, path: AnyPath, progress: Progress | None = None) -> None:
        """Write a table in the format of the path's extension, or all, coco, labelme or masks."""
        from hazop_annotator.study.exchange import exports

        exports.export(self, name, Path(path), progress)

    def merge(
        self, *others: AnyPath, preview: bool = False, progress: Progress | None = None
    ) -> "Merged":
        """Take in the work of all those studies, or of none. A preview changes nothing."""
        from hazop_annotator.study.team.merging import merge_files

        paths = [Path(other) for other in others]
        return merge_files(self.store, paths, preview=preview, progress=progress)

    def hand_out(self, path: AnyPath) -> None:
        """Write a copy for a colleague to work in."""
        from hazop_annotator.store.db.copies import hand_out

        hand_out(self.store, Path(path))

    def evaluate(
        self,
        algorithms: "Sequence[Choice] | Choice | None" = None,
        datasets: Sequence[str] | str | None = None,
        *,
        progress: Progress | None = None,
        **options: Any,
    ) -> "Outcome":
        """Score what has no score yet. For the options see `prepare_evaluation`.

        An algorithm is a name, a `Variant`, a `Matcher`, or a function of (left, right,
        max_disparity). By default they are the study's, or at first sad, sgbm and rsgm.
        """
        return self.prepare_evaluation(algorithms, datasets, **options).run(progress)

    def prepare_evaluation(
        self,
        algorithms: "Sequence[Choice] | Choice | None" = None,
        datasets: Sequence[str] | str | None = None,
        *,
        frames: Any = "all",
        jobs: int | None = None,
        scheduler: str | None = None,
        again: bool = False,
    ) -> "Evaluation":
        """An evaluation that knows its expected time, and can be run, paused and cancelled.

        `frames` is "all", "tagged", "failed", or a number: the tagged and that many at random.
        `jobs=0` runs it in this process. `scheduler` is a Dask scheduler's address.
        """
        from hazop_annotator.study.evaluation.runs import prepare

        return prepare(self.store, algorithms, datasets, frames, jobs, scheduler, again)

    def add_results(
        self,
        path: AnyPath,
        algorithm: str,
        dataset: str | None = None,
        *,
        scale: float | None = None,
        files: str | None = None,
        jobs: int | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> "Added":
        """Take results as an algorithm, and score them. `files` is a pattern.

        A CSV of anomaly scores takes `lower_is_anomalous`, `drop_unscored`, `window` and `overlap`.
        """
        from hazop_annotator.study.evaluation.runs import add_results

        return add_results(
            self.store, Path(path), algorithm, dataset, scale, files, jobs, progress, **options
        )

    def remove_algorithm(self, name: str) -> None:
        stored_algorithms.remove(self.store, name)

    def score_regions(self, progress: Progress | None = None) -> None:
        """Score new and edited regions on the scored frames, as far as their files are there."""
        from hazop_annotator.study.evaluation.runs import prepare_regions

        prepare_regions(self.store).run(progress)

    def result(self, dataset: str | None, frame: str, algorithm: "Choice") -> Any:
        """An algorithm's result: from the added files, from the cache, or computed again."""
        from hazop_annotator.study.evaluation.runs import result

        return result(self.store, dataset, frame, algorithm)

    def set_search_range(
        self, dataset: str | None, disparities: int | None, by: str | None = None
    ) -> None:
        """For the frames whose calibration gives none. None goes back to the estimate."""
        from hazop_annotator.study.evaluation.runs import set_search_range

        set_search_range(self.store, by or system_user(), dataset, disparities)

    def inject(
        self,
        hid: int,
        dataset: str | None = None,
        *,
        effect: str | None = None,
        by: str | None = None,
        **options: Any,
    ) -> "Injection":
        """Make series in which that hazard grows. For the options see `series.inject`."""
        from hazop_annotator.study.injection import series

        effects = [series.effect_of(self.store, hid, effect)]
        return series.inject(self.store, by or system_user(), effects, dataset, **options)

    def inject_missing(
        self, dataset: str | None = None, *, by: str | None = None, **options: Any
    ) -> "Injection":
        """Make series of every entry that no dataset covers and that can be injected."""
        from hazop_annotator.study.injection.series import inject_missing

        return inject_missing(self.store, by or system_user(), dataset, **options)

    def remove_injected(
        self,
        hid: int | None = None,
        dataset: str | None = None,
        *,
        effect: str | None = None,
        by: str | None = None,
    ) -> int:
        """Take out the series of that entry, or all. Gives their count."""
        from hazop_annotator.study.injection.series import remove

        return remove(self.store, by or system_user(), hid, dataset, effect)

    def export_injected(
        self,
        folder: AnyPath,
        dataset: str | None = None,
        hid: int | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Write a dataset's synthetic frames as an ordinary dataset. Gives their count."""
        from hazop_annotator.study.injection.series import write_folder

        return write_folder(self.store, Path(folder), dataset, hid, progress)

    def find(
        self,
        hid: int,
        dataset: str | None = None,
        *,
        scan: bool = True,
        progress: Progress | None = None,
    ) -> "Ranking":
        """The entry's candidates in one dataset, or with None in all. It measures what it lacks."""
        from hazop_annotator.study.candidates.search import find

        return find(self.store, hid, dataset, scan, progress)

    def table(self, name: str) -> "pd.DataFrame":
        """Any table that `export` writes."""
        if name.casefold() != "impact":
            return tables.table(self.store, name)
        with self.store.outside_read():  # it needs the scores of new regions
            self.score_regions()
            return tables.table(self.store, name)
