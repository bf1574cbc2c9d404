import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from shapely import LineString, box

from sim.hazard.air import QUANTITIES, clean_air
from sim.hazard.atmosphere import Atmosphere
from sim.hazard.bake import bake, fire_events
from sim.hazard.dose import DOSE, breathe
from sim.hazard.probe import probe
from sim.hazard.smoke import SmokePlayer
from sim.hazard.video import read_header
from sim.hazard.zones.model import FireModel
from sim.scenario.model import VideoUse
from sim.ship.draft import Draft
from tests.support import TWO_DECKS, make_scenario

FIRE = {"at": 10, "do": "fire", "deck": "lower", "position": [1.5, 1.0], "growth": "fast", "peak_kw": 500}
OPEN_DOOR = {"at": 0, "do": "open-door", "door": "cabin-door"}
CABIN, CORRIDOR, LOBBY, STAIR = range(4)


def baked(scenario):
    path = Path(scenario.source).with_suffix(".mkv")
    bake(scenario, path)
    return (VideoUse(path, 0.0),)


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return make_scenario(tmp_path_factory.mktemp("fire"), time_limit=200, event=[OPEN_DOOR, FIRE])


@pytest.fixture(scope="module")
def videos(scenario):
    return baked(scenario)


@pytest.fixture
def atmosphere(scenario, videos):
    with Atmosphere(scenario.layout, videos) as opened:
        yield opened


def air_at(atmosphere, time, space, *point):
    return atmosphere.sample(time, np.array([point], np.float64), np.array([space], np.int32))[0]


def test_a_fire_that_comes_after_the_last_tick_is_none_to_bake(tmp_path):
    in_time, too_late = (make_scenario(tmp_path, time_limit=2, event=[{**FIRE, "at": at}]) for at in (1.95, 1.99))
    assert len(read_header(baked(in_time)[0].path).fires) == 1
    assert not fire_events(too_late)


def test_the_video_holds_what_the_model_computed(scenario, atmosphere):
    model, (door, fire) = FireModel(scenario.layout), scenario.events
    model.apply(door.command)
    while model.time < 150:
        if model.time == fire.at:
            model.apply(fire.command)
        model.step()
        if model.time in (60.5, 97, 150):
            air = air_at(atmosphere, model.time, CABIN, 1.5, 2, 2.4)
            for name, excesses in model.excesses().items():
                quantity = QUANTITIES[name]
                error = (air[name] - quantity.ambient) * quantity.sign - excesses[CABIN, 1]
                assert abs(error) < 0.1 * (excesses[CABIN, 1] + quantity.knee), name


def test_smoke_banks_down_and_thins_smoothly_along_a_corridor(atmosphere):
    head, knee = (air_at(atmosphere, 80, CORRIDOR, 3, 5, z)["extinction"] for z in (2.3, 0.5))
    assert head > 1 > 10 * knee
    along = [air_at(atmosphere, 45, CORRIDOR, x, 5, 2.45)["extinction"] for x in np.arange(0.25, 10, 0.5)]
    assert np.abs(np.diff(along)).max() < 0.3 * (along[0] - along[-1])


def test_a_stair_is_covered_all_the_way_up(scenario, atmosphere):
    for x in np.linspace(10, 14, 17):
        z = float(scenario.layout.spaces[STAIR].floor_z(x, 5)) + 2.5
        assert air_at(atmosphere, 150, STAIR, x, 5, z)["extinction"] > 0.5


def test_the_air_is_clean_before_the_fire_and_outside_and_holds_after_the_end(atmosphere):
    assert air_at(atmosphere, 10, CABIN, 1.5, 1, 2.5) == clean_air(1)[0]
    assert air_at(atmosphere, 150, -1, 1.5, 1, 2.5) == clean_air(1)[0]
    assert air_at(atmosphere, 200, LOBBY, 15, 5, 5) == air_at(atmosphere, 5000, LOBBY, 15, 5, 5) != clean_air(1)[0]


def test_fires_and_detectors_follow_the_video(atmosphere):
    assert atmosphere.fires(9) == ()
    (fire,) = atmosphere.fires(70)
    assert (fire.position, fire.space) == ((1.5, 1.0, 0.0), CABIN)
    assert fire.power_kw == pytest.approx(0.0469 * 60**2, rel=0.02)
    assert [atmosphere.smoke_detected(time) for time in (0, 11, 40)] == [False, False, True]


def test_standing_in_a_fire_incapacitates_in_seconds_even_below_the_smoke(atmosphere):
    doses = np.zeros(2, DOSE)
    breathe(atmosphere.sample(50, np.array([(1.5, 1, 0.5), (1.5, 3.9, 0.5)]), np.zeros(2, np.int32)), doses, 6)
    assert doses["heat"][0] > 1 > 100 * doses["heat"][1]


def test_videos_start_late_and_add(scenario, videos, atmosphere):
    path = videos[0].path
    with Atmosphere(scenario.layout, [VideoUse(path, 100), VideoUse(path, 100)]) as twice:
        assert air_at(twice, 99, CABIN, 1, 2, 2) == clean_air(1)[0]
        single, double = air_at(atmosphere, 80, CABIN, 1, 2, 2), air_at(twice, 180, CABIN, 1, 2, 2)
    assert double["temperature"] - 20 == pytest.approx(2 * (single["temperature"] - 20))


def test_a_video_plays_on_a_revised_ship(tmp_path, videos, atmosphere):
    store = '[[room]]\nname = "store"\ndeck = "lower"\nshape = "POLYGON ((4 0, 7 0, 7 4, 4 4, 4 0))"\n\n[[room]]'
    layout = make_scenario(tmp_path, TWO_DECKS.replace("[[room]]", store, 1)).layout
    with Atmosphere(layout, videos) as revised, SmokePlayer(layout, videos) as player:
        assert air_at(revised, 100, CORRIDOR + 1, 5, 4.1, 2) == air_at(atmosphere, 100, CORRIDOR, 5, 4.1, 2)
        assert air_at(revised, 100, 0, 5, 3.9, 2) == clean_air(1)[0]
        assert revised.fires(100)[0].space == CABIN + 1
        patch = player.at(100, wait=True)[0].patch
    assert patch.mask[4, int((2 - patch.origin[1]) / patch.cell), int((1 - patch.origin[0]) / patch.cell)] == CABIN + 1


@pytest.mark.parametrize("degrees", [0, 33])
def test_a_room_is_filled_to_its_walls_and_nothing_passes_them(tmp_path, degrees):
    def placed(shape):
        return shapely.affinity.translate(shapely.affinity.rotate(shape, degrees, (0, 0)), 50_000.13, -7000.31)

    burning = shapely.Polygon([(0, 0), (4, 0), (4, 1), (9, 1), (9, 1.4), (4, 1.4), (4, 4), (0, 4)])
    rooms = [placed(burning), placed(box(-3, -3, 10, 7).difference(burning)), placed(burning)]
    ship = Draft("Nested")
    ship.deck("lower", 0, 2.5)
    ship.deck("upper", 2.5, 2.5)
    for name, deck, shape in zip("abc", ("lower", "lower", "upper"), rooms, strict=True):
        ship.room(name, deck, shape)
    fire = FIRE | {"position": list(placed(shapely.Point(2, 2)).coords[0])}
    nested = make_scenario(tmp_path, ship, time_limit=120, event=[fire])
    (video,) = baked(nested)
    inside, outside = (placed(burning.buffer(side)).exterior.segmentize(0.1) for side in (-0.01, 0.01))

    with Atmosphere(nested.layout, [video]) as atmosphere:

        def around(ring: LineString, z, space):
            points = shapely.get_coordinates(shapely.force_3d(ring, z), include_z=True)
            return atmosphere.sample(120, points, np.full(len(points), space, np.int32))

        assert around(inside, 2.5, 0)["extinction"].min() > 1
        assert (around(outside, 2.4, 1) == clean_air(1)).all()
        assert (around(inside, 2.5, 2) == clean_air(1)).all()
    for near, far in zip(inside.coords[::40], outside.coords[::40], strict=False):
        assert probe(video.path, 120, (*near, 2.4))["extinction"] > 1
        assert probe(video.path, 120, (*far, 2.4))["extinction"] == 0
    assert len(read_header(video.path).blocks) == 1


def test_flames_do_not_scorch_round_a_corner(tmp_path):
    ship = Draft("Screen")
    ship.deck("lower")
    ship.room("hall", "lower", box(0, 0, 6, 6).difference(box(2.4, 0, 2.6, 4)))
    screened = make_scenario(tmp_path, ship, time_limit=60, event=[FIRE | {"growth": "ultrafast"}])
    with Atmosphere(screened.layout, baked(screened)) as atmosphere:
        expected = 0.35 * atmosphere.fires(50)[0].power_kw / (4 * math.pi * 1.5**2)
        assert air_at(atmosphere, 50, 0, 1.5, 2.5, 1)["radiant_kw"] == pytest.approx(expected)
        assert air_at(atmosphere, 50, 0, 3, 1, 1)["radiant_kw"] == 0


def test_what_is_drawn_is_what_is_breathed(scenario, videos, atmosphere):
    with SmokePlayer(scenario.layout, videos) as player:
        for time in (150.3, 47.5, 48.2, 900):
            volume = player.at(time, wait=True)[0]
            patch, values = volume.patch, volume.code.values()
            cell = 7, int((5.1 - patch.origin[1]) / patch.cell), int((3.1 - patch.origin[0]) / patch.cell)
            centre = np.add(patch.origin, (np.array(cell[:0:-1]) + 0.5) * patch.cell)
            drawn = values[volume.before[cell]] * (1 - volume.blend) + values[volume.after[cell]] * volume.blend
            assert drawn > 0
            assert drawn == pytest.approx(air_at(atmosphere, time, CORRIDOR, *centre, patch.heights[7])["extinction"])


def test_the_player_keeps_its_arrays_and_gives_the_nearest_it_has(scenario, videos):
    with SmokePlayer(scenario.layout, videos) as player:
        first, again = player.at(60.1, wait=True)[0], player.at(60.2)[0]
        assert (again.patch, id(again.before), id(again.after)) == (first.patch, id(first.before), id(first.after))
        assert player.at(0)[0].before.any()
        assert not player.at(0, wait=True)[0].before.any()
        assert player.at(-1) == ()
