"""Team drills between real processes on loopback."""

import csv
import dataclasses
import json
import signal

import pytest

from files.errors import InputError
from net.guest import Guest
from net.invitation import make_secret, read_invitation
from sim.commands import MoveAvatar, StartFire
from sim.snapshot import Presence
from tests.rigs.drill import FIRE, hall_scenario
from tests.rigs.patience import require, wait_for
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from tests.rigs.team import parties
from tests.rigs.wire import vest_wire
from tests.support import musterdeck_here
from training.recording import open_recording

LOW = "--quality", "low"
SCREEN = 1000, 640


@pytest.fixture
def start(tmp_path):
    require()
    with parties(tmp_path) as start:
        yield start


def recorded_seconds(folder):
    try:
        return open_recording(folder).duration
    except InputError:  # its first moments are not yet on the disk
        return 0


def counts(summary):
    return [summary[key] for key in ("people", "evacuated", "dead", "remaining", "exits")]


def test_three_guests_and_a_second_instructor_go_through_a_lesson_to_one_debrief(start, tmp_path):
    host = start("host", "night-cabin-fire", "--wait-for", 99, "--duration", 70)
    invitation, bot = host.invitation(), ("--autopilot", "--vest", "virtual", *LOW)
    mid, forward = ("--name", "Mid", "--post", "mid cabins"), ("--name", "Forward", "--post", "forward cabins")
    guests = {"Mid": start("join", invitation, *mid, *bot), "Forward": start("join", invitation, *forward, *bot)}

    stranger = start("join", dataclasses.replace(read_invitation(str(invitation)), secret=make_secret()))
    assert stranger.status() == 2
    assert "invitation" in stranger.said.splitlines()[-1]
    assert not stranger.out.exists()

    second = "join", host.invitation("instructor"), "--name", "Second", *LOW
    with xvfb(tmp_path / "screen", SCREEN) as screen, station(screen, tmp_path, *second) as instructor:
        instructor.sees("Mid"), instructor.sees("Forward")
        with Guest(read_invitation(str(host.invitation("instructor")))) as timekeeper:
            timekeeper.set_speed(0.05)  # so that the drill outlasts the comings and goings on any computer
            wait_for(lambda: timekeeper.lobby.speed < 1, "the slow speed")
        instructor.click("Start the drill")
        instructor.click("Plan")
        window = screen.window("Musterdeck")
        screen.xdotool("windowsize", window, 160, 120)  # or drawing it takes the processors from the guests
        guests["Forward"].hears("has begun")
        guests["Late"] = start("join", invitation, "--name", "Late", *bot)

        guests["Forward"].process.kill()
        host.hears("Forward has gone.")
        guests["Forward"] = start("join", invitation, *forward, *bot)
        guests["Forward"].hears("You are back, Forward")

        with Guest(read_invitation(str(invitation)), "Prankster") as prankster:
            room = prankster.first.avatars[0].place
            prankster.send(StartFire(room.space, (room.x, room.y), 1.0, 500.0), "instructor")
            assert "not for trainees" in wait_for(prankster.denials, "the refusal")[0]

        for guest in guests.values():
            guest.hears("has begun")
        screen.xdotool("windowsize", window, *SCREEN)
        instructor.wait_frames(3)
        instructor.click("##Speed")
        instructor.click(instructor.sees("8x##"))
        assert host.status() == 0, host.said
        assert instructor.status() == 0, instructor.said

    debrief = json.loads((host.out / "debrief.json").read_text(encoding="utf-8"))
    assert {each["name"] for each in debrief["trainees"]} == {*guests, "Prankster"}
    for party in (*guests.values(), instructor):
        assert party.status() == 0, party.said
        assert counts(party.summary) == counts(host.summary)
        assert json.loads((party.out / "debrief.json").read_text(encoding="utf-8")) == debrief
        assert "Forward" in (party.out / "debrief.html").read_text(encoding="utf-8")
    assert [guests[name].summary["trainee"]["post"] for name in ("Mid", "Forward")] == ["mid cabins", "forward cabins"]

    log = open_recording(host.out).log()
    comings = [event for event in log.events if isinstance(event, Presence) and event.name == "Forward"]
    assert [event.present for event in comings[:3]] == [True, False, True]
    assert len({event.avatar for event in comings}) == 1
    assert not any(isinstance(stamped.command, StartFire) for stamped in log.commands)
    moved = {stamped.command.avatar for stamped in log.commands if isinstance(stamped.command, MoveAvatar)}
    assert moved == {guest.summary["trainee"]["avatar"] for guest in guests.values()}


def test_when_the_host_dies_a_guest_says_so_its_vest_stops_and_the_recording_opens(start, tmp_path):
    fire = FIRE | {"at": 0, "position": [1.6, 4.2], "peak_kw": 30}
    host = start("host", hall_scenario(tmp_path, event=[fire], alarm="manual"), "--wait-for", 1)
    with vest_wire() as wire:
        guest = start("join", host.invitation(), "--name", "Survivor", "--vest", wire.spec, "--heat", *LOW)
        guest.until(wire.is_warm, "the fire's warmth", timeout=600)
        wait_for(lambda: recorded_seconds(host.out) > 2, "some of the recording on the disk")
        host.process.kill()
        assert guest.status() == 1
    assert "is gone" in guest.said
    assert "Traceback" not in guest.said
    assert wire.is_stopped()
    assert guest.summary["guest"]["complete"] is False
    assert musterdeck_here("debrief", host.out, "--no-bot").returncode == 0
    assert "Survivor" in (host.out / "debrief.html").read_text(encoding="utf-8")


def test_a_guest_who_leaves_early_keeps_what_it_saw_and_ctrl_c_at_the_host_gives_the_rest_the_debrief(start, tmp_path):
    host = start("host", hall_scenario(tmp_path, response=0))
    observer = start("join", host.invitation("observer"))
    guest = start("join", host.invitation(), "--autopilot", "--vest", "virtual", "--duration", 1.5, *LOW)
    assert guest.status() == 0, guest.said
    assert (guest.summary["display"], guest.summary["guest"]["complete"]) == ("none", False)
    assert guest.summary["frames"] > 0
    with (guest.out / "people.csv").open(encoding="utf-8") as table:
        (person,) = csv.DictReader(table)
    assert guest.summary[person["outcome"]] == guest.summary["people"] == 1
    assert guest.summary["exits"] == {"out": guest.summary["evacuated"]}

    observer.hears("You have joined")
    host.process.send_signal(signal.SIGINT)
    assert host.status() == 128 + signal.SIGINT
    assert observer.status() == 0, observer.said
    assert counts(observer.summary) == counts(host.summary)
    assert [each["name"] for each in observer.summary["trainees"]] == ["Trainee 1"]
    assert (observer.out / "debrief.html").is_file()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("host", "tutorial", "--places", 0), "--places must be from 1"),
        (("host", "tutorial", "--autopilot", "--role", "instructor"), "Leave out --role"),
        (("host", "galley-fire", "--post", "fire praty"), "fire party"),
        (("join", "no-such-invitation.txt"), "neither an invitation nor a file"),
    ],
)
def test_bad_arguments_are_explained_and_write_nothing(tmp_path, arguments, words):
    run = musterdeck_here(*arguments, "--out", tmp_path / "out")
    assert (run.returncode, words in run.stderr) == (2, True), run.stderr
    assert not (tmp_path / "out").exists()
