import itertools
import math

import numpy as np
import pytest

from sim.commands import Board, FailRadio, Leave, Perform, Transmit
from sim.results import describe, people_rows, summarise
from sim.snapshot import Deed, Order, PersonState, Presence, RoomTag
from sim.world import World
from tests.sim.crewing.ward import CABINS, person, wait
from tests.sim.team.party import MUSTER, SEARCH, board, body, do, events, go, team_world, tell
from tests.support import make_scenario

SEARCHING_BOT = 1  # its row, after the one passenger


def test_places_are_empty_until_boarded_and_the_drill_waits_for_its_first_trainee(tmp_path):
    world = team_world(tmp_path, posts=[], group=[person(15, 2, response=0)])
    wait(world, 20)
    assert world.crowd.unaccounted == 0
    assert {avatar.state for avatar in world.snapshot().avatars} == {PersonState.ABSENT}
    assert not world.finished
    assert "trainee" not in summarise(world)
    board(world, 2)
    go(world, 2, (18, 5))
    assert world.finished


def test_each_trainee_has_the_role_and_the_start_of_their_own_post(tmp_path):
    world = team_world(tmp_path)
    tell(world, Board(0, "One", MUSTER), Board(1, "Two", SEARCH), Board(2, "Three"))
    shown = [(each.name, each.role, each.place[1:3]) for each in world.snapshot().avatars[:3]]
    assert shown == [
        ("One", "muster-leader", (19, 5)),
        ("Two", "cabin-searcher", (6, 5)),
        ("Three", "passenger", (12, 5)),
    ]
    assert [(each.name, each.present) for each in events(world, Presence)] == [("One", 1), ("Two", 1), ("Three", 1)]
    assert (world.snapshot().people.state[1:] == PersonState.ABSENT).all()
    summary = summarise(world)
    assert (summary["people"], summary["remaining"], len(people_rows(world))) == (1, 1, 1)
    assert [member["post"] for member in summary["trainees"]] == ["muster", "search", None]
    assert "Two was still aboard" in describe(summary)


def test_more_trainees_than_their_cabin_holds_start_apart_and_spill_into_the_corridor(tmp_path):
    world = World(make_scenario(tmp_path, trainee={"deck": "lower", "position": [1.5, 3]}), avatars=40, team=True)
    tell(world, *(Board(avatar, "Guest") for avatar in range(40)))
    places = [avatar.place for avatar in world.snapshot().avatars]
    assert min(math.dist(one[1:], other[1:]) for one, other in itertools.combinations(places, 2)) >= 0.5
    assert {place.space for place in places} >= {0, 1}


def test_a_latecomer_takes_over_where_the_bot_is_and_the_bot_does_no_more(tmp_path):
    world = team_world(tmp_path)
    while not world.snapshot().room_tags:
        wait(world, 1)
    bot = world.snapshot().people.position[SEARCHING_BOT]
    board(world, 0, SEARCH)
    assert body(world, 0).place[1:] == pytest.approx(bot)
    assert body(world, 0).placings == 1
    wait(world, 20)
    assert len(world.snapshot().room_tags) == 1


def test_a_bot_finishes_the_search_of_someone_who_drops_out_and_they_come_back_as_themselves(tmp_path):
    world = team_world(tmp_path)
    board(world, 0, SEARCH)
    go(world, 0, (2, 5))
    assert do(world, 0, "tag-occupied", 0).done
    tell(world, Leave(0))
    assert (body(world, 0).away, body(world, 0).offers) == (True, ())
    assert body(world, 0).place[1:3] == pytest.approx((2, 5), abs=0.1)
    while len(world.snapshot().room_tags) < len(CABINS):
        assert world.time < 90
        wait(world, 1)
    assert dict(world.snapshot().room_tags) == {0: RoomTag.OCCUPIED, 1: RoomTag.CLEAR, 2: RoomTag.CLEAR}
    bot = body(world, 0).place[1:]
    assert bot[0] > 8
    assert world.snapshot().people.state[SEARCHING_BOT] == PersonState.ABSENT, "it is drawn once, as the avatar"
    board(world, 0, MUSTER)
    back = body(world, 0)
    assert (back.role, back.away, back.placings) == ("cabin-searcher", False, 2)
    assert back.place[1:] == pytest.approx(bot)
    assert world.relieved == [SEARCHING_BOT]


def test_a_guide_who_drops_out_is_relieved_by_a_bot_that_gives_orders(tmp_path):
    post = {"role": "stair-guide", "position": [10, 5]}
    world = team_world(tmp_path, posts=[post], group=[person(3, 5, response=25)])
    board(world, 0, 0)
    go(world, 0, (13, 5))
    wait(world, 10)
    assert not events(world, Order)
    tell(world, Leave(0))
    wait(world, 30)
    assert any(order.noticed for order in events(world, Order))


def test_equipment_that_has_been_used_stays_used_through_a_drop(tmp_path):
    world = team_world(tmp_path, group=[person(18, 5)], alarm="manual")
    board(world, 0, MUSTER)
    before = dict(body(world, 0).equipment)["lifejacket"]
    assert do(world, 0, "hand-lifejacket", 0).done
    tell(world, Leave(0))
    board(world, 1, MUSTER)
    assert dict(body(world, 1).equipment)["lifejacket"] == before - 1
    board(world, 0)
    assert math.dist(body(world, 0).place[1:], body(world, 1).place[1:]) >= 0.5
    assert world.relieved == [2]


def test_someone_who_drops_out_does_nothing_and_is_awaited_for_two_minutes(tmp_path):
    world = team_world(tmp_path, posts=[], group=[person(15, 2, response=0)])
    board(world, 0)
    tell(world, Leave(0), Perform(0, "raise-alarm"))
    assert not events(world, Deed)
    world.run()
    assert world.time == pytest.approx(120, abs=1)
    assert "Guest 0 left before the end" in describe(summarise(world))


def test_a_restored_world_goes_on_as_the_saved_one_did(tmp_path):
    def go_on(world):
        tell(world, Leave(0), Transmit(1, "1", False), Board(2, "Late"))
        wait(world, 8)
        board(world, 0)
        snapshot = world.snapshot()
        return snapshot.avatars, snapshot.radio_dead, world.take_events(), snapshot.people.position

    world = team_world(tmp_path)
    board(world, 0, SEARCH)
    board(world, 1, MUSTER)
    tell(world, FailRadio(True, rooms=(0,)), Transmit(1, "1", True))
    world.take_events()
    saved, other = world.save(), team_world(tmp_path)
    other.restore(saved)
    (*first, here), (*second, there) = go_on(world), go_on(other)
    assert first == second
    assert np.array_equal(here, there)


def test_a_post_brings_its_breathing_apparatus_to_whoever_boards_it(tmp_path):
    gas = {"at": 0, "do": "gas", "position": [2, 2], "rate": 0.5}
    post = {"role": "firefighter", "position": [1, 1]}
    world = team_world(tmp_path, posts=[post], trainee={"position": [3, 1]}, event=[gas])
    board(world, 0)
    board(world, 1, 0)
    wait(world, 10)
    assert body(world, 0).health < 0.95 < body(world, 1).health
