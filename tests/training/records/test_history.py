import csv
import re
from datetime import UTC, date, datetime, timedelta

import pytest
from typer.testing import CliRunner

from files.errors import InputError
from sim.scenario.competences import COMPETENCES
from tests.rigs.browser import ask, printed
from training.records import signing
from training.records.history.drill_log import write_drill_log
from training.records.history.page import write_history
from training.records.history.progress import everyones_progress, progress_of, set_refresher_days
from training.records.history.proposals import PRACTICE, propose
from training.records.history.results import result_of
from training.records.model import MET, NOT_MET, NOT_OBSERVED, Attempt, Details, ObjectiveResult, Person, Role
from training.records.store import open_store
from vr_app.cli import app

MARKUP = "</script><!--<b>Zoë</b> & =1"


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as store:
        people = [Person("007", "Trainee One"), Person("t2", MARKUP), Person("t3", "=Trainee Three")]
        store.people.put([*people, Person("i1", "Instructor One", Role.INSTRUCTOR)])
        yield store


def filed(store, person="007", day=1, passed=True, objectives=(), drill=None, **competences):
    """On this day of January 2020."""
    at = (datetime(2020, 1, 1, 12) + timedelta(day - 1)).astimezone(UTC)
    attempt = Attempt(
        person=person, at=at, scenario="galley-fire", scenario_hash="ab" * 32, seed=4, version="0.1.0", passed=passed,
        score=1.0 if passed else 0.5, competences=competences, **({"drill": drill} if drill else {}),
    )  # fmt: skip
    return store.attempts.add(attempt, Details(objectives=objectives)).id


def run(store, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--store", str(store.folder)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(store, *arguments):
    return list(csv.DictReader(run(store, "records", *arguments).splitlines()))


def test_an_override_stands_beside_the_programs_result_and_every_amendment_is_kept(store):
    attempt = filed(store, passed=False, C2=NOT_MET, C5=MET)
    run(store, "records", "sign", attempt[:8], "--by", "I1", "--remark", "Watched it")
    changes = "--passed", "--score", "85%", "--competence", "c2=Met"
    run(store, "records", "override", attempt, *changes, "--reason", "Tracking was lost", "--by", "i1")

    (row,) = table(store, "attempts")
    assert (row["result"], row["score"], row["overridden"]) == ("passed", "0.85", "yes")
    assert row["signed_by"] == "Instructor One"
    assert result_of(store, attempt).standing.competences == {"C2": MET, "C5": MET}
    shown = run(store, "records", "show", attempt)
    assert "Before the override: Not passed, 50%" in shown
    assert shown.index("Signed: Watched it") < shown.index("(passed, score 85%, C2 met): Tracking was lost")


def test_several_results_are_signed_together_or_not_at_all_and_never_twice(store):
    first, second = filed(store), filed(store, "t3")
    with pytest.raises(InputError, match="no attempt"):
        run(store, "records", "sign", first, "nothing", "--by", "i1")
    assert [row["name"] for row in table(store, "attempts", "--unsigned")] == ["Trainee One", "'=Trainee Three"]

    run(store, "records", "sign", first, second, first, "--by", "i1")
    assert table(store, "attempts", "--unsigned") == []
    assert len(store.attempts.amendments(first)) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sign"], "--by ID"),
        (["sign", "--by", "007"], "Only an instructor"),
        (["override", "--by", "i1", "--passed", "--reason", " "], "needs a reason"),
        (["override", "--by", "i1", "--reason", "Why"], "changes nothing"),
        (["override", "--by", "i1", "--reason", "Why", "--score", "85"], "from 0 to 1"),
        (["override", "--by", "i1", "--reason", "Why", "--score", "nan"], "from 0 to 1"),
        (["override", "--by", "i1", "--reason", "Why", "--competence", "C9=met"], 'no competence "C9"'),
        (["override", "--by", "i1", "--reason", "Why", "--competence", "C2=good"], "not-met"),
        (["action", "Repeat it", "--by", "i1", "--due", "1/2/2030"], "YEAR-MONTH-DAY"),
    ],
)
def test_a_faulty_amendment_is_refused_with_its_mend(store, arguments, message):
    attempt = filed(store)
    with pytest.raises(InputError, match=message):
        run(store, "records", arguments[0], attempt, *arguments[1:])
    assert store.attempts.amendments(attempt) == []


def test_people_are_due_without_a_pass_after_a_failure_and_when_their_pass_runs_out(store):
    filed(store, day=1)
    filed(store, day=20, passed=None)
    filed(store, "t2", day=10)
    failure = filed(store, "t2", day=12, passed=False)

    def due(day):
        return {each.person.id: each.due.reason for each in everyones_progress(store, day) if each.due.is_due}

    assert due(date(2020, 1, 30)) == {"t2": "last attempt not passed", "t3": "no pass yet"}
    signing.override(store, failure, "The vest failed", "i1", passed=True)
    assert due(date(2020, 1, 31)) == {"007": "refresher", "t3": "no pass yet"}
    set_refresher_days(store, 31)
    assert due(date(2020, 1, 31)) == {"t3": "no pass yet"}
    assert run(store, "records", "refresher", 7) == "7\n"
    assert [(row["id"], row["since"]) for row in table(store, "due")] == [
        ("t3", ""), ("007", "2020-01-08"), ("t2", "2020-01-19"),
    ]  # fmt: skip


def test_lessons_are_proposed_for_recent_misses_and_then_for_what_was_never_observed(store):
    for day in range(1, 11):
        mended, slipping = MET if day > 5 else NOT_MET, MET if day < 10 else NOT_MET
        filed(store, day=day, C1=mended, C2=NOT_OBSERVED, C6=slipping, triage=NOT_MET)

    proposals = propose(progress_of(store, "007"), most=3)
    assert [each.objective for each in proposals] == ["triage", "guide-passengers", "search-cabins"]
    assert proposals[1].reason == "C6 was met in 4 of the last 5 attempts that showed it"
    assert PRACTICE.keys() == COMPETENCES.keys()


def test_the_generator_writes_a_lesson_for_a_trainees_weakest_competence(store, tmp_path):
    filed(store, C1=MET, triage=NOT_MET)
    run(store, "lesson", "generate", "--for", "007", "--count", 1, "--people", 0, "--out", tmp_path / "lessons")

    (lesson,) = (tmp_path / "lessons").iterdir()
    assert "triage-correct" in lesson.read_text(encoding="utf-8")


def test_the_history_page_lists_who_is_due_and_compares_a_persons_attempts(store, tmp_path):
    for day in range(1, 61):
        verdict = MET if day > 58 else NOT_MET
        objective = ObjectiveResult("Search", "C2", verdict, evidence=f"Found {day}.")
        filed(store, "t2", day, verdict == MET, (objective,), C2=verdict)
    run(store, "records", "history", "--out", page := tmp_path / "history.html")

    seen = ask(
        page,
        tmp_path,
        """(() => {
            const people = rows('people'), window = page.defaultView, one = query => page.querySelector(query);
            window.location.hash = all('#people a')[2].hash;
            window.dispatchEvent(new window.Event('hashchange'));
            const listed = rows('attempts').length;
            all('#attempts-more button')[1].click();
            one('#first').selectedIndex = 59;
            one('#first').onchange();
            return {people, listed, all: rows('attempts').length, progress: rows('progress'), pair: rows('comparison')};
        })()""",
    )
    assert [row[:3] for row in seen["people"]] == [
        ["=Trainee Three", "t3", "Now: no pass yet"],
        ["Trainee One", "007", "Now: no pass yet"],
        [MARKUP, "t2", "Since 2020-03-30"],
    ]
    assert (seen["listed"], seen["all"]) == (50, 60)
    assert seen["progress"][1][3:] == ["2/5", "2/60"]
    assert ["Search", "not met. Found 1.", "met. Found 60."] in seen["pair"]


def test_a_trainees_pages_hold_nothing_of_anybody_else(store, tmp_path):
    own, other = filed(store, drill="team"), filed(store, "t3", drill="team")
    signing.add_action(store, other, "Another's fault", "i1")
    store.access.admit("007")
    write_history(store, tmp_path / "history.html")
    write_drill_log(store, own, tmp_path / "log.html")

    for page in ("history.html", "log.html"):
        text = (tmp_path / page).read_text(encoding="utf-8")
        assert "Trainee One" in text
        assert not re.search(f"Three|fault|{other[:8]}", text)
    with pytest.raises(InputError, match="only their own"):
        write_history(store, tmp_path / "history.html", "t3")


def test_a_teams_log_entry_holds_its_corrective_actions_and_prints_on_one_sheet(store, tmp_path):
    missed = ObjectiveResult("Nobody dies", "C2", NOT_MET, evidence="One died.", of_the_team=True)
    first, second = (filed(store, each, passed=False, objectives=(missed,), drill="team") for each in ("007", "t2"))
    signing.sign(store, first, "i1")
    run(
        store,
        "records",
        "action",
        second,
        "Search <all> berths",
        "--owner",
        "Mate",
        "--due",
        "2030-01-31",
        "--by",
        "i1",
    )
    run(store, "records", "drill-log", first, "--out", page := tmp_path / "log.html")

    team, shortfalls, actions = ask(page, tmp_path, "['team', 'shortfalls', 'actions'].map(rows)")
    assert [(row[0], row[5]) for row in team] == [("Trainee One", "Instructor One"), (MARKUP, "Not signed")]
    assert shortfalls == [["The team", "Nobody dies: not met. One died."]]
    assert actions[0] == [f"Search <all> berths (for {MARKUP}, set by Instructor One)", "Mate", "2030-01-31", ""]
    assert len(re.findall(rb"/Type /Page\b", printed(page, tmp_path))) == 1


def test_an_earlier_page_is_kept_and_no_other_kind_of_file_is_written_over(store, tmp_path):
    for _ in range(2):
        run(store, "records", "history", "--out", tmp_path / "pages")
    with pytest.raises(InputError, match="nobody"):
        run(store, "records", "history", "--for", "t9", "--out", tmp_path / "pages")
    with pytest.raises(InputError, match=r"ends in \.html"):
        run(store, "records", "history", "--out", store.database.path)

    assert sorted(page.name for page in (tmp_path / "pages").iterdir()) == ["history.earlier-1.html", "history.html"]
