"""Kills, full disks and slips, while records are filed, backed up, restored and erased."""

# ruff: noqa: F811

import signal
import unicodedata

import pytest

from files.errors import InputError
from tests.rigs.disk import small_disk
from tests.training.records.commands import records
from tests.training.records.test_safety import CHIEF, OLD, ONE, TWO, everything, python, store, traces  # noqa: F401
from training.records.backup import back_up, copies_beside, restore
from training.records.encryption import encrypt
from training.records.erasure import erase
from training.records.model import Person
from training.records.signing import add_action
from training.records.store import REBUILD_DUE, open_store

KILLED = """
import os, signal, sys
from pathlib import Path
from training.records import backup, erasure
from training.records.model import Attempt
from training.records.store import open_store
folder, deed, event, part = Path(sys.argv[1]), *sys.argv[2:]
def die(name, arguments):
    if name == event and part in str(arguments[0]):
        os.kill(os.getpid(), signal.SIGTERM)
def opened():
    store = open_store(folder)
    store.database.connection.set_trace_callback(lambda statement: die("sql", [statement]))
    return store
sys.addaudithook(die)
eval(deed)
"""
FILE = """opened().attempts.add(
    Attempt(person="id-first", drill="late", scenario="s", scenario_hash="ab", seed=1, version="1"),
    files={"debrief.html": folder.parent / "debrief.html"})"""
ERASE = "erasure.erase(opened(), 'id-first')"


def kill(store, *when):
    store.close()
    assert abs(python(KILLED, store.folder, *when).wait(120)) == signal.SIGTERM


@pytest.mark.parametrize("when", [("os.rename", "late"), ("sql", "COMMIT")])
@pytest.mark.parametrize("deed", [lambda store: erase(store, ONE.id), lambda store: encrypt(store, OLD)])
def test_erasure_and_encryption_cover_what_a_killed_filing_left(store, when, deed):
    kill(store, FILE, *when)
    (left,) = store.bundles.folder.glob("*late*")
    assert ONE.name.encode() in left.read_bytes()
    with open_store(store.folder) as again:
        deed(again)
    assert traces(store.folder, ONE) == []


@pytest.mark.parametrize("when", [("os.remove", "team"), ("sql", "COMMIT")])
def test_an_erasure_that_was_killed_can_be_done_again(store, when):
    kill(store, ERASE, "sql", "DELETE FROM people")
    with open_store(store.folder) as again:
        assert len(everything(again)[3]) == 4
    kill(store, ERASE, *when)
    with open_store(store.folder) as again:
        erase(again, ONE.id)
        assert len(again.attempts.all(TWO.id)) == 2
    assert traces(store.folder, ONE) == []


def test_the_next_command_rebuilds_the_database_if_an_erasure_did_not(store):
    store.people.set_profile(ONE.id, "bulk", 200_000 * "x")
    kill(store, ERASE, "sql", "VACUUM")
    assert store.database.path.stat().st_size > 200_000
    with open_store(store.folder) as again:
        assert (again.people.find(ONE.id), again.setting(REBUILD_DUE)) == (None, None)
    assert store.database.path.stat().st_size < 200_000


def test_a_killed_backup_leaves_the_earlier_one_whole(store, tmp_path):
    back_up(store, path := tmp_path / "b.zip")
    earlier = path.read_bytes()
    kill(store, "backup.back_up(opened(), folder.parent / 'b.zip')", "open", "team.bundle")
    assert path.read_bytes() == earlier


@pytest.mark.parametrize(("event", "part", "copies"), [("open", "team.bundle", 1), ("os.rename", ".restoring-", 2)])
def test_a_killed_restoring_loses_nothing_and_an_erasure_names_what_it_left(store, tmp_path, event, part, copies):
    before = everything(store)
    back_up(store, path := tmp_path / "b.zip")
    kill(store, "backup.restore(folder.parent / 'b.zip', folder, replace=True)", event, part)
    left = copies_beside(store.folder)
    assert len(left) == copies
    with open_store(store.folder if copies == 1 else left[-1]) as kept:
        assert everything(kept) == before
    restore(path, store.folder, replace=True)
    told = records("erase", ONE.id, "--yes", "--store", store.folder).stderr
    assert all(str(copy) in told for copy in left)


def test_a_restoring_that_cannot_take_its_place_puts_the_records_back(store, tmp_path, monkeypatch):
    def held_open(source, target):
        raise PermissionError(13, "Access is denied")

    back_up(store, path := tmp_path / "b.zip")
    store.people.add(Person("later", "Added Later"))
    store.close()
    monkeypatch.setattr("training.records.backup.replace_patiently", held_open)
    with pytest.raises(InputError, match="Access is denied"):
        restore(path, store.folder, replace=True)
    with open_store(store.folder) as again:
        assert (again.people.get("later").name, copies_beside(store.folder)) == ("Added Later", [])


def test_a_backup_onto_a_full_disk_leaves_nothing_there(store, tmp_path):
    with small_disk(tmp_path / "disk", kilobytes=16) as disk:
        (disk.path / "b.zip").write_text("earlier")
        with pytest.raises(InputError, match=r"disk/b\.zip"):
            back_up(store, disk.path / "b.zip")
        assert [(each.name, each.read_text()) for each in disk.path.iterdir()] == [("b.zip", "earlier")]


def test_a_database_that_takes_no_deletion_costs_no_recording(store):
    before = everything(store)
    store.database.run("CREATE TEMP TRIGGER full BEFORE DELETE ON people BEGIN SELECT RAISE(ABORT, 'no room'); END")
    with pytest.raises(Exception, match="no room"):
        erase(store, ONE.id)
    assert everything(store) == before


@pytest.mark.parametrize(
    ("name", "text", "stays"),
    [
        ("学员甲", "请学员甲再练一次", False),
        ("Trainée Third", unicodedata.normalize("NFD", "Ask Trainée\n Third."), False),
        ("Ann", "Announce it", True),
    ],
)
def test_erasure_finds_a_name_however_its_script_is_written(store, name, text, stays):
    store.people.add(Person("third", name))
    action = add_action(store, store.attempts.all(TWO.id)[0].id, text, CHIEF.id)
    erase(store, "third")
    assert store.attempts.amendments(action.attempt)[-1].text == text * stays


def test_no_report_is_made_of_a_mistyped_store_or_into_an_encrypted_one(store, tmp_path, monkeypatch):
    def run(*arguments, folder=store.folder):
        return records(*arguments, "--store", folder)

    slip = run("due", folder=tmp_path / "slip")
    assert (slip.returncode, slip.stdout, (tmp_path / "slip").exists()) == (2, "", False)
    encrypt(store, OLD)
    monkeypatch.setenv("MUSTERDECK_PASSPHRASE", OLD)
    for command in (("history", "--out", store.folder), ("export", store.folder / "all.csv")):
        assert "lies in the folder of the records" in run(*command).stderr
    assert traces(store.folder, ONE) == []
    assert "not encrypted" in run("history", "--out", tmp_path).stderr
