"""The same jobs on a Dask cluster. Its workers read the datasets; only we write the study."""

import time
from concurrent.futures import CancelledError, Future

import cv2

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.jobs import Job, JobResult, run_job
from hazop_annotator.evaluation.pools import Pool, WorkerDied

_CONNECT_SECONDS = 5
_WITHOUT_WORKERS_SECONDS = 60
_COUNT_EVERY_SECONDS = 1


class Cluster(Pool):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise UserError(
                'A scheduler needs Dask. In a clone of HAZOP Annotator, run: pip install ".[dask]"'
            ) from error
        self._address = address
        try:
            self._client = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise UserError(
                f"No Dask scheduler answers at {address} ({error}). Check the address, such as "
                "tcp://host:8786, and that `dask scheduler` is running."
            ) from error
        self._executor = self._client.get_executor(pure=False)
        self._threads = 0
        self._counted_at = -float("inf")
        self._staffed_at = time.monotonic()

    def count_workers(self) -> int:
        """Counted again now and then, since workers come and go."""
        now = time.monotonic()
        if now > self._counted_at + _COUNT_EVERY_SECONDS:
            try:
                self._threads, self._counted_at = sum(self._client.nthreads().values()), now
            except Exception as error:  # a lost scheduler shows as errors of many kinds
                raise self._lost() from error
            if self._threads:
                self._staffed_at = now
            elif now > self._staffed_at + _WITHOUT_WORKERS_SECONDS:
                raise UserError(
                    f"The scheduler at {self._address} has had no worker for a minute. "
                    f"Start one with `dask worker {self._address}`, and evaluate again."
                )
        return max(self._threads, 1)

    def submit(self, job: Job) -> Future[JobResult]:
        if self._client.status != "running":
            raise self._lost()
        return self._executor.submit(_run_remotely, job._replace(cache=None))

    def report(self, future: Future[JobResult]) -> JobResult:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise WorkerDied from error
        except CancelledError as error:
            raise self._lost() from error
        except (ImportError, RuntimeError) as error:
            raise UserError(
                f"The cluster at {self._address} cannot run the jobs ({error}). Install this "
                "version of HAZOP Annotator, and your algorithms, on its scheduler and workers."
            ) from error

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> UserError:
        return UserError(
            f"The scheduler at {self._address} has gone. The scores so far are kept: "
            "evaluate again to go on."
        )


def _run_remotely(job: Job) -> JobResult:
    cv2.setNumThreads(1)
    return run_job(job)
