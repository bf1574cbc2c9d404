"""A guest with a real host and world, over TLS on loopback."""

import contextlib
import dataclasses
import os
import subprocess
import sys
import time

import pytest

from bench.relay import Relay
from files.errors import InputError
from net.guest import Guest
from net.host import Host
from net.voice.packets import Said
from sim.commands import Message, MoveAvatar, SoundAlarm
from sim.snapshot import Note
from sim.worker import Worker
from sim.world import World
from tests.net.host.hosting import until
from tests.support import ROOT, TWO_DECKS, make_scenario

_JOIN = """import sys; from net.guest import Guest; from net.invitation import parse_invitation
with Guest(parse_invitation(sys.argv[1])) as guest:
    print(guest.welcome.member, flush=True)
    input()"""


@contextlib.contextmanager
def hosting(folder, started=True):
    group = {"name": "sleepers", "deck": "lower", "count": 2, "rooms": ["cabin"], "response": 1000}
    ship = TWO_DECKS + "# so that it comes in several chunks\n" * 8000
    scenario = make_scenario(folder, ship, group=[group], alarm="manual", seed=7)
    with World(scenario, avatars=4, team=True) as world:
        world.step()  # so that the host is not silent while kernels load
        with Worker(world) as worker, Host(worker, scenario, started=started) as host:
            yield host


@pytest.fixture
def host(tmp_path):
    with hosting(tmp_path) as host:
        yield host


def through(relay, invitation):
    return dataclasses.replace(invitation, port=relay.port)


def test_a_guest_needs_no_files_and_fetches_each_only_once(host, tmp_path, data_folder):
    (tmp_path / "ship.toml").unlink()
    with Guest(host.invitations.observer) as guest:
        assert (guest.role, guest.scenario.seed, guest.scenario.layout.ship.name) == ("observer", 7, "Two decks")
        assert all(source.path.is_relative_to(data_folder) for source in guest.scenario.sources)
    scenario, ship = (source.path for source in guest.scenario.sources[:2])
    stored = scenario.stat().st_ino
    ship.write_text("damaged")
    with Guest(host.invitations.observer) as guest:
        assert guest.scenario.layout.ship.name == "Two decks"
    assert scenario.stat().st_ino == stored


def test_each_guest_is_avatar_0_to_itself_and_moves_its_own_body(host):
    with Guest(host.invitations.trainee, "One") as one, Guest(host.invitations.trainee, "Two") as two:
        own = two.first.avatars[0]
        assert (one.first.avatars[0].name, own.name) == ("One", "Two")
        two.send(MoveAvatar(0, own.place, 1.25, 1.6), "trainee")
        until(lambda: one.read().latest.avatars[1].heading == 1.25)
        host.send(Message("For two", avatar=1), "instructor")
        notes = until(lambda: [event for event in two.read().events if isinstance(event, Note)])
        assert [(note.text, note.avatar) for note in notes] == [("For two", 0)]
        assert {member.name: member.avatar for member in two.lobby.members} == {"Host": None, "One": 1, "Two": 0}


def test_a_trainee_waits_in_the_lobby_until_an_instructor_starts(tmp_path):
    with hosting(tmp_path, started=False) as host, Guest(host.invitations.trainee) as trainee:
        assert (trainee.aboard, trainee.lobby.started, trainee.read().paused) == (False, False, True)
        with Guest(host.invitations.instructor) as instructor:
            instructor.start()
            until(lambda: trainee.aboard)


def test_only_an_instructor_pauses_or_sounds_the_alarm(host):
    with Guest(host.invitations.trainee) as trainee, Guest(host.invitations.instructor) as instructor:
        trainee.set_paused(True)
        trainee.send(Message("No"), "instructor")
        assert len(until(trainee.denials)) == 1
        assert not host.read().paused
        instructor.send(SoundAlarm(), "instructor")
        until(lambda: trainee.read().latest.alarm_time is not None)
        instructor.set_paused(True)
        until(lambda: trainee.read().paused)
        assert trainee.trouble is None


def test_speech_reaches_a_guest(host):
    with Guest(host.invitations.trainee) as trainee, Guest(host.invitations.instructor, "Lead") as instructor:
        instructor.say(Said("public-address", 3, b"words"))
        assert [(heard.name, heard.said.opus) for heard in until(trainee.heard)] == [("Lead", b"words")]


def test_the_results_end_the_drill(host):
    with Guest(host.invitations.trainee) as guest:
        host.finish({"people": 2})
        assert guest.wait_until_ended(60)
        assert (guest.results, guest.failure, guest.trouble) == ({"people": 2}, None, None)


def test_a_wrong_secret_and_another_hosts_certificate_are_each_explained(host):
    for changes, words in (({"secret": "a" * 32}, "says: .*invitation"), ({"fingerprint": "a" * 52}, "not the host")):
        with pytest.raises(InputError, match=words), Guest(dataclasses.replace(host.invitations.trainee, **changes)):
            pass
    assert len(host.lobby.members) == 1


def test_a_guest_comes_back_by_itself_after_a_drop(host):
    with Relay(host.invitations.trainee.port) as relay, Guest(through(relay, host.invitations.trainee)) as guest:
        before = guest.welcome
        relay.drop()
        until(lambda: guest.welcome.rejoined and not guest.trouble and guest.aboard)
        assert (guest.welcome.member, guest.welcome.avatar) == (before.member, before.avatar)
        then = guest.read().time
        until(lambda: guest.read().time > then + 0.3)


def test_a_killed_guest_comes_back_as_itself_and_a_living_one_keeps_its_place(host):
    command = [sys.executable, "-c", _JOIN, str(invitation := host.invitations.trainee)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        member = int(process.stdout.readline())
        with Guest(invitation) as neighbour:
            assert neighbour.welcome.member != member
            process.kill()
            process.wait()
            with Guest(invitation) as again:
                assert (again.welcome.member, again.welcome.rejoined) == (member, True)
                assert neighbour.trouble is None


def test_who_left_by_choice_comes_back_only_by_name(host):
    members = []
    for name in ("", "", "Deck crew", "deck  crew"):
        with Guest(host.invitations.trainee, name) as guest:
            members.append(guest.welcome.member)
    assert members[0] != members[1] != members[2] == members[3]


def test_a_silent_host_pauses_the_guest_until_it_speaks_again(host, monkeypatch):
    monkeypatch.setattr("net.guest.view._WORRYING_SILENCE", 0.5)
    with Relay(host.invitations.trainee.port) as relay, Guest(through(relay, host.invitations.trainee)) as guest:
        relay.stall(1000)
        until(lambda: guest.trouble)
        assert guest.read().paused
        relay.stall(0)
        until(lambda: not guest.read().paused)


def test_a_host_that_has_died_is_given_up(tmp_path):
    with contextlib.ExitStack() as stack:
        with hosting(tmp_path) as host:
            guest = stack.enter_context(Guest(host.invitations.instructor, patience=3))
        assert guest.wait_until_ended(60)
        assert "is gone" in guest.failure
        assert guest.read().paused
        guest.send(SoundAlarm(), "instructor")
        assert "not sent" in guest.denials()[0]
    with pytest.raises(InputError, match="nothing listens there"), Guest(host.invitations.trainee, patience=1):
        pass


def test_a_host_that_stays_silent_is_given_up(host, monkeypatch):
    with (
        Relay(host.invitations.observer.port) as relay,
        Guest(through(relay, host.invitations.observer), patience=1) as guest,
    ):
        monkeypatch.setattr("net.wire.MOST_SILENCE", 0.5)
        relay.stall(1000)
        assert guest.wait_until_ended(60)
        assert guest.failure.endswith("is gone: it does not answer.")
        assert guest.read().paused


def test_cached_files_and_tokens_go_when_long_unused(host):
    with Guest(host.invitations.observer) as guest:
        used = guest.scenario.sources[0].path
    hosted, stored = used.parent.parent, used.stat().st_ino
    old = [hosted / "old", hosted / "old.part", hosted.parent / "rejoin" / "old.0"]
    old[0].mkdir()
    for path in (old[0] / "ship.toml", *old[1:], recent := hosted / "recent.part"):
        path.touch()
    for path in (*old, used.parent):
        os.utime(path, (time.time() - 31 * 86_400,) * 2)
    with Guest(host.invitations.observer):
        assert [path for path in (*old, recent, used) if path.exists()] == [recent, used]
    assert used.stat().st_ino == stored


def test_a_removed_guest_is_told_so_and_does_not_come_back(host):
    with Guest(host.invitations.trainee) as trainee, Guest(host.invitations.instructor) as instructor:
        instructor.remove(trainee.welcome.member)
        assert trainee.wait_until_ended(60)
        assert "removed you" in trainee.failure
    with pytest.raises(InputError, match="removed you"), Guest(host.invitations.trainee):
        pass


def test_a_guest_that_stalls_while_it_starts_keeps_its_connection(host, monkeypatch):
    with Guest(host.invitations.trainee, starting=True) as guest:
        monkeypatch.setattr("net.wire.MOST_SILENCE", 1.5)
        until(lambda: guest.round_trip is not None)
        guest._call(lambda: time.sleep(2))  # as when a graphics driver holds the GIL
        then = guest.read().time
        until(lambda: guest.read().time > then + 2.5)
        assert not guest.welcome.rejoined


def test_an_autopilot_that_takes_over_while_the_host_is_out_of_touch_is_still_declared(host):
    with Relay(host.invitations.trainee.port) as relay, Guest(through(relay, host.invitations.trainee)) as guest:
        relay.drop()
        until(lambda: guest.trouble or guest.welcome.rejoined)
        guest.declare_autopilot()
        assert until(lambda: host.autopiloted) == {guest.welcome.avatar}
