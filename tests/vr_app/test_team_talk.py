"""An instructor at the station and a trainee in a window talk to each other, as two real programs."""

import signal

from net.voice.record import RecordedVoices
from sim.snapshot import Transmission
from tests.rigs.drill import hall_scenario
from tests.rigs.ears import decibels, read_sound, so_far, writing_sound
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from tests.rigs.talk import tone, write_wav
from tests.support import musterdeck
from training.recording import open_recording
from vr_app.sound.synthesis import RATE

INSTRUCTOR, TRAINEE = 1500, 2500  # Hz, at which each of them hums


def holds(sound, hertz):
    return decibels(sound, hertz - 30, hertz + 30, RATE) > -32


def hears(wav, hertz):
    return wav.exists() and wav.stat().st_size > 500_000 and holds(so_far(wav)[-RATE // 2 :], hertz)


def seated(screen, folder, hertz, *arguments):
    wav, environment = writing_sound(screen, folder)
    microphone = write_wav(folder / "hum.wav", [tone(0.02, hertz)[0, ::6]] * 25_000, rate=8000)
    flags = "--display", "window", "--vest", "off", "--quality", "low", "--microphone", microphone
    return wav, station(screen, folder, *arguments, *flags, environment=environment)


def test_the_radio_carries_both_ways_and_the_replay_plays_only_who_consented(tmp_path):
    ashore, aboard = tmp_path / "ashore", tmp_path / "aboard"
    trainee = {"deck": "main", "position": [1.0, 3.0], "role": "stair-guide"}
    scenario = hall_scenario(ashore, alarm="manual", behaviour="full", trainee=trainee)
    with xvfb(ashore / "screen", (1000, 640)) as desk, xvfb(aboard / "screen", (480, 270)) as window:
        at_the_desk, hosting = seated(desk, ashore, INSTRUCTOR, "host", scenario, "--wait-for", 1, "--record-voice")
        invitation = ashore / "out" / "invitation.txt"
        in_the_ship, joining = seated(window, aboard, TRAINEE, "join", invitation, "--name", "Trainee A")
        with hosting as host:
            host.until(invitation.exists, "the invitation", 600)
            with joining as guest:
                guest.until_begun()
                host.click("Radio")
                window.xdotool("mousemove", 5, 5, "keydown", "b")
                host.sees("Radio 1: Trainee A")
                host.until(lambda: hears(at_the_desk, TRAINEE), "the trainee's call")
                window.xdotool("keyup", "b")
                assert not hears(in_the_ship, INSTRUCTOR)
                desk.xdotool("keydown", "b")
                guest.until(lambda: hears(in_the_ship, INSTRUCTOR), "the instructor's call")
                desk.xdotool("keyup", "b")
                left, top, *_ = host.box("Hold for the public address")
                desk.xdotool("mousemove", left + 9, top + 9, "mousedown", 1)
                host.sees("On the air: Public address")
                desk.xdotool("mouseup", 1)
                host.sees("Off the air")
                host.process.send_signal(signal.SIGINT)
                host.status()
    recording = open_recording(host.out)
    speech = RecordedVoices(recording.folder).speech
    assert {(heard.name, heard.said.channel) for _, heard in speech} == {
        ("Host", "radio-1"),
        ("Host", "public-address"),
    }
    calls = {event.avatar for event in recording.events if isinstance(event, Transmission)}
    assert len(calls) == 2
    start, film = speech[0][0], tmp_path / "film.mp4"
    cut = "--at", max(start - 0.2, 0), "--until", start + 0.6, "--size", "64x36", "--quality", "low"
    assert musterdeck("replay", host.out, "--film", film, *cut).returncode == 0
    assert holds(read_sound(film), INSTRUCTOR)
    assert not holds(read_sound(film), TRAINEE)
