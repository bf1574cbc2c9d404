"""Recordings that were cut short, damaged, made by another version or made in bad faith."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from files.errors import InputError
from sim.commands import MoveAvatar, SetDoor, SoundAlarm, Stamped
from sim.hazard.bake import bake
from sim.results import people_rows, summarise
from sim.ship.layout import OUTSIDE
from sim.ship.model import DoorState
from sim.ship.walls import Place
from sim.snapshot import Alarm
from sim.world import World
from tests.support import ROOT, make_scenario, musterdeck, musterdeck_here, write_scenario
from training.recording import Recorder, ReplayFeed, open_recording
from training.recording.contents import pack_happenings
from training.recording.journal import FRAMES, HAPPENINGS, RESULTS, JournalWriter

PEOPLE = [{"name": "guests", "deck": "upper", "count": 8, "rooms": ["lobby"], "response": [0, 30]}]
FORMAT_1 = Path(__file__).parent / "format-1"

_START = """
import sys, time
from pathlib import Path
from sim.scenario.file import read_scenario
from sim.worker import Worker
from sim.world import World
from training.recording import Recorder
folder = Path(sys.argv[1])
world = World(read_scenario(folder / "scenario.toml"), avatars=1)
recorder = Recorder(world, folder)
"""
_RUN_FOR_EVER = """
with Worker(world) as worker:
    while True:
        print(worker.read().time, flush=True)
        time.sleep(0.05)
"""
_FILL_THE_DISK = """
import resource
free = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (9000, free[1]))
world.run(60)
while not recorder.trouble:
    time.sleep(0.05)
if sys.argv[2] == "freed":
    resource.setrlimit(resource.RLIMIT_FSIZE, free)
recorder.close()
print(world.time, recorder.trouble)
"""


def record(folder, until=30):
    with World(make_scenario(folder, group=PEOPLE, time_limit=30), avatars=1) as world, Recorder(world, folder):
        world.run(until)
    return folder / "recording"


def cut_in_half(recording):
    journal = recording / "journal.bin"
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size * 6 // 10])


def append(recording, kind, content, tick=0):
    journal, more = recording / "journal.bin", recording.parent / "more"
    writer = JournalWriter(more)
    writer.add(kind, tick, content)
    writer.flush(durably=False)
    writer.close()
    journal.write_bytes(journal.read_bytes() + more.read_bytes().partition(b"\n")[2])
    more.unlink()


def change_manifest(recording, change):
    manifest = json.loads((recording / "recording.json").read_text())
    change(manifest)
    (recording / "recording.json").write_text(json.dumps(manifest))


def true_results(folder, until):
    with World(open_recording(folder).scenario, avatars=1) as world:
        world.run(until)
        return summarise(world), people_rows(world)


def test_a_killed_drill_loses_at_most_two_seconds(tmp_path):
    write_scenario(tmp_path, group=PEOPLE)
    command = [sys.executable, "-c", _START + _RUN_FOR_EVER, tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            shown = next(float(line) for line in process.stdout if float(line) > 3.8)
        finally:
            process.kill()
    log = open_recording(tmp_path).log()
    assert log.snapshots[-1].time >= shown - 2
    assert not log.whole
    assert (log.summary, log.people) == true_results(tmp_path, log.snapshots[-1].time)


@pytest.mark.skipif(sys.platform == "win32", reason="the system's limit on a file's size stands for the disk's")
@pytest.mark.parametrize("disk", ["full", "freed"])
def test_a_full_disk_stops_no_drill_and_loses_nothing_if_room_is_made(tmp_path, disk):
    write_scenario(tmp_path, group=PEOPLE)
    command = [sys.executable, "-c", _START + _FILL_THE_DISK, tmp_path, disk]
    told = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600, check=True).stdout
    log = open_recording(tmp_path).log()
    assert told.startswith("60.0")
    assert ("cannot be written" in told) == (disk == "full")
    assert (log.snapshots[-1].time == 60) == (disk == "freed")
    assert log.summary["simulated_time"] == log.snapshots[-1].time > 0


def test_a_cut_recording_keeps_its_outcomes_where_the_simulation_differs(tmp_path):
    cut_in_half(recording := record(tmp_path))
    summary, people = true_results(tmp_path, open_recording(tmp_path).duration)
    change_manifest(recording, lambda manifest: manifest.update(seed=2))
    log = open_recording(tmp_path).log()
    assert log.summary["partial"]
    assert 0 < summary["evacuated"] < 8
    for key in ("evacuated", "remaining", "exits", "evacuation_time", "simulated_time", "trainee"):
        assert log.summary[key] == summary[key]
    for key in ("outcome", "exit", "time", "type"):
        assert [person[key] for person in log.people] == [person[key] for person in people]
    with pytest.raises(InputError, match="takes another course by 1 s"):
        open_recording(tmp_path).world_at(5)


def test_a_recording_of_the_first_format_still_replays_and_is_left_untouched(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "old")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    recording = open_recording(folder)
    log, feed = recording.log(), ReplayFeed(recording, paced=False)
    feed.seek(recording.bookmarks[0].time)
    assert (recording.duration, log.whole, log.summary["people"], len(log.people)) == (6, True, 7, 7)
    assert (feed.read().time, recording.bookmarks[0].text) == (pytest.approx(2), "The door is open")
    assert log.snapshots[-1].door_states.tolist() == [DoorState.OPEN]
    assert log.snapshots[-1].live_air is not None
    assert log.snapshots[-1].avatars[0].place.x == pytest.approx(1 + 119 / 40)
    assert Alarm(0.0) in log.events
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_recording_keeps_its_own_video_tuning_and_role(tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    shutil.copy(ROOT / "assets/roles/cabin-searcher.toml", own / "steward.toml")
    (own / "calm.toml").write_text("[assistance]\non = false\n", encoding="utf-16")
    fire = {"at": 0, "do": "fire", "deck": "lower", "position": [1.5, 1.0]}
    bake(make_scenario(own, event=[fire], time_limit=2), own / "smoke.mkv")
    video = (own / "smoke.mkv").read_bytes()
    keys = {"hazard": [{"video": "smoke.mkv"}], "tuning": (own / "calm.toml").as_posix(), "behaviour": "full"}
    scenario = make_scenario(own, group=PEOPLE, trainee={"role": "steward.toml"}, **keys)
    with World(scenario, avatars=1) as world, Recorder(world, tmp_path):
        world.run(1)
    shutil.rmtree(own)
    recorded = open_recording(tmp_path).scenario
    assert recorded.videos[0].path.read_bytes() == video
    assert not recorded.tuning["assistance"]["on"]
    assert recorded.role == scenario.role


@pytest.mark.parametrize("name", ["../ship.toml", "files/../../ship.toml", "..\\ship.toml", "{folder}/ship.toml"])
def test_a_manifest_may_name_no_file_outside_its_folder(tmp_path, name):
    file = name.format(folder=tmp_path)
    change_manifest(record(tmp_path, 1), lambda manifest: manifest["files"][1].update(file=file))
    with pytest.raises(InputError, match="only its own files"):
        open_recording(tmp_path)


def test_a_recorded_scenario_may_name_no_file_outside_the_recording(tmp_path):
    scenario = record(tmp_path, 1) / "files/0/scenario.toml"
    scenario.write_text(scenario.read_text().replace("ship.toml", (tmp_path / "ship.toml").as_posix()))
    with pytest.raises(InputError, match="not among the recording's own files"):
        open_recording(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_link_in_a_recording_is_not_followed(tmp_path):
    shutil.rmtree(ships := record(tmp_path, 1) / "files/1")
    ships.symlink_to(tmp_path)
    with pytest.raises(InputError, match="is a link"):
        open_recording(tmp_path)


@pytest.mark.parametrize(
    ("kind", "content", "complaint"),
    [
        (
            HAPPENINGS,
            pack_happenings([Stamped(0, "x", SetDoor(10**6, DoorState.OPEN))], []),
            "there is no door 1000000",
        ),
        (HAPPENINGS, pack_happenings([Stamped(0, "x", SoundAlarm())], [Alarm(float("nan"))]), '"time" is nan'),
        (HAPPENINGS, {"commands": "none"}, "is damaged"),
        (RESULTS, {"summary": {}, "people": [], "final": True}, "is damaged"),
    ],
)
def test_a_record_that_does_not_fit_the_ship_is_refused(tmp_path, kind, content, complaint):
    append(record(tmp_path, 1), kind, content)
    with pytest.raises(InputError, match=complaint):
        open_recording(tmp_path)


@pytest.mark.parametrize(("kind", "key"), [(HAPPENINGS, "events"), (FRAMES, "frames"), (RESULTS, "people")])
def test_a_small_record_that_stands_for_millions_of_lists_is_refused_unbuilt(tmp_path, kind, key):
    lists = msgspec.Raw(b"\xdd" + (13_000_000).to_bytes(4) + b"\x90" * 13_000_000)
    append(record(tmp_path, 1), kind, {"columns": [], key: lists}, tick=22)
    with pytest.raises(InputError, match="a record is too large"):
        open_recording(tmp_path).log()


def test_results_that_are_spoilt_deep_down_are_refused(tmp_path):
    recording = record(tmp_path)
    log = open_recording(tmp_path).log()
    summary, person = log.summary, log.people[0]
    spoilt = [
        ({"trainee": summary["trainee"] | {"health": "good"}}, {}),
        ({"trainee": None}, {}),
        ({"alarm_time": float("nan")}, {}),
        ({"bottlenecks": [{"name": "door"}]}, {}),
        ({"categories": {"teen-male": {"count": 1}}}, {}),
        ({"unknown": b"bytes"}, {}),
        ({}, {"heat_dose": "much"}),
        ({}, {"outcome": "dead", "time": None}),
    ]
    for in_summary, in_person in spoilt:
        append(recording, RESULTS, {"summary": summary | in_summary, "people": [person | in_person], "final": True})
        with pytest.raises(InputError, match="is damaged"):
            open_recording(tmp_path)
    append(recording, RESULTS, {"summary": summary, "people": [person], "final": True})
    assert open_recording(tmp_path).log().people == [person]


def test_a_spoilt_byte_ends_the_recording_there(tmp_path):
    data = bytearray((journal := record(tmp_path) / "journal.bin").read_bytes())
    data[len(data) // 2] ^= 1
    journal.write_bytes(data)
    assert 0 < open_recording(tmp_path).duration < 30


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    change_manifest(record(tmp_path, 1), lambda manifest: manifest.update(format=2, files=None))
    with pytest.raises(InputError, match="Upgrade Musterdeck"):
        open_recording(tmp_path)


def test_a_drill_goes_on_from_a_moment_and_its_recording_has_the_past(tmp_path):
    record(first := tmp_path / "first")
    flags = "--display", "none", "--vest", "off", "--quality", "low", "--duration", 0.5
    run = musterdeck("drill", "--from", first, "--at", 12, *flags, "--out", tmp_path / "second")
    assert run.returncode == 0, run.stderr
    old, new = open_recording(first).log(), open_recording(tmp_path / "second").log()
    assert (new.snapshots[-1].time, new.whole, old.whole) == (12.5, False, True)
    assert (new.snapshots[12].people.position == old.snapshots[12].people.position).all()
    assert new.summary == json.loads((tmp_path / "second/summary.json").read_text())
    refused = musterdeck_here("drill", "--from", first, *flags, "--out", first)
    assert (refused.returncode, "another folder" in refused.stderr) == (2, True)


def test_the_recording_of_a_trainee_who_left_by_an_exit_opens_and_can_be_retraced(tmp_path):
    scenario = make_scenario(tmp_path, group=PEOPLE, trainee={"deck": "upper", "position": [16.7, 7.5]})
    with World(scenario, avatars=1) as world, Recorder(world, tmp_path):
        world.send(MoveAvatar(0, Place(OUTSIDE, 16.7, 8.2, 2.8), 0.0, 1.65), "trainee")
        world.run(2)
    recording = open_recording(tmp_path)
    assert recording.log().snapshots[-1].avatars[0].place.space == OUTSIDE
    with recording.world_at(2) as world:
        assert summarise(world)["trainee"]["exit"] == "port"
