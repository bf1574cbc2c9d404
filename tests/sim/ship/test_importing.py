import math
import re

import pytest

from files.errors import InputError
from tests.sim.ship.drawings import Plan, areas, imported, spans


@pytest.fixture
def plan(tmp_path):
    return Plan(tmp_path)


@pytest.mark.parametrize(("version", "fmt"), [("R12", "asc"), ("R2000", "asc"), ("R2018", "asc"), ("R2010", "bin")])
def test_rooms_take_names_and_kinds_from_text_in_any_kind_of_dxf(tmp_path, version, fmt):
    plan = Plan(tmp_path, version=version)
    plan.box("ROOMS", 0, 0, 3, 4)
    plan.box("Corridors", 0, 4.1, 10, 6.1)
    plan.text("Labels", "Cabin Å\\U+0416", (1, 1))
    plan.line("Door", (1, 4), (1.9, 4))
    plan.line("jps-Exits", (10, 4.5), (10, 5.7))
    ship, _ = imported(plan.saved(fmt=fmt))
    assert [(room.name, room.kind) for room in ship.rooms] == [("Cabin ÅЖ", "cabin"), ("corridor-1", "corridor")]
    assert spans(ship.doors) == [(1, 4, 1.9, 4)]
    assert spans(ship.exits) == [(10, 4.5, 10, 5.7)]


def test_nested_scaled_mirrored_and_arrayed_blocks_take_their_inserts_layer(plan):
    plan.box("rooms", -20, -10, 20, 10)
    plan.box("0", 1, 0, 2, 1, plan.document.blocks.new("post"))
    plan.document.blocks.new("row").add_blockref("post", (0, 0)).grid((1, 3), (1, 2))
    plan.space.add_blockref("row", (0, 0), dxfattribs={"layer": "obstacles", "xscale": -2, "yscale": 3})
    (room,) = imported(plan)[0].rooms
    assert sorted(hole.bounds for hole in room.shape.interiors) == [(-12, 0, -10, 3), (-8, 0, -6, 3), (-4, 0, -2, 3)]


def test_bulges_circles_ellipses_and_hatches_keep_their_areas(plan):
    plan.space.add_lwpolyline([(0, 0, 0), (20, 0, 1), (20, 10, 0), (0, 10, 0)], "xyb", close=True).dxf.layer = "floor"
    solid = {"layer": "obstacles"}
    plan.space.add_circle((-3, 5), 1, dxfattribs={**solid, "extrusion": (0, 0, -1)})
    plan.space.add_ellipse((9, 5), (2, 0), 0.5, dxfattribs=solid)
    plan.space.add_hatch(dxfattribs=solid).paths.add_polyline_path([(14, -1), (16, -1), (16, 2), (14, 2)])
    assert areas(imported(plan)[0]) == pytest.approx([200 + 12.5 * math.pi - math.pi - 2 * math.pi - 4], abs=0.2)


def test_loose_lines_that_nearly_close_make_rooms_despite_duplicates_and_strays(plan):
    for ends in [((0, 0), (9.98, 0)), ((10, 0.01), (10, 5.02)), ((10, 5), (0, 5)), ((0, 4.97), (0, 0.02))] * 2:
        plan.line("rooms", *ends)
    plan.line("rooms", (4, 0.03), (4, 4.98))
    plan.line("rooms", (9000, 9000), (9005, 9000))
    ship, said = imported(plan)
    assert areas(ship) == pytest.approx([20, 30], abs=0.1)
    assert "(9002.5, 9000): left out a stray line" in said


def test_an_outline_with_a_wide_gap_is_refused_at_the_gap(plan):
    plan.space.add_lwpolyline([(0, 0), (10, 0), (10, 5), (0, 5), (0, 0.6)], dxfattribs={"layer": "Rooms"})
    with pytest.raises(InputError, match=r'layer "Rooms", at \(0, 0(.6)?\): an outline does not close'):
        imported(plan)
    assert areas(imported(plan, gap=0.7)[0]) == [50]


def test_overlapping_rooms_are_refused_but_walkable_areas_join(plan):
    plan.box("A-AREA", 0, 0, 6, 4)
    plan.box("A-AREA", 4, 0, 10, 4)
    with pytest.raises(InputError, match=r'layer "A-AREA", at \(5, 2\): two rooms overlap'):
        imported(plan, layers={"a-*": "rooms"})
    assert areas(imported(plan, layers={"a-area": "walkablearea"})[0]) == [40]


def test_a_twisted_outline_is_refused_where_it_crosses(plan):
    plan.space.add_lwpolyline([(0, 0), (8, 6), (8, 0), (0, 6)], close=True, dxfattribs={"layer": "rooms"})
    with pytest.raises(InputError, match=r"\(4, 3\): an outline crosses itself"):
        imported(plan)


@pytest.mark.parametrize(("declared", "scale"), [(4, 1000), (0, 1000), (6, 1000), (4, 1), (0, 100), (2, 1 / 0.3048)])
def test_wrong_or_missing_units_and_a_far_origin_are_mended(tmp_path, declared, scale):
    plan, far = Plan(tmp_path, units=declared), 6e6 * scale
    plan.box("rooms", far, 0, far + 20 * scale, 5 * scale)
    plan.box("rooms", far + 20 * scale, 0, far + 30 * scale, 5 * scale)
    plan.line("doors", (far + 20 * scale, scale), (far + 20 * scale, 2 * scale))
    ship, said = imported(plan)
    assert areas(ship) == pytest.approx([50, 100])
    assert ship.rooms[0].shape.bounds[0] <= 1
    assert "30.0 m long" in said


def test_frozen_layers_and_paper_space_are_left_out(plan):
    plan.box("rooms", 0, 0, 10, 5)
    plan.document.layers.add("obstacles").freeze()
    plan.box("obstacles", 1, 1, 2, 2)
    plan.box("rooms", 0, 0, 297, 210, plan.document.paperspace())
    ship, said = imported(plan)
    assert areas(ship) == [50]
    assert '"obstacles", which is frozen' in said


def test_doors_may_be_rectangles_or_swinging_leaves(plan):
    plan.box("rooms", 0, 0, 12, 4)
    plan.box("rooms", 0, 4.2, 12, 8)
    plan.box("doors", 1, 4, 2, 4.2)
    for hinge, angles in ((5, (0, 90)), (6.6, (90, 180))):
        plan.space.add_arc((hinge, 4.2), 0.8, *angles, dxfattribs={"layer": "doors"})
        plan.line("doors", (hinge, 4.2), (hinge, 5))
    plan.line("doors", (9, 2), (10, 2))
    ship, said = imported(plan)
    assert spans(ship.doors) == [(1, 4.1, 2, 4.1), (5, 4.2, 6.6, 4.2)]
    assert "(9.5, 2): left out a door that is on no wall" in said


def test_a_door_across_a_doorway_parts_the_walkable_area_into_rooms(plan):
    plan.box("walkablearea", 0, 0, 10, 5)
    plan.box("obstacles", 3.9, -1, 4.1, 2)
    plan.box("obstacles", 3.9, 3, 4.1, 6)
    plan.line("doors", (4, 2.01), (4, 3))
    ship, _ = imported(plan)
    assert areas(ship) == pytest.approx([19.6, 29.6])
    assert spans(ship.doors) == [(4, 2.01, 4, 3)]


@pytest.mark.parametrize(
    ("area", "line"),
    [((17, 0.1, 19.9, 1.9), (20, 0.1, 20, 1.9)), ((19, -1, 21, 3), (20, 0, 20, 2)), ((5, 1.9, 7, 2.1), (5, 2, 7, 2))],
)
def test_an_exit_area_opens_the_wall_that_it_faces_or_crosses(plan, area, line):
    plan.box("jps-walkablearea", 0, 0, 20, 2)
    plan.box("jps-exits", *area)
    assert spans(imported(plan)[0].exits) == [line]


def test_an_exit_area_far_from_any_wall_becomes_a_muster_station(plan):
    plan.box("walkablearea", 0, 0, 20, 20)
    plan.box("exits", 8, 8, 12, 12)
    assert [station.area.area for station in imported(plan)[0].muster_stations] == [16]


@pytest.mark.parametrize("drawn", ["outline", "outline on both", "lines", "treads"])
def test_a_stair_joins_the_decks_of_two_files(tmp_path, drawn):
    lower, upper = Plan(tmp_path, "lower"), Plan(tmp_path, "upper")
    lower.box("rooms", 0, 0, 10, 6)
    upper.box("rooms", 14, 0, 20, 6)
    if drawn == "lines":
        lower.line("stairs", (10, 4), (10, 6))
        upper.line("stairs", (14, 6), (14, 4))
    else:
        for plan in (lower, upper) if drawn == "outline on both" else (lower,):
            plan.box("stairs", 10, 4, 14, 6)
    for step in range(1, 16) if drawn == "treads" else ():
        lower.line("stairs", (10 + step / 4, 4), (10 + step / 4, 6))
    ship, _ = imported(lower, upper, decks=[("car", 2.0), ("boat", None)])
    (stair,) = ship.stairs
    assert [(deck.name, deck.elevation) for deck in ship.decks] == [("car", 2.0), ("boat", 4.8)]
    assert spans([stair.lower, stair.upper]) == [(10, 4, 10, 6), (14, 4, 14, 6)]


def test_a_stair_within_rooms_needs_its_direction_and_is_cut_out_of_them(plan):
    for deck in ("Deck 10", "Deck 9"):
        plan.box(f"{deck} - Rooms", 0, 0, 20, 6)
    plan.box("STAIRS_DECK9", 10, 4, 14, 6)
    with pytest.raises(InputError, match=r"\(12, 5\): a stair could rise either way"):
        imported(plan)
    plan.text("STAIRS_DECK9", "UP", (13.5, 5))
    ship, _ = imported(plan)
    assert [deck.name for deck in ship.decks] == ["deck-9", "deck-10"]
    assert spans([ship.stairs[0].lower]) == [(14, 4, 14, 6)]
    assert areas(ship) == [112, 112]


def test_a_lone_layer_of_walls_with_gaps_for_its_doors_gives_the_rooms(plan):
    plan.space.add_lwpolyline([(10, 2), (10, 0), (0, 0), (0, 5), (10, 5), (10, 3)]).dxf.layer = "Deck outline"
    plan.line("Deck outline", (4, 0), (4, 2))
    plan.line("Deck outline", (4, 3), (4, 5))
    plan.line("doors", (4, 2), (4, 3))
    plan.line("exits", (10, 2), (10, 3))
    ship, said = imported(plan)
    assert (areas(ship), len(ship.doors), len(ship.exits)) == ([20, 30], 1, 1)
    assert [deck.name for deck in ship.decks] == ["plan"]
    assert 'took layer "Deck outline" for the floor' in said


def test_decks_drawn_side_by_side_meet_at_their_origin_marks(plan):
    for deck, y in ((1, 0), (2, 50)):
        plan.box(f"deck{deck}-rooms", 0, y, 20, y + 6)
        plan.space.add_circle((0, y), 0.5, dxfattribs={"layer": f"deck{deck}-origin"})
    assert [room.shape.bounds for room in imported(plan)[0].rooms] == [(0, 0, 20, 6)] * 2


def test_wkt_may_have_parts_heights_an_srid_a_bom_and_specks(tmp_path):
    path = tmp_path / "plan.wkt"
    speck = "(2 2 0, 2.00001 2 0, 2 2.00002 0, 2 2 0)"
    path.write_text(
        f"SRID=25832;MULTIPOLYGON Z (((0 0 0, 9 0 0, 9 8 0, 0 8 0, 0 0 0), {speck}),\r\n"
        "((0 0 3, 5 0 3, 5 4 3, 0 4 3, 0 0 3)))\nLINESTRING (9 1, 9 3)\n",
        encoding="utf-8-sig",
    )
    ship, _ = imported(path)
    assert [deck.elevation for deck in ship.decks] == [0, 3]
    assert areas(ship) == [20, 72]
    assert spans(ship.exits) == [(9, 1, 9, 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.dxf", ""), ("a.dxf", "words"), ("a.dwg", "AC1032"), ("a.wkt", "POLYGON ((0 0, 1"), ("a.wkt", "POINT (1 2)")],
)
def test_a_file_that_holds_no_plan_is_refused_by_name(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=re.escape(name)):
        imported(tmp_path / name)
