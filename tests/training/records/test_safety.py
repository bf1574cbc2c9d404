import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest
import sqlcipher3

from files.errors import InputError
from tests.rigs.patience import wait_for
from tests.support import ROOT
from training.records import presence
from training.records.access import NotAllowedError
from training.records.backup import back_up, restore
from training.records.dossier import export_person, open_export
from training.records.encryption import decrypt, encrypt
from training.records.erasure import erase
from training.records.model import Amendment, Attempt, Details, Kind, Person, Role
from training.records.outbox import Queued
from training.records.passphrases import PassphraseError
from training.records.store import is_encrypted, open_store

ONE, TWO = Person("id-first", "Trainee First"), Person("id-second", "Trainee Second")
CHIEF = Person("id-chief", "Chief Instructor", Role.INSTRUCTOR)
OLD, NEW = "it's a café; --old", "quite another one"
QUICK_KEYS = "PRAGMA cipher_default_kdf_iter = 10"


def file_attempt(store, person, drill, text, **details):
    (debrief := store.folder.parent / "debrief.html").write_text(text)
    made = Attempt(person=person.id, drill=drill, scenario="ferry", scenario_hash="ab", seed=1, version="1")
    return store.attempts.add(made, Details(**details), {"debrief.html": debrief})


@contextlib.contextmanager
def quick_keys():
    """Each opening would stretch its passphrase for a fifth of a second. The test of the commands lets it."""
    with contextlib.closing(sqlcipher3.connect(":memory:")) as connection:
        (usual,) = connection.execute("PRAGMA cipher_default_kdf_iter").fetchone()
        connection.execute(QUICK_KEYS)
        try:
            yield
        finally:
            connection.execute(f"PRAGMA cipher_default_kdf_iter = {usual}")


@pytest.fixture
def store(tmp_path):
    with quick_keys(), open_store(tmp_path / "records") as store:
        store.people.put([TWO, ONE, CHIEF])
        store.people.set_profile(ONE.id, "comfort", f"# {ONE.name}")
        file_attempt(store, ONE, "first", ONE.name)
        second = file_attempt(store, TWO, "second", TWO.name)
        for person in (ONE, TWO):
            file_attempt(store, person, "team", f"{ONE.name}, {TWO.name}", summary={"team": [ONE.name, TWO.name]})
        store.attempts.amend(Amendment(attempt=second.id, kind=Kind.SIGNATURE, author=CHIEF.id, text="Well done"))
        yield store


def everything(store):
    """All that can be read through the store, files included."""
    attempts, debriefs = store.attempts.all(), []
    for each in attempts:
        store.attempts.fetch_files(each.id, out := store.folder.parent / "fetched")
        debriefs.append((out / "debrief.html").read_text())
    return store.people.all(), attempts, store.attempts.all_amendments(), debriefs, store.setting("store-id")


def on_disk(folder):
    # Closing a file drops this process's locks on it, so the empty lock file is left alone.
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.stat().st_size}


def traces(folder, *people):
    found = b"\0".join(os.fsencode(path.relative_to(folder)) + data for path, data in on_disk(folder).items()).lower()
    return [text for person in people for text in person[:2] if text.lower().encode() in found]


def python(code, *arguments):
    code = f"import sqlcipher3; sqlcipher3.connect(':memory:').execute({QUICK_KEYS!r})\n{code}"
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], cwd=ROOT)


def test_no_name_is_in_the_bytes_of_an_encrypted_store_or_its_journal(store):
    assert len(traces(store.folder, ONE, TWO, CHIEF)) == 6
    encrypt(store, OLD)
    file_attempt(store, ONE, "later", ONE.name)
    with store.writing():
        store.people.put([ONE._replace(name="Renamed")])
        assert any(path.name.endswith("-journal") for path in on_disk(store.folder))
        assert traces(store.folder, ONE, TWO, CHIEF) == []


def test_everything_survives_encrypting_a_new_passphrase_and_decrypting(store):
    before = everything(store)
    for passphrase in (OLD, NEW, None):
        encrypt(store, passphrase) if passphrase else decrypt(store)
        assert is_encrypted(store.folder) == store.encrypted == bool(passphrase)
        with open_store(store.folder, passphrase) as again:
            assert everything(again) == everything(store) == before
        assert len(on_disk(store.folder)) == 4
        with pytest.raises(Exception, match="only append"):
            store.database.run("DELETE FROM amendments")
    assert b"AGE-SECRET-KEY" not in b"".join(on_disk(store.folder).values())


def test_a_wrong_passphrase_changes_nothing_and_an_accent_may_be_typed_either_way(store, capfd):
    encrypt(store, OLD)
    before = on_disk(store.folder)
    for wrong in (None, "", NEW, OLD + "\0more", "\udcff"):
        with pytest.raises(PassphraseError, match="passphrase"):
            open_store(store.folder, wrong)
    assert on_disk(store.folder) == before
    assert capfd.readouterr() == ("", "")
    open_store(store.folder, OLD.replace("é", "e\u0301")).close()


def test_a_store_that_is_open_elsewhere_is_not_rewritten_or_replaced(store, tmp_path, monkeypatch):
    monkeypatch.setattr(presence, "_PATIENCE_TO_BE_ALONE", 0.01)
    back_up(store, tmp_path / "b.zip")
    with open_store(store.folder), pytest.raises(InputError, match="open in another program"):
        encrypt(store, OLD)
    with pytest.raises(InputError, match="open in another program"):
        restore(tmp_path / "b.zip", store.folder, replace=True)
    encrypt(store, OLD)


def test_an_altered_recording_is_refused_and_stops_a_change_of_passphrase_harmlessly(store, tmp_path):
    encrypt(store, OLD)
    path = store.bundles.path("second")
    path.write_bytes((data := path.read_bytes())[:-1] + bytes([data[-1] ^ 1]))
    before = on_disk(store.folder)
    with pytest.raises(InputError, match="damaged"):
        store.attempts.fetch_files(store.attempts.of_drill("second")[0].id, tmp_path / "out")
    with pytest.raises(InputError, match="damaged"):
        encrypt(store, NEW)
    assert on_disk(store.folder) == before


KILLED = """
import os, signal, sys
from pathlib import Path
from training.records import encryption, store
folder, old, new, event, part = sys.argv[1:]
opened = store.open_store(Path(folder), old)
def die(name, arguments):
    if name == event and part in str(arguments[0]) and os.path.exists(arguments[0]):
        os.kill(os.getpid(), signal.SIGTERM)
sys.addaudithook(die)
encryption.encrypt(opened, new) if new else encryption.decrypt(opened)
"""


@pytest.mark.parametrize(
    ("old", "new", "event", "part", "counts"),
    [
        ("", NEW, "os.rename", "second", ""),
        ("", NEW, "os.rename", "records.next.db", ""),
        ("", NEW, "os.remove", "second.bundle", NEW),
        (OLD, NEW, "os.rename", "records.next.db", OLD),
        (OLD, NEW, "os.remove", ".age", NEW),
        (OLD, "", "os.remove", "records.encrypted.db", OLD),
        (OLD, "", "os.remove", ".age", ""),
    ],
)
def test_a_kill_part_way_leaves_the_old_store_or_the_new_one_whole(store, old, new, event, part, counts):
    before = everything(store)
    if old:
        encrypt(store, old)
    store.close()
    assert abs(python(KILLED, store.folder, old, new, event, part).wait(120)) == signal.SIGTERM
    assert len(on_disk(store.folder)) > 4
    with open_store(store.folder, counts) as again:
        assert again.encrypted == bool(counts)
        assert everything(again) == before
    assert len(on_disk(store.folder)) == 4
    assert bool(traces(store.folder, ONE, TWO, CHIEF)) != bool(counts)


WRITER = """
import sys
from pathlib import Path
from training.records.model import Attempt
from training.records.store import open_store
with open_store(Path(sys.argv[1]), sys.argv[2]) as store:
    for seed in range(15):
        made = Attempt(person="id-first", scenario="more", scenario_hash="ab", seed=seed, version="1")
        store.attempts.add(made, files={"debrief.html": Path(sys.argv[1]).parent / "debrief.html"})
"""


def test_two_processes_write_to_an_encrypted_store_while_it_is_backed_up(store, tmp_path):
    encrypt(store, OLD)
    writers = [python(WRITER, store.folder, OLD) for _ in range(2)]
    wait_for(lambda: len(store.attempts.all()) >= 6 or writers[0].poll() is not None, "the writers")
    back_up(store, tmp_path / "b.zip")
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert len(everything(store)[3]) == 34
    restore(tmp_path / "b.zip", tmp_path / "restored", OLD)
    with open_store(tmp_path / "restored", OLD) as restored:
        assert len(everything(restored)[3]) >= 6


@pytest.mark.parametrize("passphrase", [None, OLD])
def test_a_backup_restores_whole_and_sets_the_present_records_aside(store, tmp_path, passphrase):
    before, backup = everything(store), tmp_path / "backups" / "b.zip"
    if passphrase:
        encrypt(store, passphrase)
    back_up(store, backup)
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(backup.parent)
    assert bool(traces(backup.parent, ONE, TWO, CHIEF)) != bool(passphrase)
    erase(store, ONE.id)
    store.close()
    with pytest.raises(InputError, match="already holds records"):
        restore(backup, store.folder, passphrase)
    earlier = restore(backup, store.folder, passphrase, replace=True)
    with open_store(store.folder, passphrase) as restored, open_store(earlier, passphrase) as set_aside:
        assert everything(restored) == before
        assert set_aside.people.all() == [TWO, CHIEF]


def test_a_bad_backup_or_a_wrong_passphrase_restores_nothing(store, tmp_path):
    encrypt(store, OLD)
    back_up(store, backup := tmp_path / "b.zip")
    store.close()
    data, bad = backup.read_bytes(), tmp_path / "bad.zip"
    before = on_disk(tmp_path)
    with pytest.raises(PassphraseError, match=r"b\.zip: the passphrase is wrong"):
        restore(backup, store.folder, NEW, replace=True)
    for damaged in (b"", data[:-30], data[:9000] + bytes(9) + data[9009:]):
        bad.write_bytes(damaged)
        with pytest.raises(InputError, match=r"bad\.zip: is damaged"):
            restore(bad, store.folder, OLD, replace=True)
    with zipfile.ZipFile(bad, "w") as archive:
        archive.writestr("musterdeck.json", '{"format": 99, "kind": "backup of records"}')
    with pytest.raises(InputError, match="Upgrade"):
        restore(bad, store.folder, OLD, replace=True)
    bad.unlink()
    assert on_disk(tmp_path) == before


def test_an_export_holds_one_persons_records_and_nobody_elses(store, tmp_path):
    store.access.admit(TWO.id)
    export_person(store, TWO.id, path := tmp_path / "sent" / "second.age", NEW)
    assert traces(path.parent, TWO) == []
    with pytest.raises(PassphraseError):
        open_export(path, OLD, out := tmp_path / "opened")
    assert not out.exists()
    open_export(path, NEW, out)
    records = json.loads((out / "records.json").read_text())
    assert records["person"]["name"] == TWO.name
    assert [each["attempt"]["drill"] for each in records["attempts"]] == ["second", "team"]
    assert records["instructors"][records["attempts"][0]["amendments"][0]["author"]] == CHIEF.name
    assert [each.read_text() for each in out.rglob("debrief.html")] == [TWO.name]
    assert traces(out, ONE) == []


def test_an_export_that_would_take_too_long_to_unlock_is_not_blamed_on_the_passphrase(tmp_path):
    filler = b"A" * 43
    header = b"age-encryption.org/v1\n-> scrypt %s 40\n%s\n--- %s\n" % (filler[:22], filler, filler)
    (path := tmp_path / "slow.age").write_bytes(header + bytes(32))
    with pytest.raises(InputError, match="too long to unlock"):
        open_export(path, NEW, tmp_path / "opened")


def test_a_trainee_may_not_take_or_change_what_is_everybodys(store, tmp_path):
    store.access.admit(TWO.id)
    for deed in (
        lambda: encrypt(store, OLD),
        lambda: back_up(store, tmp_path / "b.zip"),
        lambda: erase(store, TWO.id),
        lambda: export_person(store, ONE.id, tmp_path / "e.age", NEW),
    ):
        with pytest.raises(NotAllowedError):
            deed()


def test_an_erased_trainee_is_gone_from_the_bytes_and_the_others_keep_their_results(store):
    theirs, others = store.attempts.all(ONE.id), store.attempts.all(TWO.id)
    action = Amendment(attempt=others[1].id, kind=Kind.ACTION, author=CHIEF.id, text="Pair with trainee first.")
    store.attempts.amend(action)
    store.attempts.amend(Amendment(attempt=others[0].id, kind=Kind.ACTION, author=CHIEF.id, text="Go", owner=ONE.id))
    store.outbox.put("lrs", [Queued("s1", theirs[0].id), Queued("s2", others[1].id)])
    store.outbox.mark_refused("lrs", "s2", f"400: {action.text}")
    shutil.copy(store.bundles.path("first"), store.bundles.folder / ".left-by-a-kill.1.bundle")
    assert erase(store, ONE.id.upper())[1:3] == (2, 1)
    assert traces(store.folder, ONE) == []
    assert store.attempts.all() == others
    assert [store.attempts.has_files(each.id) for each in others] == [True, False]
    assert store.attempts.details(others[1].id).summary == {"team": ["(erased)", TWO.name]}
    assert [each.text for each in store.attempts.amendments(others[0].id)] == ["Well done", "Go"]


def test_an_erased_instructors_signatures_stand_and_no_statement_is_sent_again(store):
    signed = store.attempts.of_drill("second")[0].id
    store.outbox.put("lrs", [Queued("sent", signed), Queued("waiting", signed)])
    store.outbox.mark_refused("lrs", "waiting", f"400: {CHIEF.name}")
    store.outbox.mark_sent("lrs", ["sent"])
    assert erase(store, CHIEF.id).amendments == 1
    assert traces(store.folder, CHIEF) == []
    assert [(each.kind, each.author) for each in store.attempts.amendments(signed)] == [(Kind.SIGNATURE, None)]
    store.outbox.put("lrs", [Queued("sent", signed), Queued("waiting", signed)])
    assert store.outbox.waiting("lrs") == [Queued("waiting", signed)]


def test_the_last_instructor_with_a_password_cannot_be_erased(store):
    store.access.admit(CHIEF.id)
    store.credentials.set_hash(CHIEF.id, "hash")
    with pytest.raises(InputError, match="only instructor"):
        erase(store, CHIEF.id)


def test_files_that_are_not_the_stores_are_never_deleted_or_moved(store, tmp_path):
    (own := store.bundles.folder / "plan.toml").write_text("mine")
    encrypt(store, OLD)
    erase(store, ONE.id)
    back_up(store, tmp_path / "b.zip")
    with pytest.raises(InputError, match="not empty"):
        restore(tmp_path / "b.zip", own.parent, OLD, replace=True)
    assert own.read_text() == "mine"
