"""Carrying out a plan: handing out jobs, and storing what comes back."""

import os
import queue
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from typing import NamedTuple

from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation import pools
from hazop_annotator.evaluation.added_results import result_sources
from hazop_annotator.evaluation.jobs import JobResult
from hazop_annotator.evaluation.planning import Part, Plan, Work
from hazop_annotator.evaluation.pools import Pool, WorkerDied
from hazop_annotator.progress import Progress
from hazop_annotator.store import freshness
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.evaluation import algorithms, scores, signatures
from hazop_annotator.store.tagging.tags import tagged_frames

_SAVE_EVERY_SECONDS = 0.5
_LOOK_UP_SECONDS = 0.1  # between looks at `cancel`, and calls of `progress`
# A worker has its next job waiting, unless that would delay the open frame.
_QUICK_JOB_SECONDS = 0.5
_MOST_LISTED_FAILURES = 20
_DIED = (
    "The worker process died on this frame twice, which means that {} crashed or ran out of "
    "memory. Try fewer jobs at a time, or a smaller search range."
)


class Unplugged(UserError):
    """A dataset has gone in the middle of a run."""


class Failure(NamedTuple):
    dataset: str
    frame: str
    algorithm: str
    message: str


class Outcome(NamedTuple):
    """What a run has done so far. A step is one algorithm on one frame."""

    steps: int
    scored: int
    failed: int
    failures: tuple[Failure, ...]  # the first few; the table `failures` has them all
    unreachable: tuple[str, ...]
    is_cancelled: bool

    @property
    def summary(self) -> str:
        if not self.steps:
            return "There is nothing left to score."
        failed = f", and {self.failed:,} failed" if self.failed else ""
        if self.is_cancelled:
            return f"Stopped after {self.scored:,} of {counted(self.steps, 'score')}{failed}."
        return f"Stored {counted(self.scored, 'score')}{failed}."


class Evaluation:
    """`run` blocks. Any thread may pause, cancel or ask how far it is."""

    def __init__(self, plan: Plan, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and jobs < 0:
            raise UserError(f"There cannot be {jobs} jobs. Give 1 or more, or 0 for no workers.")
        self.plan = plan
        self.is_paused = False  # running jobs finish, and no new ones start
        self.open_frame: int | None = None  # its key; it is scored next
        self._jobs, self._scheduler = jobs, scheduler
        self._is_cancelled = False
        self._workers = 1
        if jobs != 0 and plan.steps:
            wanted = 1 if jobs is None and _uses_gpu(plan) else jobs
            self._workers = pools.worker_count(wanted, plan.peak_bytes, plan.frames)
        self._scored = self._failed = self._cached_bytes = self._trimmed_bytes = 0
        self._failures: list[Failure] = []
        self._unsaved: list[tuple[Work, JobResult]] = []
        self._second_tries: deque[Work] = deque()
        self._pace = _Pace(plan.seconds)
        rules = (plan.rules.protocol, plan.rules.mask)
        self._score_sets = [
            (each.stored.score_set_id(*rules), each.stored.score_set_id(*rules, of_regions=True))
            for each in plan.algorithms
        ]

    def cancel(self) -> None:
        self._is_cancelled = True

    @property
    def outcome(self) -> Outcome:
        plan, failures = self.plan, tuple(self._failures)
        is_cut = self._is_cancelled and self._scored + self._failed < plan.steps
        unreachable = tuple(dict.fromkeys(plan.unreachable))
        return Outcome(plan.steps, self._scored, self._failed, failures, unreachable, is_cut)

    @property
    def seconds_left(self) -> float:
        """Before the run, its expected time."""
        return self._pace.seconds_left(self._workers)

    @property
    def time_left(self) -> str:
        return duration(self.seconds_left)

    def run(self, progress: Progress | None = None) -> Outcome:
        """`progress` may raise to stop. What has been scored by then is kept."""
        plan = self.plan
        if not plan.steps:
            return self.outcome
        try:
            with closing(self._pool()) as pool:
                with plan.store.writing():
                    for algorithm in plan.algorithms:
                        algorithms.put(plan.store, algorithm.stored)
                    run = [each.name for each in plan.algorithms if each.matcher]
                    if run and plan.selection not in ("failed", "regions"):
                        algorithms.note_run(plan.store, run)
                self._hand_out(pool, progress or (lambda done, total: None))
        except Unplugged as error:
            if plan.selection != "regions":  # those can wait, and their caller has done its work
                raise
            plan.unreachable.append(str(error))
        finally:
            self._save()
            result_sources.close_archives()
            if self._cached_bytes:
                plan.cache.trim()
        return self.outcome

    def _pool(self) -> Pool:
        if self._jobs == 0 and not self._scheduler:
            return Pool()
        for algorithm in self.plan.algorithms:
            _ = algorithm.pickled  # refuse what cannot be sent before anything starts
        if self._scheduler:
            from hazop_annotator.evaluation.cluster import Cluster

            return Cluster(self._scheduler)
        return pools.Processes(self._workers)

    def _hand_out(self, pool: Pool, progress: Progress) -> None:
        running: dict[Future[JobResult], tuple[Work, bool]] = {}
        finished: queue.SimpleQueue[Future[JobResult]] = queue.SimpleQueue()
        order, saved_at = self._order(), time.monotonic()
        is_quick = self.plan.seconds / self.plan.frames < _QUICK_JOB_SECONDS
        depth = 2 if self._scheduler or (is_quick and self._jobs != 0) else 1
        while (done := self._scored + self._failed) < self.plan.steps and not self._is_cancelled:
            progress(done, self.plan.steps)
            self._workers = pool.count_workers()
            while not self.is_paused and len(running) < depth * self._workers:
                is_second_try = bool(self._second_tries)
                taken = (self._second_tries.popleft(), True) if is_second_try else next(order, None)
                if taken is None:
                    break
                has_room = self._cached_bytes < self.plan.cache.most_bytes
                job = self.plan.job(taken[0])._replace(is_wanted=taken[1], fills_cache=has_room)
                future = pool.submit(job)
                running[future] = (taken[0], is_second_try)
                future.add_done_callback(finished.put)
            self._pace.tick(is_working=bool(running))
            try:
                future = finished.get(timeout=_LOOK_UP_SECONDS)
                self._receive(pool, future, *running.pop(future))
            except queue.Empty:
                pass
            if time.monotonic() > saved_at + _SAVE_EVERY_SECONDS:
                self._save()
                saved_at = time.monotonic()
        self._save()
        progress(done, self.plan.steps)

    def _order(self) -> Iterator[tuple[Work, bool]]:
        """The open frame, tagged frames, then the rest; and whether it is of the first two."""
        rest, tagged = self.plan.take_rest(), self.plan.take([])
        served, known, looked_at = None, None, -float("inf")
        while True:
            if (wanted := self.open_frame) not in (None, served):
                served = wanted
                yield from ((work, True) for work in self.plan.take([wanted or 0]))
                continue
            if time.monotonic() > looked_at + _SAVE_EVERY_SECONDS:
                latest, looked_at = tagged_frames(self.plan.store), time.monotonic()
                if latest is not known:
                    known, tagged = latest, self.plan.take(latest)
            if work := next(tagged, None):
                yield work, True
            elif work := next(rest, None):
                yield work, False
            else:
                return

    def _receive(
        self, pool: Pool, future: Future[JobResult], work: Work, is_second_try: bool
    ) -> None:
        try:
            report = pool.report(future)
        except WorkerDied:
            if not is_second_try:  # one algorithm at a time, so that only the guilty one fails
                self._second_tries.extend(work._replace(chosen=[each]) for each in work.chosen)
                return
            report = JobResult("", "", [_DIED.format(self.plan.algorithms[work.chosen[0]].name)])
        if any(isinstance(outcome, str) for outcome in report.outcomes):
            _require_plugged_in(work.part)
        for place, outcome in zip(work.chosen, report.outcomes, strict=True):
            if not isinstance(outcome, str):
                self._scored += 1
                continue
            self._failed += 1
            if len(self._failures) < _MOST_LISTED_FAILURES:
                frame = frames.frame(self.plan.store, work.key)
                name = self.plan.algorithms[place].name
                self._failures.append(Failure(work.part.dataset.name, frame.id, name, outcome))
        self._unsaved.append((work, report))
        self._cached_bytes += report.cached_bytes
        self._pace.finish(work.seconds)

    def _save(self) -> None:
        store, cache = self.plan.store, self.plan.cache
        if not self._unsaved:
            return
        rows, messages, read = [], [], {}
        for work, report in self._unsaved:
            for place, outcome in zip(work.chosen, report.outcomes, strict=True):
                of_frames, of_regions = self._score_sets[place]
                if isinstance(outcome, str):
                    messages.append((of_frames, work.key, outcome))
                    continue
                read[work.key] = (report.stamp, report.content)
                rows.append((of_frames, work.key, outcome[0]))
                rows += [(of_regions, work.key, score) for score in outcome[1:]]
        with store.writing():
            freshness.note_files(store, read)
            scores.save(store, rows)
            signatures.save(
                store, [(w.key, r.content, r.signature) for w, r in self._unsaved if r.signature]
            )
            if self.plan.selection != "regions":  # those frames have their scores
                scores.save_failures(store, messages)
        self._unsaved.clear()
        if self._cached_bytes > self._trimmed_bytes + cache.most_bytes / 20:
            self._trimmed_bytes = self._cached_bytes
            cache.trim()


def _uses_gpu(plan: Plan) -> bool:
    """Then each worker would take its own share of the GPU's memory."""
    if not any(each.model for each in plan.algorithms):
        return False
    from hazop_annotator.inference import gpu_providers

    return bool(gpu_providers())


def _require_plugged_in(part: Part) -> None:
    """A drive that goes away is no failure of each frame. It may leave an empty folder behind."""
    with suppress(OSError), os.scandir(part.folder) as entries:
        if any(entries):
            return
    raise Unplugged(
        f"The dataset “{part.dataset.name}” is no longer at {part.folder}. The scores so far are "
        "kept. Plug its drive in, or `relink` it, and evaluate again."
    )


class _Pace:
    """The time left: the plan's estimate, corrected by how the work so far compared with it."""

    _TRUST_SECONDS = 2.0  # the estimate weighs as much as this much experience

    def __init__(self, expected: float) -> None:
        self._left = expected
        self._done = self._elapsed = self._elapsed_when_done = 0.0
        self._ticked_at: float | None = None

    def tick(self, is_working: bool) -> None:
        now = time.monotonic()
        if self._ticked_at is not None and self._done:  # the first job includes starting up
            self._elapsed += now - self._ticked_at
        self._ticked_at = now if is_working else None

    def finish(self, expected: float) -> None:
        self.tick(is_working=True)
        self._done += expected
        self._left -= expected
        self._elapsed_when_done = self._elapsed

    def seconds_left(self, workers: int) -> float:
        experience = self._elapsed_when_done
        weight = experience / (experience + self._TRUST_SECONDS)
        rate = (1 - weight) / workers + (weight and weight * experience / self._done)
        return max(self._left, 0) * rate


def duration(seconds: float) -> str:
    """An estimate in words, no more exact than it is."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 57.5:
        return f"about {5 * round(seconds / 5)} s"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min"
    return f"about {seconds / 3600:,.{seconds < 36_000:d}f} h"
