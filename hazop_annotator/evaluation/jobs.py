"""One frame's scoring, for all its algorithms. It runs anywhere, and never touches the study."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from hazop_annotator import matchers
from hazop_annotator.bit_depth import eight_bits
from hazop_annotator.datasets import Frame
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation import search_ranges, signatures
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.algorithms import Algorithm
from hazop_annotator.evaluation.cache import Cache
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.registry import BUILT_IN
from hazop_annotator.regions import Region
from hazop_annotator.store import freshness
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.store.evaluation.algorithms import FUNCTION, MATCHER
from hazop_annotator.store.evaluation.score_records import Remark, Score
from hazop_annotator.store.evaluation.search_ranges import SearchRange
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.tasks import HasMatchers, Scorer, ScoresPixels, get_task

_WORTH_CACHING_SECONDS = 0.1
_FRAMINGS = {"tiled": Remark.TILED, "shrunk": Remark.SHRUNK, "resized": Remark.RESIZED}
_warmed: set[str] = set()


class Step(NamedTuple):
    algorithm: Algorithm
    file: ResultFile | None = None


class Job(NamedTuple):
    task: str
    protocol: str
    mask: str
    folder: Path
    key: int
    frame: Frame
    last_seen: freshness.Seen
    search_range: SearchRange  # the dataset's
    steps: Sequence[Step]
    regions: Mapping[int, Sequence[Region]] = {}
    cache: Cache | None = None
    reads_cache: bool = True
    is_wanted: bool = True  # someone will probably look at it, so cache even a quick result
    fills_cache: bool = True
    needs_signature: bool = False


class JobResult(NamedTuple):
    stamp: str
    content: str
    outcomes: Sequence[Sequence[Score] | str]  # per step: the frame's and its regions', or why not
    cached_bytes: int = 0
    signature: bytes = b""


class StepResult(NamedTuple):
    result: Any  # as the task reads it
    basis: int
    seconds: float
    remarks: int


def run_job(job: Job) -> JobResult:
    frame_job = FrameJob(job)
    outcomes: list[Sequence[Score] | str] = []
    for step in job.steps:
        try:
            with cores.threads(1):  # the other cores have frames of their own
                outcomes.append(frame_job.score(step))
        except UserError as error:
            outcomes.append(str(error))
        except (Exception, SystemExit) as error:  # someone else's matcher can fail in any way
            outcomes.append(f"{step.algorithm.name} stopped with {type(error).__name__}: {error}")
    is_scored = any(not isinstance(outcome, str) for outcome in outcomes)
    is_signed = job.needs_signature and is_scored
    small = signatures.of_frame(frame_job.task, frame_job.layers) if is_signed else b""
    return JobResult(frame_job.stamp, frame_job.content, outcomes, frame_job.cached_bytes, small)


class FrameJob:
    """What the steps of a job share: each file is decoded once, and each region painted once."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.task = cast(ScoresPixels, get_task(job.task))  # no other task has jobs
        self.layers = open_frame(job.folder, job.frame)
        self.stamp, self.content = freshness.look(job.folder, job.frame, job.last_seen)
        self.cached_bytes = 0

    @cached_property
    def scorer(self) -> Scorer:
        return self.task.scorer(self.layers, self.job.protocol, self.job.mask)

    @cached_property
    def masks(self) -> list[np.ndarray]:
        height, width = self.scorer.shape
        return [
            self.task.region_mask(self.layers, regions, width, height)
            for regions in self.job.regions.values()
        ]

    @cached_property
    def search_range(self) -> tuple[int, int]:
        task = cast(HasMatchers, self.task)
        return search_ranges.of_frame(task, self.layers, self.job.search_range)

    def score(self, step: Step) -> list[Score]:
        made = self.make(step, self.scorer.shape)
        of_frame, of_regions, grid = self.scorer.score(made.result, self.masks)
        regions = zip((WHOLE_FRAME, *self.job.regions), (of_frame, *of_regions), strict=True)
        first, *rest = [
            Score(self.content, made.basis, region, made.seconds, made.remarks, figures)
            for region, figures in regions
        ]
        return [first._replace(grid=grid), *rest]

    def make(self, step: Step, shape: tuple[int, int]) -> StepResult:
        """The result: from the user's file, from the cache, or computed."""
        if file := step.file:
            data = file.read()
            result, remarks = self.task.read_result(data, file.options, self.layers, shape)
            return StepResult(
                result, file.basis(data), np.nan, sum(Remark[each] for each in remarks)
            )
        job, algorithm = self.job, step.algorithm
        disparities, basis = self.search_range
        key = digest(to_json([*algorithm.stored, self.content, disparities]).encode())
        found = job.cache.get(key) if job.cache and job.reads_cache else None
        result, seconds = found or self._compute(algorithm, disparities)
        is_costly = seconds > _WORTH_CACHING_SECONDS or algorithm.stored.kind == FUNCTION
        if job.cache and not found and (job.is_wanted or (job.fills_cache and is_costly)):
            job.cache.put(key, result, seconds)
            self.cached_bytes += result.nbytes
        return StepResult(result, basis, seconds, self._remarks(algorithm, result, disparities))

    def _remarks(self, algorithm: Algorithm, result: np.ndarray, disparities: int) -> int:
        frame, model = self.job.frame, algorithm.model
        scenes = algorithm.matcher.trained_on if algorithm.matcher else ()
        is_trained = not {*frame.id.split("/"), frame.sequence}.isdisjoint(scenes)
        how = model.framing(result.shape, disparities, algorithm.stored.parameters) if model else ""
        return (Remark.TRAINED_ON if is_trained else 0) | _FRAMINGS.get(how, 0)

    def _compute(self, algorithm: Algorithm, disparities: int) -> tuple[np.ndarray, float]:
        if algorithm.matcher is None:
            raise UserError(f"“{algorithm.name}” cannot be run here. {_remedy(algorithm)}")
        left, right = eight_bits(self.layers["left"]), eight_bits(self.layers["right"])
        _warm_up(algorithm, left, right)
        if algorithm.stored.kind == FUNCTION:  # it may write into its images
            left, right = left.copy(), right.copy()
        parameters = algorithm.stored.parameters
        # A result is cached with its time, which must not depend on how many cores shared it.
        is_shared = algorithm.stored.matcher in BUILT_IN and cores.allowed() > 1
        clock = time.process_time if is_shared else time.perf_counter
        start = clock()
        result = matchers.match(left, right, algorithm.matcher, disparities, **parameters)
        return result, clock() - start


def _remedy(algorithm: Algorithm) -> str:
    return algorithm.problem or {
        MATCHER: f"Install the package that has the matcher {algorithm.stored.matcher}.",
        FUNCTION: "It is a Python function: pass it to `Study.evaluate` again.",
    }.get(algorithm.stored.kind, "It has no file for this frame: `add-results` gives it one.")


def _warm_up(algorithm: Algorithm, left: np.ndarray, right: np.ndarray) -> None:
    """Load a network or a matcher's kernels, so that this is not part of the first frame's time."""
    if algorithm.model:
        algorithm.model.load()
    name = algorithm.stored.matcher
    if name not in BUILT_IN or algorithm.name in _warmed:
        return
    if matchers.get(name).version != algorithm.stored.version:
        raise UserError(
            f"A worker has another version of {name}. Install the same on all machines."
        )
    with suppress(UserError):
        matchers.match(left[:48, :64], right[:48, :64], name, 16, **algorithm.stored.parameters)
    _warmed.add(algorithm.name)
