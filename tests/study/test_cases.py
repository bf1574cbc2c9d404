import collections
import pickle

import pytest
from shapely import box

import assets
from files.errors import InputError
from sim.scenario.file import read_scenario
from sim.ship.draft import Draft, one_room
from sim.ship.file import read_ship
from sim.snapshot import PersonState
from sim.world import World
from study.analysis.cases import primary_cases, secondary_case, standard_of
from study.analysis.run import Run, measure_run


def coaster(**keys):
    """One deck: a corridor with a station aft and an exit forward, and a row of rooms along it."""
    ship = Draft("Coaster", **{"crew": 12, "zone_bulkheads": [20], **keys})
    ship.deck("main")
    ship.room("corridor", "main", box(0, 0, 40, 3))
    for name, aft, fore, room in (
        ("near", 0, 4, {"berths": 4}),
        ("far", 12, 16, {"berths": 2}),
        ("crew", 16, 20, {"crew_berths": 8}),
        ("galley", 20, 24, {"kind": "galley"}),
        ("saloon", 24, 40, {"capacity": 40}),
    ):
        ship.room(name, "main", box(aft, 3, fore, 9), **room)
        ship.door(name, "main", ((aft + 1, 3), (aft + 2, 3)))
    ship.muster("station", "main", box(0, 0, 4, 3))
    ship.exit("bow", "main", ((40, 1), (40, 2)))
    return ship


def tower(flights):
    """Three decks, with a flight of each width between them, and the exit at the top."""
    ship = Draft("Tower", crew=0)
    for deck in range(3):
        ship.deck(f"d{deck}", 3 * deck)
        ship.room(f"r{deck}", f"d{deck}", box(0, 0, 12, 12).difference(box(4, 2, 8, 10)), berths=3)
    for deck in range(2):
        for number, width in enumerate(flights):
            foot, head = (((x, 3 + 3 * number), (x, 3 + 3 * number + width)) for x in (4, 8))
            ship.stair(f"s{deck}-{width}", f"d{deck}", foot, f"d{deck + 1}", head)
    ship.exit("out", "d2", ((0, 1), (0, 2)))
    return ship


@pytest.fixture
def save(tmp_path):
    def save(text, name="ship.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def scenario_of(save):
    return lambda case: read_scenario(save(case.scenario_toml, "case.toml"))


def aboard(scenario):
    """The number in each room, by the first word of their group's name."""
    with World(scenario) as world:
        return collections.Counter(
            (scenario.groups[row["group"]].name.split("-")[0], scenario.layout.spaces[row["space"]].name)
            for row in world.crowd.listed
        )


def arrivals(**by_room):
    return [Run(seed=1, people=1, last_out=max(by_room.values()), last_arrivals=by_room)]


def test_by_night_every_berth_is_full_and_the_crew_are_shared_in_twelfths(save, scenario_of):
    night, _ = pickle.loads(pickle.dumps(primary_cases(save(coaster().toml()))))
    assert aboard(scenario_of(night)) == {
        ("passengers", "near"): 4,
        ("passengers", "far"): 2,
        ("crew", "crew"): 8,
        ("crew", "galley"): 2,
        ("counterflow", "corridor"): 1,
    }
    assert {group.response.offset for group in scenario_of(night).groups} == {400}


def test_by_day_public_spaces_are_three_quarters_full(save, scenario_of):
    _, day = primary_cases(save(coaster().toml()))
    assert aboard(scenario_of(day)) == {
        ("passengers", "saloon"): 30,
        ("crew", "crew"): 4,
        ("crew", "saloon"): 4,
        ("crew", "galley"): 2,
        ("counterflow", "corridor"): 1,
    }


def test_a_case_is_scaled_down_to_the_certified_number(save, scenario_of):
    _, day = primary_cases(save(coaster(certified_persons=21).toml()))
    assert aboard(scenario_of(day))["passengers", "saloon"] == 15


def test_counterflow_crew_walk_to_the_farthest_cabin_and_leave_the_run_there(save, scenario_of):
    night, _ = primary_cases(save(coaster().toml()))
    shut_a_door = '[[event]]\nat = 5\ndo = "lock-door"\ndoor = "saloon"\n'  # so that routes are worked out again
    scenario = read_scenario(save(night.scenario_toml.replace('"imo-night"', "1") + shut_a_door, "case.toml"))
    with World(scenario) as world:
        world.run()
        walker = world.crowd.listed[-1]
        assert walker["state"] == PersonState.EXITED
        assert scenario.layout.spaces[walker["space"]].name == "far"
        assert walker["outcome_time"] > 1 + 9 / 1.85
        assert world.crowd.unaccounted == 0


def test_counterflow_is_refused_with_full_behaviour(save):
    night, _ = primary_cases(save(coaster().toml()))
    with pytest.raises(InputError, match='needs behaviour = "plain"'):
        read_scenario(save(night.scenario_toml.replace('"plain"', '"full"'), "case.toml"))


def test_the_secondary_case_loses_a_whole_run_of_the_widest_stairway(save, scenario_of):
    ship = save(tower([1, 2]).toml())
    (night,) = primary_cases(ship)
    run = measure_run(scenario_of(secondary_case(ship, night, arrivals(r0=500))))
    assert run.complete
    assert run.stairs == {"s0-1": 3, "s1-1": 6}


def test_the_only_stairway_is_kept(save, scenario_of):
    ship = save(tower([2]).toml())
    case = secondary_case(ship, primary_cases(ship)[0], arrivals(r0=500))
    assert len(scenario_of(case).layout.ship.stairs) == 2
    assert "only way out" in case.assumptions[1]


def test_with_no_stairs_half_of_the_next_zone_pass_into_the_slowest(save, scenario_of):
    ship = save(coaster().toml())
    case = secondary_case(ship, primary_cases(ship)[1], arrivals(crew=200, saloon=100))
    run = measure_run(scenario_of(case))
    assert "zone 1" in case.title
    assert run.exits == {"bow": 0, "station": 4 + 36 // 2}


def test_a_bare_plan_gets_a_day_case_and_says_what_it_assumed(save, scenario_of):
    (day,) = primary_cases(save(one_room(box(0, 0, 10, 8), out=((0, 1), (0, 2))).toml()))
    assert aboard(scenario_of(day))["passengers", "room"] == 30
    for key in ("capacity", "use", "crew", "zone_bulkheads", "certified_persons"):
        assert any(f'"{key}"' in assumption for assumption in day.assumptions)


def test_a_large_open_deck_adds_a_case(save, scenario_of):
    ship = coaster()
    ship.room("sun-deck", "main", box(0, -11, 40, 0), use="open-deck")
    ship.door("sun-deck", "main", ((20, 0), (22, 0)))
    *_, case = primary_cases(save(ship.toml()))
    assert aboard(scenario_of(case))["passengers", "sun-deck"] == 220


@pytest.mark.parametrize(("ro_ro", "minutes"), [(False, 80), (True, 60)])
def test_four_zones_are_allowed_longer_unless_the_ship_is_ro_ro(save, ro_ro, minutes):
    assert standard_of(save(coaster(ro_ro=ro_ro, zone_bulkheads=[10, 20, 30]).toml())).allowed == 60 * minutes


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("berths = 4", "berths = -4", 'room "near": "berths" must be from 0'),
        ("berths = 4", "zone = 3", '"zone" must be from 1 to 2'),
        ("capacity = 40", 'capacity = 40\nuse = "service"', 'has "capacity", but its use'),
        ("[20]", "[20000]", "reach from 0 to 40"),
    ],
)
def test_a_slip_in_the_accommodation_is_refused_by_name(save, right, wrong, message):
    with pytest.raises(InputError, match=message):
        read_ship(save(coaster().toml().replace(right, wrong)))


@pytest.mark.parametrize("name", ["ferry", "islander"])
def test_a_shipped_ship_leaves_nothing_to_assume(name):
    for case in primary_cases(assets.shipped("ships")[name]):
        assert f'ship = "{name}"' in case.scenario_toml
        assert not [assumption for assumption in case.assumptions if "gives no" in assumption]


def test_the_ferry_has_its_600_passengers_by_day_and_says_that_the_night_has_fewer():
    night, day = primary_cases(assets.shipped("ships")["ferry"])
    assert day.assumptions[0].endswith(": 600.")
    assert "Only 176 of the certified 624" in night.assumptions[1]
    assert not any("certified" in assumption for assumption in day.assumptions)


def test_a_ship_with_crew_and_nothing_but_cabins_has_only_a_night_case(save, scenario_of):
    (night,) = primary_cases(save(tower([2]).toml().replace("crew = 0", "crew = 4")))
    assert measure_run(scenario_of(night)).people == 9 + 4


def test_more_people_than_a_room_can_hold_are_refused_in_the_ships_own_terms(save):
    with pytest.raises(InputError, match=r'ship\.toml: room "saloon": the day case puts 3,00. people on its 96 m²'):
        primary_cases(save(coaster().toml().replace("capacity = 40", "capacity = 4000")))
