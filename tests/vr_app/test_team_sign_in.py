"""`host --require-sign-in` and `join`, as processes on loopback."""

import pytest

from net import wire
from net.credentials import pack_credentials
from net.guest import Guest
from net.host import SignInError
from net.invitation import read_invitation
from tests.rigs.drill import hall_scenario
from tests.rigs.slapd import INSTRUCTORS, PEOPLE, password_of, slapd
from tests.rigs.team import parties
from training.recording import open_recording
from training.records.model import Person, Role
from training.records.sign_in.accounts import set_directory, set_password, sign_in
from training.records.sign_in.directory import Directory, read_authorities
from training.records.store import open_store
from vr_app.enrolment import Enrolment
from vr_app.team.doorkeeper import Doorkeeper

PASSWORD = "long enough"
PLAIN = "--vest", "off", "--quality", "low"
TRAINEE = Person("007", "Directory Trainee")  # a namesake of the directory's, so names alone could file nobody


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as opened:
        opened.people.put([TRAINEE, Person("i1", "Instructor", Role.INSTRUCTOR)])
        yield opened


def give_passwords(store):
    set_password(store, "i1", PASSWORD)
    sign_in(store, "i1", PASSWORD)
    set_password(store, TRAINEE.id, PASSWORD)


def test_guests_sign_in_and_are_filed_as_who_they_proved_to_be(store, tmp_path):
    give_passwords(store)
    with slapd(tmp_path / "slapd") as server, parties(tmp_path) as start:
        set_directory(store, Directory(server.ldaps, PEOPLE, INSTRUCTORS, authorities=read_authorities(server.ca_file)))

        def run(command, subject, *arguments, password=PASSWORD):
            return start(command, subject, *PLAIN, *arguments, environment={"MUSTERDECK_PASSWORD": password})

        demand = "--require-sign-in", "--store", store.folder, "--user", "i1"
        host = run("host", hall_scenario(tmp_path, alarm=500), *demand, "--wait-for", 2, "--duration", 1)
        nameless = run("join", host.invitation(), "--name", "007")
        assert (nameless.status(), "requires a sign-in" in nameless.said) == (2, True), nameless.said
        killed = run("join", host.invitation(), "--user", "007", "--name", "Instructor")
        killed.hears("You have joined, Directory Trainee,")
        killed.process.kill()
        wrong = run("join", host.invitation(), "--user", "007", "--name", "Instructor", password="not the one")
        assert (wrong.status(), "The id or the password is wrong" in wrong.said) == (2, True), wrong.said
        with Guest(read_invitation(str(host.invitation())), sign_in=pack_credentials("007", PASSWORD)) as again:
            assert (again.welcome.rejoined, again.name) == (True, "Directory Trainee")
            run("join", host.invitation(), "--sign-in", "cadet1", password=password_of("cadet1"))
            assert host.status() == 0, host.said
    log = open_recording(host.out).log()
    filed = {each.person: log.name_of(each.avatar) for each in store.attempts.all()}
    assert filed == {"007": "Directory Trainee", "Cadet1": "Directory Trainee 2"}
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]


def test_records_with_no_passwords_cannot_require_a_sign_in(store, tmp_path):
    with parties(tmp_path) as start:
        host = start("host", hall_scenario(tmp_path), *PLAIN, "--require-sign-in", "--store", store.folder)
        assert (host.status(), "no passwords and no directory" in host.said) == (2, True), host.said
    assert not host.out.exists()


def test_an_invitation_must_fit_the_person(store):
    def admit(user, role, hosts_own=None):
        greeting = wire.Hello(wire.PROTOCOL, "test", "", sign_in=user and pack_credentials(user, PASSWORD))
        return Doorkeeper(Enrolment(store, hosts_own))(greeting, role)

    give_passwords(store)
    assert admit("I1", "instructor") == admit("i1", "trainee") == ("i1", "Instructor")
    for arguments, words in (
        (("007", "instructor"), "is an instructor's"),
        (("007", "trainee", TRAINEE), "already"),
        ((None, "observer"), "needs a sign-in"),
    ):
        with pytest.raises(SignInError, match=words):
            admit(*arguments)
    assert store.access.user.id == "i1"
