"""Slow work around a drill, done on a thread of its own where a window must go on answering meanwhile."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar, runtime_checkable

Made = TypeVar("Made")

_BEAT = 0.1  # s between pictures; more of them would take the work's time


class Progress:
    """What the work tells whoever waits, and hears from them."""

    def __init__(self, doing: str = "") -> None:
        self.doing = doing
        self.share: float | None = None  # None while it is unknown
        self.way_out = ""  # the label of a button that interrupts the work, if it may be
        self.interrupted = False  # by that button, or by a signal, which only the main thread gets
        self.closed = False  # the window; work that would lose something goes on all the same

    def begin(self, doing: str) -> None:
        self.doing, self.share = doing, None


@runtime_checkable
class Waiter(Protocol):
    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        """Gives what the work gives, or raises what it raises. The work must not draw."""


class Unseen:
    """Where there is no window to keep alive."""

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        return work(Progress())


def attend(work: Callable[[Progress], Made], show: Callable[[Progress], None]) -> Made:
    """Calls `show` again and again until the work is over. Even if that fails, the work is waited for."""
    progress, outcome = Progress(), Future[Made]()

    def run() -> None:
        try:
            outcome.set_result(work(progress))
        except BaseException as error:
            outcome.set_exception(error)

    over = threading.Event()
    outcome.add_done_callback(lambda _: over.set())
    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="work", daemon=True).start()
    try:
        while not over.wait(_BEAT):
            show(progress)
    except KeyboardInterrupt:
        progress.interrupted = True
        raise
    finally:
        over.wait()
    return outcome.result()
