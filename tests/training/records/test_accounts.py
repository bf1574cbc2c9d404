import contextlib
import json
import os
import select
import subprocess
import sys
import time

import pytest
from argon2 import PasswordHasher, profiles

from files.errors import InputError
from tests.rigs.patience import require
from tests.rigs.slapd import INSTRUCTORS, PEOPLE, password_of, slapd
from tests.support import ROOT
from tests.training.records.commands import records
from training.records.access import DIRECTORY
from training.records.erasure import erase
from training.records.model import Person, Role
from training.records.sign_in.accounts import directory_of, identify, set_directory, set_password, sign_in
from training.records.sign_in.directory import Directory, read_authorities
from training.records.store import open_store


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr("training.records.sign_in.passwords._HASHER", PasswordHasher.from_parameters(profiles.CHEAPEST))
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
    def run(*arguments):
        return records(*arguments, "--store", store.folder)

    monkeypatch.setenv("MUSTERDECK_NEW_PASSWORD", "long enough")
    monkeypatch.setenv("MUSTERDECK_PASSWORD", "long enough")
    assert run("password", "i1").returncode == 0
    assert run("people").returncode == 2
    with slapd(tmp_path / "slapd") as server:
        layout = "--people", PEOPLE, "--instructors", INSTRUCTORS, "--ca-file", server.ca_file
        assert run("directory", server.ldaps, *layout, "--user", "i1").returncode == 0
        monkeypatch.setenv("MUSTERDECK_PASSWORD", password_of("cadet1"))
        assert run("people", "--user", "cadet1").stdout == "id,name,role\nCadet1,Directory Trainee,trainee\n"
    assert sign_in(store, "i1", "long enough").role == Role.INSTRUCTOR


def refusal(store, name, password="not the one"):
    with pytest.raises(InputError) as refused:
        identify(store, name, password)
    return str(refused.value)


def test_no_refusal_tells_who_has_a_local_password(store, tmp_path, monkeypatch):
    set_password(store, "i1", "long enough")
    sign_in(store, "i1", "long enough")
    with slapd(tmp_path / "slapd") as server:
        set_directory(store, Directory(server.ldaps, PEOPLE, INSTRUCTORS, authorities=read_authorities(server.ca_file)))
        assert refusal(store, "i1") == refusal(store, "nobody") == "The id or the password is wrong."
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    for words in ("does not answer", "does not answer", "too many wrong tries"):
        assert (told := refusal(store, "i1")) == refusal(store, "nobody")
        assert words in told


def test_the_directory_s_setting_has_a_format_and_a_bad_one_locks_no_instructor_out(store, monkeypatch):
    monkeypatch.setattr("training.records.sign_in.ldap.check", lambda directory: None)
    set_password(store, "i1", "long enough")
    sign_in(store, "i1", "long enough")
    set_directory(store, directory := Directory("ldaps://127.0.0.1", PEOPLE, INSTRUCTORS))
    assert (json.loads(store.setting(DIRECTORY))["format"], directory_of(store)) == (1, directory)
    for text, words in (('{"format": 2}', "newer than this"), ('{"format": 1}', "is damaged"), ("{", "is damaged")):
        store.set_setting(DIRECTORY, text)
        assert words in refusal(store, "t1")
        sign_in(store, "i1", "long enough")
    set_directory(store, None)
    assert directory_of(store) is None


def test_a_new_password_ends_the_delay(store):
    for _ in range(3):
        refusal(store, "i1")
    set_password(store, "i1", "long enough")
    assert identify(store, "i1", "long enough").id == "i1"


def test_erasure_takes_the_wrong_tries_too(store):
    for name in ("T1", " trainee", "i1"):
        refusal(store, name)
    erase(store, "t1")
    assert store.database.value("SELECT count(*) FROM failed_sign_ins") == store.credentials.failures("i1").tries == 1


def at_a_terminal(store, arguments, *answers):
    """The exit status, and all that the terminal showed. Each answer is typed once its prompt has appeared."""
    require()
    (far, near), shown, left = os.openpty(), b"", list(answers)
    command = [sys.executable, "-m", "vr_app", "records", *arguments, "--store", store.folder]
    with subprocess.Popen(command, cwd=ROOT, stdin=near, stdout=near, stderr=near, start_new_session=True) as process:
        os.close(near)
        with os.fdopen(far, "r+b", buffering=0) as terminal, contextlib.suppress(OSError):  # at the end of the output
            while select.select([terminal], [], [], 120)[0] and (more := terminal.read(4096)):
                if (shown := shown + more).endswith(b": ") and left:
                    terminal.write(left.pop(0))
    return process.returncode, shown.decode()


def test_passwords_are_typed_unseen_and_a_new_one_twice(store):
    status, shown = at_a_terminal(store, ("password", "i1"), b"long enough\n", b"long enuogh\n")
    assert (status, "The two differ" in shown, store.access.needs_sign_in) == (2, True, False)
    status, shown = at_a_terminal(store, ("password", "i1"), *["long énough\n".encode()] * 2)
    assert (status, "nough" in shown) == (0, False)
    status, shown = at_a_terminal(store, ("people", "--user", "i1"), "long énough\n".encode())
    assert (status, "The password of i1" in shown, "t1,Trainee" in shown) == (0, True, True)


@pytest.mark.parametrize("typed", [b"\x04", b"long \xe9nough\n"], ids=["ended", "another encoding"])
def test_a_prompt_that_gets_no_text_is_a_clear_error(store, typed):
    status, shown = at_a_terminal(store, ("password", "i1"), typed, typed)
    assert (status, "Traceback" in shown, store.access.needs_sign_in) == (2, False, False), shown


def test_only_an_instructor_removes_a_password_and_never_the_last_way_in(store, monkeypatch):
    def remove(person, user):
        return records("password", person, "--remove", "--user", user, "--store", store.folder)

    monkeypatch.setenv("MUSTERDECK_PASSWORD", "long enough")
    set_password(store, "i1", "long enough")
    sign_in(store, "i1", "long enough")
    set_password(store, "t1", "long enough")
    assert "Only an instructor" in remove("t1", "t1").stderr
    assert "no instructor" in remove("i1", "i1").stderr
    assert remove("t1", "i1").stdout == "Trainee has no password.\n"
    assert "is wrong" in refusal(store, "t1", "long enough")
    assert "need no sign-in" in remove("i1", "i1").stdout
    assert not store.access.needs_sign_in
