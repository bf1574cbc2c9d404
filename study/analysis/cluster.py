"""Shares runs among the workers of a Dask cluster.

A task holds only bytes and functions of the standard library, and looks ours up by name on the worker. So the scheduler
needs no Musterdeck, and a worker that has none, or another, can say so.
"""

import functools
import logging
import operator
import pkgutil
import queue
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

import msgspec

from files.errors import InputError
from study.analysis.job import Job, UnpackedJob, engine
from study.analysis.run import Run

_CONNECT_SECONDS = 10
_PATIENCE = 5  # s without a result, after which we look whether any worker is left

_one_at_a_time = threading.Lock()  # worlds in one process share caches that are not made for threads
_unpacked: dict[str, UnpackedJob] = {}


class Cluster:
    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                '--scheduler needs Dask. Install it with: python -m pip install "dask[distributed]>=2025.1"'
            ) from error
        self._dask: Any = distributed
        self._address, self._tell = address, tell
        self._sent: dict[str, Any] = {}  # each job's future, by its digest
        self._waiting = False
        for log in ("distributed", "distributed.client"):  # they give tracebacks of what we report in words
            logging.getLogger(log).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")  # data that is scattered instead dies with its worker
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"--scheduler {address}: no Dask scheduler answers there ({error}). "
                "Start one with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
            ) from error
        if any(threads > 1 for threads in self._client.nthreads().values()):
            tell("A worker makes one run at a time. To use all its cores, start it with --nworkers N --nthreads 1.")

    def runs(self, job: Job, seeds: Sequence[int]) -> Iterator[Run]:
        try:
            if not self._sent:  # alone, so that workers on one computer do not all compile the kernels
                yield from self._share_out(job, seeds[:1])
                seeds = seeds[1:]
            yield from self._share_out(job, seeds)
        except (ImportError, AttributeError) as error:
            raise InputError(
                f"--scheduler {self._address}: a worker lacks this Musterdeck ({error}). Install it on every worker."
            ) from error
        except self._dask.KilledWorker as error:
            raise InputError(
                f"--scheduler {self._address}: one run ended several workers, perhaps for want of memory. "
                "The runs so far are kept: raise the workers' --memory-limit, and give the same command again."
            ) from error
        except (OSError, CancelledError, self._dask.client.ClosedClientError) as error:
            raise InputError(
                f"--scheduler {self._address}: the cluster was lost. "
                "The runs so far are kept: start it again, and give the same command."
            ) from error

    def close(self) -> None:
        self._client.close()

    def _share_out(self, job: Job, seeds: Sequence[int]) -> Iterator[Run]:
        submit = functools.partial(self._client.submit, pure=False)
        if job.digest not in self._sent:
            self._sent[job.digest] = submit(bytes, msgspec.msgpack.encode(job))
        work = submit(pkgutil.resolve_name, f"{__name__}:{run_on_worker.__name__}")
        futures = [submit(operator.call, work, engine(), job.digest, self._sent[job.digest], seed) for seed in seeds]
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        for _ in futures:
            yield msgspec.json.decode(self._next_of(finished).result(), type=Run)

    def _next_of(self, finished: queue.SimpleQueue[Any]) -> Any:
        while True:
            try:
                return finished.get(timeout=_PATIENCE)
            except queue.Empty:
                self._look_for_workers()

    def _look_for_workers(self) -> None:
        was_waiting, self._waiting = self._waiting, not self._client.nthreads()
        if self._waiting and not was_waiting:
            self._tell(f"Waiting for a worker. Start one with: dask worker {self._address} --nthreads 1")


def run_on_worker(wanted_engine: str, digest: str, job: bytes, seed: int) -> bytes:
    """Clients of other versions call this too, to be refused: keep its name and arguments."""
    if wanted_engine != engine():
        raise InputError(
            f"a worker of the cluster has another version ({engine()}) than this computer ({wanted_engine}), "
            "and could give other results. Install the same on every worker, and restart them."
        )
    with _one_at_a_time:
        if digest not in _unpacked:
            _unpacked[digest] = msgspec.msgpack.decode(job, type=Job).unpack(Path(_scratch().name))
        return msgspec.json.encode(_unpacked[digest].run(seed))


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """Within the worker's own folder, which Dask clears even after a worker that was killed."""
    import distributed

    return tempfile.TemporaryDirectory(dir=distributed.get_worker().local_directory, ignore_cleanup_errors=True)
