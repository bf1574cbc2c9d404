"""Talk from the microphone to the ears, through the real Opus and OpenAL Soft."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from files.errors import InputError
from input.intent import Control, Intent
from input.mapping import Buttons, from_controllers, from_gamepad, from_keyboard
from input.tracking import Tracked
from net.voice.opus import FRAME_SAMPLES
from render.scene import Pose
from sim.commands import Transmit
from sim.feed import Reading
from sim.ship.walls import Place
from sim.snapshot import Avatar, Conditions, PersonState
from sim.world import World
from tests.rigs.ears import decibels
from tests.rigs.talk import ListLine, pitch, spoken, tone, write_wav
from tests.support import make_scenario
from vr_app.display import Frame
from vr_app.sound.player import Sound, Track
from vr_app.sound.voice import Ear
from vr_app.voice.handset import Handset
from vr_app.voice.intercom import Intercom
from vr_app.voice.microphone import read_speech
from vr_app.voice.wishes import VoiceWishes

CABIN, CORRIDOR = 0, 1
HERE, TO_THE_LEFT, TO_THE_RIGHT = Place(CORRIDOR, 5, 5, 0), Place(CORRIDOR, 5, 5.9, 0), Place(CORRIDOR, 5, 4.1, 0)
RADIO = (("radio", 1),)
SILENT = -70


@pytest.fixture(scope="module")
def ship(tmp_path_factory):
    """It is dead and shut, so that nothing is heard but talk."""
    with World(make_scenario(tmp_path_factory.mktemp("ship"))) as world:
        start = world.snapshot()
    people = start.people._replace(state=np.full_like(start.people.state, PersonState.ABSENT))
    quiet = replace(start, people=people, ajar=start.ajar * 0, alarm_time=None, conditions=Conditions(lighting="off"))
    return world.scenario.layout, replace(quiet, avatars=(Avatar(HERE, 0, equipment=RADIO), Avatar(TO_THE_LEFT, 0)))


@pytest.fixture
def listen(ship):
    layout, still = ship

    def listen(speech, place=TO_THE_LEFT, paused=False, ashore=None, **changes):
        """Gives the two ears' samples from 0.3 s on."""
        line, parts = ListLine(), []
        intercom = Intercom(line, layout, None if ashore is not None else Handset(line, line, 0))
        vars(intercom).update(ashore or {})
        sound, eye = Sound(intercom.hearing), (HERE.x, HERE.y, 1.6)
        ear = None if ashore is not None else Ear(HERE, eye, Pose.facing(eye, 0.0, 0.0).axes)
        snapshot = replace(still, avatars=(still.avatars[0], Avatar(place, 0)), **changes)
        with contextlib.ExitStack() as stack:
            track = Track(stack, sound, layout, pytest.fail)
            for heard in speech:
                line.coming.append(heard)
                sound.hear(Reading(snapshot, snapshot, 1.0), ear, paused=paused)
                parts.append(track.next(0.02))
        return np.concatenate(parts[15:])

    return listen


@pytest.mark.parametrize(("place", "near", "far"), [(TO_THE_LEFT, 0, 1), (TO_THE_RIGHT, 1, 0)])
def test_a_voice_comes_unbroken_from_where_the_speaker_stands(listen, place, near, far):
    sound = listen(spoken(1, hertz=2000), place)
    assert pitch(sound[:, near]) == pytest.approx(2000, abs=5)
    assert decibels(sound[:, near]) > decibels(sound[:, far]) + 3
    levels = [decibels(part) for part in np.array_split(sound[:, near], 70)]
    assert max(levels) - min(levels) < 6


def test_a_voice_is_fainter_far_off_and_fainter_still_behind_a_shut_door(listen):
    places = TO_THE_LEFT, Place(CORRIDOR, 0.2, 5, 0), Place(CABIN, 1.4, 3, 0)
    beside, far_off, shut_in = (decibels(listen(spoken(0.6), place)) for place in places)
    assert beside - 5 > far_off > shut_in + 8


def test_a_radio_plays_its_own_channel_from_anywhere_and_without_the_treble(listen):
    far = Place(CORRIDOR, 90, 5, 0)
    assert decibels(listen(spoken(0.6, "radio-1"), far)) > -25
    assert decibels(listen(spoken(0.6, "radio-1", hertz=6000), far)) < -50
    assert decibels(listen(spoken(0.6, "radio-2"), far)) < SILENT
    assert decibels(listen(spoken(0.6, "radio-2"), TO_THE_LEFT)) > -25


def test_the_public_address_interrupts_the_alarm(listen):
    def alarm_under(channel):
        return decibels(listen(spoken(0.8, channel, None, hertz=3000), alarm_time=0.0), high=2000)

    assert alarm_under("public-address") < alarm_under("radio-1") - 15


def test_talk_goes_on_in_a_pause(listen):
    assert decibels(listen(spoken(0.6, "radio-1", None), paused=True)) > -25


def test_the_station_hears_the_channels_and_the_trainee_that_it_chooses(listen):
    assert decibels(listen(spoken(0.6, "radio-3"), ashore={})) > -25
    assert decibels(listen(spoken(0.6, "radio-3"), ashore={"monitored": {"radio-1"}})) < SILENT
    assert decibels(listen(spoken(0.6), ashore={})) < SILENT
    assert decibels(listen(spoken(0.6), ashore={"overheard": 0})) > -25


class Talker:
    def __init__(self, ship, equipment=RADIO, **wishes):
        self.line = ListLine()
        self.snapshot = replace(ship[1], avatars=(Avatar(HERE, 0, equipment=equipment),))
        self.intercom = Intercom(self.line, ship[0], Handset(self.line, self.line, 0, **wishes))

    def do(self, *controls, frames=(), **frame):
        intent = Intent(controls=frozenset(controls))
        left = self.intercom.act(intent, Frame(0.01, intent, **frame), self.snapshot)
        self.intercom.handset.work(list(frames))
        return left.controls

    @property
    def words(self):
        return self.intercom.words(self.snapshot)


def test_an_open_microphone_sends_speech_but_not_the_hum_of_a_room(ship):
    talker = Talker(ship)
    talker.do(frames=tone(4, 100, 0.01))
    talker.line.said.clear()
    talker.do(frames=[*tone(1, 100, 0.01), *tone(0.5), *tone(1, 100, 0.01)])
    numbers = [said.sequence - 200 for said in talker.line.said]
    assert numbers == list(range(49, numbers[-1] + 1))
    assert 75 <= numbers[-1] <= 100
    assert {(said.channel, said.consent) for said in talker.line.said} == {("nearby", False)}
    assert talker.line.commands == []


@pytest.mark.parametrize(("wishes", "frame"), [({"open_mic": "off"}, {}), ({}, {"attended": False})])
def test_nothing_is_sent_with_the_microphone_shut_or_the_headset_off(ship, wishes, frame):
    talker = Talker(ship, **wishes)
    talker.do(frames=tone(0.2), **frame)
    assert talker.line.said == []


def test_the_key_holds_a_call_open_and_tells_the_world_of_it(ship):
    talker = Talker(ship, channel=2, consent=True)
    talker.do(Control.RADIO, frames=tone(0.1, level=0))
    assert talker.words == "Radio 2: you (recorded)"
    talker.snapshot = replace(talker.snapshot, radio_dead=(CORRIDOR,))
    assert talker.words == "Radio 2: no signal"
    talker.do(frames=tone(0.1, level=0))
    assert talker.line.commands == [Transmit(0, "radio-2", True), Transmit(0, "radio-2", False)]
    assert [(said.channel, said.consent) for said in talker.line.said] == [("radio-2", True)] * 5
    assert talker.words == ""


def test_a_key_is_let_go_when_the_frames_stop(ship, monkeypatch):
    talker = Talker(ship)
    talker.do(Control.RADIO)
    later = time.monotonic() + 10
    monkeypatch.setattr(time, "monotonic", lambda: later)
    talker.intercom.handset.work([])
    assert [command.on for command in talker.line.commands] == [True, False]


def test_someone_with_no_radio_is_told_so_and_is_still_heard_nearby(ship):
    talker = Talker(ship, equipment=())
    talker.do(Control.RADIO, frames=tone(0.1))
    assert (talker.words, talker.line.commands) == ("You have no radio", [])
    assert {said.channel for said in talker.line.said} == {"nearby"}


@pytest.mark.parametrize(("more", "fourth"), [((), "Radio 1"), ((("public-address", 1),), "Public address")])
def test_the_channels_come_round_in_turn_with_the_public_address_for_those_who_have_it(ship, more, fourth):
    talker, shown = Talker(ship, equipment=RADIO + more), []
    for _ in range(4):
        talker.do(Control.CHANNEL)
        shown.append(talker.words)
    assert shown == ["Radio 2", "Radio 3", "Radio 4", fourth]


def test_each_device_can_hold_the_key(ship):
    def held(name):
        return Buttons(frozenset({name}))

    assert from_keyboard(held("b"), (0, 0), 0.01).controls == {Control.RADIO}
    assert from_gamepad(held("dpad_left"), (0, 0), (0, 0), 0.01, in_headset=False).controls == {Control.RADIO}
    assert from_controllers(held("radio"), (0, 0), (0, 0)).controls == {Control.RADIO}
    talker = Talker(ship)
    head, at_mouth, at_hip = (Tracked(np.array([0.0, 0.0, z]), np.eye(3)) for z in (1.7, 1.55, 1.0))
    assert talker.do(Control.RUN, head=head, grips=(at_hip, at_hip)) == {Control.RUN}
    assert Control.RUN not in talker.do(Control.RUN, head=head, grips=(at_mouth, at_hip))
    assert Control.TORCH not in talker.do(Control.RADIO, Control.TORCH, head=head)
    assert [command.channel for command in talker.line.commands if command.on] == ["radio-1", "radio-2"]


def test_a_file_of_any_rate_and_width_serves_as_the_microphone(tmp_path):
    frames = read_speech(write_wav(tmp_path / "Say this.WAV", tone(0.5, 1000), rate=24_000, channels=2))
    assert frames.shape == (50, FRAME_SAMPLES)
    assert pitch(frames.ravel()) == 500


@pytest.mark.parametrize(
    ("wish", "complaint"),
    [("missing.wav", "cannot be read"), ("text.wav", "holds no sound"), ("Gramophone", "no microphone")],
)
def test_a_microphone_that_is_not_there_is_explained(tmp_path, monkeypatch, wish, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.wav").write_text("Mayday")
    with pytest.raises(InputError, match=complaint):
        VoiceWishes(wish).check()


_CAPTURE = """
import numpy as np
from tests.rigs.talk import pitch
from vr_app.voice.microphone import choose_microphone
frames = []
with choose_microphone("auto") as read:
    while len(frames) < 10:
        frames += read()
print(pitch(frames[5]), np.abs(frames[5]).max())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the device is made of ALSA's plugins")
def test_a_capture_device_gives_what_is_played_into_it(tmp_path):
    (tmp_path / "air.raw").write_bytes((tone(3, 700) * 32767).astype("<i2").tobytes())
    device = f'type file slave.pcm {{ type null }} file "/dev/null" infile "{tmp_path}/air.raw"'
    (tmp_path / "alsa.conf").write_text(f"pcm.default {{ {device} }}")
    settings = {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf"), "ALSOFT_DRIVERS": "alsa"}
    done = subprocess.run(
        [sys.executable, "-c", _CAPTURE], env=os.environ | settings, capture_output=True, text=True, timeout=120
    )
    assert [float(word) for word in done.stdout.split()] == pytest.approx([700, 0.2], rel=0.01), done.stderr
