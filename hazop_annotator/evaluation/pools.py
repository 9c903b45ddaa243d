"""Where jobs run: in worker processes, or in this one."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from hazop_annotator.evaluation.jobs import Job, JobResult, run_job

T = TypeVar("T")
_PROCESS_BYTES = 250 * 2**20  # Python, OpenCV and numba
_USABLE_MEMORY = 0.8


class WorkerDied(Exception):
    """The process that had the job ended without an answer."""


class Pool:
    """Runs each job at once, in this process. The pools that derive from it run them elsewhere."""

    workers = 1

    def count_workers(self) -> int:
        return self.workers

    def submit(self, job: Job) -> Future[JobResult]:
        future: Future[JobResult] = Future()
        future.set_result(run_job(job))
        return future

    def report(self, future: Future[JobResult]) -> JobResult:
        """A finished job's report, or WorkerDied."""
        return future.result()

    def close(self) -> None:
        """Stop at once, without waiting for running jobs."""


def worker_count(wanted: int | None, peak_bytes: int, frames: int) -> int:
    """As many as are wanted, or as there are cores, but no more than memory holds."""
    import loky
    import psutil

    fitting = _USABLE_MEMORY * psutil.virtual_memory().available // (_PROCESS_BYTES + peak_bytes)
    return max(1, min(wanted or loky.cpu_count(), int(fitting), frames))


def _block_interrupts() -> None:
    """In this thread and the workers that it starts, which Ctrl+C would catch in their imports."""
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # now, since starting it lifts the block
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


class Processes(Pool):
    """Each process has its own executor and thread, so a death costs only the job that it had."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers, "evaluation")
        self._executors: dict[int, Any] = {}  # by thread
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, job: Job) -> Future[JobResult]:
        return self.call(run_job, job)

    def call(self, function: Callable[[Any], T], argument: object) -> Future[T]:
        return self._threads.submit(self._run, function, argument)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            executors = list(self._executors.values())
        for executor in executors:
            executor.shutdown(kill_workers=True)
        self._threads.shutdown(cancel_futures=True)

    def _run(self, function: Callable[[Any], T], argument: object) -> T:
        from loky import ProcessPoolExecutor

        from hazop_annotator.evaluation import worker

        thread = threading.get_ident()
        try:
            with self._lock:
                if self._is_closed:
                    raise WorkerDied
                if thread not in self._executors:
                    self._executors[thread] = ProcessPoolExecutor(
                        1, initializer=worker.start, initargs=(os.getpid(),), env=worker.ENVIRONMENT
                    )
                    _block_interrupts()
                future = self._executors[thread].submit(function, argument)
            return future.result()
        except BrokenExecutor as error:
            with self._lock:
                if not self._is_closed:
                    self._executors.pop(thread).shutdown()
            raise WorkerDied from error
