"""The readiness line, against Monado and a vest on a pseudo-terminal."""

import os
import subprocess

import pytest

from haptics.protocol import Fault
from tests.haptics.far_end import FarEnd, is_active, needs_pty
from tests.rigs.drill import BARE
from tests.rigs.monado import monado
from tests.rigs.patience import wait_for
from tests.support import ROOT
from vr_app.station.readiness import Readiness, find_vest

LOOK_AT_EACH_LINE = """
import sys
from vr_app.station.readiness import Readiness
readiness = Readiness()
for _ in sys.stdin:
    readiness.look("off")
    readiness.let_go()
    print(*readiness.devices[:2], sep=", ", flush=True)
"""


@pytest.fixture(autouse=True)
def _no_headset(monkeypatch):
    monkeypatch.setenv("XR_RUNTIME_JSON", BARE["XR_RUNTIME_JSON"])


def look(far):
    readiness = Readiness()
    readiness.look(f"serial:{far.port}")
    assert str(readiness.devices[2]) == "Vest: looking", "nobody waits for the vest, which has yet to answer"
    wait_for(lambda: far.read() is not None and readiness.devices[2].ready is not None, "the vest's state")
    readiness.let_go()
    return readiness.devices[2]


@needs_pty
def test_a_named_vest_is_ready_only_if_it_answers_and_is_well_and_it_is_left_still_and_free(tmp_path):
    with FarEnd(tmp_path / "vest") as far:
        well = look(far)
        assert (str(well), well.detail) == ("Vest: ready", f"{far.port}, battery 80%")
        assert not any(map(is_active, far.messages))
        far.report(faults=Fault.TEST)
        far.read()
        assert str(look(far)) == "Vest: faulty"
        assert str(find_vest(f"serial:{far.port}")) == "Vest: no answer"
    unplugged = find_vest(f"serial:{far.port}")
    assert str(unplugged) == "Vest: none"
    assert "Plug the vest in" in unplugged.detail


def test_the_controllers_that_are_switched_on_are_known_before_any_drill():
    with monado() as runtime:
        how = {"cwd": ROOT, "env": os.environ | BARE | runtime.environment, "text": True}
        command, seen = [*runtime.python, "-c", LOOK_AT_EACH_LINE], []
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **how) as process:
            for left, right in (True, True), (False, True), (False, False):
                runtime.headset.set("left", active=left)
                runtime.headset.set("right", active=right)
                print(file=process.stdin, flush=True)
                seen.append(next(line.strip() for line in process.stdout if line.startswith("Headset")))
    assert seen == [f"Headset: ready, Controllers: {state}" for state in ("ready", "right only", "none")]
