"""Shares runs among this computer's cores."""

import contextlib
import multiprocessing
import os
import queue
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from files.errors import InputError
from study.analysis.job import Job, UnpackedJob
from study.analysis.run import Run

_MOST_ON_WINDOWS = 61  # processes in one pool
_LONGEST_WAIT = 0.25  # s; Windows heeds Ctrl-C only between waits


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Cores:
    """A process for each worker, started when first needed. A single worker is this process itself."""

    def __init__(self, workers: int | None = None) -> None:
        self._workers = workers or usable_cores()
        if sys.platform == "win32":
            self._workers = min(self._workers, _MOST_ON_WINDOWS)
        self._scratch = tempfile.TemporaryDirectory(prefix="musterdeck-", ignore_cleanup_errors=True)
        self._unpacked: dict[str, UnpackedJob] = {}
        self._pool: ProcessPoolExecutor | None = None
        self._others = set(multiprocessing.active_children())

    def runs(self, job: Job, seeds: Sequence[int]) -> Iterator[Run]:
        alone = self._workers == 1 or len(seeds) == 1
        if job.digest not in self._unpacked:
            self._unpacked[job.digest] = job.unpack(Path(self._scratch.name))
            if not alone:
                self._unpacked[job.digest].prepare(seeds[0])
        run = self._unpacked[job.digest].run
        if alone:
            yield from map(run, seeds)
            return
        if self._pool is None:  # spawned, as a fork would copy the locks of the progress bar's thread
            self._pool = ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), _serve_parent)
        try:
            with _interrupts_held():
                futures = [self._pool.submit(run, seed) for seed in seeds]
            for future in _as_they_end(futures):
                yield future.result()
        except BrokenProcessPool as error:
            raise InputError(
                "a worker was ended, perhaps for want of memory. The runs so far are kept: "
                "give the same command again, with fewer --workers."
            ) from error

    def close(self) -> None:
        if self._pool:
            for process in set(multiprocessing.active_children()) - self._others:
                process.terminate()
            self._pool.shutdown()
        self._scratch.cleanup()


def _as_they_end(futures: Sequence[Future[Run]]) -> Iterator[Future[Run]]:
    ended: queue.SimpleQueue[Future[Run]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with contextlib.suppress(queue.Empty):
            yield ended.get(timeout=_LONGEST_WAIT)
            left -= 1


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started within inherits this, so Ctrl-C cannot make it print a traceback while it is importing."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive one that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
