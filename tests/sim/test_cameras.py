import pytest
import shapely

from files.errors import InputError
from sim.scenario.cameras import place_camera, places_to_watch
from sim.ship.draft import Draft
from tests.sim.crewing import ward
from tests.support import make_scenario


def test_a_camera_hangs_under_the_deckhead_and_looks_down_at_its_point_or_into_its_room(tmp_path):
    cameras = [{"name": "east", "position": [1, 5], "look": [9, 5]}, {"name": "west", "position": [13, 5]}]
    scenario = ward.scenario(tmp_path, camera=cameras)
    east, west = scenario.views
    assert east.eye == pytest.approx((1, 5, scenario.layout.ship.decks[0].height - 0.25))
    assert east.look[:2] == (9, 5)
    assert east.look[2] < east.eye[2]
    assert west.look[:2] == pytest.approx((7, 5))


@pytest.mark.parametrize(
    ("cameras", "complaint"),
    [
        ([{"name": "a", "position": [50, 5]}], "is in no room"),
        ([{"name": "a", "position": [1, 5]}] * 2, "name of its own"),
        ([{"name": "a", "position": [1, 5], "look": [1]}], "look"),
    ],
)
def test_a_bad_camera_is_refused(tmp_path, cameras, complaint):
    with pytest.raises(InputError, match=complaint):
        ward.scenario(tmp_path, camera=cameras)


def test_the_muster_stations_are_watched_first_and_no_cabin_is(tmp_path):
    assert [name for name, _, _ in places_to_watch(ward.scenario(tmp_path).layout)] == ["station", "lobby", "corridor"]


def test_a_camera_is_placed_where_it_sees_down_both_arms_of_a_passage(tmp_path):
    ship = Draft("Bend")
    ship.deck("deck")
    ship.room("passage", "deck", shapely.box(0, 0, 12, 2) | shapely.box(0, 0, 2, 12))
    ship.exit("out", "deck", ((12, 0.5), (12, 1.5)))
    layout = make_scenario(tmp_path, ship).layout
    assert max(place_camera(layout, *places_to_watch(layout)[0]).eye[:2]) < 2
