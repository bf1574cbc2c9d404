"""Runs Musterdeck's own `main` in forks of a process that has loaded it already, which saves seconds each time."""

import contextlib
import multiprocessing
import os
import sys
import tempfile
from multiprocessing import forkserver
from pathlib import Path

import pytest

from tests.rigs.drill import BARE
from tests.rigs.patience import require, wait_for
from tests.support import ROOT

_PATIENCE = 900  # s, as the first command may compile the simulation


class Fork:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def said(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def until(self, condition, what):
        """Waits for something that must happen while the command still runs."""

        def met():
            running, value = self.process.is_alive(), condition()
            assert value or running, f"it ended before {what}:\n{self.said}"
            return value

        return wait_for(met, what, _PATIENCE)

    def status(self):
        self.process.join(_PATIENCE)
        return self.process.exitcode


@contextlib.contextmanager
def musterdeck(arguments, folder, environment=None, terminal=None):
    """`terminal` is the path of one for it to ask its questions on."""
    require()
    forkserver.set_forkserver_preload(["tests.docs.warm"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))  # before Python 3.12.8, the server is not told the path
        forkserver.ensure_running()
    with tempfile.NamedTemporaryFile() as log:
        setting = list(arguments), folder, os.environ | BARE | (environment or {}), log.name, terminal
        process = multiprocessing.get_context("forkserver").Process(target=_main, args=setting)
        process.start()
        try:
            yield Fork(process, Path(log.name))
        finally:
            process.kill()
            process.join()


def _main(arguments, folder, environment, log, terminal):
    from vr_app.cli import main

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in enumerate((terminal or os.devnull, log, terminal or log)):
        os.dup2(os.open(path, os.O_RDWR | os.O_APPEND | os.O_NOCTTY), stream)
    sys.argv, sys.stdin = ["musterdeck", *arguments], os.fdopen(0)
    main()
