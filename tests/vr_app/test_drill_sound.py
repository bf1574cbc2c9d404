"""The real drill's sound: played live into a WAV file by OpenAL's own writer."""

import time

import pytest

from tests.rigs.drill import FIRE, drill, hall_scenario
from tests.rigs.ears import blasts, decibels, so_far, writing_sound
from tests.rigs.screen import xvfb
from vr_app.sound.synthesis import RATE, band

BYTES_A_SECOND = 48_000 * 8
FIRE_TO_THE_RIGHT = FIRE | {"at": 0, "position": [1.0, 0.8], "peak_kw": 15}


@pytest.fixture
def screen(tmp_path):
    with xvfb(tmp_path / "screen", (320, 180)) as running:
        yield running


def alarm_up_to_its_long_blast(heard):
    found = blasts(band(heard[:, 0], 780, 820, 8)[:, None], RATE)
    return found if max(found) > 4 else None


def crackle_to_the_right(heard):
    left, right = (decibels(ear, 5000, 9000, RATE) for ear in heard.T)
    return right - left


def test_a_live_drill_sounds_the_general_alarm_and_a_fire_from_its_own_side_except_in_a_pause(screen, tmp_path):
    wav, environment = writing_sound(screen, tmp_path)

    def grows():
        before = wav.stat().st_size
        time.sleep(0.5)
        return wav.stat().st_size > before

    scenario = hall_scenario(tmp_path, alarm=0, at=(5, 5), event=[FIRE_TO_THE_RIGHT])
    with drill(scenario, "--display", "window", "--vest", "off", environment=environment) as run:
        run.until_begun()
        run.until(lambda: wav.exists() and wav.stat().st_size > 16 * BYTES_A_SECOND, "16 s of sound")
        found = run.until(lambda: alarm_up_to_its_long_blast(so_far(wav)), "the long blast")
        run.until(lambda: crackle_to_the_right(so_far(wav)[-2 * RATE :]) > 4, "the fire")
        screen.xdotool("windowfocus", "--sync", screen.window("Musterdeck"))
        screen.xdotool("key", "p")
        run.until(lambda: not grows() and not grows(), "silence")
        screen.xdotool("key", "p")
        run.until(grows, "sound again")
    assert found[:7] == pytest.approx([1.0] * 7, abs=0.25)
    assert found[7] > 4
    assert "No sound" not in run.said
