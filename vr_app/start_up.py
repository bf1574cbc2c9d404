"""Tells whoever waits how far the compiling of a first run has come."""

import contextlib
import gc
import sys
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import event
from numba.extending import is_jitted

from vr_app.cli.terminal import progress_bar, tell

_FEW = 4  # kernels, which compile too soon to be worth a bar


@contextlib.contextmanager
def showing_compilation(also: Callable[[float], None] = lambda _: None) -> Iterator[None]:
    """Shows nothing when every kernel comes from the cache. `also` is told each share that the terminal is."""
    with progress_bar("Compiling") as progress:

        def report(share: float) -> None:
            progress(share)
            also(share)

        counter = _Counter(report)
        with event.install_listener("numba:compile", counter):
            yield
        if counter.shown:
            progress(1.0)


@contextlib.contextmanager
def making_what_lasts() -> Iterator[None]:
    """No garbage is looked for meanwhile, nor afterwards among what was made, which would take a collection 0.1 s."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class _Counter(event.Listener):  # type: ignore[misc]
    def __init__(self, progress: Callable[[float], None]) -> None:
        self.shown = False
        self._progress = progress
        self._compiled: set[Any] = set()
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("sim.")]
        self._kernels = {value.py_func for module in modules for value in vars(module).values() if is_jitted(value)}

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, compilation: Any) -> None:
        self._compiled |= {compilation.data["dispatcher"].py_func} & self._kernels
        if len(self._compiled) > _FEW:
            if not self.shown:
                tell("The first run compiles the simulation, which takes a minute or two. It is kept for later runs.")
                self.shown = True
            self._progress(min(len(self._compiled) / len(self._kernels), 0.99))
