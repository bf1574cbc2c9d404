"""Runs each probe in a process of its own, so that a driver that crashes or hangs costs only its own finding."""

import contextlib
import faulthandler
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterable

from vr_app.doctor.probes import PROBES, Finding, State

_MARK = b"finding: "  # drivers print too
_GRACE = 5.0  # s that a probe outlives its limit, if the doctor itself was killed


def examine(name: str, seconds: float) -> Finding:
    command = [sys.executable, "-P", "-m", __name__, name, str(seconds)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        probe = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError as error:
        return Finding(State.FAULT, f"the check could not be started ({error})")
    answers: queue.SimpleQueue[Finding | None] = queue.SimpleQueue()
    # A runtime that the probe starts may hold the pipe open for ever, so nothing waits for this thread.
    threading.Thread(target=lambda: answers.put(_read(probe.stdout or ())), daemon=True).start()
    try:
        return answers.get(timeout=seconds) or Finding(State.FAULT, "its driver crashed", PROBES[name].mend)
    except queue.Empty:
        return Finding(State.FAULT, f"its driver gave no answer in {seconds:g} s", PROBES[name].mend)
    finally:
        probe.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):  # one that is stuck in the kernel cannot be killed
            probe.wait(1)


def _read(lines: Iterable[bytes]) -> Finding | None:
    for line in lines:
        if line.startswith(_MARK):
            state, detail, mend = json.loads(line.removeprefix(_MARK))
            return Finding(State(state), detail, mend)
    return None


def _answer(name: str, seconds: float) -> None:
    faulthandler.dump_traceback_later(seconds + _GRACE, exit=True)
    try:
        finding = PROBES[name].ask()
    except Exception as error:  # a library that loads a broken driver fails in a way of its own
        finding = Finding(State.FAULT, f"{type(error).__name__}: {error}", PROBES[name].mend)
    print(f"\n{_MARK.decode()}{json.dumps(finding)}", flush=True)


if __name__ == "__main__":
    _answer(sys.argv[1], float(sys.argv[2]))
