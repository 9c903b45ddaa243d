"""Evaluating algorithms on a study's datasets, and adding their results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

import numpy as np

from hazop_annotator.disk.names import AnyPath
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.evaluation import planning, signatures
from hazop_annotator.evaluation.added_results import adding, result_sources
from hazop_annotator.evaluation.added_results.adding import Pairing
from hazop_annotator.evaluation.added_results.checking import OtherConvention as OtherConvention
from hazop_annotator.evaluation.algorithms import (
    Choice,
    of_study,
    require_matchers,
    resolve,
    resolve_all,
)
from hazop_annotator.evaluation.cache import user_cache
from hazop_annotator.evaluation.jobs import FrameJob
from hazop_annotator.evaluation.planning import Drawn, Plan, Selection
from hazop_annotator.evaluation.runner import Evaluation, Outcome
from hazop_annotator.evaluation.search_ranges import search_range
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.store import SCORE_TOPICS, Store, Topic, derived
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.evaluation import algorithms as stored_algorithms
from hazop_annotator.store.evaluation import scores, search_ranges
from hazop_annotator.store.evaluation.algorithms import RESULTS
from hazop_annotator.store.evaluation.score_records import Remark
from hazop_annotator.store.tagging import outlines, tags
from hazop_annotator.store.team.analysts import system_user
from hazop_annotator.tasks import ResultOptions, ScoresNumbers, ScoresPixels, TakesSubmissions

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study

_WORTH_WORKERS_SECONDS = 3
_TOLD = {
    Remark.RESCALED: "Rescaled to the frame's resolution, values too, for {}.",
    Remark.WRAPPED: "Negative values had wrapped to over 32,767, and are holes, in {}.",
    Remark.COARSE_CONFIDENCE: "Average UIoU is not given: it needs 16-bit confidence maps, and "
    "they are 8-bit for {}. Save the confidence times 65535 as a 16-bit grey PNG.",
}


class EvaluationOptions(TypedDict, total=False):
    frames: Selection
    jobs: int | None
    scheduler: str | None
    again: bool


class Added(NamedTuple):
    algorithm: str
    pairings: Sequence[Pairing]
    remarked: Mapping[Remark, Sequence[str]]  # frame ids
    outcome: Outcome

    @property
    def rescaled(self) -> Sequence[str]:
        return self.remarked.get(Remark.RESCALED, [])

    @property
    def messages(self) -> list[str]:
        """What was taken, and what a user should know of it, but for the failures."""
        lines = [f"Added “{self.algorithm}”."]
        lines += [line for pairing in self.pairings for line in pairing.lines(200)]
        for remark, ids in self.remarked.items():
            lines.append(_TOLD[remark].format(f"{counted(len(ids), 'frame')} ({listing(ids)})"))
        return lines


def evaluate(
    study: "Study",
    algorithms: Sequence[Choice] | Choice | None = None,
    datasets: Sequence[str] | str | None = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[EvaluationOptions],
) -> Outcome:
    """Score what has no score yet, or has changed. For the options see `prepare_evaluation`.

    An algorithm is a name, a `Variant`, a `Matcher`, an ONNX file's path, or a function of
    (left, right, max_disparity). By default they are the study's, or at first sad, sgbm and rsgm.
    """
    study.refresh()
    return study.prepare_evaluation(algorithms, datasets, **options).run(progress)


def prepare_evaluation(
    study: "Study",
    algorithms: Sequence[Choice] | Choice | None = None,
    datasets: Sequence[str] | str | None = None,
    *,
    frames: Selection = "all",
    jobs: int | None = None,
    scheduler: str | None = None,
    again: bool = False,
) -> Evaluation:
    """An evaluation that knows its expected time, and can be run, paused and cancelled.

    `frames` is "all", "tagged", "failed", or a number: the tagged and that many at random.
    `jobs=0` runs it in this process. `scheduler` is a Dask scheduler's address.
    """
    store = study.store
    if not study.datasets:
        raise UserError(f"{store.path} has no dataset yet. `add` one first.")
    names = [datasets] if isinstance(datasets, str) else datasets
    plan = Plan(store, resolve_all(store, algorithms), names, frames, _drawn(store), again)
    if plan.unreachable and not plan.steps:
        raise UserError(plan.unreachable[0])
    return Evaluation(plan, jobs, scheduler)


def prepare_regions(store: Store, jobs: int | None = None) -> Evaluation:
    """The scoring of new and edited regions on scored frames, as far as their files are there."""
    known = [] if store.read_only else stored_algorithms.algorithms(store).values()
    drawn = _drawn(store) if known else {}
    chosen = [of_study(each) for each in known] if drawn else []
    plan = Plan(store, chosen, None if chosen else [], "regions", drawn)
    return Evaluation(plan, _jobs_for(plan) if jobs is None else jobs)


def preview_results(
    study: "Study", source: Path, algorithm: str, dataset: str | None, options: ResultOptions
) -> list[str]:
    """What adding them would take. It refuses what that would, and changes nothing."""
    pairings = adding.find(study.store, source, algorithm, dataset, options)
    return [line for pairing in pairings for line in pairing.lines(8)]


def add_results(
    study: "Study",
    path: AnyPath,
    algorithm: str,
    dataset: str | None = None,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ResultOptions],
) -> Added:
    """Take results as an algorithm, and score them. If none can be, a new one is not added."""
    store, is_new = study.store, algorithm not in study.algorithm_names
    try:
        pairings = adding.find(store, Path(path), algorithm, dataset, options)
        adding.add(store, algorithm, pairings, progress)
    finally:
        result_sources.close_archives()
    names = [pairing.dataset.name for pairing in pairings]
    plan = Plan(store, [resolve(store, algorithm)], names, "all", _drawn(store))
    outcome = Evaluation(plan, _jobs_for(plan) if jobs is None else jobs).run(progress)
    signatures.catch_up(store)  # a submission is scored as it is taken, and not by a plan
    keys, records = scores.current(store, algorithm)
    if is_new and outcome.failed and not len(keys):
        stored_algorithms.remove(store, algorithm)
        cause = outcome.failures[0].message
        raise UserError(f"No result in {path} could be scored, so none was added. {cause}")
    if isinstance(study_task(store), TakesSubmissions | ScoresNumbers):
        taken = [key for pairing in pairings for key in pairing.numbers or pairing.files]
        count = int(np.isin(keys, taken).sum())  # they were scored as they were taken
        outcome = outcome._replace(steps=count, scored=count)
    ids = {
        key: frame
        for index in (frames.index(store, pairing.dataset.key) for pairing in pairings)
        for key, frame in zip(index.keys, index.ids, strict=True)
    }
    remarked = {}
    for remark in _TOLD:
        having = set(keys[records["remarks"] & remark != 0].tolist())
        if listed := [frame for key, frame in ids.items() if key in having]:
            remarked[remark] = listed
    return Added(algorithm, pairings, remarked, outcome)


def result(store: Store, dataset: str | None, frame: str, choice: Choice) -> Any:
    if not isinstance(study_task(store), ScoresPixels):
        raise UserError("A result is one number for each frame here. See the table `scores`.")
    stored, algorithm = references.dataset(store, dataset), resolve(store, choice)
    (key,) = frames.keys_of(store, stored, frame)
    of_dataset = None if algorithm.stored.kind == RESULTS else search_range(store, stored)
    job = planning.job_for(store, stored.key, stored.require_folder(), key, [algorithm], of_dataset)
    cache = user_cache()
    frame_job = FrameJob(job._replace(cache=cache))
    width, height = frame_job.layers.size
    try:
        return frame_job.make(job.steps[0], (height, width)).result
    finally:
        result_sources.close_archives()
        if frame_job.cached_bytes:
            cache.trim()


def set_search_range(
    study: "Study", dataset: str | None, disparities: int | None, by: str | None = None
) -> None:
    """Every frame then has exactly this one. None goes back to the default."""
    from hazop_annotator.matchers.checks import MOST_DISPARITIES  # it loads OpenCV

    require_matchers(study.store, "search range")
    if disparities is not None and disparities not in range(1, MOST_DISPARITIES + 1):
        raise UserError(
            f"The search range cannot be {disparities!r}. "
            f"Give a whole number from 1 to {MOST_DISPARITIES:,}."
        )
    key = study.dataset(dataset).real_key
    search_ranges.choose(study.store, by or system_user(), key, disparities and int(disparities))


def regions_stamp(store: Store) -> tuple[object, ...]:
    """Cheap, and the same for as long as `prepare_regions` has nothing new to find."""
    drawn, versions = tags.regions_version(store), store.versions()
    return (*drawn, *map(versions.get, (*SCORE_TOPICS, Topic.CHECKLIST)))


def _jobs_for(plan: Plan) -> int | None:
    return None if plan.seconds > _WORTH_WORKERS_SECONDS else 0


@derived
def _drawn(store: Store) -> Drawn:
    has_regions = outlines.any_drawn(store)
    if not has_regions or not study_task(store).region_figures:  # no need for pandas then
        return {}
    from hazop_annotator.analysis.tagging import findings, unassisted

    # Each finding's region now and before any look, and all of a frame's hazard regions as one.
    now, before = findings.finding_outlines(store), unassisted.finding_outlines(store)
    tables = [now] if before is now else [now, before]
    if before["frame_key"].duplicated().any():
        tables.append(unassisted.counted_outlines(store).assign(hid=0))
    parts: dict[tuple[int, int, int], set[int]] = {}
    for number, table in enumerate(tables):
        for key, hid, outline in table[["frame_key", "hid", "outline"]].to_numpy(np.int64).tolist():
            parts.setdefault((key, hid, number), set()).add(outline)
    drawn: dict[int, dict[int, frozenset[int]]] = {}
    for (key, *_), joined in parts.items():
        drawn.setdefault(key, {})[outlines.union_id(joined)] = frozenset(joined)
    return drawn
