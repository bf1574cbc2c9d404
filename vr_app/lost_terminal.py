"""A drill must finish its writing though nobody hears of it: its terminal may close, its pipe break or its log fill."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO, cast


@contextlib.contextmanager
def outliving_the_terminal() -> Iterator[None]:
    """What cannot be printed is dropped."""
    out, err = (stream and cast(TextIO, _Expendable(stream)) for stream in (sys.stdout, sys.stderr))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        yield


class _Expendable:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:  # what is left in the buffer must go somewhere too, or Python fails on it at its exit
            os.dup2(nowhere := os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            os.close(nowhere)
        return len(text)
