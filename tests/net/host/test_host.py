import contextlib
import select
import socket
import time

import msgspec
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from files.errors import InputError
from net import wire
from net.guest import Guest
from net.host import Host
from net.host.address import parse_listen, reachable_as
from net.host.gate import Gate
from net.host.server import MOST_STRANGERS_OF_AN_ADDRESS
from net.voice.packets import Said
from sim.commands import Board, Leave, SetNight
from sim.snapshot import Alarm, Announcement, PersonState
from sim.worker import Worker
from sim.world import World
from tests.net.host.hosting import PATIENCE, NotingFeed, answer_to, awaited, hello, knocking, until


@pytest.fixture
def feed(snapshot):
    return NotingFeed(snapshot)


@pytest.fixture
def host(feed, scenario):
    with Host(feed, scenario, started=True) as host:
        yield host


@contextlib.contextmanager
def joined(invitation, **options):
    with knocking(invitation, **options) as guest:
        guest.send(wire.encode(hello(invitation.secret)))
        guest.send(wire.encode(wire.Ready()))
        awaited(guest, wire.Frame)
        yield guest


def test_each_invitation_pins_the_host_on_loopback_and_gives_its_own_role(host):
    for invitation in host.invitations:
        assert invitation.address == "127.0.0.1"
        with knocking(invitation) as guest:
            assert guest.socket.version() == "TLSv1.3"
            assert invitation.pins(guest.socket.getpeercert(binary_form=True))
            guest.send(wire.encode(hello(invitation.secret)))
            assert awaited(guest, wire.Welcome).role == invitation.role


def test_wrong_invitations_are_answered_ever_more_slowly_and_the_right_one_still_gets_in(host):
    invitation = host.invitations.trainee
    assert [answer_to(invitation, hello(wrong)).kind for wrong in ("", "é" * 32)] == ["invitation"] * 2
    began = time.monotonic()
    assert isinstance(answer_to(invitation, hello(invitation.secret)), wire.Welcome)
    assert time.monotonic() - began >= 0.5


def test_guessing_slows_only_its_own_address_and_only_for_a_while():
    gate = Gate({})
    for _ in range(100):
        gate.note_failure("guesser", 0.0)
    assert (gate.delay("guesser", 1.0), gate.delay("other", 1.0), gate.delay("guesser", 61.0)) == (2.0, 0.0, 0.0)


def test_another_version_is_told_which_computer_to_upgrade(host):
    newer = msgspec.msgpack.encode({"type": "Greeting", "protocol": wire.PROTOCOL + 1, "product": "9.9", "secret": 5})
    reason = answer_to(host.invitations.trainee, newer).reason
    assert "9.9" in reason
    assert reason.endswith("Upgrade Musterdeck on the host's computer.")


def test_idle_connections_keep_nobody_out(host):
    invitation = host.invitations.trainee
    with contextlib.ExitStack() as stack:
        stack.enter_context(socket.create_connection((invitation.address, invitation.port)))
        idle = [stack.enter_context(knocking(invitation)) for _ in range(MOST_STRANGERS_OF_AN_ADDRESS)]
        assert isinstance(answer_to(invitation, hello(invitation.secret)), wire.Welcome)
        with pytest.raises(ConnectionClosed):
            idle[0].recv(PATIENCE)


def test_a_web_page_is_turned_away(host):
    with pytest.raises(InvalidStatus), knocking(host.invitations.trainee, origin="https://example.org"):
        pass


@pytest.mark.parametrize("garbage", ["text", b"\xc1", b"x" * (wire.MOST_GUEST_BYTES + 1)], ids=["text", "bytes", "big"])
def test_a_malformed_guest_is_sent_away_and_harms_nobody_else(host, feed, garbage, capfd):
    with joined(host.invitations.instructor) as honest, joined(host.invitations.trainee) as rogue:
        rogue.send(garbage)
        until(lambda: Leave(0) in feed.commands)
        honest.send(wire.encode(wire.Do(SetNight(True))))
        until(lambda: SetNight(True) in feed.commands)
    assert capfd.readouterr().err == ""


def test_a_guest_who_has_stopped_reading_holds_up_nobody(host, feed):
    with joined(host.invitations.observer) as honest, joined(host.invitations.trainee, max_queue=1) as stuck:
        for _ in range(200):
            feed.events.append(long := Announcement(0.0, "x" * 2**20, ()))
            assert awaited(honest, wire.Events).unpack() == [long]
            if Leave(0) in feed.commands:
                break
            for guest in (honest, stuck):
                guest.send(wire.encode(wire.Ping()))
        assert Leave(0) in feed.commands


def test_the_hosts_window_and_the_guests_each_get_every_event_once(host, feed):
    alarms, seen, sent = [Alarm(float(number)) for number in range(30)], [], []
    with joined(host.invitations.observer) as guest:
        for alarm in alarms:
            feed.events.append(alarm)
            time.sleep(0.01)
            seen += host.read().events
        while len(sent) < len(alarms):
            sent += awaited(guest, wire.Events).unpack()
    assert seen == sent == alarms


def test_the_hosts_player_has_the_first_avatar_and_talks_with_the_guests(feed, scenario):
    spoken, said = [], Said("nearby", 1, b"opus")
    with Host(feed, scenario, plays=True, name="Me", post="fore", on_speech=spoken.append) as host:
        with joined(host.invitations.trainee) as guest:
            host.start()
            assert feed.commands == [Board(0, "Me", 1), Board(1, "Trainee 1")]
            host.say(said)
            assert awaited(guest, wire.Relayed).heard.name == "Me"
            guest.send(wire.encode(wire.Speech(said)))
            until(lambda: len(spoken) == 2)
        assert [(each.avatar, each.said) for each in host.heard()] == [(1, said)]


def test_a_real_guest_boards_a_real_world_and_is_given_long_results(scenario):
    results = {"debrief": "x" * 5 * 2**20}
    with (
        World(scenario, 2, team=True) as world,
        Worker(world) as worker,
        Host(worker, scenario) as host,
        Guest(host.invitations.trainee, "A", "fore") as guest,
    ):
        assert host.read().paused
        host.start()
        until(lambda: guest.read().latest.avatars[0].state == PersonState.WALKING)
        assert guest.read().latest.avatars[0].place.x == pytest.approx(8, abs=1)
        host.finish(results)
        assert guest.wait_until_ended(PATIENCE)
        assert guest.results == results


def test_a_port_in_use_is_explained(host, feed, scenario):
    with pytest.raises(InputError, match="Choose another port"):
        Host(feed, scenario, listen=host.invitations.trainee.place)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("0.0.0.0", ("0.0.0.0", 0)),
        (" 192.0.2.7:4000 ", ("192.0.2.7", 4000)),
        ("4000", ("127.0.0.1", 4000)),
        (":4000", ("127.0.0.1", 4000)),
        ("::", ("::", 0)),
        ("[::1]:4000", ("::1", 4000)),
    ],
)
def test_an_address_to_listen_at_is_read_as_people_type_it(text, meant):
    assert parse_listen(text) == meant


@pytest.mark.parametrize("text", ["a b", "127.0.0.1:70000", "127.0.0.1:x", "http://localhost"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(InputError, match="--listen"):
        parse_listen(text)


def test_a_host_on_all_addresses_invites_to_one_that_others_can_reach(monkeypatch):
    assert reachable_as("0.0.0.0") != "0.0.0.0"
    monkeypatch.setattr("net.host.address._own_addresses", lambda: ["127.0.1.1", "169.254.0.9", "192.0.2.7"])
    assert reachable_as("0.0.0.0") == "192.0.2.7"


def test_unfinished_handshakes_are_limited_and_put_nobody_out(host, feed, monkeypatch):
    monkeypatch.setattr("net.host.listener.MOST_HANDSHAKES", 4)
    invitation = host.invitations.instructor
    with joined(invitation) as earlier, contextlib.ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection((invitation.address, invitation.port))) for _ in range(8)]
        assert isinstance(answer_to(invitation, hello(invitation.secret)), wire.Welcome)
        assert select.select(idle, [], [], 0)[0] == idle[:5]
        earlier.send(wire.encode(wire.Do(SetNight(True))))
        until(lambda: SetNight(True) in feed.commands)
