"""A film in the making, in a process of its own: it needs its own OpenGL context, and must not hold up a window."""

import contextlib
import multiprocessing
import signal
from concurrent.futures import CancelledError
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from files.cache import caching
from files.errors import InputError
from files.home import cache_folder
from training.recording import open_recording
from vr_app.replay.film import Cut, export_film
from vr_app.waiting import Progress

_BEAT = 0.1  # s


class Export:
    def __init__(self, folder: Path, cut: Cut, path: Path) -> None:
        """`folder` is the drill's."""
        context = multiprocessing.get_context("spawn")
        self._share, self._unwanted = context.RawValue("d", 0.0), context.RawValue("b", False)
        self._answers, answering = context.Pipe(duplex=False)
        self._outcome = ""
        self._process = context.Process(target=_film, args=(folder, cut, path, self._share, self._unwanted, answering))
        self._process.start()
        answering.close()

    @property
    def share(self) -> float:
        return float(self._share.value)

    def outcome(self, patience: float = 0.0) -> str:
        """In words, or empty while the film is still being made."""
        try:
            if not self._outcome and self._answers.poll(patience):
                self._outcome = self._answers.recv()
        except (EOFError, BrokenPipeError):  # on Windows, it is `poll` that finds the other end gone
            self._outcome = "The film was not made: its process was stopped."
        return self._outcome

    def give_up(self) -> None:
        """It stops at its next picture, and leaves no file."""
        self._unwanted.value = True

    def finish(self, progress: Progress) -> str:
        """Waits for the outcome."""
        progress.doing, progress.way_out = "Finishing the film", "Give up the film"
        while not self.outcome(_BEAT):
            progress.share = self.share
            if progress.interrupted:
                self.give_up()
        return self.outcome()


def _film(folder: Path, cut: Cut, path: Path, share: Any, unwanted: Any, answering: Connection) -> None:
    def report(done: float) -> None:
        share.value = done
        if unwanted.value:
            raise CancelledError

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the station gets Ctrl-C too, and gives the film up
    try:
        with caching(cache_folder()):
            export_film(open_recording(folder), cut, path, report)
        outcome = f"The film is in {path}."
    except CancelledError:
        outcome = "The film was given up."
    except InputError as error:
        outcome = f"The film was not made. {error}"
    except Exception as fault:
        outcome = f"A fault in Musterdeck stopped the film: {fault!r}."
    with contextlib.suppress(OSError):  # the station may be gone
        answering.send(outcome)
