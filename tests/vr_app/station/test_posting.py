"""Crew who are added in Prepare get posts, and do the work of them."""

import pytest

import assets
from files.errors import InputError
from sim.scenario.file import load_scenario, read_scenario
from sim.snapshot import Deed, RoomTag
from sim.world import World
from tests.rigs.drill import HALL
from tests.sim.crewing import ward
from tests.support import write_scenario
from vr_app.station.choices import Choices, Crew, save

ROLES = ["cabin-searcher", "stair-guide", "muster-leader", "firefighter", "first-aider"]


def saved(choices, folder):
    save(choices, folder / "mine.toml")
    return read_scenario(folder / "mine.toml")


def room_of(scenario, post):
    return scenario.layout.spaces[post.place.space]


def test_added_bots_of_every_role_do_their_work(tmp_path):
    people = [ward.person(6, 1, pastime="sleep"), ward.person(10, 1, pastime="sleep"), ward.person(3, 5, response=2)]
    base = write_scenario(tmp_path, ward.ship(), group=people, event=[ward.fire(13, 5.5, 30)], behaviour="plain")
    world = World(saved(Choices(str(base), crew=[Crew(role) for role in ROLES], casualties=2), tmp_path))
    world.run(200)

    snapshot, deeds = world.snapshot(), [event for event in world.take_events() if isinstance(event, Deed)]
    assert dict(snapshot.room_tags) == dict.fromkeys(range(3), RoomTag.CLEAR)
    assert not snapshot.fires
    assert sorted(deed.claimed for deed in deeds if deed.task == "triage") == ["red", "yellow"]
    assert [deed.truth for deed in deeds if deed.task == "count-heads"][-1] == "3"


def test_a_guide_stands_at_the_stair_that_people_climb_and_sets_off_those_who_would_wait(tmp_path):
    waiting = {"deck": "lower", "rooms": ["corridor"], "count": 4, "response": 1000}
    base = write_scenario(tmp_path, group=[waiting], time_limit=60)
    scenario = saved(Choices(str(base), crew=[Crew("stair-guide")]), tmp_path)
    (post,) = scenario.posts
    assert (room_of(scenario, post).name, post.place.x) == ("corridor", pytest.approx(9, abs=0.5))
    world = World(scenario)
    world.run()
    assert (world.snapshot().people.position[:4, 2] > 2).any()


def test_searchers_share_the_cabins_that_the_lesson_and_the_trainee_leave(tmp_path):
    scenario = saved(Choices(role="cabin-searcher", crew=[Crew("cabin-searcher", 3)]), tmp_path)
    cabins = [number for number, room in enumerate(scenario.layout.ship.rooms) if room.kind == "cabin"]
    assert sorted(room for post in scenario.posts for room in post.rooms) == cabins
    assert (len(scenario.post.rooms), len(scenario.bots)) == (12, 3)

    before = load_scenario("night-cabin-fire")
    after = saved(Choices("night-cabin-fire", crew=[Crew("cabin-searcher")]), tmp_path)
    assert (after.post, after.posts[:-1]) == (before.post, before.posts)


@pytest.mark.parametrize("role", ROLES)
def test_a_trainee_in_a_free_drill_starts_at_a_post_of_their_own(role, tmp_path):
    scenario = saved(Choices(ship="islander", role=role, crew=[Crew(role)]), tmp_path)
    ((_, bots),) = scenario.bots
    assert scenario.post.role.name == bots.role.name == role
    assert scenario.trainee.position == (scenario.post.place.x, scenario.post.place.y) != (bots.place.x, bots.place.y)


def test_an_own_role_is_posted_on_a_ship_of_one_room_and_a_muster_leader_is_refused_there(tmp_path):
    (ship := tmp_path / "hall.toml").write_text(HALL)
    (steward := tmp_path / "steward.toml").write_bytes(assets.shipped("roles")["cabin-searcher"].read_bytes())
    crew = [Crew(str(steward), 3), Crew("stair-guide", 2), Crew("firefighter"), Crew("first-aider")]
    scenario = saved(Choices(ship=str(ship), people=5, crew=crew), tmp_path / "elsewhere")
    assert [post.role.name for post in scenario.posts[:4]] == [*["steward"] * 3, "stair-guide"]
    assert len({post.place for post in scenario.posts}) == len({post.name for post in scenario.posts}) == 7
    with pytest.raises(InputError, match="Hall has no muster station"):
        saved(Choices(ship=str(ship), people=5, crew=[Crew("muster-leader")]), tmp_path)
