import math

import pytest
from msgspec.structs import replace

from sim.clock import STEP
from sim.commands import MoveAvatar, PlaceAvatar
from sim.ship.walls import Place, walk
from sim.snapshot import PersonState
from sim.world import World
from tests.sim.crewing.ward import wait
from tests.sim.team.party import board, body, go, pose, team_world, tell, way
from tests.support import make_scenario


@pytest.fixture
def world(tmp_path):
    world = team_world(tmp_path, posts=[], trainee={"position": [1, 5]})
    board(world, 0)
    return world


def where(world):
    return pytest.approx(body(world, 0).place[1:3], abs=0.02), body(world, 0).placings - 1


def test_running_poses_that_a_stall_held_back_are_all_followed(world):
    go(world, 0, (4, 5))
    wait(world, 2)
    tell(world, *(pose(world, 0, *point) for point in way((4, 5), (10, 5))))
    assert where(world) == ((10, 5), 0)


def test_a_pose_round_a_corner_is_followed_though_those_before_it_were_lost(world):
    go(world, 0, (4.5, 5))
    wait(world, 2)
    tell(world, pose(world, 0, 4.6, 3))
    assert where(world) == ((4.6, 3), 0)


def test_a_jump_down_the_corridor_is_put_back(world):
    tell(world, pose(world, 0, 16, 5))
    assert where(world) == ((1, 5), 1)


def test_twice_the_running_speed_is_put_back(world):
    for point in way((1, 5), (13, 5), (1, 5), (13, 5), (1, 5), (13, 5), speed=6):
        tell(world, pose(world, 0, *point))
    assert body(world, 0).placings > 1


def test_nobody_steps_through_a_wall_or_a_locked_door(world):
    go(world, 0, (10, 5), (10, 3))
    assert body(world, 0).place.y > 4
    assert body(world, 0).placings == 2
    tell(world, pose(world, 0, *body(world, 0).place[1:3]))
    go(world, 0, (6, 5), (6, 2), (9, 2))
    assert body(world, 0).place.space == 1
    assert body(world, 0).placings == 3


def test_a_side_that_ignores_being_put_back_is_told_again(world):
    for _ in range(round(4 / STEP)):
        tell(world, pose(world, 0, 16, 5))
    assert where(world) == ((1, 5), 2)


def test_poses_on_their_way_do_not_undo_an_instructors_placing(world):
    tell(world, PlaceAvatar(0, 3, (5.0, 5.0)), pose(world, 0, 1.1, 5))
    assert where(world) == ((5, 5), 1)
    go(world, 0, (7, 5))
    assert where(world) == ((7, 5), 1)


@pytest.mark.parametrize(
    "fault",
    [{"place": Place(3, math.nan, 5, 0)}, {"place": Place(99, 1.1, 5, 0)}, {"heading": math.inf}, {"avatar": -4}],
)
def test_a_pose_that_no_body_could_have_never_enters_the_world(world, fault):
    world.send(replace(pose(world, 0, 1.1, 5), **fault), "guest")
    assert not world.save().pending


def test_an_honest_run_along_walls_up_a_stair_and_out_is_never_put_back(tmp_path):
    world = World(make_scenario(tmp_path, trainee={"deck": "lower", "position": [2, 5]}), avatars=1, team=True)
    board(world, 0)
    place = body(world, 0).place
    while body(world, 0).state == PersonState.WALKING and world.time < 20:
        for _ in range(9):  # frames, of which only the last is sent
            dx, dy = (0.03, 0.015) if place.x < 16.6 else (0.0, 0.033)
            place = walk(world.walls, world.doors.passable, place, dx, dy)
        tell(world, MoveAvatar(0, place, 0.0, 1.65))
        world.step()
    assert (body(world, 0).state, body(world, 0).placings) == (PersonState.EXITED, 1)
