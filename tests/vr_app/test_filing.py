"""Drills on their way into the records, and profiles on their way out."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from haptics.profile import Profile, Zone, profile_path, save_profile
from net.guest import Guest
from net.invitation import read_invitation
from sim.scenario.file import read_scenario
from sim.world import World
from tests.rigs.drill import drill, hall_scenario
from tests.rigs.team import parties
from tests.rigs.wire import vest_wire
from tests.support import ROOT, musterdeck_here
from tests.training.records.commands import records
from training.recording import Recorder, open_recording
from training.recording.folder import note_autopilot
from training.records.export.xapi import statements
from training.records.filing import file_afterwards
from training.records.history.drill_log import write_drill_log
from training.records.history.progress import progress_of
from training.records.model import Person, Role
from training.records.store import open_store
from vr_app.cli.wearer import Wearer
from vr_app.enrolment import Enrolment
from vr_app.settings import load_settings
from vr_app.waiting import Progress

ONE, TWO = Person("007", "Trainee One"), Person("008", "Trainee Two")
QUICK = "--display", "none", "--vest", "off", "--quality", "low", "--duration", 1


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as opened:
        opened.people.put([ONE, TWO, Person("i1", "Instructor One", Role.INSTRUCTOR)])
        yield opened


def test_each_drill_is_filed_once_with_its_debrief_and_recording(store, tmp_path):
    scenario = hall_scenario(tmp_path)
    with drill(scenario, *QUICK, "--trainee", "007", "--store", store.folder, "--seed", 9) as run:
        assert run.status() == 0, run.said
    out, (attempt,) = run.out, store.attempts.all()
    assert (attempt.person, attempt.seed, len(attempt.scenario_hash)) == ("007", 9, 64)
    assert attempt.version[0].isdigit()
    assert "played by the autopilot" in attempt.title
    store.attempts.fetch_files(attempt.id, tmp_path / "fetched")
    assert (tmp_path / "fetched/debrief.html").read_bytes() == (out / "debrief.html").read_bytes()
    assert open_recording(tmp_path / "fetched").duration == 1

    copy = shutil.copytree(out, tmp_path / "copy")
    again = records("add", copy, "--trainee", "008", "--store", store.folder)
    assert "Already filed for Trainee One" in again.stderr
    assert store.attempts.all() == [attempt]

    with World(read_scenario(scenario, 9), avatars=1) as world, Recorder(world, second := tmp_path / "second"):
        world.run(1)
    assert records("add", second, "--trainee", "007", "--store", store.folder).returncode == 0
    assert [each.scenario_hash for each in store.attempts.all("007")] == 2 * [attempt.scenario_hash]
    assert [each.autopilot for each in store.attempts.all("007")] == [True, False]

    said, files = [], sorted(out.rglob("*"))
    store.close()
    assert not Enrolment(store, TWO, said.append).file(out, "", None, Progress())
    assert f"records add {out} --trainee 008" in said[0]
    assert sorted(out.rglob("*")) == files


def test_the_autopilots_pass_is_not_the_persons(store, tmp_path):
    unhurt = {"text": "Stay unhurt", "metric": "health", "at_least": 0.5}
    scenario = read_scenario(hall_scenario(tmp_path, time_limit=1, objective=[unhurt]))
    for person in (ONE, TWO):
        with World(scenario, avatars=1) as world, Recorder(world, out := tmp_path / person.id):
            world.run()
        if person == TWO:
            note_autopilot(out / "recording", [0])
        file_afterwards(store, out, person.id)
    own, automatic = (progress_of(store, person.id) for person in (ONE, TWO))
    assert (own.due.is_due, bool(own.observations)) == (False, True)
    assert (automatic.due.reason, automatic.observations) == ("no pass yet", {})
    told = [(each["verb"]["display"]["en"], "score" in each["result"]) for (each,) in statements(store).values()]
    assert told == [("passed", True), ("attempted", False)]
    write_drill_log(store, automatic.results[0].attempt.id.upper(), page := tmp_path / "log.html")
    assert "Not scored</span> (autopilot)" in page.read_text(encoding="utf-8")


def test_an_unknown_trainee_or_store_is_refused_before_the_drill(store, tmp_path):
    for folder, words in ((store.folder, 'nobody with the id "9"'), (tmp_path / "slip", "holds no records")):
        result = musterdeck_here("drill", *QUICK, "--trainee", 9, "--store", folder, "--out", tmp_path / "out")
        assert (result.returncode, words in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "out").exists()
    assert not (tmp_path / "slip").exists()


def test_a_host_files_itself_and_the_guests_whom_it_knows_by_name(store, tmp_path):
    with parties(tmp_path) as start:
        flags = "--vest", "off", "--quality", "low"
        own = "--trainee", "007", "--store", store.folder
        host = start("host", hall_scenario(tmp_path, alarm=500), *flags, *own, "--wait-for", 2, "--duration", 2)
        guest = start("join", host.invitation(), *flags, "--autopilot", "--trainee", "008", "--store", store.folder)
        guest.hears("The drill has not started yet.")
        with Guest(read_invitation(str(host.invitation())), "Visitor"):
            assert host.status() == 0, host.said
    log = open_recording(host.out).log()
    filed = {each.person: log.name_of(each.avatar) for each in store.attempts.all()}
    assert filed == {"007": "Trainee One", "008": "Trainee Two"}
    assert [each.autopilot for each in store.attempts.all()] == [True, True]
    assert '"Visitor" matches no one person' in host.said
    assert "Trainee Two" not in str(store.attempts.details(store.attempts.all("007")[0].id))


def test_comfort_settings_follow_the_person_and_the_picture_quality_the_computer(store):
    preferences = Enrolment(store, ONE).preferences()
    preferences.change(seated=True, quality="low")
    preferences.close()
    own, others = (Enrolment(store, person).preferences().now for person in (ONE, TWO))
    assert (own.seated, others.seated, load_settings().seated) == (True, False, False)
    assert (own.quality, others.quality) == ("low", "low")


def test_a_trainee_gets_their_own_calibration_and_never_anothers_consent(store):
    def worn(wearer, person):
        with Wearer(wearer).put_on(end.spec, enrolment=Enrolment(store, person)) as vest:
            return vest.profile

    with vest_wire() as end:
        usual = Profile(end.spec.removeprefix("serial:"), "default", "Open vest", heat=True, dead_cells=(1,))
        save_profile(usual)
        save_profile(replace(usual, wearer="earlier", cap=0.4, zones={"chest": Zone(0.1, 0.5)}))
        worn("earlier", ONE)
        profile_path(usual.vest, usual.layout, "earlier").unlink()
        own, others = worn(None, ONE), worn(None, TWO)
    assert (own.cap, own.heat, own.zones, own.dead_cells) == (0.4, True, {"chest": Zone(0.1, 0.5)}, (1,))
    assert (others.cap, others.heat, others.dead_cells) == (1, False, (1,))


def test_a_quick_drill_loads_nothing_of_the_records():
    code = "import sys, vr_app.cli, vr_app.drill, vr_app.station.shell; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "vr_app.drill" in loaded
    assert "training.records" not in loaded
