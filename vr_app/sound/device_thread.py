"""A thread for a loudspeaker or a microphone, which may be slow to open and may never close."""

import contextlib
import threading
from collections.abc import Callable, Iterator

_PATIENCE = 2.0  # s for a device to close


@contextlib.contextmanager
def device_thread(name: str, run: Callable[[threading.Event], None]) -> Iterator[None]:
    """`run` is given an event, which is set when it should end."""
    over = threading.Event()
    thread = threading.Thread(target=run, args=(over,), name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join(_PATIENCE)
