"""A `[lesson]` and its `[[objective]]`s. The world acts on none of it; `training.assessment` does."""

from dataclasses import dataclass
from typing import NamedTuple

from files.toml import Names, Table
from sim.commands import TASKS
from sim.scenario.competences import COMPETENCES
from sim.scenario.model import Scenario
from sim.scenario.places import Places

_MOST_OBJECTIVES = 100
_SUBJECTS = ("task", "rooms", "doors", "groups")
_DONE_TO = {
    "rooms": ("tag-clear", "tag-occupied"),
    "doors": ("feel-door", "unlock-door", "open-door", "close-door"),
    "groups": ("rouse", "assist", "let-go", "hand-lifejacket", "examine", "triage"),
}


class Metric(NamedTuple):
    label: str
    unit: str  # "s", "kW", "share" (0 to 1), or "" for a count
    competence: str  # unless the objective names another
    needs: tuple[str, ...] = ()  # keys
    takes: tuple[str, ...] = ()  # optional keys


METRICS = {
    "time-to-alarm": Metric("Time from the first hazard to the alarm", "s", "C5"),
    "time-to-reach": Metric("Time from the alarm to the place", "s", "C1", ("rooms",)),
    "time-to-safety": Metric("Time from the alarm to safety", "s", "C1"),
    "time-to-task": Metric("Time from the alarm to the task", "s", "C1", ("task",), ("rooms", "doors", "groups")),
    "time-in-rooms": Metric("Time spent there", "s", "C5", ("rooms",)),
    "health": Metric("Lowest health", "share", "C5"),
    "tasks-done": Metric("Times done", "", "C1", ("task",), ("rooms", "doors", "groups")),
    "rooms-searched": Metric("Rooms entered and tagged", "share", "C2", ("rooms",)),
    "false-clears": Metric("Occupied rooms declared clear", "", "C2"),
    "rooms-uncovered": Metric("Rooms that nobody searched", "", "C3", ("rooms",)),
    "time-off-post": Metric("Time away from the post while people were to come", "s", "C3", ("rooms",), ("groups",)),
    "idle-time": Metric("Time idle while rooms waited", "s", "C4", ("rooms",)),
    "duplicate-searches": Metric("Rooms searched again after another had cleared them", "", "C4", (), ("rooms",)),
    "hot-doors-opened": Metric("Hot doors opened", "", "C5"),
    "doors-shut": Metric("Doors shut at the end", "share", "C5", ("doors",)),
    "fire-power": Metric("Fire still burning at the end", "kW", "C5"),
    "orders-obeyed": Metric("Times that someone obeyed", "", "C6"),
    "false-reports": Metric("Reports that were untrue", "", "C7"),
    "count-error": Metric("Error in the last report of heads", "", "C7"),
    "triage-correct": Metric("Casualties tagged correctly", "share", "triage", (), ("groups",)),
    "bystanders-hit": Metric("Shots that hit anyone but an opponent", "", "C5"),
    "accuracy": Metric("Shots that hit an opponent", "share", "C5"),
    "people-safe": Metric("People safe", "share", "C2", (), ("groups",)),
    "people-entering": Metric("People who went in", "", "C2", ("rooms",), ("groups",)),
    "lifejackets": Metric("People in lifejackets", "share", "C2", (), ("groups",)),
    "deaths": Metric("Deaths", "", "C2", (), ("groups",)),
}


@dataclass(frozen=True)
class Objective:
    text: str  # as the trainee is told it
    metric: str  # one of METRICS
    competence: str  # one of COMPETENCES
    at_least: float | None = None
    at_most: float | None = None
    weight: float = 1.0
    critical: bool = False  # not to meet it fails the lesson, whatever the score
    task: str | None = None
    rooms: tuple[int, ...] = ()
    doors: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()  # none for everyone


@dataclass(frozen=True)
class Lesson:
    title: str
    briefing: str
    objectives: tuple[Objective, ...]
    pass_mark: float = 0.8  # the share of the objectives' weight
    scored: bool = True


def read_lesson(file: Table, scenario: Scenario, places: Places) -> Lesson | None:
    """None if the file has neither a `[lesson]` nor an `[[objective]]`."""
    tables = file.tables("objective", most=_MOST_OBJECTIVES)
    if "lesson" not in file and not tables:
        return None
    table = file.table("lesson") if "lesson" in file else Table({}, file.where)
    table.allow("title", "briefing", "pass_mark", "scored")
    scored = table.flag("scored", True)
    if scored and not tables:
        table.fail("has nothing to score. Add an [[objective]], or write scored = false.")
    groups = Names("group or casualty", (group.name for group in scenario.groups))
    return Lesson(
        title=table.text("title", scenario.name),
        briefing=table.text("briefing") if "briefing" in table else "",
        objectives=tuple(_objective(each, places, groups) for each in tables),
        pass_mark=table.number("pass_mark", Lesson.pass_mark, low=0, high=1),
        scored=scored,
    )


def _objective(table: Table, places: Places, groups: Names) -> Objective:
    table.allow("text", "metric", "at_least", "at_most", "weight", "critical", "competence", *_SUBJECTS)
    name = table.choice("metric", METRICS)
    metric = METRICS[name]
    for key in _SUBJECTS:
        if key in table and key not in (*metric.needs, *metric.takes):
            table.fail(f'the metric "{name}" takes no "{key}". Remove it.')
    for key in metric.needs:
        if key not in table or not table.texts(key):
            table.fail(f'the metric "{name}" needs "{key}". Add it.')
    at_least, at_most = _limits(table, metric)
    return Objective(
        text=table.text("text"),
        metric=name,
        competence=table.choice("competence", COMPETENCES, metric.competence),
        at_least=at_least,
        at_most=at_most,
        weight=table.number("weight", 1, low=0.01, high=1000),
        critical=table.flag("critical", False),
        task=_task(table) if "task" in table else None,
        rooms=table.indices("rooms", places.rooms),
        doors=table.indices("doors", places.doors),
        groups=table.indices("groups", groups),
    )


def _task(table: Table) -> str:
    task = table.choice("task", TASKS)
    own = next((key for key, tasks in _DONE_TO.items() if task in tasks), None)
    for key in _DONE_TO:
        if key in table and key != own:
            mend = f'is done to "{own}"' if own else "cannot be narrowed"
            table.fail(f'the task "{task}" {mend}. Remove "{key}".')
    return task


def _limits(table: Table, metric: Metric) -> tuple[float | None, float | None]:
    high = 1 if metric.unit == "share" else 1e6
    least, most = (table.number(key, low=0, high=high) if key in table else None for key in ("at_least", "at_most"))
    if least is None and most is None:
        table.fail('has no mark to meet. Add "at_least" or "at_most".')
    if least is not None and most is not None and least > most:
        table.fail('"at_least" is above "at_most", so nobody could meet it. Change one.')
    return least, most
