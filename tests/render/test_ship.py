import math

import numpy as np
import pytest
import shapely
from shapely import affinity

from render import sight
from render.escape_routes import EscapeRoutes
from render.furniture import chair_shape, furniture_shape
from render.lamps import place_lamps
from render.whereabouts import Whereabouts
from sim.scenario.file import load_scenario
from sim.ship.draft import Draft
from sim.ship.furniture import Furniture, chairs_of
from tests.render.studio import MIDDLE, changed, hall, studio_of
from tests.support import TWO_DECKS, make_scenario


def green(light):
    return (light[..., 1] > 0.08) & (light[..., 0] < 0.3 * light[..., 1]) & (light[..., 2] < 0.5 * light[..., 1])


def test_an_eye_is_found_in_the_space_that_the_layout_names():
    layout, random = load_scenario("cabin-fire").layout, np.random.default_rng(2)
    whereabouts, points = Whereabouts(layout), []
    for space in layout.spaces:
        low, high = np.reshape(space.floor.bounds, (2, 2))
        edge = space.edges[random.integers(len(space.edges))]
        for x, y in (*random.uniform(low - 0.3, high + 0.3, (2, 2)), edge[0], edge.mean(axis=0)):
            points += [(x, y, space.elevation + up) for up in (0, random.uniform(-0.5, 4))]
    found = [whereabouts.space_at(*point) for point in points]
    assert found == [layout.space_at(*point) for point in points]
    assert None in found
    assert len(set(found)) > len(layout.spaces) / 2


def test_looking_through_openings_leaves_out_nothing_that_can_be_seen(tmp_path, monkeypatch):
    def see_everything(portals, ajar, eye, axes, windows, through, pending):
        windows[:], pending[:] = (-9, 9, -9, 9), True

    random = np.random.default_rng(1)
    with studio_of(tmp_path, TWO_DECKS) as studio:
        views = []
        for space in studio.layout.spaces * 12:
            x, y = random.uniform(*np.reshape(space.floor.buffer(-0.15).bounds, (2, 2)))
            eye = np.array([x, y, space.floor_z(x, y) + random.uniform(0.3, 2)])
            views.append((eye, eye + random.normal(size=3) * (1, 1, 0.4)))
        views += [((x, 5, 1.5), (x + dx, 5.3, 1.5)) for x in (9.99, 10, 10.01) for dx in (-1, 0, 1)]
        scene = studio.scene()
        culled = [studio.light(scene, *view) for view in views]
        monkeypatch.setattr(sight, "_flood", see_everything)
        for light, view in zip(culled, views, strict=True):
            assert changed(light, studio.light(scene, *view)).mean() < 0.002, view


def test_exits_are_signed_and_show_daylight_and_muster_stations_are_marked(tmp_path):
    with studio_of(tmp_path, TWO_DECKS) as studio:
        assert green(studio.light(studio.scene(), (16.75, 6.5, 4.9), (16.75, 8, 5.0))).mean() > 0.005
        assert green(studio.light(studio.scene(), (18.5, 4, 4.5), (18.5, 1.5, 2.8))).mean() > 0.05
        shut, sky = (studio.light(studio.scene(ajar=a), (16.6, 6, 4.2), (16.6, 9, 4.5))[MIDDLE] for a in (0, 1))
        assert sky[2] > 0.7 > 2 * shut[2]


def test_signs_follow_the_way_out(tmp_path):
    layout = make_scenario(tmp_path).layout
    signed = {(layout.spaces[space].name, layout.openings[way].name) for space, way in EscapeRoutes(layout).signed}
    assert signed == {("corridor", "forward"), ("forward", "forward"), ("lobby", "port")}


def test_a_ship_far_from_the_origin_looks_the_same(tmp_path):
    pictures = []
    for offset in (0, 9e5):
        with studio_of(tmp_path, hall(place=lambda shape, by=offset: affinity.translate(shape, by, by))) as studio:
            pictures.append(
                studio.light(studio.scene(), (offset + 16, offset + 1, 1.6), (offset + 20, offset + 3, 1.2))
            )
    assert pictures[0].std() > 0.1
    assert changed(*pictures).mean() < 0.002


def test_every_arm_of_a_winding_room_has_lamps(tmp_path):
    path = shapely.LineString([(0, 0), (30, 0), (30, 17), (9, 31)])
    ship = Draft("Winding")
    ship.deck("main")
    ship.room("passage", "main", path.buffer(0.6, cap_style="flat", join_style="mitre"))
    (space,) = make_scenario(tmp_path, ship).layout.spaces
    lamps = shapely.multipoints(place_lamps(space))
    assert space.floor.contains(lamps)
    assert shapely.distance(lamps, path.interpolate(np.linspace(0, path.length, 100))).max() < 3.5


@pytest.mark.parametrize("soft", [False, True])
def test_furniture_fills_its_footprint(soft):
    spaces = load_scenario("cabin-fire").layout.spaces
    shapes = {(piece.kind, piece.length, piece.width) for space in spaces for piece in space.furniture}
    assert len(shapes) == 3
    for kind, length, width in shapes:
        positions = furniture_shape(kind, length, width, soft)["position"]
        for x, y, heading in chairs_of(Furniture(kind, (0, 0), 0, length, width)):
            chair = chair_shape(soft)["position"] * (math.cos(heading), 1, 1) + (x, y, 0)
            positions = np.concatenate([positions, chair])
        assert positions[:, :2].max(axis=0) == pytest.approx((length / 2, width / 2), abs=0.02)
        assert positions[:, :2].min(axis=0) == pytest.approx((-length / 2, -width / 2), abs=0.02)
        assert math.isclose(positions[:, 2].min(), 0, abs_tol=1e-6)
