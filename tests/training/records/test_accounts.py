import time

import pytest

from files.errors import InputError
from tests.rigs.slapd import INSTRUCTORS, PEOPLE, password_of, slapd
from tests.support import musterdeck
from training.records.model import Person, Role
from training.records.sign_in.accounts import set_password, sign_in
from training.records.store import open_store


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as opened:
        opened.people.put([Person("i1", "Instructor", Role.INSTRUCTOR), Person("t1", "Trainee")])
        yield opened


def test_the_first_password_must_be_an_instructor_s(store):
    with pytest.raises(InputError, match="no instructor"):
        set_password(store, "t1", "long enough")
    assert not store.access.needs_sign_in


def test_three_wrong_tries_begin_a_growing_delay_that_survives_a_restart(store, monkeypatch):
    set_password(store, "i1", "long enough")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    for name, password in (("i1", ""), ("I1", " "), ("i1", "wrong"), ("nobody", "wrong"), ("i*", "long enough")):
        with pytest.raises(InputError, match="id or the password is wrong"):
            sign_in(store, name, password)
    with open_store(store.folder) as again:
        for later, password, told in ((0, "long enough", "in 5 s"), (6, "", "is wrong"), (0, "", "in 10 s")):
            now += later
            with pytest.raises(InputError, match=told):
                sign_in(again, "i1", password)
        now += 11
        assert sign_in(again, "i1", "long enough").name == "Instructor"


def test_a_trainee_of_the_directory_sees_only_themself(store, tmp_path, monkeypatch):
    def records(*arguments):
        return musterdeck("records", *arguments, "--store", store.folder, input="")

    monkeypatch.setenv("MUSTERDECK_NEW_PASSWORD", "long enough")
    monkeypatch.setenv("MUSTERDECK_PASSWORD", "long enough")
    assert records("password", "i1").returncode == 0
    assert records("people").returncode == 2
    with slapd(tmp_path / "slapd") as server:
        layout = "--people", PEOPLE, "--instructors", INSTRUCTORS, "--ca-file", server.ca_file
        assert records("directory", server.ldaps, *layout, "--user", "i1").returncode == 0
        monkeypatch.setenv("MUSTERDECK_PASSWORD", password_of("cadet1"))
        assert records("people", "--user", "cadet1").stdout == "id,name,role\nCadet1,Directory Trainee,trainee\n"
    assert sign_in(store, "i1", "long enough").role == Role.INSTRUCTOR
