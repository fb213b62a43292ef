"""Jobs for a user's executor, whose workers get the weights once and not with every job.

A job names a temporary file, which a worker on this machine maps. A worker that cannot see the
file says so, and the job is then sent again with the weights. Either way the worker keeps them.
"""

import os
import platform
import secrets
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .._util.archive import Archive, read_archive, write_archive
from .._util.arrays import Ids
from .._util.parallel import mapping
from .settings import Settings
from .weights import Weights

_KIND = "weights for workers"
_MOST_KEPT = 2  # models in a worker
_MOST_SENDINGS = 4  # for the sake of one worker
_MOST_ATTEMPTS = 16  # at a job without the weights
_kept: dict[Path, Weights] = {}


class _Outcome(NamedTuple):
    worker: tuple[str, int]
    result: Any
    undone: Ids | None  # the job, if the worker lacks the weights


@dataclass(frozen=True)
class _Errand:
    work: Callable[[Weights, Ids], Any]
    path: Path
    settings: Settings
    weights: Weights | None = None
    attempt: int = 0  # or Dask would answer a repeated job with its first result

    def __call__(self, ids: Ids) -> _Outcome:
        worker = platform.node(), os.getpid()
        weights = _kept.get(self.path) or self.weights or self._mapped()
        if weights is None:
            return _Outcome(worker, None, ids)
        _kept[self.path] = weights
        for old in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(old, None)
        return _Outcome(worker, self.work(weights, ids), None)

    def _mapped(self) -> Weights | None:
        with suppress(OSError), read_archive(self.path, _KIND, 1, "r") as archive:
            return Weights.from_archive(archive, "", archive.fact("ids", int), self.settings)
        return None


@contextmanager
def mapping_with_weights[Result](
    work: Callable[[Weights, Ids], Result],
    jobs: Iterable[Ids],
    weights: Weights,
    settings: Settings,
    executor: Executor | None,
) -> Iterator[Iterator[Result]]:
    """`mapping` of work(weights, job)."""
    if executor is None:
        with mapping(partial(work, weights), jobs, settings.workers) as results:
            yield results
        return
    with tempfile.TemporaryDirectory(prefix="gensim-semreg-", ignore_cleanup_errors=True) as folder:
        errand = _Errand(work, Path(folder, secrets.token_hex(16)), settings)
        arrays = weights.to_arrays("", weights.is_slim)
        write_archive(errand.path, _KIND, Archive(1, {"ids": len(weights.bias)}, arrays))
        sendings = Counter[tuple[str, int]]()  # that each worker has asked for

        def done(outcome: _Outcome) -> Result:
            """An executor cannot address a worker, so the weights may reach one that has them."""
            attempt = 0
            while outcome.undone is not None:
                attempt += 1
                sendings[outcome.worker] += 1
                sends = sendings[outcome.worker] <= _MOST_SENDINGS or attempt > _MOST_ATTEMPTS
                again = replace(errand, weights=weights if sends else None, attempt=attempt)
                with mapping(again, [outcome.undone], 1, executor) as retried:
                    outcome = next(retried)
            sendings[outcome.worker] = _MOST_SENDINGS
            return outcome.result

        try:
            with mapping(errand, jobs, settings.workers, executor) as outcomes:
                yield map(done, outcomes)
        finally:
            _kept.pop(errand.path, None)  # the workers may be threads of this process
