"""The Records tab in a real window, from an empty folder to an encrypted store that needs a sign-in."""

import csv
from pathlib import Path
from urllib.request import url2pathname

import pytest

from sim.scenario.file import read_scenario
from sim.world import World
from tests.rigs.drill import hall_scenario
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from training.recording import Recorder
from training.records.store import open_store

ROSTER = "id,name,role\n007,Trainee One,trainee\n008,Trainee ##Two,trainee\ni1,Instructor One,instructor\n"
PASSWORD, PASSPHRASE = "hullframe", "keelmast"


@pytest.fixture
def browser(tmp_path):
    """A program that notes the address that it is to open."""
    (program := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    program.chmod(0o755)
    return program


def type_twice(user, label, place, secret):
    user.type(f"{label}##{place}", secret)
    user.type(f"Once more##{place}", secret)


def sign_in(user, person, password):
    user.type("Id", person)
    user.type("Password", password)
    user.click("Sign in")


def fill_the_roster(user):
    user.click("Records", "Start the records")
    user.type("Roster", "~/r.csv")
    user.click("Import")
    user.sees("Trainee ##Two")
    user.type("Id", "009")
    user.type("Name", "Late")
    user.click("Add")
    user.sees("Added Late.")
    user.click("##people 3")
    user.type("Name", "Later")
    user.click("Change")
    user.sees("Changed Later.")
    user.click("##people 0", "Trains next")
    user.sees("Trainee One trains next")


def file_and_assess_a_drill(user, opened, earlier):
    user.click("Attempts", "File a drill afterwards")
    user.type("Results", "~/earlier")
    user.click("File it", "File a drill afterwards", "##attempts 0", "Sign", "Signature", "Another result")
    user.type("Score", "85%")
    user.click("Override")
    user.sees("An override needs a reason")
    user.type("Reason", "Saw it")
    user.click("Override", "Another result", "Corrective action")
    user.type("Action", "Walk it")
    user.click("Add the action")
    assert "Walk it" in opened("Drill log").read_text()
    debrief = opened("Open the debrief")
    assert debrief.read_bytes() == (earlier / "debrief.html").read_bytes()
    return debrief


def follow_progress(user, opened):
    user.click("Progress")
    assert "Saw it" in opened("Open the history").read_text()
    user.click("##Days")
    user.screen.xdotool("type", 90)
    user.click("Set the interval")
    user.sees("due 90 days after a pass")
    user.click("Propose lessons")
    user.sees("Generate lessons")


def export(user):
    user.click("Records", "Export")
    user.sees("Of Trainee One alone")
    user.type("File", "~/store")
    user.click("Write the file")
    user.sees("lies in the folder of the records")
    user.type("File", "~/out/")
    user.click("Write the file")
    user.sees("Rows: 1")
    (row,) = csv.DictReader((user.out / "attempts.csv").read_text("utf-8-sig").splitlines())
    assert (row["id"], row["score"], row["override_reason"]) == ("007", "0.85", "Saw it")
    assert "Instructor One" in row["signed_by"]


def encrypt_back_up_and_erase(user, folder, debrief):
    user.click("Safety", "Encryption")
    type_twice(user, "Passphrase", "records", PASSPHRASE)
    user.click("Encrypt")
    user.sees("encrypted with that passphrase")
    user.click("Make a backup")
    user.type("Backup", "~/b.zip")
    user.click("Back up")
    user.sees("the same passphrase")
    user.click("Make a backup", "Encryption", "Erase a person", "See what would go", "Erase for good")
    assert "Trainee One trains next" in user.sees("trains next"), "not without the id"
    user.type("Their id", "007")
    user.click("Erase for good")
    user.sees("Erased.")
    assert not debrief.exists()
    with open_store(folder, PASSPHRASE) as store:
        assert (store.people.find("007"), store.attempts.all()) == (None, [])


def restore(user):
    user.click("Restore a backup")
    user.type("Backup##restore", "~/b.zip")
    user.type("Passphrase##restore", PASSPHRASE)
    user.click("Set the present records aside", "Restore")
    user.sees("Restored.")
    user.click("Restore a backup", "Encryption")
    type_twice(user, "Passphrase", "records", PASSPHRASE)
    user.click("Change the passphrase")
    user.sees("store.earlier-1 is a copy that a restoring left")


def lock_and_sign_in_as_a_trainee(user):
    for row, name in ((2, "Instructor One"), (1, "Trainee ##Two")):
        user.click("People", f"##people {row}", "Sign-in")
        type_twice(user, "Password", "new", PASSWORD)
        user.click("Set the password")
        user.sees(f"{name} has that password")
    user.click("Lock")
    user.type("Passphrase", "wrong")
    user.click("Unlock")
    user.sees("passphrase is wrong")
    user.type("Passphrase", PASSPHRASE)
    user.click("Unlock")
    sign_in(user, "008", "wrong")
    user.sees("password is wrong")
    sign_in(user, "008", PASSWORD)
    user.sees("Signed in as Trainee ##Two")
    user.click("People")
    assert not [text for text in user.shown if "One" in text or text == "Import"]
    user.click("Attempts")
    user.sees("No attempts are filed yet")
    user.click("Sign out")
    user.sees("need a sign-in")


def test_an_instructor_keeps_the_records_at_the_station(tmp_path, browser):
    earlier = tmp_path / "earlier"
    with World(read_scenario(hall_scenario(earlier)), avatars=1) as world, Recorder(world, earlier):
        world.run(1)
    (earlier / "debrief.html").write_text("<p>The debrief as it was filed.")
    (tmp_path / "r.csv").write_text(ROSTER)
    folder, flags = tmp_path / "store", ("--vest", "off", "--store", tmp_path / "store")

    with (
        xvfb(tmp_path / "screen", (800, 640)) as screen,
        station(
            screen, tmp_path, "station", *flags, environment={"BROWSER": str(browser), "HOME": str(tmp_path)}
        ) as user,
    ):

        def opened(label):
            (note := tmp_path / "opened").write_text("")
            user.click(label)
            return Path(url2pathname(user.until(note.read_text, "the browser").strip().removeprefix("file://")))

        fill_the_roster(user)
        debrief = file_and_assess_a_drill(user, opened, earlier)
        follow_progress(user, opened)
        export(user)
        encrypt_back_up_and_erase(user, folder, debrief)
        restore(user)
        lock_and_sign_in_as_a_trainee(user)
        screen.close_window("Musterdeck")
        assert user.status() == 0, user.said
