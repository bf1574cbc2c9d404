import csv
import dataclasses
import json
import re
import shutil

import pytest

from sim.commands import Bookmark, Message, MoveAvatar, Perform, PlacePeople, SetExit, StartFire
from sim.results import PEOPLE, SUMMARY, write_results
from sim.scenario.file import load_scenario
from sim.ship.walls import Place
from sim.snapshot import PersonState
from sim.world import World
from tests.rigs import browser
from tests.rigs.drill import drill, hall_scenario
from tests.support import TWO_DECKS, make_scenario, musterdeck_here
from training.bots.rehearsal import rehearse
from training.debrief.names import DEBRIEF_FILES
from training.debrief.writing import write_debrief
from training.recording import Recorder, open_recording
from training.recording.folder import read_manifest
from vr_app.debriefing import debrief_drill

MARKUP = "<img src=x onerror=\"document.title='ran'\"></td></svg><script>document.title='ran'</script> Ø 船 $x$"
FORMULA = '=HYPERLINK("x"), "two"\nlines'
STATION = "<b>a</b> & co"
SHIP = TWO_DECKS.replace('"station-a"', f'"{STATION}"')
SLEEPER = {"name": "sleeper", "deck": "lower", "positions": [[2.2, 1]], "response": 1000}
WALKERS = {"name": "walkers", "deck": "upper", "positions": [[15, 1], [15, 2], [15, 3]], "response": 1}


def record(folder, scenario, script, spare=0):
    """Plays a drill to its end. The script gives (sender, command) pairs by the second."""
    with World(scenario, avatars=len(script) and 1, spare=spare) as world, Recorder(world, folder) as recorder:
        for time, sent in sorted(script.items()):
            world.run(time)
            for sender, command in sent:
                world.send(command, sender)
        world.run()
        recorder.close()
        write_results(world, folder)
    return open_recording(folder).log()


def data(folder):
    return json.loads((folder / "debrief.json").read_text(encoding="utf-8"))


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    """A searcher walks 4 m along the corridor, and tags the cabin clear with its sleeper inside."""
    folder = tmp_path_factory.mktemp("careless")
    objectives = [
        {"text": FORMULA, "metric": "people-safe", "groups": ["walkers"], "at_least": 1, "weight": 9},
        {"text": "Report", "metric": "tasks-done", "task": "report", "at_least": 1},
    ]
    scenario = make_scenario(
        folder / "files",
        SHIP,
        behaviour="full",
        time_limit=20,
        lesson={"title": MARKUP, "briefing": MARKUP, "pass_mark": 0.5},
        objective=objectives,
        trainee={"role": "cabin-searcher"},
        post=[{"role": "cabin-searcher", "deck": "lower", "position": [5.5, 5], "rooms": ["cabin"]}],
        group=[SLEEPER, {**WALKERS, "exit": STATION}],
    )
    script = {step: [("trainee", MoveAvatar(0, Place(1, 5.5 - step, 5.0, 0.0), 3.14, 1.65))] for step in range(1, 5)}
    script[7] = [("trainee", Perform(0, "tag-clear", 0))]
    script[9] = [("instructor", Bookmark(MARKUP)), ("instructor", Message(FORMULA))]
    write_debrief(record(folder, scenario, script), folder)
    return folder


@pytest.fixture(scope="module")
def shown(careless, tmp_path_factory):
    """What Chromium shows at the width of a printed page."""
    question = """{
        title: page.title, verdict: all('#verdict')[0].innerText, objectives: rows('objectives'),
        reports: rows('reports'), timeline: rows('timeline'), exits: rows('exits'), bot: rows('bot'),
        labels: all('.plan .goal').map(label => label.textContent), foreign: all('script, img, td b b').length,
        fetched: page.defaultView.performance.getEntriesByType('resource').length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        path: all('.plan .own')[0].getBBox().width, cabin: all('.plan .not-clear')[0].getBBox().width,
        curve: all('.chart .own')[0].getBBox().height, axis: all('.chart')[0].viewBox.baseVal.height,
        shaded: all('.plan [class^=shade]').filter(shade => shade.getBBox().width).length,
    }"""
    return browser.ask(careless / "debrief.html", tmp_path_factory.mktemp("browser"), question, width=680)


def test_a_critical_error_overrides_a_good_score(careless, shown):
    assert [data(careless)[key] for key in ("score", "pass_mark", "passed")] == [0.9, 0.5, False]
    assert re.search(r"Not passed\s+Score 90%.*Critical error at 0:07\. Declared cabin clear", shown["verdict"], re.S)
    assert [row[1] for row in shown["objectives"]] == ["met", "not met"]


def test_what_was_reported_stands_beside_what_was_true(careless, shown):
    assert shown["reports"] == [["0:07", "tag clear", "cabin", "clear", "occupied", "wrong"]]
    (row,) = table(careless / "debrief-reports.csv")
    assert (row["time"], row["reported"], row["truth"], row["right"]) == ("7.0", "clear", "occupied", "False")


def test_names_and_notes_stay_text_in_the_browser(shown):
    assert shown["title"] == f"Debrief: {MARKUP}"
    assert ["0:09", "instructor", f"Bookmark: {MARKUP}"] in shown["timeline"]
    assert STATION in shown["labels"]
    assert [STATION, "3 (100%)"] in [row[:2] for row in shown["exits"]]
    assert shown["foreign"] == 0


def test_names_and_notes_stay_text_in_a_spreadsheet(careless):
    assert table(careless / "debrief-objectives.csv")[0]["objective"] == f"'{FORMULA}"
    assert f"Message: {FORMULA}" in [row["text"] for row in table(careless / "debrief-timeline.csv")]
    assert data(careless)["objectives"][0]["objective"] == FORMULA


def test_the_map_and_the_curve_are_to_scale(shown):
    assert shown["path"] / shown["cabin"] == pytest.approx(4 / 3, rel=0.02)
    assert shown["curve"] / (shown["axis"] - 40) == pytest.approx(3 / 5, rel=0.02)  # 3 people on an axis of 5
    assert shown["shaded"] >= 2


def test_the_page_needs_no_other_file_and_fits_on_paper(careless, shown, tmp_path):
    assert (shown["fetched"], shown["overflow"]) == (0, 0)
    pages = len(re.findall(rb"/Type /Page\b", browser.printed(careless / "debrief.html", tmp_path)))
    assert 3 <= pages <= 7


def test_the_bot_meets_the_instructors_interventions_and_stops_where_the_drill_did(tmp_path):
    start = {"deck": "upper", "position": [16.5, 6.5]}
    scenario = make_scenario(tmp_path, time_limit=30, trainee=start, group=[SLEEPER, {**WALKERS, "exit": "port"}])
    commands = [SetExit(0, open=False), PlacePeople(2, (15.0, 6.0), 2), StartFire(0, (1.0, 1.0), 1.0, 50.0)]
    log = record(tmp_path, scenario, {0: [("instructor", command) for command in commands]}, spare=10)
    write_debrief(dataclasses.replace(log, snapshots=log.snapshots[:21], whole=False), tmp_path)
    own, bot = data(tmp_path)["summary"], data(tmp_path)["bot"]["summary"]
    assert (own["trainee"]["outcome"], bot["trainee"]["exit"]) == ("remaining", "station-a")
    assert (bot["simulated_time"], bot["people"], bot["exits"]["port"]) == (20, 6, 0)
    assert "A fire starts in cabin, to grow to 50 kW" in [moment["text"] for moment in data(tmp_path)["timeline"]]


def test_the_bot_plays_on_after_a_trainee_who_finished_early(tmp_path):
    everyone = {"text": "All safe", "metric": "people-safe", "at_least": 1}
    keys = {"trainee": {"deck": "upper", "position": [16, 4]}, "group": [WALKERS | {"response": 15}]}
    hasty = rehearse(make_scenario(tmp_path, objective=[everyone], **keys), "careless")
    done = next(n for n, snapshot in enumerate(hasty.snapshots) if snapshot.avatars[0].state == PersonState.MUSTERED)
    write_debrief(dataclasses.replace(hasty, snapshots=hasty.snapshots[: done + 1], whole=False), tmp_path)
    bot = data(tmp_path)["bot"]
    assert (bot["whole"], bot["passed"]) == (True, True)
    assert bot["summary"]["simulated_time"] > hasty.snapshots[done].time


def test_a_dose_is_charted_and_counted(tmp_path):
    fire = {"at": 0, "do": "fire", "deck": "lower", "position": [1.5, 2], "growth": 1000, "peak_kw": 500}
    start = {"deck": "lower", "position": [0.7, 0.7]}
    scenario = make_scenario(tmp_path, time_limit=120, trainee=start, group=[SLEEPER], event=[fire])
    write_debrief(record(tmp_path, scenario, {0: []}), tmp_path, give_up=lambda: True)
    assert max(dose["incapacitated"] for dose in data(tmp_path)["doses"]) == data(tmp_path)["summary"]["dead"] == 1
    assert data(tmp_path)["bot"] is None
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Dose (1 incapacitates)", "was overcome at", "has not played"))


@pytest.mark.parametrize("groups", [None, [WALKERS]])
def test_a_run_with_no_trainee_or_nobody_at_all_has_a_debrief(tmp_path, groups):
    write_debrief(record(tmp_path, make_scenario(tmp_path, group=groups), {}), tmp_path)
    assert (data(tmp_path)["role"], data(tmp_path)["bot"]) == (None, None)
    assert "No trainee" in (tmp_path / "debrief.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("takes_the_same_course", [True, False])
def test_a_recording_that_was_cut_short_has_a_debrief_that_says_so(tmp_path, takes_the_same_course):
    start = {"deck": "lower", "position": [5, 5]}
    record(tmp_path, make_scenario(tmp_path, time_limit=60, trainee=start, group=[SLEEPER, WALKERS]), {0: []})
    journal, manifest = tmp_path / "recording" / "journal.bin", tmp_path / "recording" / "recording.json"
    journal.write_bytes(journal.read_bytes()[:-20])
    if not takes_the_same_course:
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"seed": 2}))
    write_debrief(open_recording(tmp_path).log(), tmp_path)
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert (data(tmp_path)["whole"], data(tmp_path)["summary"]["evacuated"]) == (False, 3)
    assert "was cut short at" in page
    assert ('id="categories"' in page) == takes_the_same_course


@pytest.mark.parametrize(("part", "page_is_written"), [("gather", False), ("run_bot", True)])
def test_a_fault_in_the_debrief_costs_no_results(careless, tmp_path, monkeypatch, capsys, part, page_is_written):
    folder = shutil.copytree(careless, tmp_path / "out", ignore=shutil.ignore_patterns("debrief*"))
    monkeypatch.setattr(f"training.debrief.writing.{part}", lambda *_: 1 / 0)
    debrief_drill(folder, lambda: False)
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert "Traceback" in (folder / "debrief-fault.txt").read_text(encoding="utf-8")
    assert all((folder / name).read_bytes() == (careless / name).read_bytes() for name in (SUMMARY, PEOPLE))
    assert (folder / "debrief.html").exists() == page_is_written


def test_a_drill_ends_with_a_debrief_that_the_command_writes_again(tmp_path):
    flags = "--display", "none", "--vest", "off", "--quality", "low", "--duration", 0.5
    with drill(hall_scenario(tmp_path), *flags) as run:
        assert run.status() == 0, run.said
    assert read_manifest(run.out / "recording").autopilot == [0]
    first = data(run.out)
    assert first["summary"] == run.summary
    for name in DEBRIEF_FILES:
        (run.out / name).unlink()
    assert musterdeck_here("debrief", run.out).returncode == 0
    assert all((run.out / name).exists() for name in DEBRIEF_FILES)
    assert data(run.out)["timeline"] == first["timeline"]
    assert data(run.out)["bot"]["summary"]["simulated_time"] == 0.5


def test_a_folder_with_no_recording_is_refused(tmp_path):
    done = musterdeck_here("debrief", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "holds no recording" in done.stderr


def test_a_drill_ended_by_its_duration_fails_neither_the_trainee_nor_the_bot(tmp_path):
    cut = dataclasses.replace(load_scenario("night-cabin-fire"), time_limit=3)
    write_debrief(record(tmp_path, cut, {0: []}), tmp_path)
    own, bot = data(tmp_path), data(tmp_path)["bot"]
    assert [(each["whole"], each["passed"], each["summary"]["simulated_time"]) for each in (own, bot)] == [
        (False, None, 3)
    ] * 2


def test_the_score_of_a_drill_cut_short_says_how_little_it_rests_on(tmp_path):
    objectives = [
        {"text": "Out", "metric": "people-safe", "groups": ["walkers"], "at_least": 1},
        {"text": "Report", "metric": "tasks-done", "task": "report", "at_least": 1, "weight": 9},
    ]
    scenario = make_scenario(
        tmp_path / "files", lesson={"title": "Short", "briefing": "Go."}, objective=objectives, group=[WALKERS]
    )
    with World(scenario, avatars=1) as world, Recorder(world, tmp_path) as recorder:
        world.run(20)
        recorder.close()
        write_results(world, tmp_path)
    write_debrief(open_recording(tmp_path).log(), tmp_path)
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert re.search(r"Not decided.*Score 100%.*only the objectives that were observed: 1 of 2\.", page, re.S)
