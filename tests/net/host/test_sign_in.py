"""A host that demands a sign-in, over real sockets."""

import contextlib
import dataclasses
import threading

import pytest

from bench.relay import Relay
from files.errors import InputError
from net import wire
from net.credentials import pack_credentials, unpack_credentials
from net.guest import Guest
from net.host import Host, SignedIn, SignInError
from net.invitation import parse_invitation
from tests.net.host.hosting import PATIENCE, NotingFeed, answer_to, awaited, hello, knocking, until


class Desk:
    """Lets in whoever gives an id, and keeps those that begin with "slow" until it is told to go on."""

    def __init__(self):
        self.asked, self.go_on = [], threading.Event()

    def __call__(self, greeting, role):
        if not greeting.sign_in:
            raise SignInError("Sign in first.")
        self.asked.append(person := greeting.sign_in.decode())
        if person.startswith("slow"):
            self.go_on.wait(PATIENCE)
        return SignedIn(person, "Namesake")


@pytest.fixture
def desk():
    yield (desk := Desk())
    desk.go_on.set()


@pytest.fixture
def host(snapshot, scenario, desk):
    with Host(NotingFeed(snapshot), scenario, started=True, sign_in=desk) as host:
        yield host


def greet(host, **fields):
    return answer_to(host.invitations.trainee, hello(host.invitations.trainee.secret, **fields))


def test_the_invitation_says_so_and_nobody_gets_in_without(host):
    assert parse_invitation(f"Join {str(host.invitations.observer).upper()} now").needs_sign_in
    assert greet(host) == greet(host, token="made up") == wire.Refusal("sign-in", "Sign in first.")


def test_a_guest_comes_back_from_a_drop_unasked_and_from_a_kill_by_signing_in(host, desk):
    first = greet(host, sign_in=b"1", name="Alias")
    assert first.name == "Namesake"
    assert greet(host, token=first.token).member == first.member
    assert desk.asked == ["1"]
    assert greet(host, sign_in=b"2").name == "Namesake 2"
    host.set_closed(True)
    again = greet(host, sign_in=b"1")
    assert (again.rejoined, again.member, again.avatar) == (True, first.member, first.avatar)


def test_a_running_guest_reconnects_by_itself_though_the_directory_may_be_down_by_then(host, desk):
    with Relay(host.invitations.trainee.port) as relay:
        relayed = dataclasses.replace(host.invitations.trainee, port=relay.port)
        with Guest(relayed, sign_in=b"1") as guest:
            relay.drop()
            until(lambda: guest.welcome.rejoined)
    assert desk.asked == ["1"]


def test_a_guest_who_signed_in_leaves_no_token_for_the_next_at_that_computer(host):
    with Guest(host.invitations.trainee, "One", sign_in=b"1"):
        pass
    with pytest.raises(InputError, match="Sign in first"), Guest(host.invitations.trainee, "One"):
        pass
    with Guest(host.invitations.trainee, "One", sign_in=b"2"):
        assert host.signed_in_trainees() == {"Namesake": "1", "Namesake 2": "2"}


def test_somebody_who_was_removed_stays_out_and_keeps_their_part(host):
    with Guest(host.invitations.trainee, sign_in=b"1") as guest:
        host.remove(guest.welcome.member)
    assert greet(host, sign_in=b"1").kind == "removed"
    with Guest(host.invitations.trainee, sign_in=b"2"):
        assert host.signed_in_trainees() == {"Namesake": "1", "Namesake 2": "2"}


def test_slow_sign_ins_hold_nobody_up(host):
    invitation = host.invitations.observer
    with contextlib.ExitStack() as stack:
        waiting = [stack.enter_context(knocking(invitation)) for _ in range(24)]
        for number, socket in enumerate(waiting):
            socket.send(wire.encode(hello(invitation.secret, sign_in=b"slow %d" % number)))
        awaited(waiting[-1], wire.Pong)
        with Guest(host.invitations.trainee, sign_in=b"1"):
            assert [member.role for member in host.lobby.members] == ["instructor", "trainee"]


def test_a_guest_waits_for_a_sign_in_that_outlasts_its_patience_with_silence(host, desk, monkeypatch):
    monkeypatch.setattr(wire, "MOST_SILENCE", 1.5)
    monkeypatch.setattr(wire, "PING_INTERVAL", 0.1)
    (timer := threading.Timer(wire.MOST_SILENCE + 0.5, desk.go_on.set)).start()
    with Guest(host.invitations.trainee, sign_in=b"slow"):
        assert desk.asked == ["slow"]
    timer.join()


def test_credentials_cross_whole_or_not_at_all():
    assert unpack_credentials(pack_credentials("007", " pässword ")) == ("007", " pässword ")
    assert [unpack_credentials(each) for each in (None, b"\x01", b'{"format":1,"id":"\xff","password":""}')] == [
        None
    ] * 3
    for password in ("x" * 3000, "\udcff"):
        with pytest.raises(InputError, match="too long, or is not valid text"):
            pack_credentials("007", password)
