"""The only thread pool."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import cache
from itertools import chain, islice
from typing import Any

from threadpoolctl import threadpool_limits

from .checks import whole_number
from .memory import control_group_limits

MAX_WORKERS = 1024
_MAX_DEFAULT_WORKERS = 8
_JOBS_OUT_ON_A_CLUSTER = 32
_BLAS_LIMIT = threading.RLock()


def worker_count(workers: int | None) -> int:
    """The checked argument; None means one for each usable core, up to 8."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS)
    return min(usable_cores(), _MAX_DEFAULT_WORKERS)


@cache
def usable_cores() -> int:
    """Within this process's affinity and its container's quota."""
    quotas = [math.ceil(limit[0] / limit[1]) for limit in control_group_limits("cpu.max")]
    return min([os.process_cpu_count() or 1, *quotas])


@contextmanager
def mapping[Job, Result](
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    workers: int,
    executor: Executor | None = None,
) -> Iterator[Iterator[Result]]:
    """The results of `work` in job order, with only a few jobs drawn ahead.

    Leaving the block, by an error or Ctrl-C too, cancels the waiting jobs and joins our
    threads. Keep jobs to about 100 ms so that this is prompt. For a user's `executor`,
    `work` and the jobs must pickle.
    """
    remaining = iter(jobs)
    first_two = list(islice(remaining, 2))
    jobs = chain(first_two, remaining)
    if executor is None and (workers == 1 or len(first_two) < 2):
        yield map(work, jobs)
        return
    pending: deque[Future[Result]] = deque()
    ahead = 2 * workers if executor is None else _JOBS_OUT_ON_A_CLUSTER
    task: tuple[Any, ...] = (work,) if executor is None else (_on_copies, work)

    def results(pool: Executor) -> Iterator[Result]:
        for job in jobs:
            pending.append(pool.submit(*task, job))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    with ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(workers, "gensim-semreg"))
        try:
            # Callers change results in place, and an executor may hand out one result twice.
            yield results(pool) if executor is None else map(deepcopy, results(pool))
        finally:
            for future in pending:
                future.cancel()


def _on_copies[Job, Result](work: Callable[[Job], Result], job: Job) -> Result:
    """Dask unpacks arrays at any address, and kernels need them aligned."""
    return deepcopy(work)(deepcopy(job))


def run_all[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> list[Result]:
    with mapping(work, jobs, workers) as results:
        return list(results)


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS rounds differently on different numbers of threads, and its limit is process-wide."""
    with _BLAS_LIMIT, threadpool_limits(1, "blas"):
        yield
