import pytest
import shapely
from PIL import Image
from shapely import Point, affinity, box

import assets
from files.errors import InputError
from sim.inspection import inspect_ship
from sim.ship.draft import Draft, one_room
from sim.ship.file import read_ship
from sim.ship.joinery import lay_out
from sim.ship.necks import find_necks
from sim.ship.picture import draw_decks
from tests.support import TWO_DECKS, musterdeck_here, write_scenario

HALL = box(0, 0, 10, 6)
WEST = ((0, 2), (0, 4))


def saved(folder, draft):
    (folder / "ship.toml").write_text(draft if isinstance(draft, str) else draft.toml(), encoding="utf-8")
    return read_ship(folder / "ship.toml")


def muddle():
    ship = Draft("Muddle")
    ship.deck("lower")
    ship.deck("upper", 2.8)
    ship.room("hall", "lower", HALL - box(6, 0, 6.2, 2.85) - box(6, 3.15, 6.2, 6))
    ship.room("store", "lower", box(0, 6, 3, 9))
    ship.room("pantry", "lower", box(2.5, 6, 5, 9))
    ship.room("vault", "lower", box(7, 6, 10, 9))
    ship.room("lobby", "upper", box(14, 0, 20, 6))
    ship.door("store-door", "lower", ((1, 6), (2, 6)))
    ship.door("twin", "lower", ((1.2, 6), (2.2, 6)))
    ship.door("pantry-door", "lower", ((3.5, 6), (4.5, 6)))
    ship.door("adrift", "lower", ((3, 2), (4, 2)))
    ship.stair("ladder", "lower", ((11, 1), (11, 2)), "upper", ((13, 1), (13, 2)))
    ship.exit("west", "lower", WEST)
    ship.exit("east", "upper", ((20, 1), (20, 3)))
    ship.exit("nowhere", "upper", ((16, 8), (18, 8)))
    ship.muster("afloat", "upper", box(2, 2, 4, 4))
    return ship


def test_every_fault_is_found_in_one_go_with_its_deck_and_place(tmp_path):
    expected = [
        ("overlaps room", 0, (2.75, 7.5), True),
        ('door "adrift": is on no wall', 0, (3.5, 2), True),
        ('exit "nowhere"', 1, (17, 8), True),
        ("its lower end touches no room", 0, (11, 1.5), True),
        ("its upper end touches no room", 1, (13, 1.5), True),
        ('muster "afloat"', 1, (3, 3), True),
        ('"store-door" and "twin" overlap', 0, (1.7, 6), True),
        ('room "hall" has a gap 0.30 m wide', 0, (6.1, 3), False),
        ('room "vault" has no way', 0, (8.5, 7.5), False),
        ('room "hall" has 22.', 0, (8.1, 3), False),  # 3.8 x 6 m
    ]
    for fault, (words, deck, place, is_error) in zip(inspect_ship(saved(tmp_path, muddle())), expected, strict=True):
        assert words in fault.message
        assert (fault.deck, fault.is_error) == (deck, is_error)
        assert fault.place == pytest.approx(place, abs=0.15)


def test_other_commands_give_the_first_error_and_count_the_rest(tmp_path):
    with pytest.raises(InputError, match=r'overlaps room .* deck "lower" at \(2.75, 7.50\).* 6 more'):
        lay_out(saved(tmp_path, muddle()))


@pytest.mark.parametrize("turn_deg", [0, 37])
@pytest.mark.parametrize(
    ("solids", "gaps"),
    [
        ([box(4, 2, 5, 3), box(5.3, 2, 6, 3)], [0.3]),
        ([box(4, 2, 5, 3), box(5.2, 3.2, 6, 4)], [0.283]),
        ([Point(5, 0.75).buffer(0.5)], [0.25]),
        ([Point(4, 3).buffer(0.5), Point(5.35, 3).buffer(0.5)], [0.35]),
        ([box(5, 0, 5.01, 5.62)], [0.38]),
        ([box(2, 0.2, 8, 1), box(2, 5, 8, 5.7)], [0.2, 0.3]),
        ([box(4, 2, 5, 3) - box(4.5, 2.4, 5, 2.45), box(5.3, 2, 6, 3)], [0.3]),  # a notch in its side
        ([box(4, 2, 5, 3), box(5.4, 2, 6, 3)], []),
        ([box(4, 0, 5, 2), box(5.3, 0, 6, 2)], []),  # a slot that leads nowhere
        ([box(0.3, 0, 1, 0.3), Point(5, 3).buffer(1)], []),
        ([box(4, 0.03, 5, 1)], []),  # a crack
        ([box(4, 2, 5, 2.3), shapely.Polygon([(5, 2.3), (5.08, 2.3), (5.3, 2.5), (5, 5)])], []),  # corners that meet
        ([box(4, 2, 5, 2.3), shapely.Polygon([(5.0002, 2.3002), (5.08, 2.3), (5.3, 2.5), (5, 5)])], []),
        ([shapely.Polygon([(0, 0), (10, 0), (10, 5.99)])], []),  # a sharp bow
    ],
)
def test_a_neck_is_a_gap_too_narrow_with_floor_on_both_sides(solids, gaps, turn_deg):
    floor = shapely.orient_polygons(affinity.rotate(HALL - shapely.union_all(solids), turn_deg))
    assert sorted(neck.length for neck in find_necks(floor, 0.4)) == pytest.approx(gaps, abs=0.005)


def test_an_exit_with_an_obstacle_against_it_is_blocked(tmp_path):
    ship = one_room(HALL - box(9, 1, 9.9, 5), west=WEST, east=((10, 2.5), (10, 3.5)))
    assert any('exit "east" is blocked' in fault.message for fault in inspect_ship(saved(tmp_path, ship)))


def test_many_rooms_shut_in_together_make_one_warning(tmp_path):
    ship = one_room(HALL, west=WEST)
    ship.room("alley", "deck", box(0, 7, 12, 8))
    for number in range(6):
        ship.room(f"c{number}", "deck", box(2 * number, 8, 2 * number + 2, 11))
        ship.door(f"d{number}", "deck", ((2 * number + 0.5, 8), (2 * number + 1.5, 8)))
    (fault,) = inspect_ship(saved(tmp_path, ship))
    assert fault.message.startswith("7 joined rooms have no way")
    assert '"c5"' in fault.message


def test_a_room_that_only_a_locked_door_leaves_is_named(tmp_path):
    (fault,) = inspect_ship(saved(tmp_path, TWO_DECKS.replace('"closed"', '"locked"')))
    assert fault.message == 'room "cabin" has no way to an exit or muster station but through a locked door.'


def test_a_passage_too_narrow_from_end_to_end_is_named(tmp_path):
    ship = one_room(HALL, west=WEST)
    ship.room("slit", "deck", box(0, 6, 10, 6.3))
    ship.door("into", "deck", ((1, 6), (2, 6)))
    assert any('room "slit" is too narrow' in fault.message for fault in inspect_ship(saved(tmp_path, ship)))


@pytest.mark.parametrize(
    ("deck", "shape", "overlaps"),
    [
        ("lower", box(10.5, 3, 12, 7), 1),
        ("lower", box(13, 3, 15, 7), 0),  # under the head of the flight, which is 2.1 m up
        ("upper", box(12, 3, 13.5, 7), 1),
        ("upper", box(9, 3, 11, 7), 0),
        ("landing", box(5, 3, 7, 7), 1),
    ],
)
def test_floors_overlap_where_there_is_no_headroom_between_them(tmp_path, deck, shape, overlaps):
    landing = '[[deck]]\nname = "landing"\nelevation = 1.4\nheight = 2.6\n'
    room = f'[[room]]\nname = "extra"\ndeck = "{deck}"\nshape = "{shape.wkt}"\n'
    faults = inspect_ship(saved(tmp_path, TWO_DECKS + landing + room))
    assert sum("overlaps" in fault.message and '"extra"' in fault.message for fault in faults) == overlaps


def test_the_cruise_ship_raises_no_alarm():
    assert inspect_ship(read_ship(assets.shipped("ships")["cruise"])) == []


def test_check_lists_a_scenarios_ship_errors_and_marks_them_beside_it(tmp_path):
    result = musterdeck_here("check", write_scenario(tmp_path, muddle()))
    assert result.returncode == 2
    assert '[2: deck "lower" at (3.50, 2.00)]' in result.stderr
    assert "Mend the 7 errors" in result.stderr
    assert 'Warning: room "vault"' in result.stdout
    colours = {colour for _, colour in Image.open(tmp_path / "scenario.check.png").convert("RGB").getcolors(2**24)}
    assert {(0xD0, 0x1C, 0x1C), (0xC9, 0x6A, 0x00)} <= colours


def test_a_clean_ship_is_drawn_only_on_request_and_an_earlier_picture_is_kept(tmp_path):
    saved(tmp_path, TWO_DECKS)
    assert musterdeck_here("check", tmp_path / "ship.toml").returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["ship.toml"]
    (tmp_path / "plan.png").write_text("mine")
    assert musterdeck_here("check", tmp_path / "ship.toml", "--picture", tmp_path / "plan.png").returncode == 0
    assert Image.open(tmp_path / "plan.png").width > 1000
    assert (tmp_path / "plan.earlier-1.png").read_text() == "mine"


def test_any_deck_name_gives_a_picture_of_its_own(tmp_path):
    ship = saved(tmp_path, TWO_DECKS.replace('"lower"', '"a/$_$ 船"').replace('"upper"', '"a:$_$ 船"'))
    pictures = draw_decks(ship, tmp_path / "plan")
    assert sorted(pictures) == sorted(tmp_path.glob("*.png"))
    assert len(set(pictures)) == 2
