import pytest

from files.errors import InputError
from sim.scenario.file import read_scenario
from tests.rigs.drill import HALL
from training.assessment import assess
from training.bots.rehearsal import rehearse
from training.generator import OBJECTIVES, Choices, generate
from training.generator.plots import PLOTS
from training.records.history.proposals import PRACTICE


def _saved(lesson, folder):
    path = folder / f"{lesson.name}.toml"
    path.write_text(lesson.text, encoding="utf-8")
    return read_scenario(path)


def test_each_role_gets_a_lesson_that_the_good_trainee_passes_and_the_careless_one_fails(tmp_path):
    scenarios = [_saved(lesson, tmp_path) for lesson in generate(list(OBJECTIVES), Choices(people=2), seed=3)]

    roles = [scenario.role.name for scenario in scenarios]
    assert roles == [
        "firefighter",
        "cabin-searcher",
        "stair-guide",
        "muster-leader",
        "first-aider",
        "stair-guide",
        "cabin-searcher",
    ]
    assessed = {
        subject: {objective.competence for objective in scenario.lesson.objectives}
        for subject, scenario in zip(PLOTS, scenarios, strict=True)
    }
    assert all(code in assessed.get(subject, assessed["fight-fire"]) for code, subject in PRACTICE.items())
    assert assess(rehearse(scenarios[1])).score == 1
    assert assess(rehearse(scenarios[1], "careless", until=60)).passed is False


def test_lessons_for_one_objective_differ_and_the_same_seed_repeats_them():
    choices = Choices(people=0, night=True)
    first, second = generate(["Triage"], choices, seed=5)

    assert first.title != second.title
    assert first.brief.startswith("It is night.")
    assert generate(["triage"], choices, seed=5) == [first, second]


def test_lessons_in_one_room_are_told_apart_by_what_differs_in_them(tmp_path):
    (ship := tmp_path / "hall.toml").write_text(HALL)
    lessons = generate(["triage"], Choices(str(ship), people=0, night=False, count=5), seed=2)

    assert len({lesson.title for lesson in lessons}) == len({lesson.brief for lesson in lessons}) == 5
    for lesson in lessons:
        scenario = _saved(lesson, tmp_path)
        down = sum(casualty.triage != "green" for casualty in scenario.casualties)
        assert lesson.title.startswith(f"Casualties in hall, {down} unable to walk")
        assert (scenario.lesson.title, scenario.lesson.briefing) == (lesson.title, lesson.brief)


def test_a_lesson_that_cannot_be_won_is_never_offered(tmp_path):
    ship = tmp_path / "trap.toml"
    ship.write_text("""
        format = 1
        name = "Trap"
        deck = [{ name = "main", elevation = 0, height = 2.6 }]
        room = [
            { name = "hold", deck = "main", kind = "lounge", shape = "POLYGON ((7 0, 9 0, 9 2.5, 7 2.5, 7 0))" },
            { name = "porch", deck = "main", shape = "POLYGON ((9 0, 19 0, 19 9, 9 9, 9 0))" },
        ]
        door = [{ name = "hatch", deck = "main", line = "LINESTRING (9 1, 9 2)", state = "locked" }]
        exit = [{ name = "out", deck = "main", line = "LINESTRING (19 1, 19 2)" }]
    """)

    with pytest.raises(InputError, match=r"could be won.*Reached no muster station or exit"):
        generate(["escape"], Choices(str(ship), people=0, time_limit=10), seed=1)


@pytest.mark.parametrize(
    ("objectives", "choices", "words"),
    [
        ([], Choices(), "at least one"),
        (["serch-cabins"], Choices(), "search-cabins"),
        (["escape"], Choices(count=0), "number of lessons"),
        (["count-heads"], Choices("ferry"), "has no muster station"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(objectives, choices, words):
    with pytest.raises(InputError, match=words):
        generate(objectives, choices, seed=1)
