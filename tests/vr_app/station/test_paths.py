"""Paths and names as an instructor types them."""

from pathlib import Path

import pytest

from files.errors import InputError
from vr_app.station.paths import file_to_write, path_from
from vr_app.station.prepare import scenario_file

USUAL = Path("results", "attempts.csv")


def test_a_pasted_path_loses_its_quotes_and_a_tilde_that_names_no_home_stays():
    assert path_from(' "our ship/roster.csv" ', "the roster") == Path("our ship/roster.csv")
    assert path_from("~/roster.csv", "the roster") == Path.home() / "roster.csv"
    assert path_from("~$roster.csv", "the roster").name == "~$roster.csv"
    with pytest.raises(InputError, match="the path of the roster"):
        path_from('""', "the roster")


def test_a_file_to_write_gets_the_usual_name_after_a_folder_and_the_usual_ending_after_a_name(tmp_path):
    assert file_to_write(" ", USUAL) == USUAL
    assert file_to_write(str(tmp_path), USUAL) == tmp_path / "attempts.csv"
    assert file_to_write(f"{tmp_path}/new/", USUAL) == tmp_path / "new" / "attempts.csv"
    assert file_to_write(f"{tmp_path}/spring", USUAL) == tmp_path / "spring.csv"
    assert file_to_write(f"{tmp_path}/spring.txt", USUAL) == tmp_path / "spring.txt"


def test_a_scenarios_name_becomes_a_file_that_is_listed_and_that_windows_allows(data_folder, tmp_path):
    assert scenario_file("Week 1: fire?") == data_folder / "scenarios" / "Week 1 fire.toml"
    assert scenario_file(".v1.2") == data_folder / "scenarios" / "v1.2.toml"
    assert scenario_file(f'"{tmp_path}/"') == tmp_path / "drill.toml"
    with pytest.raises(InputError, match="Give the scenario a name"):
        scenario_file(" .. ")
