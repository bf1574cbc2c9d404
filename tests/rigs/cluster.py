"""A real Dask scheduler and workers on loopback, started by their own commands."""

import contextlib
import json
import os
import subprocess
import sys

from tests.rigs.patience import wait_for
from tests.support import ROOT


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        folder.mkdir()

    def start_scheduler(self):
        file = self._folder / "scheduler.json"
        options = "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
        self.scheduler = self._start("scheduler", *options)
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"), "the scheduler")
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, source=ROOT):
        """It has no nanny, so it stays dead when it is killed."""
        options = "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"
        return self._start("worker", self.address, *options, "--local-directory", self._folder, source=source)

    def _start(self, role, *options, source=ROOT):
        command = [sys.executable, "-m", "dask", role, "--host", "127.0.0.1", "--no-dashboard", *options]
        environment = {**os.environ, "PYTHONPATH": str(source)}
        process = subprocess.Popen(command, cwd=self._folder, env=environment)
        self.callback(process.wait)
        self.callback(process.kill)
        return process
