import csv
from pathlib import Path

import pytest

from files.errors import InputError
from files.output import make_room, replacing, set_aside, write_csv


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    path = tmp_path / "summary.json"
    path.write_text("old")

    def write_half():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(InputError, match=r"summary\.json: cannot be written: No space left"):
        write_half()
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"summary.json": "old"}


def hold_open(monkeypatch, tries):
    """Refuses that many renamings, as Windows does for a file that is open."""
    refusals, replace = iter(range(tries)), Path.replace

    def refusing(scratch, path):
        if next(refusals, None) is None:
            return replace(scratch, path)
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_file_that_is_held_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    hold_open(monkeypatch, 2)
    write_csv(tmp_path / "people.csv", ["new"], [])
    assert (tmp_path / "people.csv").read_text() == "new\n"


def test_a_file_that_stays_open_is_kept_and_the_user_told_to_close_it(tmp_path, monkeypatch):
    (tmp_path / "people.csv").write_text("old")
    hold_open(monkeypatch, 100)
    with pytest.raises(InputError, match=r"people\.csv: cannot be replaced\. Close any program"):
        write_csv(tmp_path / "people.csv", ["new"], [])
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"people.csv": "old"}


def test_earlier_results_are_kept_run_after_run(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for run in "ab":
        (tmp_path / "summary.json").write_text(run)
        make_room(tmp_path, ["summary.json", "people.csv"])
    kept = {path.relative_to(tmp_path).as_posix(): path.read_text() for path in tmp_path.rglob("*.*")}
    assert kept == {"notes.txt": "mine", "earlier-1/summary.json": "a", "earlier-2/summary.json": "b"}


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "out").write_text("")
    with pytest.raises(InputError, match="cannot be used as a folder"):
        make_room(tmp_path / "out", [])


def test_a_single_file_is_set_aside_under_a_new_name(tmp_path):
    (tmp_path / "shot.png").write_text("first")
    assert set_aside(tmp_path / "shot.png").read_text() == "first"
    assert set_aside(tmp_path / "shot.png") is None


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "a.csv", ["group", "time"], [["=1+1", -2.5], ['a, "b"', None]])
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["group", "time"], ["'=1+1", "-2.5"], ['a, "b"', ""]]
