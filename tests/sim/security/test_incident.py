"""A security incident in the ward: three cabins on a corridor (y from 4 to 6) that leads to a lobby."""

import math

import numpy as np
import pytest

from files.errors import InputError
from sim.commands import Board, GiveOrder, Leave, MoveAvatar, Perform, SetDoor, Shoot
from sim.demeanour import Stance
from sim.results import describe, summarise
from sim.security.sides import is_detained, red_rows
from sim.ship.model import DoorState
from sim.snapshot import Blast, Deed, Gunshot, PersonState
from sim.world import World
from tests.sim.crewing.ward import avatar, deeds, do, drill, offered, person, scenario, stand, wait

EAST, SOUTH = (1.0, 0.0, 0.0), (0.0, -1.0, 0.0)
MARKSMAN = """format = 1
team = "blue"
work = "contain"
tasks = ["detain", "examine"]
templates = ["security-patrol", "spare.toml"]
[[weapon]]
name = "sidearm"
rounds = 2
reach = 10
spread_deg = 0
dose = 0.5
"""
SPARE = 'format = 1\n[[weapon]]\nname = "spare"\nrounds = 1\nspread_deg = 0\ndose = 0.1\n'


@pytest.fixture
def armed(tmp_path):
    """The trainee stands at (6, 5), outside the door of the middle cabin."""
    (tmp_path / "marksman.toml").write_text(MARKSMAN)
    (tmp_path / "spare.toml").write_text(SPARE)
    return lambda **keys: drill(tmp_path, "marksman.toml", **{"security": {}, "alarm": "manual", **keys})


def shoot(world, direction=EAST, muzzle=(0.0, 0.0, 1.4), by=0):
    world.take_events()
    world.send(Shoot(by, muzzle, direction), "trainee")
    world.step()
    return next((event for event in world.take_events() if isinstance(event, Gunshot | Deed)), None)


def red(role, x, y, **keys):
    return {"name": "red", "role": role, "position": [x, y], **keys}


def test_a_shot_stops_in_the_first_body_which_falls_and_can_be_triaged(armed):
    world = armed(group=[person(10, 5), person(7.5, 5)])
    shot = shoot(world)
    assert (shot.hit_person, shot.team) == (1, "blue")
    assert shot.end == pytest.approx((7.25, 5, 1.4))
    wait(world, 20)
    people = world.snapshot().people
    assert (people.stance[1], people.state[1]) == (Stance.LYING, PersonState.WAITING)
    assert world.harm.doses["struck"].tolist() == [0, 0.5, 0]
    assert do(world, "examine").text.startswith("Cannot walk")


@pytest.mark.parametrize(
    ("direction", "end"),
    [(SOUTH, (6, 4, 1.4)), ((0, 1, 0), (6, 6, 1.4)), ((1, 0, -1), (7.4, 5, 0)), (EAST, (16, 5, 1.4))],
    ids=["shut door", "wall", "floor", "reach"],
)
def test_a_shot_ends_at_what_is_in_its_way(armed, direction, end):
    shot = shoot(armed(group=[person(6, 2), person(16.5, 5)]), direction)
    assert (shot.hit_person, shot.end) == (None, pytest.approx(end, abs=1e-6))


def test_an_open_door_lets_a_shot_through_and_an_arm_does_not_pass_a_shut_one(armed):
    world = armed(group=[person(6, 2)], security={"earshot": 0})
    stand(world, 6, 4.3)
    assert shoot(world, SOUTH, muzzle=(0, -50, 1.4)).hit_person is None
    world.send(SetDoor(1, DoorState.OPEN), "instructor")
    wait(world, 3)
    assert shoot(world, SOUTH).hit_person == 0


def test_the_second_weapon_follows_the_first_and_neither_fires_too_fast(armed):
    world = armed(group=[person(2, 2)])
    assert isinstance(shoot(world), Gunshot)
    assert shoot(world) is None
    for left in ((0, 1), (0, 0)):
        wait(world, 0.5)
        shoot(world)
        assert tuple(dict(avatar(world).equipment)[name] for name in ("sidearm", "spare")) == left
    assert shoot(world).text == "You have no rounds left"


def test_nothing_is_fired_before_the_incident_begins_or_along_no_direction(armed):
    world = armed(group=[person(2, 2)], security={"begins": 1})
    assert shoot(world).text == "The incident has not begun"
    wait(world, 1)
    assert [shoot(world, direction) for direction in ((0, 0, 0), (math.nan, 0, 0), (math.inf, 0, 0))] == [None] * 3
    assert shoot(world, (1e308, 1e308, 0)).end == pytest.approx((7, 6, 1.4))


def test_without_a_security_table_there_are_no_teams_and_no_shots(tmp_path):
    world = drill(tmp_path, "first-aider", group=[person(8, 5)])
    assert (shoot(world), avatar(world).team) == (None, "")
    with pytest.raises(InputError, match=r"belongs to a security incident. Add a \[security\]"):
        scenario(tmp_path, "security-officer")


@pytest.mark.parametrize(("chance", "stance"), [(1, Stance.CRAWLING), (0, Stance.STANDING)])
def test_with_no_alarm_those_near_a_shot_get_down_or_flee_and_those_out_of_earshot_stay(armed, chance, stance):
    security = {"cover_chance": chance, "cover_time": 100, "earshot": 8}
    world = armed(group=[person(3, 5), person(2, 2), person(15, 8.5)], security=security)
    shoot(world)
    wait(world, 2)
    assert world.snapshot().people.stance[0] == stance
    wait(world, 35)
    safe = (world.snapshot().people.state == PersonState.MUSTERED).tolist()
    assert safe == [not chance, True, False]
    world.send(
        GiveOrder("evacuate", avatar(world).place, math.pi, avatar=0, near_chance=1, far_chance=1, compliance=1), "t"
    )
    wait(world, 3)
    assert world.snapshot().people.stance[0] == Stance.STANDING


def test_the_red_bot_fires_until_it_is_detained_and_armour_takes_most_of_a_hit(armed):
    world = armed(posts=[red("intruder", 9, 5)], group=[person(2, 2)], security={"bot_spread_deg": 0})
    wait(world, 2)
    (shot,) = (event for event in world.take_events() if isinstance(event, Gunshot))
    assert (shot.avatar, shot.team, shot.hit_avatar) == (None, "red", 0)
    assert avatar(world).health == pytest.approx(1 - 0.35 * 0.4)
    assert not do(world, "detain").done
    stand(world, 8, 5)
    assert offered(world)[0] == "detain"
    assert do(world, "detain").done
    wait(world, 10)
    assert not any(isinstance(event, Gunshot) for event in world.take_events())
    assert "detain" not in offered(world)
    summary = summarise(world)
    assert (summary["detained"], summary["people"]) == (1, summary["evacuated"] + summary["remaining"])
    assert "remaining (1 of them detained)" in describe(summary)


def test_nobody_is_detained_through_a_shut_door(armed):
    world = armed(posts=[red("saboteur", 6, 3.5)], security={"begins": 0})
    assert not do(world, "detain").done


def test_a_saboteur_bot_starts_a_fire_in_one_room_and_sets_off_its_charge_in_the_next(tmp_path):
    posts = [red("saboteur", 12, 5, rooms=["cabin-1", "cabin-0"])]
    world = World(scenario(tmp_path, posts=posts, group=[person(20, 5)], security={"fuse": 6}))
    wait(world, 40)
    events = world.take_events()
    lit = next(event.time for event in events if isinstance(event, Deed) and event.task == "set-off-charge")
    (blast,) = (event for event in events if isinstance(event, Blast))
    assert (blast.space, blast.time) == (0, pytest.approx(lit + 6, abs=0.06))
    assert [fire.space for fire in world.snapshot().fires] == [1]


def test_a_blue_bot_detains_a_red_player_who_can_then_do_nothing(tmp_path):
    posts = [{"name": "patrol", "role": "security-officer", "position": [12, 5]}]
    world = drill(tmp_path, "intruder", posts=posts, group=[person(20, 5, response=1)], security={})
    assert not is_detained(avatar(world))
    wait(world, 20)
    assert [deed.task for deed in deeds(world)].count("detain") == 1
    assert is_detained(held := avatar(world))
    stand(world, 3, 5)
    assert avatar(world).place == held.place
    assert not shoot(world).done
    assert not do(world, "open-door").done
    wait(world, 100)
    assert world.finished
    assert world.time < 100
    assert "The trainee was detained" in describe(summarise(world))


def test_players_of_two_teams_hit_and_detain_each_other_and_a_rejoin_frees_nobody(tmp_path):
    posts = [{"name": "patrol", "role": "security-officer", "position": [6, 5]}, red("intruder", 7.5, 5)]
    made = scenario(tmp_path, posts=posts, group=[person(20, 5)], security={}, trainee={"post": "red"})
    world = World(made, avatars=3, spare=2, team=True)
    assert red_rows(made, world.snapshot()) == [2]
    for command in (Board(0, "Blue", 0), Board(1, "Red", 1)):
        world.send(command, "host")
    assert shoot(world).hit_avatar == 1
    assert [each.team for each in world.snapshot().avatars[:2]] == ["blue", "red"]
    assert do(world, "detain").done
    for command in (Leave(1), Board(1, "Red", 1)):
        world.send(command, "host")
        wait(world, 2)
    assert is_detained(world.snapshot().avatars[1])
    assert world.snapshot().people.state[2] == PersonState.ABSENT
    assert not any(isinstance(event, Gunshot) for event in world.take_events())


def test_a_restored_incident_runs_the_same_again(armed):
    posts = [red("intruder", 12, 5), {**red("saboteur", 2, 2), "name": "second"}]
    world = armed(posts=posts, group=[{"count": 8, "rooms": ["corridor"], "response": 1000}], security={"fuse": 4})
    wait(world, 3)
    saved, runs = world.save(), []
    for _ in range(2):
        world.take_events()
        for command in (
            MoveAvatar(0, avatar(world).place, 0.0, 1.0),
            Shoot(0, (0, 0, 0.5), EAST),
            Perform(0, "examine"),
        ):
            world.send(command, "trainee")
        wait(world, 12)
        runs.append((world.take_events(), world.snapshot().people.position, world.crewing.casualties.lying))
        world.restore(saved)
    assert {Gunshot, Blast} <= set(map(type, runs[0][0]))
    assert (runs[0][0], runs[0][2]) == (runs[1][0], runs[1][2])
    assert np.array_equal(runs[0][1], runs[1][1])


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ('work = "attack"\ntasks = []', 'Write team = "red"'),
        ('team = "red"\nwork = "attack"\ntasks = ["detain"]\ntemplates = ["security-patrol"]', "is for the blue team"),
        ('work = "guide"\ntasks = []\ntemplates = ["armed-intruder"]', "only the teams of a security incident"),
        ('team = "red"\nwork = "attack"\ntasks = ["start-fire"]', "Add firelighter = 1"),
        ('team = "red"\nwork = "attack"\ntasks = []\ntemplates = ["sabotag"]', "sabotage"),
        ('team = "red"\nwork = "attack"\ntasks = []\n[[weapon]]\nname = "radio"\nrounds = 1', "another name"),
    ],
)
def test_a_faulty_role_is_refused_with_the_mend(tmp_path, lines, complaint):
    (tmp_path / "own.toml").write_text(f"format = 1\n{lines}\n")
    with pytest.raises(InputError, match=f"own.toml.*{complaint}"):
        scenario(tmp_path, "own.toml", security={})
