import json
import subprocess
import sys

import pytest

from haptics.protocol import Impact, Motors, Stop
from tests.rigs.patience import wait_for
from tests.rigs.wire import vest_wire
from tests.support import ROOT, musterdeck_here


def test_list_names_the_sensations_and_their_kinds():
    lines = {line.split()[0]: line for line in musterdeck_here("vest", "list").stdout.splitlines()}
    assert {"alarm", "bump", "cough", "heartbeat", "hot-smoke", "radiant-heat"} <= lines.keys()
    assert len(lines) >= 25
    assert "vibration, impact" in lines["bump"]


def test_render_gives_a_files_frames_in_dot_order(tmp_path):
    path = tmp_path / "tap.toml"
    path.write_text("[[vibration]]\nstart = 0.02\nduration = 0.04\naround = -157.5\nheight = 0.75\nlevel = 0.6")
    rendered = json.loads(musterdeck_here("vest", "render", path).stdout)
    tap = [0] * 6 + [60] + [0] * 13
    assert (rendered["step_ms"], rendered["front"], rendered["back"]) == (20, [[0] * 20] * 3, [[0] * 20, tap, tap])


def test_play_shows_what_the_virtual_vest_does():
    played = musterdeck_here("vest", "play", "Radiant Heat", "--vest", "virtual", "--turn", "135")
    assert played.returncode == 0
    assert [line[:28] for line in played.stdout.splitlines() if "cell" in line] == ["thermal cell 2: 32.0 to 40.0"]


def test_render_gives_a_tact_files_own_levels(tmp_path):
    segment = {"startTime": 0, "endTime": 40, "pointList": [{"index": 7, "intensity": "0.290"}]}
    effect = {"startTime": 20, "offsetTime": 40, "modes": {"VestBack": {"dotMode": {"feedback": [segment]}}}}
    (tmp_path / "tap.tact").write_text(json.dumps({"project": {"tracks": [{"effects": [effect]}]}}), "utf-8-sig")
    rendered = json.loads(musterdeck_here("vest", "render", tmp_path / "tap.tact").stdout)
    assert [frame[7] for frame in rendered["back"]] == [0, 29, 29]


@pytest.mark.parametrize(("flags", "impacts"), [(["--impact"], [Impact(2, 20)]), ([], [])])
def test_play_strikes_only_with_consent_keeps_to_the_cap_and_ends_all_off(flags, impacts):
    with vest_wire() as wire:
        played = musterdeck_here("vest", "play", "bump", "--vest", wire.spec, "--turn", "90", "--cap", "0.5", *flags)
    assert played.returncode == 0
    assert wire.of_kind(Impact) == impacts
    assert 0 < max(max(motors.levels) for motors in wire.of_kind(Motors)) <= 50
    assert wire.messages[0] == wire.messages[-1] == Stop()


def test_play_ends_all_off_when_it_is_told_to_quit():
    with vest_wire() as wire:
        command = [sys.executable, "-m", "vr_app", "vest", "play", "hot-smoke", "--heat", "--vest", wire.spec]
        with subprocess.Popen(command, cwd=ROOT) as playing:
            wait_for(wire.is_warm, "heat")
            playing.terminate()
    assert playing.returncode == 130
    assert wire.messages[-1] == Stop()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["bumb"], 'Did you mean "bump"?'),
        (["bump", "--cap", "50"], "--cap must be from 0 to 1"),
        (["bump", "--vest", "serial:"], "serial:PORT"),
        (["bump", "--vest", "serial:no-such-port"], "no-such-port cannot be opened"),
        (["bump", "--level", "80"], "from 0 to 1"),
        (["bump", "--turn", "nan"], "number of degrees"),
    ],
)
def test_bad_input_is_explained(arguments, complaint):
    played = musterdeck_here("vest", "play", *arguments)
    assert played.returncode == 2
    assert complaint in played.stderr
