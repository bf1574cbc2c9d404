"""A small disk that really fills: a tmpfs that only this test's processes see. And a user whom permissions stop."""

import contextlib
import errno
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.rigs.patience import cannot_run, require


class Disk(NamedTuple):
    path: Path

    def fill(self):
        with (self.path / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(4096))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def free(self):
        (self.path / "filler").unlink()


@contextlib.contextmanager
def small_disk(folder, kilobytes):
    """It lasts as long as the process that holds the namespace, through whose root it is reached."""
    require("unshare", "mount")
    folder.mkdir()
    script = f'mount -t tmpfs -o size={kilobytes}k tmpfs "$0" && echo mounted && read -r _'
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, folder]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, stderr=subprocess.STDOUT, text=True) as holder:
        if (said := holder.stdout.readline()) != "mounted\n":
            cannot_run(f"no private mount can be made: {said}")
        yield Disk(Path(f"/proc/{holder.pid}/root{folder}"))


def ordinary_user():
    """The command prefix that runs a program as the owner of our files, but with none of root's powers."""
    require("unshare")
    prefix = [] if os.geteuid() else ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
    if (tried := subprocess.run([*prefix, "true"], capture_output=True, text=True, check=False)).returncode:
        cannot_run(f"no user namespace can be made: {tried.stderr}")
    return prefix
