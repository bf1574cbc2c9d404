"""Lessons made to order: from learning objectives to scenarios that the good scripted trainee has passed."""

import dataclasses
import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import assets
from files.errors import InputError
from files.locate import locate
from files.toml import Names, Table, format_toml
from sim.chance import stream
from sim.scenario.file import FORMAT, LARGEST_SEED, read_scenario
from sim.scenario.model import Scenario
from sim.ship.file import read_ship
from sim.ship.joinery import lay_out
from training.assessment import Verdict, assess
from training.bots.rehearsal import rehearse
from training.generator import plots
from training.generator.draft import Draft
from training.generator.likeness import tell_apart

OBJECTIVES = {
    "escape": "Find the way out",
    "raise-alarm": "Raise the alarm",
    "fight-fire": "Put out a small fire",
    "search-cabins": "Search and tag cabins",
    "guide-passengers": "Direct the flow",
    "count-heads": "Count heads and report",
    "triage": "Triage casualties",
    "hold-post": "Hold your post",
    "keep-searching": "Search without delay",
}
MOST_LESSONS, MOST_PEOPLE = 20, 2000

_TRIES = 6  # drafts for each lesson
_ALLOWANCE, _GRACE = 1.5, 15.0  # a person is given so many times the bot's time, and so many seconds more


@dataclass(frozen=True)
class Choices:
    ship: str = "islander"  # a shipped name or a path
    people: int = 60  # besides those whom the lesson is about
    night: bool | None = None  # None leaves it to the seed
    count: int = 2  # of lessons, at least; each objective that needs a role of its own gets a lesson
    time_limit: float = 600  # s


@dataclass(frozen=True)
class Generated:
    name: str  # fit for a file's stem
    title: str
    brief: str
    text: str  # the scenario file, which may be saved in any folder


def generate(
    objectives: Sequence[str], choices: Choices, seed: int, progress: Callable[[float], None] | None = None
) -> list[Generated]:
    """Takes some seconds for each lesson, so a window calls it on a thread. What cannot be met is an InputError."""
    wanted = _checked(objectives, choices, seed)
    path = locate(choices.ship, "ship", assets.shipped("ships"))
    ship = path.stem if path in assets.shipped("ships").values() else path.resolve().as_posix()
    layout, subjects = lay_out(read_ship(path)), [each for each in wanted if each in plots.PLOTS] or ["escape"]
    count, taken = max(choices.count, len(subjects)), set[int]()
    proved: list[tuple[str, Draft, dict[str, object]]] = []
    for number in range(count):
        subject, trouble = subjects[number % len(subjects)], ""
        for attempt in range(_TRIES):
            if progress:
                progress(number / count)
            draft = Draft(layout, stream(seed, "lesson", number, attempt), taken)
            _write(draft, subject, wanted, choices)
            own_seed, alarm = int(draft.generator.integers(1, 10**6)), "manual" if "raise-alarm" in wanted else 0
            head = {"ship": ship, "seed": own_seed, "time_limit": choices.time_limit, "alarm": alarm}
            if not (trouble := _prove(draft, head)):
                draft.note("seed", f"seed {own_seed}", f"The people and their places are those of seed {own_seed}.")
                proved.append((f"{subject}-{seed}-{number + 1}", draft, head))
                break
        else:
            raise InputError(
                f'{path}: none of {_TRIES} drafts for "{subject}" could be won. In the last: {trouble} '
                "Try fewer people, another seed or another ship."
            )
    if progress:
        progress(1.0)
    tell_apart([draft for _, draft, _ in proved])
    return [Generated(name, draft.title, draft.brief, _text(draft, head)) for name, draft, head in proved]


def _checked(objectives: Sequence[str], choices: Choices, seed: int) -> list[str]:
    if not objectives:
        raise InputError(f"Choose at least one learning objective: {', '.join(OBJECTIVES)}.")
    for what, value, low, high in (
        ("number of lessons", choices.count, 1, MOST_LESSONS),
        ("number of people", choices.people, 0, MOST_PEOPLE),
        ("seed", seed, 0, LARGEST_SEED),
    ):
        if not low <= value <= high:
            raise InputError(f"the {what} must be from {low} to {high:,}, not {value}.")
    known, request = Names("learning objective", OBJECTIVES), Table({}, "the request")
    return list(dict.fromkeys(known.names[request.find(name, known)] for name in objectives))


def _write(draft: Draft, subject: str, wanted: Sequence[str], choices: Choices) -> None:
    plots.PLOTS.get(subject, plots.escape)(draft)
    if "raise-alarm" in wanted:
        plots.add_alarm_to_raise(draft)
    plots.add_ending(draft, timed="escape" in wanted or subject == "escape")
    night = bool(draft.generator.integers(2)) if choices.night is None else choices.night
    plots.add_crowd(draft, choices.people, night=night)


def _prove(draft: Draft, head: dict[str, object]) -> str:
    """Plays the draft, and sets its time limits by that. Gives what stood in the way of full marks, if anything."""
    try:
        log = rehearse(_read(draft, head))
    except InputError as error:  # such as a crowd that does not fit
        return str(error).split(": ", 1)[-1]
    for entry, finding in zip(draft.tables["objective"], assess(log).findings, strict=True):
        if entry.get("at_most") == plots.BY_THE_BOT:
            limit = 5 * math.ceil((_ALLOWANCE * (finding.value or 0.0) + _GRACE) / 5)
            entry.update(at_most=limit, text=entry["text"].format(limit=limit))
    result = assess(dataclasses.replace(log, scenario=_read(draft, head)))
    missed = [f"{each.objective.text}: {each.evidence}" for each in result.findings if each.verdict != Verdict.MET]
    return " ".join([*missed, *(error.text for error in result.critical_errors)])


def _text(draft: Draft, head: dict[str, object]) -> str:
    lesson = {"title": draft.title, "briefing": draft.brief, "pass_mark": 0.8}
    document = {"format": FORMAT, "name": draft.title, **head, "lesson": lesson, "trainee": draft.trainee}
    return format_toml(document | draft.tables)


def _read(draft: Draft, head: dict[str, object]) -> Scenario:
    """Through a file, so that what is proved is what will be saved."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.toml")
        path.write_text(_text(draft, head), encoding="utf-8")
        return read_scenario(path)
