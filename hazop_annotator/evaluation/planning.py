"""What an evaluation has left to do, in which order, and what that should cost."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation import signatures
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.algorithms import Algorithm
from hazop_annotator.evaluation.cache import user_cache
from hazop_annotator.evaluation.jobs import Job, Step
from hazop_annotator.evaluation.search_ranges import search_range
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.evaluation import algorithms, error_grids, result_files, scores
from hazop_annotator.store.evaluation.algorithms import RESULTS
from hazop_annotator.store.evaluation.score_records import Keys
from hazop_annotator.store.evaluation.search_ranges import SearchRange
from hazop_annotator.store.settings import settings, task_name
from hazop_annotator.store.tagging import extents, outlines, tags
from hazop_annotator.tasks import ResultOptions, grids

# "all", "tagged", or those and this many at random per dataset; or only "failed" or "regions".
Selection = str | int
Drawn = Mapping[int, Mapping[int, frozenset[int]]]  # frame key -> region -> its outlines

_USUAL_SIZE = (1242, 375)
_JOB_SECONDS = 0.003
_READING_SECONDS_PER_PIXEL = 30e-9
_SCORING_SECONDS_PER_PIXEL = 10e-9
_FRAME_BYTES_PER_PIXEL = 80


class Work(NamedTuple):
    """One frame's due steps. `chosen` are places in the plan's algorithms."""

    part: "Part"
    key: int
    chosen: Sequence[int]

    @property
    def seconds(self) -> float:
        return self.part.reading_seconds + sum(self.part.step_seconds[each] for each in self.chosen)


@dataclass
class Part:
    """A plan's share of one dataset."""

    dataset: StoredDataset
    folder: Path
    keys: Keys  # in the seeded random order
    due: NDArray[np.bool_]  # frames by algorithms
    search_range: SearchRange
    reading_seconds: float
    step_seconds: list[float]
    peak_bytes: int
    unsigned: set[int]  # the frames that lack a signature

    def take(self, row: int) -> Work | None:
        chosen = np.flatnonzero(self.due[row]).tolist()
        self.due[row] = False
        return Work(self, int(self.keys[row]), chosen) if chosen else None


class Plan:
    """Making one changes nothing in the study but for storing new estimates of search ranges."""

    def __init__(
        self,
        store: Store,
        chosen: Sequence[Algorithm],
        names: Sequence[str] | None,
        selection: Selection,
        drawn: Drawn,
        again: bool = False,
    ) -> None:
        is_count = isinstance(selection, int) and not isinstance(selection, bool) and selection > 0
        if not is_count and selection not in ("all", "tagged", "failed", "regions"):
            raise UserError(f"The frames cannot be {selection!r}. Give all, tagged or a number.")
        self.store, self.algorithms, self.again = store, chosen, again
        self.rules, self.cache = settings(store), user_cache()
        self.selection, self._drawn = selection, drawn
        self.unreachable: list[str] = []  # messages about work that has to wait for its files
        pairs = [(key, region) for key, regions in drawn.items() for region in regions]
        self._regions = np.array(pairs, np.int64).reshape(-1, 2)
        known = references.all_datasets(store)
        asked = known if names is None else [references.dataset(store, name) for name in names]
        parts = (self._part(dataset) for dataset in {each.key: each for each in asked}.values())
        self.parts = [part for part in parts if part is not None]
        self.steps = sum(int(part.due.sum()) for part in self.parts)
        self.frames = sum(int(part.due.any(axis=1).sum()) for part in self.parts)
        self.peak_bytes = max((part.peak_bytes for part in self.parts), default=0)
        self.seconds = sum(  # on one core
            float(part.due.any(axis=1).sum() * part.reading_seconds)
            + float(part.due.sum(axis=0) @ part.step_seconds)
            for part in self.parts
        )

    def take(self, keys: Sequence[int] | Keys) -> Iterator[Work]:
        """The work on those frames that has not been taken yet."""
        for part in self.parts:
            rows = np.flatnonzero(np.isin(part.keys, keys) & part.due.any(axis=1))
            yield from filter(None, map(part.take, rows.tolist()))

    def take_rest(self) -> Iterator[Work]:
        """In the seeded random order, with all datasets advancing together."""
        sizes = np.array([len(part.keys) for part in self.parts], np.int64)
        owners = np.repeat(np.arange(len(sizes)), sizes)
        rows = np.arange(len(owners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        for place in np.argsort(rows / sizes[owners], kind="stable"):
            if work := self.parts[owners[place]].take(rows[place]):
                yield work

    def job(self, work: Work) -> Job:
        store, part = self.store, work.part
        with store.reading():
            regions = {
                region: [each for outline in parts for each in outlines.load(store, outline)]
                for region, parts in self._drawn.get(work.key, {}).items()
            }
            chosen = [self.algorithms[place] for place in work.chosen]
            job = job_for(store, part.dataset.key, part.folder, work.key, chosen, part.search_range)
        job = job._replace(protocol=self.rules.protocol, mask=self.rules.mask)
        job = job._replace(needs_signature=work.key in part.unsigned)
        return job._replace(regions=regions, cache=self.cache, reads_cache=not self.again)

    def _part(self, dataset: StoredDataset) -> Part | None:
        store = self.store
        keys = scores.random_order(store, dataset.key)
        due = np.zeros((len(keys), len(self.algorithms)), bool)
        for place, algorithm in enumerate(self.algorithms):
            due[:, place] = np.isin(keys, self._due_keys(dataset, algorithm))
        if self.selection == "tagged" or isinstance(self.selection, int):
            is_selected = np.isin(keys, tags.tagged_frames(store))
            is_selected[: 0 if isinstance(self.selection, str) else self.selection] = True
            due[~is_selected] = False
        if not due.any():
            return None
        try:
            folder = dataset.require_folder()
        except UserError as error:
            self.unreachable.append(str(error))
            return None
        matchers = [
            each.matcher for place, each in enumerate(self.algorithms) if due[:, place].any()
        ]
        is_matched = any(each.stored.kind != RESULTS for each in self.algorithms)
        of_dataset = search_range(store, dataset) if is_matched else SearchRange()
        disparities = of_dataset.disparities
        width, height = extents.largest_size(store, dataset.real_key) or _USUAL_SIZE
        pixels = width * height
        step_seconds = [
            pixels * _SCORING_SECONDS_PER_PIXEL
            + self._seconds(each, keys, width, height, disparities)
            for each in self.algorithms
        ]
        peaks = [each.peak_memory(width, height, disparities) for each in matchers if each]
        peak = pixels * _FRAME_BYTES_PER_PIXEL + max(peaks, default=0)
        reading = _JOB_SECONDS + pixels * _READING_SECONDS_PER_PIXEL
        unsigned = set(signatures.lacking(store, dataset).tolist())
        return Part(dataset, folder, keys, due, of_dataset, reading, step_seconds, peak, unsigned)

    def _due_keys(self, dataset: StoredDataset, algorithm: Algorithm) -> Keys:
        store, name = self.store, algorithm.name
        if algorithm.problem and self.selection != "regions":  # those may come from the cache
            self.unreachable.append(algorithm.problem)
            return np.zeros(0, np.int64)
        if not self._is_stored(algorithm):
            is_wanted = self.selection not in ("failed", "regions")
            return scores.random_order(store, dataset.key)[: None if is_wanted else 0]
        state = scores.score_progress(store, dataset.key, name)
        if self.selection == "failed":
            due = state.failed
        else:
            with_regions, records = scores.current(store, name, True)
            drawn_on, regions = self._regions.T
            unscored = drawn_on[~np.isin(drawn_on ^ regions, with_regions ^ records["region"])]
            unscored = np.append(unscored, self._without_grid(dataset, name))
            due = state.scored & (self.again or np.isin(state.keys, unscored))
            if self.selection != "regions":
                due |= state.waiting | state.failed
        if algorithm.stored.kind == RESULTS and due.any():
            source = result_files.sources(store).get((name, dataset.key))
            if source and source.path is None:
                self.unreachable.append(
                    f"The results “{name}” are not at {source.places[-1]}. "
                    "Plug their drive in, or `add-results` them from their new place."
                )
                return state.keys[:0]
            due = due & np.isin(state.keys, result_files.frames_with_files(store, name))
        return state.keys[due]

    def _without_grid(self, dataset: StoredDataset, name: str) -> Keys:
        """Older scores have none. Those that regions are compared with are worth making again."""
        order = scores.random_order(self.store, dataset.key)
        is_wanted = np.isin(order, self._regions[:, 0])
        if not is_wanted.any():
            return order[:0]
        is_wanted[np.flatnonzero(~is_wanted)[: grids.MOST_CONTROLS]] = True
        score_set, wanted = scores.score_set_of(self.store, name), order[is_wanted]
        return wanted[~np.isin(wanted, error_grids.frames_with_grids(self.store, score_set))]

    def _is_stored(self, algorithm: Algorithm) -> bool:
        return algorithms.algorithms(self.store).get(algorithm.name) == algorithm.stored

    def _seconds(self, algorithm: Algorithm, keys: Keys, *size: int) -> float:
        """What the algorithm has taken on this dataset, or else what its matcher says."""
        if algorithm.matcher is None:
            return 0
        if self._is_stored(algorithm):
            scored, records = scores.current(self.store, algorithm.name)
            if (taken := records["seconds"][np.isin(scored, keys)]).size:
                return float(np.median(taken))
        return algorithm.matcher.seconds(*size)


def job_for(
    store: Store,
    dataset_key: int,
    folder: Path,
    key: int,
    chosen: Sequence[Algorithm],
    of_dataset: SearchRange | None = None,
) -> Job:
    rules = settings(store)
    steps = [Step(each, _result_file(store, each, dataset_key, key)) for each in chosen]
    frame = frames.frame(store, key)
    return Job(
        task_name(store),
        rules.protocol,
        rules.mask,
        folder,
        key,
        frame,
        freshness.last_seen(store, key),
        of_dataset or SearchRange(),
        steps,
    )


def _result_file(store: Store, algorithm: Algorithm, dataset: int, frame: int) -> ResultFile | None:
    if algorithm.stored.kind != RESULTS:
        return None
    source = result_files.sources(store).get((algorithm.name, dataset))
    name = result_files.file_of(store, algorithm.name, frame)
    if source is None or name is None:
        return None
    return ResultFile(source.path or source.places[-1], name, cast(ResultOptions, source.options))
