import math

import pytest

from files.errors import InputError
from sim.commands import FailRadio, Leave, Limb, Perform, ShowLimbs, Transmit
from sim.snapshot import Touch, Transmission
from sim.world import World
from tests.sim.crewing.ward import wait
from tests.sim.team.party import SEARCH, board, body, do, events, go, team_world, tell
from tests.support import make_scenario

UPRIGHT = (0.0, 0.0, 0.0, 1.0)
HEAD = Limb((0.0, 0.0, 1.65), UPRIGHT)
CORRIDOR = 3


@pytest.fixture
def world(tmp_path):
    """The second stands 0.7 m behind the first, and both face the bow."""
    world = team_world(tmp_path, alarm="manual")
    board(world, 0, SEARCH)
    board(world, 1)
    go(world, 1, (5.3, 5))
    world.take_events()
    return world


def reach(world, *offset):
    tell(world, ShowLimbs(1, HEAD, right=Limb(offset, UPRIGHT)))


def test_a_hand_that_rests_on_a_shoulder_is_seen_and_is_felt_once_on_that_side(world):
    reach(world, 0.3, -0.2, 1.0)
    assert (body(world, 1).head, body(world, 1).right.offset) == (HEAD, (0.3, -0.2, 1.0))
    assert not events(world, Touch)
    for tremble in range(30):
        reach(world, 0.7, -0.2, 1.45 + tremble % 2 * 0.2)
    (touch,) = events(world, Touch)
    assert (touch.avatar, touch.by, touch.bearing) == (0, 1, pytest.approx(-math.pi / 2))
    reach(world, 0.2, -0.2, 1.0)
    reach(world, 0.7, 0.2, 1.45)
    assert [touch.bearing for touch in events(world, Touch)] == [pytest.approx(math.pi / 2)]


def test_at_a_desk_a_tap_is_offered_for_whoever_stands_just_ahead(world):
    offer = body(world, 1).offers[-1]
    assert offer.label == "Tap Guest 0 on the shoulder"
    assert not do(world, 0, offer.task).done
    world.send(Perform(1, offer.task), "guest")
    world.step()
    assert [(touch.avatar, abs(touch.bearing)) for touch in events(world, Touch)] == [(0, pytest.approx(math.pi))]


def test_a_call_is_timed_and_ends_when_its_caller_drops_out(world):
    tell(world, Transmit(0, "1", True), Transmit(None, "2", True))
    wait(world, 1.95)
    tell(world, Transmit(None, "2", False))
    wait(world, 0.95)
    tell(world, Leave(0))
    assert [(call.avatar, call.channel, call.duration) for call in events(world, Transmission)] == [
        (None, "2", 2),
        (0, "1", 3),
    ]


def test_where_the_radio_has_failed_no_call_or_report_gets_through_but_the_public_address_does(world):
    tell(world, FailRadio(True, rooms=(CORRIDOR,)))
    assert world.snapshot().radio_dead == (CORRIDOR,)
    callers = (0, "1"), (0, "public-address"), (None, "1")
    tell(world, *(Transmit(*caller, on) for caller in callers for on in (True, False)))
    assert [call.got_through for call in events(world, Transmission)] == [False, True, True]
    assert do(world, 0, "report").text == "Your radio is dead here"
    go(world, 0, (15, 5))
    assert do(world, 0, "report").done


def test_a_scenario_fails_the_radio_of_a_deck_with_its_stairs_and_restores_it(tmp_path):
    failures = [
        {"at": 0, "do": "fail-radio", "decks": ["upper"]},
        {"at": 1, "do": "fail-radio"},
        {"at": 2, "do": "restore-radio", "rooms": "cabin"},
    ]
    world, dead = World(make_scenario(tmp_path, event=failures), avatars=1), []
    for _ in failures:
        wait(world, 1)
        dead.append(world.snapshot().radio_dead)
    assert dead == [(2, 3), (0, 1, 2, 3), (1, 2, 3)]


def test_a_failure_of_the_radio_in_no_rooms_is_refused(tmp_path):
    with pytest.raises(InputError, match='"rooms" is empty'):
        make_scenario(tmp_path, event=[{"at": 0, "do": "fail-radio", "rooms": []}])
