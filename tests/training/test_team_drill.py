"""A recorded team drill. Place 1 is never boarded; the searcher drops out and comes back; the last leaves for good."""

import shutil

import pytest

from sim.commands import FailRadio, Leave, Message, Transmit
from tests.rigs import browser
from tests.sim.crewing.ward import CABINS, person, wait
from tests.sim.team.party import MUSTER, POSTS, SEARCH, board, body, do, go, pose, team_world, tell
from tests.training.test_debrief import MARKUP, data, table
from training.debrief.writing import write_debrief
from training.recording import Recorder, open_recording

OBJECTIVES = [
    {"text": "Search", "metric": "rooms-searched", "rooms": CABINS, "at_least": 1},
    {"text": "Keep out of the lobby", "metric": "time-in-rooms", "rooms": ["lobby"], "at_most": 0},
    {"text": "All safe", "metric": "people-safe", "at_least": 1},
]


def play(world):
    board(world, 0, name="Searcher")
    board(world, 2, MUSTER, MARKUP)
    go(world, 0, (2, 5), (2, 3.5))
    do(world, 0, "tag-clear", 0)
    wait(world, 2)
    tell(world, pose(world, 0, 16, 5), Transmit(0, "1", True), Message("To nobody", avatar=1))
    wait(world, 2.95)
    tell(world, Leave(0))
    while len(world.snapshot().room_tags) < len(CABINS):
        wait(world, 1)
    board(world, 0, name="Searcher")
    board(world, 3, SEARCH, "Latecomer")
    do(world, 2, "report", answer="1")
    tell(world, FailRadio(True, decks=(0,)), Transmit(2, "1", True))
    wait(world, 1.95)
    tell(world, Transmit(2, "1", False), Leave(3))
    world.run(57)
    tell(world, Transmit(None, "public-address", True))
    world.run()


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    keys = {"trainee": {"post": POSTS[SEARCH]["name"]}, "group": [person(15, 2, response=0)], "objective": OBJECTIVES}
    with team_world(folder / "files", time_limit=60, **keys) as world, Recorder(world, folder):
        play(world)
        last = world.snapshot().avatars
    write_debrief(open_recording(folder).log(), folder)
    return folder, last


def results(trainee):
    return {each["metric"]: each["result"] for each in trainee["objectives"]}


def test_the_recording_replays_and_is_simulated_again_to_the_same_team(drill):
    folder, last = drill
    recording = open_recording(folder)
    assert recording.around(60)[1].avatars == last
    with recording.world_at(60) as world:
        assert world.snapshot().avatars == last
        assert body(world, 3).away


def test_each_who_came_is_named_and_judged_at_their_own_post(drill):
    searcher, leader, latecomer = found = data(drill[0])["trainees"]
    assert [(each["name"], each["role"]) for each in found] == [
        ("Searcher", "cabin-searcher"),
        (MARKUP, "muster-leader"),
        ("Latecomer", "cabin-searcher"),
    ]
    assert results(searcher) == {"rooms-searched": "met", "time-in-rooms": "met"}, "a refused pose is no visit"
    assert (results(leader)["count-error"], leader["passed"]) == ("met", True)
    assert "rooms-searched" not in results(leader)
    assert latecomer["passed"] is None, "whoever stays away was cut short"


def test_a_bot_whose_post_a_person_holds_counts_neither_as_a_person_nor_against_the_team(drill):
    found = data(drill[0])
    assert (found["summary"]["people"], found["team"]["objectives"][0]["evidence"]) == (1, "1 of 1 reached safety.")


def test_the_timeline_has_the_drops_and_the_radios_failure(drill):
    moments = [(row["who"], row["text"]) for row in table(drill[0] / "debrief-timeline.csv")]
    assert [text for who, text in moments if who == "trainee 1" and text.startswith(("Joins", "Drops", "Comes"))] == [
        "Joins: Cabin searcher, at the post search",
        "Drops out, and a bot holds the post",
        "Comes back",
    ]
    assert ("trainee 3", "Drops out") in moments
    assert ("guest", "The radio fails: deck") in moments


def test_the_page_gives_radio_time_for_each_person_and_the_team(drill, tmp_path):
    assert browser.ask(drill[0] / "debrief.html", tmp_path, "rows('radio-times')") == [
        ["Searcher", "1", "3.0", "0", "0.0"],
        [MARKUP, "1", "2.0", "1", "0.0"],
        ["Latecomer", "0", "0.0", "0", "0.0"],
        ["All trainees", "2", "5.0", "1", "0.0"],
        ["Instructors", "0", "0.0", "0", "3.0"],
    ]
    assert "All trainees,team,2,5.0,1,0" in (drill[0] / "debrief-radio.csv").read_text(encoding="utf-8")


def test_a_recording_whose_host_died_still_debriefs_everyone(drill, tmp_path):
    shutil.copytree(drill[0] / "recording", tmp_path / "recording")
    journal = tmp_path / "recording" / "journal.bin"
    journal.write_bytes(journal.read_bytes()[: journal.stat().st_size // 3])
    write_debrief(open_recording(tmp_path).log(), tmp_path, give_up=lambda: True)
    found = data(tmp_path)
    assert not found["whole"]
    assert [each["name"] for each in found["trainees"]][:2] == ["Searcher", MARKUP]


def test_one_that_cannot_be_simulated_again_debriefs_from_its_frames(drill, tmp_path):
    shutil.copytree(drill[0] / "recording", tmp_path / "recording")
    journal, scenario = tmp_path / "recording" / "journal.bin", tmp_path / "recording/files/0/scenario.toml"
    journal.write_bytes(journal.read_bytes()[:-100])
    scenario.write_text(scenario.read_text().replace("response = 0", "response = 9"))
    write_debrief(open_recording(tmp_path).log(), tmp_path, give_up=lambda: True)
    found = data(tmp_path)
    assert (found["summary"]["partial"], found["summary"]["people"], len(found["trainees"])) == (True, 1, 3)


def test_a_drill_that_nobody_joined_has_a_debrief_with_no_trainee(tmp_path):
    with team_world(tmp_path / "files", time_limit=2) as world, Recorder(world, tmp_path):
        world.run()
    write_debrief(open_recording(tmp_path).log(), tmp_path)
    assert (data(tmp_path)["trainees"], data(tmp_path)["summary"]["people"]) == ([], 3)
