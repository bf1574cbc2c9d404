"""The pause and the speed of a team's world, as its instructors and its trainees meet them."""

import math

import pytest

from haptics.vest import open_vest
from input.body import Body
from input.intent import Control, Intent
from net.guest import Guest
from sim.clock import STEP
from sim.feed import Reading
from tests.net.host.hosting import until
from tests.net.test_guest import hosting
from tests.sim.team.party import board, body, team_world
from vr_app.display import Frame
from vr_app.team.session import Team, TeamSession
from vr_app.trainee import Trainee


def test_one_instructor_undoes_the_pause_and_the_speed_of_another(tmp_path):
    with hosting(tmp_path) as host, Guest(host.invitations.instructor) as guest:
        one, two = sessions = [
            TeamSession(Team(guest.scenario, "instructor", None, lobby, None, None), feed, guest.first)
            for feed, lobby in ((host, lambda: host.lobby), (guest, lambda: guest.lobby))
        ]

        def both_show(paused, speed):
            for session in sessions:
                session.see(session.feed.read())
            return all((session.held, session.speed) == (paused, speed) for session in sessions)

        for first, second in ((one, two), (two, one)):
            first.set_paused(True)
            first.set_speed(0.5)
            until(lambda: both_show(True, 0.5))
            second.set_paused(False)
            second.set_speed(1.0)
            until(lambda: both_show(False, 1.0))


@pytest.fixture
def vest():
    with open_vest("off", print) as vest:
        yield vest


def sprint(folder, vest, speed_at, seconds):
    """Up and down the corridor. Gives the metres run, and how often the world put the body back."""
    world = team_world(folder, posts=[], trainee={"position": [3, 5]}, group=[])
    board(world, 0)
    previous = latest = world.snapshot()
    runner = Body(world.scenario.layout, world.walls, latest)
    trainee, clock = Trainee(world, world.scenario.layout, runner, vest, None), world.time
    runner.face(0.0)
    for frame in range(seconds * 30):
        clock += speed_at(frame / 30) / 30
        while latest.time < clock:
            world.step()
            previous, latest = latest, world.snapshot()
        if not 3 < runner.place.x < 12:
            runner.face(0.0 if runner.place.x <= 3 else math.pi)
        reading = Reading(previous, latest, 1 - (latest.time - clock) / STEP)
        trainee.act(Frame(1 / 30, Intent(forward=1.0, controls=frozenset({Control.RUN}))), reading)
    return runner.walked, body(world, 0).placings - 1


@pytest.mark.parametrize(
    "speed_at", [lambda _: 0.5, lambda _: 0.1, lambda time: time % 8 > 6], ids=["half", "tenth", "fits"]
)
def test_an_honest_sprint_in_a_slow_world_is_never_put_back(tmp_path, vest, speed_at):
    metres, put_back = sprint(tmp_path, vest, speed_at, 20)
    assert metres > 10
    assert put_back == 0


def test_a_stall_of_two_seconds_does_not_slow_the_body(tmp_path, vest):
    steady = sprint(tmp_path, vest, lambda _: 1, 5)
    stalled = sprint(tmp_path, vest, lambda time: not 1 < time < 3, 5)
    assert stalled == (pytest.approx(steady[0], rel=0.01), 0)
