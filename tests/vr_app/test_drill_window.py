"""The real drill in a real window."""

import contextlib
import signal

import pytest

from haptics.protocol import Stop, Thermal
from input.touch import MENU
from tests.rigs.drill import FIRE, alarm_badge, drill, hall_scenario, health_bar, lit_row, lit_slice
from tests.rigs.gamepad import gamepad
from tests.rigs.patience import wait_for
from tests.rigs.screen import xvfb
from tests.rigs.wire import vest_wire
from vr_app.hud import menu_viewport
from vr_app.menu.picture import Sheet, middle_of
from vr_app.settings import load_settings


@pytest.fixture
def screen(tmp_path):
    with xvfb(tmp_path / "screen", (640, 360)) as running:
        yield running


@contextlib.contextmanager
def in_window(screen, scenario, *arguments, environment=None):
    with drill(scenario, *arguments, environment={"DISPLAY": screen.name, **(environment or {})}) as run:
        run.until_begun()
        run.until(lambda: health_bar(screen.picture()).any(), "the first picture")
        screen.xdotool("windowfocus", "--sync", screen.window("Musterdeck"))
        yield run


def test_standard_and_saved_keys_play_a_drill_in_third_person_with_no_sound_device(screen, tmp_path, data_folder):
    (data_folder / "settings.toml").write_text('view = "Third person"\n[keyboard]\nleft = "J"\n')
    scenario = hall_scenario(tmp_path, heading_deg=-90, response=0, walk=1, alarm="manual")
    no_device = {"ALSOFT_DRIVERS": "wave"}  # which has no file to write
    with in_window(screen, scenario, "--vest", "virtual", environment=no_device) as run:
        assert not alarm_badge(screen.picture()).any()
        screen.xdotool("key", "f")
        run.until(lambda: alarm_badge(screen.picture()).any(), "the alarm")
        screen.xdotool("keydown", "j")
        assert run.status() == 0, run.said
    assert run.said.count("No headset: ") == run.said.count("No sound: there is no sound device.") == 1
    assert (run.summary["display"], run.summary["evacuated"]) == ("window", 1)
    assert run.summary["trainee"]["outcome"] == "evacuated"


def test_a_gamepad_raises_the_alarm_and_walks_the_trainee_out(screen, tmp_path):
    scenario = hall_scenario(tmp_path, response=0, walk=1, alarm="manual")
    arguments = "--display", "window", "--vest", "off"
    with gamepad(tmp_path / "pad") as pad, in_window(screen, scenario, *arguments, environment=pad.environment) as run:
        pad.hold("y")
        pad.push("left", 0, 1)
        assert run.status() == 0, run.said
    assert run.summary["evacuated"] == 1
    assert run.summary["trainee"]["outcome"] == "evacuated"


def test_the_mouse_the_arrows_and_a_gamepad_each_work_the_wheel_and_an_unplugged_pad_chooses_nothing(screen, tmp_path):
    scenario = hall_scenario(tmp_path, alarm="manual")
    arguments = "--display", "window", "--vest", "virtual"
    with gamepad(tmp_path / "pad") as pad, in_window(screen, scenario, *arguments, environment=pad.environment) as run:

        def until_lit(item):
            run.until(lambda: lit_slice(screen.picture()) == item, f"{item} on the wheel")

        screen.xdotool("keydown", "q", "key", "Right")
        until_lit("stop")
        screen.xdotool("mousemove", 320, 180, "mousedown", 3, "keyup", "q", "key", "Right")
        until_lit("go-on")
        screen.xdotool("mousemove_relative", 100, 60)
        until_lit("get-down")
        screen.xdotool("mouseup", 3)
        until_lit(None)
        pad.hold("right_bumper")
        pad.push("right", -0.64, 0.77)
        until_lit("alarm")
        pad.unplug()
        until_lit(None)
        pad.plug_in()
        pad.hold("right_bumper")
        pad.push("right", 0, 1)
        until_lit("stop")
        assert not alarm_badge(screen.picture()).any(), "pulling the plug is not letting go"
        pad.push("right", -0.64, 0.77)
        until_lit("alarm")
        pad.hold("right_bumper", down=False)
        run.until(lambda: alarm_badge(screen.picture()).any(), "the alarm")


def test_a_finger_alone_switches_on_touch_in_the_menu_and_taps_the_trainee_out(screen, tmp_path):
    size = 640, 360
    with in_window(screen, hall_scenario(tmp_path, walk=2), "--display", "window", "--vest", "off") as run:
        left, top, width, height = menu_viewport(*size)

        def page():
            return screen.picture()[top + 10 : top + height - 10, left + 10 : left + width - 10]

        def press(row):
            across, down = middle_of(Sheet("", (), tuple((n, "") for n in range(8)), ("leave",)), row)
            screen.xdotool("mousemove", round(left + across * width), y := round(top + down * height))
            run.until(lambda: (lit := lit_row(screen.picture())) and abs(lit[0] - y) < 5, f"row {row} to light")
            before = page()
            screen.xdotool("click", 1)
            run.until(lambda: (abs(page() - before) > 40).any(), "the page to change")

        screen.xdotool("mousemove", *map(round, MENU.circle(size)[:2]), "click", 1)
        for row in (0, 1, "leave", "leave"):
            press(row)
        run.until(lambda: load_settings().touch and not lit_row(screen.picture()), "the setting to be saved")
        screen.xdotool("mousemove", 320, 230, "click", 1)
        assert run.status() == 0, run.said
    assert run.summary["trainee"]["outcome"] == "evacuated"


def test_pause_minimising_and_the_stop_key_silence_the_vest_and_esc_ends_the_drill(screen, tmp_path):
    scenario = hall_scenario(tmp_path, event=[FIRE])
    with vest_wire() as wire, in_window(screen, scenario, "--display", "window", "--heat", "--vest", wire.spec) as run:
        run.until(wire.is_warm, "heat")
        for key, answer in (("p", wire.is_stopped), ("p", wire.is_warm), ("v", wire.is_stopped), ("r", wire.is_warm)):
            screen.xdotool("key", key)
            run.until(answer, f"the vest's answer to {key}")
        screen.minimise("Musterdeck")
        run.until(wire.is_stopped, "the vest's answer to minimising")
        screen.minimise("Musterdeck", False)
        run.until(wire.is_warm, "heat again")
        screen.xdotool("key", "Escape")
        assert run.status() == 0, run.said
    assert "ended with Esc" in run.said
    assert run.summary["remaining"] == 1
    assert wire.messages[-1] == Stop()


def press_ctrl_c_until_it_is_over(_, process):
    wait_for(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None, "the end")


@pytest.mark.parametrize(
    ("end", "message", "status"),
    [
        (lambda screen, _: screen.close_window("Musterdeck"), "The window was closed.", 0),
        (press_ctrl_c_until_it_is_over, "stopped by Ctrl-C.", 130),
        (lambda _, process: process.terminate(), "stopped by SIGTERM.", 143),
    ],
    ids=["close", "ctrl-c", "sigterm"],
)
def test_a_drill_cut_short_leaves_results_and_a_silent_vest(screen, tmp_path, end, message, status):
    scenario = hall_scenario(tmp_path)
    with vest_wire() as wire, in_window(screen, scenario, "--display", "window", "--heat", "--vest", wire.spec) as run:
        run.until(lambda: wire.of_kind(Thermal), "the vest's first frames")
        end(screen, run.process)
        assert run.status() in (status, 128 - status), run.said  # a last Ctrl-C may meet Python as it exits
    assert message in run.said
    assert "Traceback" not in run.said
    assert run.summary["people"] == run.summary["remaining"] == 1
    assert wire.messages[-1] == Stop()
