import pytest

import assets
from files.errors import InputError
from sim.commands import SetDoor, SetExit, SetNight, StartFire
from sim.scenario.file import load_scenario, read_scenario
from sim.ship.model import DoorState
from vr_app.station.choices import HAZARDS, Choices, Crew, Hazard, save
from vr_app.station.intervene import command_for_way
from vr_app.station.station import Spot

SHIP = """
name = "Boat"
[[deck]]
name = "main"
elevation = 0
height = 2.6
[[room]]
name = "hall"
deck = "main"
shape = "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0))"
[[room]]
name = "store"
deck = "main"
shape = "POLYGON ((10 0, 13 0, 13 6, 10 6, 10 0))"
[[door]]
name = "store-door"
deck = "main"
line = "LINESTRING (10 2, 10 3)"
[[exit]]
name = "aft"
deck = "main"
line = "LINESTRING (0 2, 0 4)"
"""


def saved(choices, folder):
    save(choices, folder / "mine.toml")
    return read_scenario(folder / "mine.toml")


def commands(scenario, kind):
    return [event.command for event in scenario.events if isinstance(event.command, kind)]


@pytest.fixture
def own(tmp_path):
    (tmp_path / "boat.toml").write_text(SHIP)
    (tmp_path / "own.toml").write_text('Ship = "boat.toml"\n"Time Limit" = 77\n[Group]\nCount = "20"\n')
    return tmp_path / "own.toml"


def test_a_free_drill_by_night_has_the_chosen_crowd_asleep_in_cabins_and_a_fire_in_the_chosen_room(tmp_path):
    choices = Choices(people=77, mix="families", night=True, hazards=[Hazard("fire", 30, "cabin-106")])
    scenario = saved(choices, tmp_path)
    rooms = scenario.layout.ship.rooms
    assert sum(group.count for group in scenario.groups) == 77
    assert {(group.profile, group.private_life.pastime) for group in scenario.groups} == {("families", "sleep")}
    assert {rooms[room].kind for group in scenario.groups for room in group.rooms} == {"cabin"}
    assert [rooms[fire.room].name for fire in commands(scenario, StartFire)] == ["cabin-106"]
    assert commands(scenario, SetNight) == [SetNight(True)]
    assert scenario.alarm == "on-detection"


def test_every_hazard_on_offer_becomes_an_event(tmp_path):
    assert len(saved(Choices(hazards=[Hazard(kind) for kind in HAZARDS]), tmp_path).events) == len(HAZARDS)


@pytest.mark.parametrize("name", sorted(set(assets.shipped("scenarios")) - {"cruise"}))
def test_a_shipped_scenario_that_is_saved_unchanged_means_the_same(name, tmp_path):
    before, after = load_scenario(name), saved(Choices(name), tmp_path)
    for part in ("name", "seed", "groups", "events", "duties", "role", "posts", "lesson", "tuning", "trainee"):
        assert getattr(after, part) == getattr(before, part)


def test_a_smaller_crowd_keeps_the_crew_and_those_with_a_part_of_their_own(tmp_path):
    counts = {group.name: group.count for group in saved(Choices("cabin-fire", people=100), tmp_path).groups}
    kept = {"stewards": 6, "stair-guide": 1, "children-below": 4, "in-need-of-help": 4}
    assert kept.items() <= counts.items()
    assert sum(counts.values()) == 100 + 15


def test_the_trainee_gets_the_chosen_role_and_searchers_get_posts(tmp_path):
    scenario = saved(Choices(role="firefighter", crew=[Crew("cabin-searcher", 3)]), tmp_path)
    assert scenario.role.name == "firefighter"
    assert [post.role.name for _, post in scenario.bots] == ["cabin-searcher"] * 3


def test_a_scenario_saved_in_another_folder_still_finds_its_ship(own, tmp_path):
    scenario = saved(Choices(str(own), people=8), tmp_path / "elsewhere")
    assert (scenario.layout.ship.name, scenario.time_limit, scenario.groups[0].count) == ("Boat", 77, 8)


def test_saving_over_a_file_keeps_it_and_a_faulty_scenario_changes_nothing(own, tmp_path):
    text = own.read_text()
    with pytest.raises(InputError, match=r'own\.toml: .*no room "galley"'):
        save(Choices(str(own), hazards=[Hazard("fire", room="galley")]), own)
    assert own.read_text() == text
    assert save(Choices(str(own), seed=5), own).read_text() == text
    assert read_scenario(own).seed == 5


def test_a_click_works_the_nearest_door_or_exit_of_its_room(own):
    layout = read_scenario(own).layout
    assert command_for_way(layout, Spot(0, 0, (9, 5)), DoorState.LOCKED) == SetDoor(0, DoorState.LOCKED)
    assert command_for_way(layout, Spot(0, 0, (1, 1)), DoorState.LOCKED) == SetExit(0, False)


@pytest.mark.parametrize("name", ["security-incident", "red-and-blue"])
def test_a_security_incident_keeps_its_teams_when_its_crowd_is_changed(name, tmp_path):
    mine, shipped = saved(Choices(name, people=12, casualties=1), tmp_path), load_scenario(name)
    assert mine.security == shipped.security
    assert [post.role.team for post in mine.posts] == [post.role.team for post in shipped.posts]
