"""The Prepare, Generate, Intervene and Replay tabs, by real clicks in a real window."""

import assets
from sim.commands import Announce, Bookmark, Message, PlaceAvatar, PlacePeople, SetExit, SetList, StartFire, StopVests
from sim.scenario.file import read_scenario
from tests.rigs.drill import HALL, hall_scenario
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from training.recording import open_recording


def test_an_own_ship_and_role_are_offered_and_saved_and_a_broken_one_is_told_of(tmp_path, data_folder):
    medic = assets.shipped("roles")["first-aider"].read_text(encoding="utf-8").replace("First-aider", "Medic")
    files = {"ships/barge": HALL, "ships/wreck": "format = 1", "roles/medic": medic, "roles/muddle": "format = ["}
    home = {"HOME": str(tmp_path)}
    with (
        xvfb(tmp_path / "screen", (960, 720)) as screen,
        station(screen, tmp_path, "station", hall_scenario(tmp_path), "--vest", "off", environment=home) as instructor,
    ):
        instructor.sees("Look again")
        for name, text in files.items():
            (data_folder / name).parent.mkdir(parents=True, exist_ok=True)
            (data_folder / f"{name}.toml").write_text(text, encoding="utf-8")
        instructor.click("Look again")
        instructor.choose("Lesson", "Free drill")
        instructor.choose("Ship", "wreck (yours)")
        assert "[[" in instructor.sees("wreck.toml"), "it says what the file lacks"
        instructor.choose("Ship", "barge (yours)")
        instructor.choose("Trainee", "muddle (yours)")
        instructor.sees("muddle.toml")
        instructor.choose("Trainee", "medic (yours)")
        instructor.click("Add crew")
        instructor.choose("Crew##0", "Muster leader")
        instructor.sees("Hall has no muster station")
        instructor.choose("Crew##0", "medic (yours)")
        instructor.type("Name", "~/ours")
        instructor.click("Save")
        instructor.sees("Saved as")
    saved = read_scenario(tmp_path / "ours.toml")
    assert (saved.layout.ship.name, saved.role.title) == ("Hall", "Medic")
    assert [post.name for post in saved.posts] == ["Medic 1", "Medic 2"]


def test_lessons_are_generated_and_the_one_that_is_kept_is_chosen_in_prepare(tmp_path, data_folder):
    with (
        xvfb(tmp_path / "screen", (960, 720)) as screen,
        station(screen, tmp_path, "station", "--vest", "off") as instructor,
    ):
        instructor.click("Generate")
        instructor.click("Generate lessons")
        instructor.sees("Tick what the trainee is to learn")
        instructor.click("Triage casualties")
        instructor.click("Generate lessons")
        instructor.sees("Save and prepare##1")
        titles = [text for text in instructor.shown if text.startswith("Casualties in")]
        instructor.click("Save and prepare##1")
        instructor.sees("Saved as")
        (path,) = (data_folder / "scenarios").iterdir()
        lesson = read_scenario(path).lesson
        assert (len(titles), lesson.title) == (2, titles[-1])
        instructor.click("Prepare")
        instructor.sees("Role: First-aider")
        instructor.sees(lesson.briefing)


def test_choices_are_saved_interventions_are_recorded_and_a_drill_restarts_from_its_replay(tmp_path, data_folder):
    scenario = hall_scenario(tmp_path, alarm="manual")
    with (
        xvfb(tmp_path / "screen", (960, 720)) as screen,
        station(screen, tmp_path, "station", scenario, "--quality", "low", "--vest", "off") as instructor,
    ):
        instructor.sees("Headset: none")
        instructor.click("Add a hazard")
        instructor.type("Name", "hot")
        instructor.click("Save")
        instructor.sees("Saved as")
        saved = read_scenario(data_folder / "scenarios" / "hot.toml")
        assert [type(event.command) for event in saved.events] == [StartFire]

        instructor.choose("Played by", "A bot")
        instructor.click("Start")
        instructor.click("Pause")
        instructor.click("Plan")
        instructor.click("Intervene")
        for button in ("People", "Trainee", "Lock"):
            instructor.click(button)
            instructor.click("plan")
        instructor.click("Stop all vests")
        for field, button in ("Everyone", "Announce"), ("Trainee##message", "Send the message"), ("Note", "Bookmark"):
            instructor.type(field, "go")
            instructor.click(button)
        instructor.click("Words")
        instructor.click("Place on the deck plan")
        instructor.click("Ship and weather")
        instructor.click("Set the list")
        instructor.click("Resume")
        instructor.sees("Let the vests run again")
        instructor.click("End")

        instructor.click("Replay the last drill")
        (first,) = instructor.out.iterdir()
        recording = open_recording(first)
        sent = {type(stamped.command) for stamped in recording.commands if stamped.sender == "instructor"}
        assert sent >= {PlacePeople, PlaceAvatar, SetExit, StopVests, Announce, Message, Bookmark, SetList}
        instructor.click("To the end")
        instructor.click("Restart from here")
        instructor.sees("Intervene")
        instructor.click("End")
        instructor.sees("The drill is over")
        (second,) = set(instructor.out.iterdir()) - {first}
        assert open_recording(second).bookmarks == recording.bookmarks
