import sys

import numpy as np
import pytest
from shapely import box

from files.errors import InputError
from files.toml import format_toml
from sim.check import own_warnings, reading_warnings
from sim.crowd.population import PERSON_TYPES
from sim.demeanour import Activity
from sim.results import summarise
from sim.scenario.file import read_scenario
from sim.world import World
from tests.sim.behaviour.trials import only
from tests.support import TWO_DECKS, make_scenario, musterdeck_here
from training.recording.folder import read_manifest, read_recorded_scenario, write_folder
from vr_app.station.choices import Choices, compose

SHIP = (
    TWO_DECKS.replace('name = "cabin"', 'name = "cabin-12"')
    + f"""
[[room]]
name = "cabin-14"
deck = "lower"
kind = "cabin"
shape = "{box(4, 0, 7, 4).wkt}"

[[door]]
name = "door-14"
deck = "lower"
line = "LINESTRING (5 4, 5.9 4)"
"""
)

LIST = """name,cabin,age,sex,assistance,party
"Berg, Åsa",12,41,F,no,Berg
Bo Berg,14,7,M,no,Berg
Eli Dahl,lobby,83,F,yes,
Kim Ek,12,25,M,no,
"""


def scenario_of(folder, text=LIST, encoding="utf-8", group=None, **keys):
    folder.mkdir(exist_ok=True)
    (folder / "list.csv").write_bytes(text.encode(encoding))
    return make_scenario(folder, SHIP, group=[{"manifest": "list.csv", "response": 0, **(group or {})}], **keys)


def types_of(world):
    return [PERSON_TYPES[kind].name for kind in world.crowd.passengers["person_type"]]


def rooms_of(world):
    return [world.scenario.layout.ship.rooms[room].name for room in world.crowd.passengers["space"]]


def test_each_row_is_a_person_of_that_kind_in_that_cabin_on_any_deck(tmp_path):
    with World(scenario_of(tmp_path), 0) as world:
        assert types_of(world) == ["female-30-50", "male-child", "female-assisted", "male-under-30"]
        assert rooms_of(world) == ["cabin-12", "cabin-14", "lobby", "cabin-12"]
        assert world.crowd.passengers["z"].tolist() == pytest.approx([0, 0, 2.8, 0])
        world.run()
    assert summarise(world)["evacuated"] == 4


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (LIST.replace("\n", "\r\n"), "utf-8-sig"),
        (LIST.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + LIST.replace(",", ";").replace(";12;41;", ";12,0;41,5;"), "cp1252"),
        ("Passenger list, by cabin\nVoyage 7,,,\n\n" + LIST.replace("\nKim", "\n,,,,,\n\nKim") + "Total,4\n", "utf-8"),
        (LIST.replace("party\n", "party\n,,(years)\n").replace(",14,7,M,no,Berg", ",1.4E+01,7,M,no,berg."), "utf-8"),
        (LIST.upper() + "\nPrinted on 3 May\n", "utf-8"),
        (LIST.replace("cabin,age,sex,assistance,party", "Cabin No.,Age (years),Gender,Assistence,Booking"), "utf-8"),
        (LIST.replace(",12,", ", 012 ,").replace(",14,", ",Cabin 14,").replace("yes", "Wheelchair"), "utf-8"),
        (LIST.replace("no,\n", "-,N/A\n").replace(",F,", ",female,") + LIST.splitlines()[0], "utf-8"),
        (LIST.replace("age,sex,assistance,party", "Age at sailing,Sex M/F,Mobility assistance,Family/Party"), "utf-8"),
        (LIST.replace("\nEli", "\nDeck 2,,,,,\nEli") + "Total: 4 passengers\nPrinted 2025-05-03\n", "utf-8"),
    ],
)
def test_a_list_reads_alike_however_a_spreadsheet_saved_it(tmp_path, text, encoding):
    assert scenario_of(tmp_path / "saved", text, encoding).groups == scenario_of(tmp_path / "clean").groups


def test_headings_of_ones_own_can_be_named(tmp_path):
    named = scenario_of(tmp_path / "own", LIST.replace("age", "ikä"), group={"columns": {"age": "Ikä"}})
    assert named.groups == scenario_of(tmp_path / "clean").groups


def test_what_a_row_leaves_open_comes_from_the_profile(tmp_path):
    text = "sex,age\n" + "F,\n" * 20 + ",60\n" * 20
    world = World(scenario_of(tmp_path, text, group={"deck": "upper", "profile": "six-types"}), 0)
    assert set(types_of(world)[:20]) == {"female-teen", "female-30-50", "female-over-50"}
    assert set(types_of(world)[20:]) == {"female-over-50", "male-over-50"}
    assert set(rooms_of(world)) == {"lobby"}


def test_a_parent_fetches_the_partys_child_and_they_arrive_together(tmp_path):
    with World(scenario_of(tmp_path, behaviour="full", tuning=only(families={}, assistance={})), 0) as world:
        assert world.behaviour.stage.minds["needs_help"].tolist() == [False, False, True, False]
        world.run(2)
        assert world.snapshot().people.activity[:2].tolist() == [Activity.FETCHING, Activity.AWAITING]
        world.run()
    assert summarise(world)["evacuated"] == 4
    assert np.ptp(world.crowd.passengers["outcome_time"][:2]) < 4


def test_a_child_with_no_party_belongs_with_the_adults_of_its_cabin(tmp_path):
    members = scenario_of(tmp_path, "cabin,age\n12,5\n12,35\n14,40\n14,41\n").groups[0].members
    assert [member.head for member in members] == [1, 1, None, None]


def test_by_day_a_party_stands_together_and_a_lifejacket_lies_in_ones_own_cabin(tmp_path):
    text = "cabin,age,party\n14,40,\n" + "".join(f"12,40,{row % 6 + 1}\n" for row in range(18))
    group = {"in_cabins": False, "deck": "upper", "fetching": 1}
    with World(scenario_of(tmp_path, text, group=group, behaviour="full", tuning=only(lifejackets={})), 0) as world:
        assert set(rooms_of(world)) == {"lobby"}
        spots = (world.crowd.passengers["x"] + 1j * world.crowd.passengers["y"])[1:].reshape(3, 6)
        assert np.median(np.abs(spots[1:] - spots[0])) < 0.6 * np.median(np.abs(spots[0, :, None] - spots[1]))
        visited = set()
        world.run(60, before_step=lambda: visited.add(world.crowd.passengers["space"][0]))
    assert world.scenario.groups[0].members[0].cabin in visited


def test_a_recording_carries_the_list(tmp_path):
    scenario = scenario_of(tmp_path / "own")
    write_folder(World(scenario, 0), kept := tmp_path / "recording")
    (tmp_path / "own" / "list.csv").unlink()
    assert read_recorded_scenario(kept, read_manifest(kept)).groups == scenario.groups


def test_a_drill_prepared_at_the_station_keeps_the_list_wherever_it_is_saved(tmp_path):
    scenario = scenario_of(tmp_path / "own")
    document = compose(Choices(scenario.source, people=50))
    (tmp_path / "saved.toml").write_text(format_toml(document), encoding="utf-8")
    assert read_scenario(tmp_path / "saved.toml").groups == scenario.groups


@pytest.mark.parametrize(
    ("text", "group", "complaint"),
    [
        ("Title\n\n" + LIST.replace(",14,", ",13,"), {}, 'list.csv: row 5: there is no room "cabin-13". Did you mean'),
        (LIST.replace(",7,", ",1987,"), {}, 'row 3: the age must be a number from 0 to 125, with no unit, not "1987"'),
        (LIST.replace(",M,", ",2,"), {}, "row 3: the sex must be"),
        (LIST.replace("yes", "perhaps"), {}, 'row 4: "assistance" must be yes, no or empty'),
        (LIST.replace("lobby", ""), {}, "row 4: has no cabin"),
        (LIST.replace('"', ""), {}, "row 2: has more cells than there are headings"),
        (LIST.replace("Bo Berg", '"Bo Berg'), {}, "row 3: has a quote that is not closed"),
        (LIST.replace("name", "Age"), {}, 'has 2 columns for "age"'),
        (LIST.replace("age", "Date of birth"), {}, "has dates of birth, but no ages"),
        (LIST.replace(",Berg\n", ",1.23E+11\n"), {}, "row 2: the party .* has lost digits"),
        ("12,41,F\n", {}, "has no row of headings"),
        ("", {}, "has no row of headings"),
        ("cabin,age\n", {}, "lists nobody"),
        (LIST, {"count": 4}, 'has both "manifest" and "count"'),
        (LIST, {"columns": {"age": "Ikä"}}, 'has no column "Ikä"'),
        (LIST, {"manifest": "lost.csv"}, "there is no file .*lost.csv. Give its path"),
        ("cabin\n" + "12\n" * 200, {}, r'room "cabin-12" has floor for only \d+ of the 200'),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, text, group, complaint):
    with pytest.raises(InputError, match=complaint):
        World(scenario_of(tmp_path, text, group=group), 0)


@pytest.mark.parametrize("age", ["<1", "< 2", "under 1", "Infant", "8 months"])
def test_an_infant_is_a_child_however_the_age_is_put(tmp_path, age):
    (member,) = scenario_of(tmp_path, f"cabin,age,sex\n12,{age},F\n").groups[0].members
    assert [PERSON_TYPES[kind].name for kind in member.types] == ["female-child"]


@pytest.mark.parametrize("second", ["First,Last,,", "Vorname,Nachname,Kabine,Alter", "NAME,,CABIN,AGE"])
def test_a_second_row_of_headings_is_nobody(tmp_path, second):
    assert scenario_of(tmp_path, f"Name,,Cabin,Age\n{second}\nAda,Berg,12,41\n").groups[0].count == 1


def test_a_first_row_that_says_nothing_is_warned_of(tmp_path):
    scenario = scenario_of(tmp_path, "Name,,Cabin\nEtunimi,Sukunimi,\nAda,Berg,12\n", group={"deck": "lower"})
    (warning,) = reading_warnings(scenario)
    assert "row 2: counts as a person" in warning


def test_a_heading_that_is_passed_over_is_warned_of_while_a_column_is_lacking(tmp_path):
    text = LIST.replace("party", "Seurue")
    (warning,) = own_warnings(scenario_of(tmp_path, text))[:1]
    assert 'no column for party, and passes over "Seurue".' in warning
    assert not reading_warnings(scenario_of(tmp_path, text, group={"columns": {"party": "Seurue"}}))
    assert not reading_warnings(scenario_of(tmp_path, "name,cabin\nAda,12\n"))


@pytest.mark.parametrize(
    ("command", "work"),
    [
        (["host", "--display", "none"], "vr_app.team.hosting.run_host"),
        (["station", "--start", "none"], "vr_app.station.app.run_station"),
        (["analyse"], "study.analysis.subjects.Subjects.run"),
    ],
)
def test_a_command_warns_of_the_list_before_it_sets_to_work(tmp_path, monkeypatch, command, work):
    scenario = scenario_of(tmp_path, LIST.replace("party", "Seurue"))
    monkeypatch.setattr(work, lambda *_: sys.exit(7))
    result = musterdeck_here(*command, scenario.source, "--out", tmp_path / "out")
    assert result.returncode == 7
    assert 'passes over "Seurue"' in result.stderr
