"""Ctrl-C and its relatives. Before a drill they raise KeyboardInterrupt; in one they are a request to stop.

- A signal that follows hard on another is the same request: people press twice, and a closing terminal sends two.
- One that comes later raises KeyboardInterrupt after all, as something is stuck, except while results are written.
- KeyboardInterrupt is never raised inside an import or a call from C, which would swallow it, disguise it or crash.
"""

import _thread
import contextlib
import signal
import threading
import time
import traceback
from collections.abc import Iterator
from types import FrameType

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # each platform has some of these
_SHELL_OFFSET = 128  # a program stopped by signal N exits with 128 + N
_SAME_REQUEST = 5.0  # s
_FRAGILE = ("importlib._bootstrap", "llvmlite", "numba.core.serialize")  # modules, by how their names begin
_RETRY = 0.02  # s


class Interrupts:
    def __init__(self) -> None:
        self._received: signal.Signals | None = None
        self._heeded_at: float | None = None
        self._deferring = self._held = False

    def defer(self) -> None:
        """From now on the program looks at `received`."""
        self._deferring = True

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """No number of signals breaks into this."""
        self._held = True
        try:
            yield
        finally:
            self._held = False

    def received(self) -> bool:
        return self._received is not None

    @property
    def message(self) -> str:
        name = "Ctrl-C" if self._received in (None, signal.SIGINT) else signal.Signals(self._received or 0).name
        return f"The drill was stopped by {name}."

    @property
    def status(self) -> int:
        return _SHELL_OFFSET + (self._received or signal.SIGINT)

    def handle(self, number: int, frame: FrameType | None) -> None:
        self._received, now = self._received or signal.Signals(number), time.monotonic()
        if self._heeded_at is not None and now < self._heeded_at + _SAME_REQUEST:
            return
        if self._held or (self._deferring and self._heeded_at is None):
            self._heeded_at = now
        elif _is_fragile(frame):
            threading.Timer(_RETRY, _thread.interrupt_main, [number]).start()
        else:
            self._heeded_at = now
            raise KeyboardInterrupt


@contextlib.contextmanager
def catch_interrupts(*, in_background: bool = True) -> Iterator[Interrupts]:
    """A signal that was set to be ignored, as by nohup, stays ignored.

    A script's background job ignores SIGINT too, but `in_background` catches that all the same, to silence a vest.
    """
    interrupts = Interrupts()
    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    earlier = {
        number: signal.signal(number, interrupts.handle)
        for number in numbers
        if (in_background and number == signal.SIGINT) or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield interrupts
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _is_fragile(frame: FrameType | None) -> bool:
    callers = traceback.walk_stack(frame) if frame else ()
    return any(
        caller.f_code.co_name == "__del__" or caller.f_globals.get("__name__", "").startswith(_FRAGILE)
        for caller, _ in callers
    )
