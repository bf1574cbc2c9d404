"""Files past the limits of docs/limits.md are refused in a few words."""

import math
import os

import numpy as np
import pytest
from shapely import Point, Polygon, box

from files.csv import read_csv
from files.errors import InputError
from files.toml import Table, parse_toml
from sim.inspection import inspect_ship
from sim.scenario.file import read_scenario
from sim.ship.file import read_ship
from sim.ship.importing.dxf import read_dxf
from sim.ship.joinery import survey
from sim.ship.limits import refuse_excess
from tests.support import TWO_DECKS, make_scenario

PAST_THE_LIMITS = {
    "dotted key": ("a" + ".a" * 30_000 + " = 1", "32 parts"),
    "dotted header": ("[[a" + ' . "a"' * 30_000 + "]]", "32 parts"),
    "dotted key inline": ("a = {b = 1, a" + ".'a'" * 30_000 + " = 1}", "32 parts"),
    "lists": ("a = [" + "[]," * 500_001 + "]", "limit of 500,000"),
    "implied tables": ("".join(f"a{n}{'.a' * 30} = 1\n" for n in range(17_000)), "limit of 500,000"),
    "nested lists": ("a = " + "[" * 5000, "nested too deeply"),
    "long integer": ("seed = 0x" + "f" * 6000, '"seed" must be from'),
    "long integer for text": ("name = 0x" + "f" * 6000, '"name" must be text'),
    "long almost-number": (f'seed = "{"1" * 200_000}x"', '"seed" must be a number'),
    "long key": ("a" * 100_000 + " = 1", "unknown key"),
    "people": ("[[group]]\ndeck = 'lower'\ncount = 200000\nentry = [0, 9]\n" * 2000, "group 2: .*limit is 200,000"),
    "duration": ("time_limit = 86401", "to 86,400"),
    "NaN": ("time_limit = nan", "to 86,400"),
    "infinity": ("time_limit = inf", "to 86,400"),
    "negative": ("time_limit = -1", "to 86,400"),
}


def written(folder, text, name="ship.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def room(name, shape, more=""):
    return f'[[room]]\nname = "{name}"\ndeck = "lower"\nshape = "{shape.wkt}"\n{more}\n'


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_a_scenario_past_a_limit_is_refused_briefly(tmp_path, case):
    text, complaint = PAST_THE_LIMITS[case]
    written(tmp_path, TWO_DECKS)
    with pytest.raises(InputError, match=complaint) as refusal:
        read_scenario(written(tmp_path, f'ship = "ship.toml"\n{text}', "scenario.toml"))
    assert len(str(refusal.value)) < 500


def test_decimal_points_are_not_taken_for_nesting():
    points = ", ".join(f"[{n}.5, 2.5]" for n in range(1000))
    assert len(parse_toml(f"# {'.' * 200}\nat = [{points}]", "file").rows("at", 2)) == 1000


def test_a_file_with_only_comments_is_called_empty(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        read_scenario(written(tmp_path, "# to do\n"))


def test_a_restaurant_drawn_in_centimetres_is_refused_before_it_is_furnished(tmp_path):
    hall = room("hall", box(100, 0, 4100, 2000), 'kind = "restaurant"')
    with pytest.raises(InputError, match=r'room "hall".*in metres'):
        read_ship(written(tmp_path, TWO_DECKS + hall))
    scenario = make_scenario(tmp_path, TWO_DECKS + hall + "furnished = false")
    assert math.isclose(scenario.layout.ship.rooms[-1].shape.area, 8e6)


def test_lounges_are_limited_together_as_well_as_singly(tmp_path):
    lounges = [room(f"l{n}", box(100 + 300 * n, 0, 400 + 300 * n, 300), 'kind = "lounge"') for n in range(3)]
    read_ship(written(tmp_path, TWO_DECKS + "".join(lounges[:2])))
    with pytest.raises(InputError, match=r'room "l2".*limit of 250,000 m²'):
        read_ship(written(tmp_path, TWO_DECKS + "".join(lounges)))


def test_vertices_are_limited_in_a_shape_and_in_the_ship(tmp_path):
    def strip(points):
        shape = f"POLYGON ((0 0, 900 0, {''.join(f'{n / 100} 1, ' for n in range(points - 3, 0, -1))}0 0))"
        return f'[[room]]\nname = "strip"\ndeck = "lower"\nshape = \'{shape}\'\n'

    largest = read_ship(written(tmp_path, TWO_DECKS + strip(50_000))).rooms[-1]
    with pytest.raises(InputError, match=r'room "strip".*one shape of 50,000 points'):
        read_ship(written(tmp_path, TWO_DECKS + strip(50_002)))
    with pytest.raises(InputError, match="1,050,000 points; the limit is 1,000,000"):
        refuse_excess(Table({}, "ship"), [largest] * 21)


def test_a_jagged_wall_is_refused_but_a_smooth_curve_of_as_many_points_is_not(tmp_path):
    teeth = np.column_stack([np.linspace(200, 100, 12_000), 20 + np.arange(12_000) % 2 / 4])
    with pytest.raises(InputError, match=r'room "hall": is drawn too finely.*limit is 30,000,000'):
        read_ship(written(tmp_path, TWO_DECKS + room("hall", Polygon([(100, 0), (200, 0), *teeth]))))
    read_ship(written(tmp_path, TWO_DECKS + room("hall", box(100, 0, 110, 10) - Point(105, 5).buffer(4, 3000))))


def test_a_drawing_past_a_limit_is_refused_unparsed(tmp_path):
    plan = written(tmp_path, "  0\nPOINT\n" * 500_002, "plan.dxf")
    with pytest.raises(InputError, match="over 500,000 entities"):
        read_dxf(plan)
    os.truncate(plan, 64 * 2**20 + 1)
    with pytest.raises(InputError, match="limit of 64 MiB"):
        read_dxf(plan)


@pytest.mark.parametrize(
    "part",
    [
        room("NAME", box(50, 0, 55, 5)),
        '[[door]]\nname = "NAME"\ndeck = "lower"\nline = "LINESTRING (1 4, 1.9 4)"\n',
        '[[door]]\nname = "NAME"\ndeck = "lower"\nline = "LINESTRING (1 40, 1.9 40)"\n',
    ],
    ids=["rooms", "doors in one place", "doors on no wall"],
)
def test_a_heap_of_parts_gets_only_so_many_faults(tmp_path, part):
    heap = "".join(part.replace("NAME", f"p{n}") for n in range(300))
    assert len(inspect_ship(read_ship(written(tmp_path, TWO_DECKS + heap)))) == 200


def test_an_overlap_is_found_far_down_the_list_of_rooms(tmp_path):
    row = "".join(room(f"r{n}", box(50 + n, 0, 51 + n + (n == 150) / 2, 5)) for n in range(200))
    (fault,) = survey(read_ship(written(tmp_path, TWO_DECKS + row)))[1]
    assert 'room "r150": overlaps room "r151"' in fault.message


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id\n" + "1\n" * 250_000, "more rows"),
        ("id" + "\n" * 1_200_000, "more lines"),
        ("id" + ",x" * 20_000, "more columns"),
    ],
    ids=["rows", "lines", "columns"],
)
def test_a_table_past_a_limit_is_refused(tmp_path, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_csv(written(tmp_path, text, "list.csv"), {"id": ["id"]})
