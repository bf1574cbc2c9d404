"""The real `host` and `join` commands, as processes on loopback."""

import contextlib
import itertools
import os
import subprocess
import sys

from tests.rigs.drill import BARE, Drill
from tests.support import ROOT


class Party(Drill):
    def hears(self, words):
        self.until(lambda: words in self.said, f'"{words}"', timeout=600)

    def invitation(self, role="trainee"):
        self.until((self.out / "invitation.txt").exists, "the invitations", timeout=600)
        return self.out / ("invitation.txt" if role == "trainee" else f"{role}-invitation.txt")


@contextlib.contextmanager
def parties(folder, python=(sys.executable,)):
    """Gives a function that starts a command, with no display unless it is told otherwise. None outlives the block."""
    numbers, processes = itertools.count(1), []

    def start(command, subject, *arguments, environment=None):
        out = folder / f"{command}-{next(numbers)}"
        words = [*python, "-m", "vr_app", command, subject, "--display", "none", "--out", out, *arguments]
        with (log := out.with_suffix(".log")).open("w") as output:
            settings = os.environ | BARE | (environment or {})
            processes.append(
                subprocess.Popen(list(map(str, words)), cwd=ROOT, env=settings, stdout=output, stderr=output)
            )
        return Party(processes[-1], log, out)

    try:
        yield start
    finally:
        for process in processes:
            process.kill()
            process.wait()
