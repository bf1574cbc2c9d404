"""Plans as draughtsmen and other programs make them."""

import math

import pytest
import shapely

from files.errors import InputError
from tests.sim.ship.drawings import Plan, areas, imported, spans

HALL = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))"
EXIT = "LINESTRING (0 1, 0 2)"


@pytest.fixture
def plan(tmp_path):
    return Plan(tmp_path)


@pytest.mark.parametrize(
    ("declared", "scale", "length"), [(1, 1000, 20), (1, 1, 100), (4, 100, 30), (0, 100, 40), (6, 100, 9), (0, 1, 800)]
)
def test_without_doors_the_floors_breadth_and_its_exits_settle_the_units(tmp_path, declared, scale, length):
    plan = Plan(tmp_path, units=declared)
    plan.box("floor", 0, 0, length * scale, 4 * scale)
    plan.line("exits", (0, scale), (0, 2.2 * scale))
    assert areas(imported(plan)[0]) == pytest.approx([4 * length])


def test_lines_part_an_outline_only_if_they_hold_a_door(plan):
    plan.box("rooms", 0, 0, 10, 5)
    plan.line("rooms", (4, 0), (4, 2))
    plan.line("rooms", (4, 3), (4, 5))
    plan.line("rooms", (20, 0), (20, 5))
    assert areas(imported(plan)[0]) == [50]
    plan.space.add_arc((4, 2), 1, 0, 90, dxfattribs={"layer": "doors"})
    plan.line("doors", (4, 2), (5, 2))
    ship, _ = imported(plan)
    assert areas(ship) == pytest.approx([20, 30], abs=0.01)
    assert spans(ship.doors) == [(4, 2, 4, 3)]


def test_walls_drawn_as_thin_outlines_enclose_rooms(plan):
    rooms = [shapely.box(0, 0, 4, 5), shapely.box(4.2, 0, 10, 5)]
    doorways = [shapely.box(4, 2, 4.2, 3), shapely.box(10, 2, 11, 3), shapely.box(-1, 2, 0, 3)]
    for wall in (shapely.box(-0.2, -0.2, 10.2, 5.2) - shapely.union_all(rooms + doorways)).geoms:
        plan.space.add_lwpolyline(wall.exterior.coords, dxfattribs={"layer": "A-WALL"})
    plan.box("furniture", 1, 1, 2, 2)
    for layer, x in (("Emergency exits", 0), ("02 Doors", 4.1), ("exits_2", 10)):
        plan.line(layer, (x, 2), (x, 3))
    ship, _ = imported(plan)
    assert (areas(ship), len(ship.doors), len(ship.exits)) == (pytest.approx([20.1, 29.1]), 1, 2)


def test_a_wall_drawn_with_two_outlines_leaves_the_inner_as_floor(plan):
    plan.box("walkablearea", -0.2, -0.2, 10.2, 5.2)
    plan.box("walkablearea", 0, 0, 10, 5)
    assert areas(imported(plan)[0]) == [50]


def test_multilines_and_wide_polylines_are_walls_of_their_own_thickness(plan):
    def wall(layer, thickness, points, **how):
        plan.space.add_mline(points, **how, dxfattribs={"layer": layer, "scale_factor": thickness, "justification": 1})

    wall("rooms", 0.5, [(0, 0), (20, 0), (20, 10), (0, 10)], close=True)
    wall("obstacles", 0.8, [(5, 2), (5, 7)])
    plan.space.add_lwpolyline([(10, 2), (10, 8)], dxfattribs={"layer": "obstacles", "const_width": 0.5})
    (room,) = imported(plan)[0].rooms
    assert room.shape.area == pytest.approx(19.5 * 9.5 - 4 - 3)


def test_a_spline_keeps_its_area(plan):
    plan.space.add_circle((0, 0), 10, dxfattribs={"layer": "floor"}).to_spline()
    assert areas(imported(plan)[0]) == pytest.approx([100 * math.pi], rel=0.003)


def test_a_hatch_keeps_its_holes_though_its_outline_is_drawn_too(plan):
    plan.box("floor", 0, 0, 20, 10)
    hatch = plan.space.add_hatch(dxfattribs={"layer": "floor"})
    for bounds in ((0, 0, 20, 10), (4, 4, 5, 5)):
        hatch.paths.add_polyline_path(shapely.box(*bounds).exterior.coords)
    assert areas(imported(plan)[0]) == [199]


def test_a_room_is_named_by_its_tags_name_and_not_its_area_though_the_tags_layer_is_off(plan):
    plan.box("rooms", 0, 0, 3, 4)
    plan.document.layers.add("tags").off()
    tag = plan.document.blocks.new("tag")
    for key in ("AREA", "NAME"):
        tag.add_attdef(key, (0, 0), dxfattribs={"layer": "labels"})
    placed = plan.space.add_blockref("tag", (1, 1), dxfattribs={"layer": "tags"})
    placed.add_auto_attribs({"AREA": "12.0 m²", "NAME": "Cabin 7"})
    assert [room.name for room in imported(plan)[0].rooms] == ["Cabin 7"]


@pytest.mark.parametrize("swing", ["arc", "ellipse"])
def test_an_open_leaf_beside_a_partition_is_no_door_through_it(plan, swing):
    plan.box("rooms", 0, 0, 8, 2)
    plan.box("rooms", 0, 2.1, 3.9, 6)
    plan.box("rooms", 4, 2.1, 8, 6)
    if swing == "arc":
        plan.space.add_arc((3.8, 2.1), 0.9, 90, 180, dxfattribs={"layer": "doors"})
    else:
        plan.space.add_ellipse((3.8, 2.1), (0, 0.9), 1, 0, math.pi / 2, dxfattribs={"layer": "doors"})
    plan.line("doors", (3.8, 2.1), (3.8, 3))
    assert spans(imported(plan)[0].doors) == [(2.9, 2.1, 3.8, 2.1)]


def test_an_exit_may_be_a_swing_and_a_stray_line_is_no_place_of_safety(plan):
    plan.box("rooms", 0, 0, 20, 10)
    plan.space.add_arc((0, 1), 1, 90, 180, dxfattribs={"layer": "exits"})
    plan.line("exits", (0, 1), (-1, 1))
    plan.line("exits", (10, 5), (11, 5))
    ship, said = imported(plan)
    assert (spans(ship.exits), len(ship.muster_stations)) == ([(0, 1, 0, 2)], 0)
    assert "(10.5, 5): left out a line" in said


def test_lines_snapped_to_other_heights_make_no_deck(plan):
    corners = [(0, 0), (20, 0), (20, 10), (0, 10)]
    for side in range(4):
        plan.line("floor", *((*corners[end], 3 * (side % 2)) for end in (side, side - 1)))
    assert areas(imported(plan)[0]) == [200]


@pytest.mark.parametrize(
    "text",
    [
        f'name,WKT\nHall #1,"{HALL}"\nWay out,"{EXIT}"\n',
        f"# SECTION A\n{HALL} # the hall (main)\nPOLYGON EMPTY\n{EXIT} -- aft",
        "MULTILINESTRING ((0 0, 20 0), (20 0, 20 10), (20 10, 0 10), (0 10, 0 0))",
    ],
)
def test_wkt_may_be_a_table_have_comments_or_be_loose_lines(tmp_path, text):
    (tmp_path / "plan.wkt").write_text(text)
    ship, _ = imported(tmp_path / "plan.wkt")
    assert (areas(ship), len(ship.exits)) == ([200], text.count(EXIT))


@pytest.mark.parametrize("slip", ["LINESTRING 0 1, 0 2", "LINSTRNG (0 1, 0 2)", "LINESTRING (0 1, 0 2"])
def test_a_mistyped_shape_is_refused_and_not_passed_over(tmp_path, slip):
    (tmp_path / "plan.wkt").write_text(f"{HALL}\n{slip}\n")
    with pytest.raises(InputError, match=r"plan\.wkt"):
        imported(tmp_path / "plan.wkt")


@pytest.mark.parametrize("scale", [1000, 1])
def test_a_small_deck_has_the_units_of_a_large_one_unless_it_is_drawn_to_another_scale(tmp_path, scale):
    lower, upper = Plan(tmp_path, "lower", units=0), Plan(tmp_path, "upper", units=0)
    lower.box("rooms", 0, 0, 10_000, 6000)
    upper.box("rooms", 0, 0, 2 * scale, 1.5 * scale)
    assert areas(imported(lower, upper)[0]) == [3, 60]


def test_a_swing_flush_with_a_walls_face_parts_the_walkable_area_within_its_outer_wall(plan):
    plan.box("walkablearea", 0, 0, 10, 5)
    for bounds in ((0, 0, 10, 5), (3.9, -1, 4.1, 2), (3.9, 3, 4.1, 6)):
        plan.box("obstacles", *bounds)
    plan.space.add_arc((4.1, 2), 1, 0, 90, dxfattribs={"layer": "doors"})
    ship, _ = imported(plan)
    assert areas(ship) == pytest.approx([19.7, 29.5], abs=0.01)
    assert spans(ship.doors) == [(4.1, 2, 4.1, 3)]
