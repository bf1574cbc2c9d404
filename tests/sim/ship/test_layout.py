import collections

import pytest
import shapely
from shapely import affinity, box

from files.errors import InputError
from sim.scenario.file import load_scenario
from sim.ship.draft import Draft
from sim.ship.layout import OUTSIDE
from tests.support import ROOT, TWO_DECKS, make_scenario
from tools import make_ferry


def layout_of(tmp_path, ship=TWO_DECKS):
    return make_scenario(tmp_path, ship).layout


def test_doors_exits_and_stairs_join_the_spaces_that_they_touch(tmp_path):
    layout = layout_of(tmp_path)
    names = [*(space.name for space in layout.spaces), "outside"]
    assert names[OUTSIDE] == "outside"
    assert [{names[opening.left], names[opening.right]} for opening in layout.openings] == [
        {"cabin", "corridor"},
        {"lobby", "outside"},
        {"corridor", "forward"},
        {"lobby", "forward"},
    ]


def test_a_stair_rises_evenly_between_its_decks(tmp_path):
    layout = layout_of(tmp_path)
    assert layout.spaces[3].floor_z([10, 11, 14], 5) == pytest.approx([0, 0.7, 2.8])
    assert [layout.space_at(11, 5, z) for z in (0.5, 1.0, 3.2, 3.4)] == [None, 3, 3, None]


@pytest.mark.parametrize("door_y", [0.0, 0.2, 0.5])
@pytest.mark.parametrize("angle", [0, 37, 180])
def test_a_door_through_a_thick_wall_adds_its_doorway_to_the_floor(tmp_path, door_y, angle):
    def placed(shape):
        return affinity.translate(affinity.rotate(shape, angle, origin=(0, 0)), 500_000, 6_000_000)

    ship = Draft("thick")
    ship.deck("deck")
    ship.room("south", "deck", placed(box(0, -3, 4, 0)))
    ship.room("north", "deck", placed(box(0, 0.5, 4, 3.5)))
    ship.door("door", "deck", tuple(placed(shapely.LineString([(1, door_y), (2, door_y)])).coords))
    south, north = layout_of(tmp_path, ship).spaces
    assert (south.floor.area, north.floor.area) == pytest.approx((12 + door_y, 12.5 - door_y), abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(1 4, 1.9 4)", "(1 2, 1.9 2)", 'door "cabin-door": is on no wall'),
        ("(1 4, 1.9 4)", "(5 4, 6 4)", 'door "cabin-door": touches only room "corridor"'),
        ("(1 4, 1.9 4)", "(2.5 4, 3.5 4)", 'door "cabin-door": touches only room "corridor"'),
        ("(1 4, 1.9 4)", "(1 4, 1.5 3, 2 4)", 'door "cabin-door": "line" must be one straight line'),
        ("(16 8, 17.5 8)", "(16 7, 17.5 7)", 'exit "port": is on no room\'s outline'),
        ("(14 4, 14 6)", "(13 4, 13 6)", 'stair "forward": its upper end touches no room on deck "upper"'),
        ("(14 4, 14 6)", "(20 4, 20 6)", 'stair "forward": its upper end runs back over room "lobby"'),
        ("(0 0, 3 0, 3 4, 0 4, 0 0)", "(0 0, 3 0, 3 5, 0 5, 0 0)", 'room "cabin": overlaps room "corridor"'),
        ("(0 0, 3 0, 3 4, 0 4, 0 0)", "(0 0, 3 4, 3 0, 0 4, 0 0)", 'room "cabin": "shape" is not a valid polygon'),
        ("(0 0, 3 0, 3 4, 0 4, 0 0)", "(0 0, 3 0, 3 nan, 0 4, 0 0)", '"shape" has a coordinate that is NaN'),
        ("(0 0, 3 0, 3 4, 0 4, 0 0)", "(0 0; 3 0)", 'room "cabin": "shape" is not valid WKT'),
        ("(17 0, 20 0, 20 3, 17 3, 17 0)", "(37 0, 40 0, 40 3, 37 0)", 'muster "station-a": its area is in no room'),
        ('name = "corridor"', 'name = "cabin"', 'more than one room is named "cabin"'),
        ('name = "station-a"', 'name = "port"', 'more than one exit or muster station is named "port"'),
        ('"cabin"\ndeck = "lower"', '"cabin"\ndeck = "lowr"', 'there is no deck "lowr". Did you mean "lower"'),
        ("elevation = 2.8", "elevation = -2.8", 'stair "forward": its "upper" deck is not above'),
    ],
)
def test_a_fault_in_a_ship_is_refused_by_file_and_item(tmp_path, old, new, message):
    assert old in TWO_DECKS
    with pytest.raises(InputError, match=rf"ship\.toml: .*{message}"):
        layout_of(tmp_path, TWO_DECKS.replace(old, new))


def test_two_doors_in_one_stretch_of_wall_are_refused(tmp_path):
    second = '[[door]]\nname = "second"\ndeck = "lower"\nline = "LINESTRING (1.5 4, 2.5 4)"\n'
    with pytest.raises(InputError, match='"cabin-door" and "second" overlap'):
        layout_of(tmp_path, TWO_DECKS + second)


def test_a_ring_left_open_or_in_lower_case_reads_as_the_same_room(tmp_path):
    typed = TWO_DECKS.replace("POLYGON ((0 0, 3 0, 3 4, 0 4, 0 0))", "polygon((0 0,0 4,3 4,3 0))")
    assert layout_of(tmp_path, typed).ship.rooms[0].shape.equals(box(0, 0, 3, 4))


def test_a_room_can_be_left_unfurnished(tmp_path):
    assert [piece.kind for piece in layout_of(tmp_path).spaces[0].furniture] == ["berth", "berth"]
    assert (
        layout_of(tmp_path, TWO_DECKS.replace('kind = "cabin"', 'kind = "cabin"\nfurnished = false'))
        .spaces[0]
        .furniture
        == ()
    )


def test_the_shipped_ferry_is_what_its_script_makes():
    assert (ROOT / "assets/ships/ferry.toml").read_text(encoding="utf-8").endswith(make_ferry.draft().toml())


def test_the_ferry_has_the_size_and_parts_that_its_source_gives():
    scenario = load_scenario("cabin-fire")
    ship = scenario.layout.ship
    assert shapely.total_bounds([room.shape for room in ship.rooms]).tolist() == [0, -9, 115, 9]
    assert (len(ship.decks), len(ship.stairs), len(ship.exits)) == (2, 6, 4)
    assert {piece.kind for space in scenario.layout.spaces for piece in space.furniture} == {"berth", "seats", "table"}
    aboard = collections.Counter()
    for group in scenario.groups:
        aboard[ship.decks[group.deck].name] += group.count
    assert aboard == {"upper": 400, "lower": 200}
