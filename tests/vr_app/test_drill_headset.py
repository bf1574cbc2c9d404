"""The real drill on the real Monado runtime."""

import contextlib
import os
import re
import subprocess

import numpy as np
import pytest

from haptics.protocol import Stop
from tests.rigs.drill import FIRE, alarm_badge, drill, hall_scenario, health_bar, lit_row, lit_slice
from tests.rigs.gamepad import gamepad
from tests.rigs.monado import monado
from tests.rigs.station import station
from tests.rigs.wire import vest_wire
from tests.sim.behaviour.trials import only
from tests.support import ROOT
from training.records.model import Person
from training.records.store import open_store
from vr_app.settings import load_settings

VALIDATION = {"XR_ENABLE_API_LAYERS": "XR_APILAYER_LUNARG_core_validation", "XR_CORE_VALIDATION_EXPORT_TYPE": "text"}
# Another application, which binds by EGL as on Wayland. Told to on its input, it asks the runtime to end its session.
# Its last call is wrong on purpose.
OTHER_APPLICATION = """
import select, sys
import glfw, xr
from vr_app.display import ClosedError
from vr_app.headset.runtime import connect, graphics_binding
from vr_app.headset.session import open_session
from vr_app.window import open_window

glfw.init()
glfw.window_hint(glfw.CONTEXT_CREATION_API, glfw.EGL_CONTEXT_API)
with open_window("Other") as window, connect() as runtime:
    binding = graphics_binding(runtime, window)
    with open_session(runtime, binding) as session:
        try:
            while True:
                session.begin_frame()
                session.end_frame([])
                if session.focused and select.select([sys.stdin], [], [], 0)[0]:
                    xr.request_exit_session(session.handle)
        except ClosedError as closed:
            print(type(binding).__name__, closed, flush=True)
        xr.create_reference_space(session.handle, xr.ReferenceSpaceCreateInfo(type=xr.StructureType.FRAME_END_INFO))
"""


@pytest.fixture
def runtime():
    with monado() as running:
        yield running


@contextlib.contextmanager
def in_headset(runtime, scenario, *arguments, environment=None, program=()):
    environment = runtime.environment | VALIDATION | (environment or {})
    with drill(scenario, *arguments, environment=environment, python=[*runtime.python, *program]) as run:
        run.until_begun()
        yield run


def eyes_with_gauges(runtime):
    eyes = np.split(runtime.compositor.picture(), 2, axis=1)
    return eyes if all(health_bar(eye).sum() > 50 for eye in eyes) else None


def middle(pixels):
    """Row and column."""
    return np.argwhere(pixels).mean(axis=0)


def test_scripted_controllers_walk_the_trainee_out_with_no_validation_error(runtime, tmp_path):
    runtime.headset.set("left", position=(0.0, 1.4, -0.45))
    with in_headset(runtime, hall_scenario(tmp_path, heading_deg=30, response=0), "--vest", "virtual") as run:
        left, right = run.until(lambda: eyes_with_gauges(runtime), "the wrist's gauges in both eyes")
        (left_row, left_column), (right_row, right_column) = middle(health_bar(left)), middle(health_bar(right))
        assert left_column - right_column > 20, "something this near lies further right in the left eye"
        assert left_row == pytest.approx(right_row, abs=2)
        assert left_row > len(left) / 2, "the wrist is below the eyes"
        for eye in (left, right):
            assert len(np.unique(eye[~health_bar(eye)] // 8, axis=0)) > 20, "the room is drawn"
        run.until(lambda: health_bar(runtime.monitor.picture()).any(), "the mirror")

        runtime.headset.set("head", position=(0.0, 1.3, 0.0))
        run.until(lambda: (e := eyes_with_gauges(runtime)) and middle(health_bar(e[0]))[0] < len(left) / 2, "ducking")

        runtime.headset.set("right", stick=(1, 0))
        runtime.headset.set("left", stick=(0, 1))
        assert run.status() == 0, run.said
    assert "Core Validation Layer is initialized" in run.said
    assert "VALID_ERROR" not in run.said
    assert "VALID_WARNING" not in run.said
    assert run.summary["display"] == "headset"
    assert run.summary["frames"] > 3
    assert run.summary["trainee"]["outcome"] == "evacuated"


def test_a_scripted_hand_signals_an_evacuation_and_the_stick_raises_the_alarm(runtime, tmp_path):
    def lit(item):
        return all(lit_slice(eye) == item for eye in np.split(runtime.compositor.picture(), 2, axis=1))

    runtime.headset.set("right", position=(0.2, 1.2, -0.3))
    tuning = only(order_evacuate={"far_chance": 1, "compliance_chance": 1})
    scenario = hall_scenario(tmp_path, response=1000, walk=1, alarm="manual", behaviour="full", tuning=tuning)
    with in_headset(runtime, scenario, "--vest", "off") as run:
        run.until(lambda: eyes_with_gauges(runtime), "the first picture")
        runtime.headset.set("right", squeeze=(1, 1), position=(0.2, 2.0, -0.1))
        run.until(lambda: lit("evacuate"), "the gesture on the wheel")
        runtime.headset.set("right", squeeze=(0, 0), position=(0.2, 2.0, -0.1))
        run.until(lambda: lit(None), "the wheel to close")
        runtime.headset.set("right", squeeze=(1, 1), stick=(-0.64, 0.77))
        run.until(lambda: lit("alarm"), "the alarm on the wheel")
        runtime.headset.set("right", active=False)
        run.until(lambda: lit(None), "the lost controller's wheel to close")
        runtime.headset.set("right", active=True)
        run.until(lambda: lit("alarm"), "the wheel again")
        assert not alarm_badge(runtime.monitor.picture()).any(), "losing the controller is not letting go"
        runtime.headset.set("right", squeeze=(0, 0), stick=(0, 0))
        run.until(lambda: alarm_badge(runtime.monitor.picture()).any(), "the alarm")
        runtime.headset.set("left", stick=(0, 1))
        assert run.status() == 0, run.said
    assert run.summary["evacuated"] == 1, "only the order could move them within the time limit"
    assert "VALID_ERROR" not in run.said
    assert "VALID_WARNING" not in run.said


def test_a_left_hander_points_at_the_menu_and_then_teleports_out(runtime, tmp_path, data_folder):
    def eye():
        return np.split(runtime.compositor.picture(), 2, axis=1)[0]

    def ring():
        red, green, blue = eye()[380:, 160:340].T  # the floor within four metres
        return ((blue > red + 40) & (green > red + 25) & (blue > 150)).sum() > 60

    def point(height, **buttons):
        runtime.headset.set("left", position=(-0.1, height, -0.3), orientation=(0, 0, 0, 1), **buttons)

    def pull_trigger(until, what):
        runtime.headset.set("left", trigger=1)
        run.until(until, what)
        runtime.headset.set("left", trigger=0)

    (data_folder / "settings.toml").write_text('hand = "left"\nmovement = "teleport"\n')
    runtime.headset.set("head", position=(0.0, 1.6, 0.0))
    runtime.headset.set("right", position=(0.0, 1.4, -0.45))
    with in_headset(runtime, hall_scenario(tmp_path), "--no-mirror", "--vest", "off") as run:
        run.until(lambda: eyes_with_gauges(runtime), "the gauges on the right wrist")
        runtime.headset.set("right", b=True)
        point(1.745)
        first = run.until(lambda: lit_row(eye()), "Comfort to light")
        before = eye()
        pull_trigger(lambda: (abs(eye() - before) > 60).any(axis=-1).mean() > 0.003, "the page of comfort")
        point(1.685)
        run.until(lambda: (lit := lit_row(eye())) and lit[0] > first[0] + 5, "the next row to light")
        pull_trigger(lambda: load_settings().vignette == 0.9, "the vignette to be saved")
        runtime.headset.set("right", b=False)
        point(1.4)
        run.until(lambda: (lit := lit_row(eye())) and lit[0] > first[0] + 40, "a low row to light")
        runtime.headset.set("right", b=True)
        run.until(lambda: eyes_with_gauges(runtime), "the menu to close")
        runtime.headset.set("right", position=(0.4, 1.0, 0.0))
        assert not ring()
        runtime.headset.set("left", position=(-0.3, 1.0, 0.0), orientation=(-0.259, -0.08, 0, 0.963), stick=(0, 1))
        run.until(ring, "the teleport's ring on the floor")
        runtime.headset.set("left", position=(-0.25, 1.6, 0.0), orientation=(0, 0, 0, 1))
        run.until(lambda: not ring(), "the ring to go to the exit")
        runtime.headset.set("left", stick=(0, 0))
        assert run.status() == 0, run.said
    assert run.summary["trainee"]["outcome"] == "evacuated"
    assert "VALID_ERROR" not in run.said
    assert "VALID_WARNING" not in run.said


def test_the_drill_waits_while_another_application_has_the_headset_and_a_gamepad_works_in_it(runtime, tmp_path):
    scenario = hall_scenario(tmp_path, walk=1, event=[FIRE | {"at": 0, "position": [4.5, 4.6]}])
    with (
        vest_wire() as wire,
        gamepad(tmp_path / "pad") as pad,
        in_headset(runtime, scenario, "--no-mirror", "--heat", "--vest", wire.spec, environment=pad.environment) as run,
    ):
        run.until(wire.is_warm, "heat on the vest")
        command, environment = [*runtime.python, "-c", OTHER_APPLICATION], os.environ | runtime.environment | VALIDATION
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=ROOT, env=environment, text=True, **pipes) as other:
            run.until(lambda: wire.is_stopped() or other.poll() is not None, "the vest to be muted")
            said, _ = other.communicate(timeout=120)
        proper, _, wrong = said.partition("GraphicsBindingEGLMNDX The drill was ended from the headset.")
        assert "VALID_ERROR" not in proper
        assert "VALID_ERROR" in wrong, "the session ended in order, and the layer does report errors"
        run.until(wire.is_warm, "heat again")
        pad.push("left", 0, 1)
        assert run.status() == 0, run.said
    assert "VALID_ERROR" not in run.said
    assert run.summary["trainee"]["outcome"] == "evacuated"


def test_with_no_vest_the_controllers_vibrate_until_their_stop_button_is_pressed(runtime, tmp_path):
    # The runtime's simulated controllers have no motors, so the calls that reach it are read from the API dump layer.
    layers = f"{VALIDATION['XR_ENABLE_API_LAYERS']}:XR_APILAYER_LUNARG_api_dump"
    dump = tmp_path / "calls.txt"
    environment = {
        "XR_ENABLE_API_LAYERS": layers,
        "XR_API_DUMP_EXPORT_TYPE": "text",
        "XR_API_DUMP_FILE_NAME": str(dump),
    }

    def calls(name):
        return [call for call in dump.read_text().split("XrResult ") if call.startswith(name)]

    scenario = hall_scenario(tmp_path, event=[FIRE | {"at": 0, "position": [1.0, 4.6]}], alarm="manual")
    with in_headset(runtime, scenario, "--no-mirror", "--vest", "off", "--cap", 0.5, environment=environment) as run:
        run.until(lambda: len(calls("xrApplyHapticFeedback")) > 5, "vibration")
        assert not calls("xrStopHapticFeedback")
        runtime.headset.set("left", a=True)
        run.until(lambda: calls("xrStopHapticFeedback"), "the stop")
        pulses, frames = calls("xrApplyHapticFeedback"), len(calls("xrEndFrame"))
        run.until(lambda: len(calls("xrEndFrame")) > frames + 5, "more frames")
        assert calls("xrApplyHapticFeedback") == pulses
    assert 0.1 < max(float(re.search(r"amplitude = (\S+)", pulse)[1]) for pulse in pulses) <= 0.5
    assert "VALID_ERROR" not in run.said


def test_a_sleeping_headset_silences_the_vest_and_a_killed_runtime_ends_the_drill_with_results(runtime, tmp_path):
    scenario, sleepy = hall_scenario(tmp_path, event=[FIRE | {"at": 0}]), ("-m", "tests.rigs.sleepy", tmp_path)
    with (
        vest_wire() as wire,
        in_headset(runtime, scenario, "--no-mirror", "--heat", "--vest", wire.spec, program=sleepy) as run,
    ):
        run.until(wire.is_warm, "heat on the vest")
        assert not runtime.monitor.window("Musterdeck")
        for sleep in ("absent", "dark", "stopped"):
            (tmp_path / sleep).touch()
            run.until(wire.is_stopped, f"silence while {sleep}")
            (tmp_path / sleep).unlink()
            run.until(wire.is_warm, f"heat after being {sleep}")
        runtime.service.kill()
        assert run.status() == 1, run.said
    assert "The headset was lost: its OpenXR runtime stopped." in run.said
    assert "Traceback" not in run.said
    assert (run.summary["display"], run.summary["remaining"]) == ("headset", 1)
    assert wire.messages[-1] == Stop()


def test_the_station_starts_pauses_ends_and_files_a_drill_in_the_headset(runtime, tmp_path):
    with open_store() as store:
        store.people.add(Person("007", "Trainee One"))
    arguments = "station", hall_scenario(tmp_path), "--start", "headset", "--vest", "off", "--trainee", "007"
    environment = runtime.environment | VALIDATION
    with station(runtime.monitor, tmp_path, *arguments, environment=environment, python=runtime.python) as instructor:
        instructor.until(lambda: health_bar(runtime.monitor.picture()).any(), "the trainee's view", 600)
        instructor.click("Follow")
        instructor.until(lambda: not health_bar(runtime.monitor.picture()).any(), "the view from behind")
        instructor.click("Pause")
        instructor.sees("Resume")
        instructor.click("End")
        assert "Filed for Trainee One" in instructor.sees("The drill is over")
    assert "The drill was ended at the station." in instructor.said
    assert "VALID_ERROR" not in instructor.said
