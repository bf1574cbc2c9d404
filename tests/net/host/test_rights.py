import math
import typing

import pytest

from net import wire
from net.host.rights import RIGHTS
from sim import commands as c
from sim.ship.model import DoorState
from sim.ship.walls import Place
from tests.net.host.hosting import CORRIDOR

HEAD = c.Limb((0.0, 0.0, 1.6), (0.0, 0.0, 0.0, 1.0))
CABIN = 0, (1.5, 1.0)
INTERVENTIONS = [
    c.SetDoor(0, DoorState.LOCKED), c.SetExit(0, False), c.StartFire(*CABIN, 0.05, 800.0),
    c.Release(*CABIN, "co", 0.01, 60.0), c.Extinguish(*CABIN), c.SetSprinklers(True), c.SetList(10.0, None),
    c.SetWaves(5.0, 12.0), c.LetInWater(*CABIN, 0.01, None, 10.0), c.SetLighting("normal"), c.SetNight(True),
    c.SetFog(None), c.Explode(*CABIN, "medium"), c.Announce("Go", use=(1,)), c.SetBarrier(0, True),
    c.PlacePeople(*CABIN, 2), c.PlaceAvatar(0, *CABIN), c.Message("Go", 0), c.Bookmark("Here"), c.StopVests(True),
    c.Pause(True), c.FailRadio(True, rooms=(1,)),
]  # fmt: skip


def in_person(avatar):
    return [
        c.MoveAvatar(avatar, CORRIDOR, 0.0, 1.6),
        c.ShowLimbs(avatar, HEAD),
        c.Perform(avatar, "feel-door", 0),
        c.Perform(avatar, "tap-shoulder"),
        c.GiveOrder("stop", CORRIDOR, 0.0, avatar=avatar),
        c.Shoot(avatar, (0.0, 0.0, 1.4), (1.0, 0.0, 0.0)),
        c.Transmit(avatar, "radio-1", True),
    ]


def test_every_command_is_some_roles_but_for_the_hosts_own():
    assert set(typing.get_args(c.Command)) - set().union(*RIGHTS.values()) == {c.Board, c.Leave}


@pytest.mark.parametrize("command", INTERVENTIONS, ids=lambda command: type(command).__name__)
def test_only_an_instructor_intervenes(table, command):
    for role in ("trainee", "observer"):
        assert table.do(link := table.join(role), command) == []
        assert f"not for {role}s" in table.told(link, wire.Denied)[0].reason
        assert not link.is_closed
    table.do(table.join("instructor"), command)
    assert table.feed.sent[-1] == (command, "instructor")


def test_a_trainee_acts_in_person_and_nobody_acts_for_them(table):
    trainee, others = table.join(), [table.join(role) for role in wire.ROLES]
    for command in in_person(0):
        assert table.do(trainee, command) == [command]
        assert [table.do(other, command) for other in others] == [[], [], []]


def test_nobody_sends_what_only_the_host_knows(table):
    for role in wire.ROLES:
        link = table.join(role)
        assert table.do(link, c.Board(0, "Someone")) == table.do(link, c.Leave(0)) == []


def test_a_trainees_order_is_given_from_where_they_stand_and_in_an_ordinary_voice(table):
    forged = c.GiveOrder("stop", Place(2, 15.0, 4.0, 2.8), 1.0, None, 0, radius=1000.0, compliance=1.0)
    trainee = table.join()
    assert table.do(trainee, forged) == [c.GiveOrder("stop", CORRIDOR, 1.0, None, 0)]
    assert table.do(trainee, c.GiveOrder("stop", CORRIDOR, 1.0)) == []


def test_a_trainee_with_no_radio_cannot_transmit(table):
    table.join()
    assert table.do(table.join(), c.Transmit(1, "radio-1", True)) == []


@pytest.mark.parametrize(
    ("role", "command"),
    [
        ("instructor", c.SetDoor(1, DoorState.OPEN)),
        ("instructor", c.SetExit(-1, True)),
        ("instructor", c.StartFire(*CABIN, math.nan, 800.0)),
        ("instructor", c.StartFire(*CABIN, 0.0, 800.0)),
        ("instructor", c.StartFire(*CABIN, 0.05, 800.0, "cheese")),
        ("instructor", c.StartFire(0, (50.0, 1.0), 0.05, 800.0)),
        ("instructor", c.StartFire(3, (12.0, 5.0), 0.05, 800.0)),
        ("instructor", c.SetWaves(5.0, 0.0)),
        ("instructor", c.SetFog(0.0)),
        ("instructor", c.Explode(*CABIN, "vast")),
        ("instructor", c.PlacePeople(*CABIN, 2, "ghost")),
        ("instructor", c.PlaceAvatar(3, *CABIN)),
        ("instructor", c.Announce("Go", decks=(2,))),
        ("instructor", c.Message("x" * 2001)),
        ("instructor", c.FailRadio(True, rooms=(99,))),
        ("instructor", c.GiveOrder("stop", Place(-1, 0.0, 0.0, 0.0), 0.0)),
        ("trainee", c.MoveAvatar(0, Place(99, 0.0, 0.0, 0.0), 0.0, 1.6)),
        ("trainee", c.MoveAvatar(0, Place(1, math.inf, 0.0, 0.0), 0.0, 1.6)),
        ("trainee", c.MoveAvatar(0, CORRIDOR, 0.0, math.nan)),
        ("trainee", c.ShowLimbs(0, HEAD._replace(offset=(math.nan, 0.0, 0.0)))),
        ("trainee", c.ShowLimbs(0, HEAD, HEAD._replace(turn=(0.0, 0.0, 0.0, 0.0)))),
        ("trainee", c.Perform(0, "fly")),
        ("trainee", c.Perform(0, "triage", 2**63)),
        ("trainee", c.Shoot(0, (0.0, 0.0, 1.4), (0.0, 0.0, 0.0))),
        ("trainee", c.Shoot(0, (40.0, 0.0, 1.4), (1.0, 0.0, 0.0))),
    ],
)
def test_a_command_that_does_not_fit_the_ship_never_reaches_the_world(table, role, command):
    assert table.do(link := table.join(role), command) == []
    assert "does not fit this drill" in table.told(link, wire.Denied)[0].reason


def test_only_an_instructor_holds_or_hurries_the_world(table):
    requests = wire.SetPaused(True), wire.SetSpeed(4.0)
    table.say(table.join("trainee"), *requests)
    table.say(table.join("observer"), *requests)
    assert (table.feed.paused, table.feed.speed) == (False, 1.0)
    table.say(table.join("instructor"), *requests, wire.SetSpeed(math.nan), wire.SetSpeed(0.0))
    assert (table.feed.paused, table.feed.speed) == (True, 4.0)
