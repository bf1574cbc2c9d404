"""What the records hold. Nothing here imports the simulation, so that the commands on records start quickly."""

import uuid
from collections.abc import Iterable
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import NamedTuple

import msgspec

# The values of `training.assessment.Verdict`.
MET, NOT_MET, NOT_OBSERVED = "met", "not met", "not observed"


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    return str(uuid.uuid4())


class Role(StrEnum):
    TRAINEE = "trainee"
    INSTRUCTOR = "instructor"


class Person(NamedTuple):
    id: str  # text, so "007" is not "7"; the case of A to Z does not count
    name: str
    role: Role = Role.TRAINEE


class ObjectiveResult(msgspec.Struct, frozen=True):
    text: str
    competence: str  # its code, such as "C2"
    verdict: str  # MET, NOT_MET or NOT_OBSERVED
    metric: str = ""
    value: float | None = None
    evidence: str = ""
    weight: float = 1.0
    critical: bool = False
    of_the_team: bool = False
    measure: str = ""  # in words, such as "Time from the alarm to safety: 41 s (at most 60 s)"


class Attempt(msgspec.Struct, frozen=True, kw_only=True):
    """One person's part in one drill, as the program judged it. It never changes: amendments stand beside it."""

    id: str = msgspec.field(default_factory=new_id)
    person: str  # their id
    drill: str = msgspec.field(default_factory=new_id)  # shared by a team; names the files: letters, digits and "-"
    at: datetime = msgspec.field(default_factory=now)  # when the drill ended, with a time zone
    scenario: str
    title: str = ""  # the lesson's
    scenario_hash: str
    seed: int
    version: str  # of Musterdeck
    role: str = ""  # in the drill, such as "cabin-searcher"
    avatar: int = 0
    duration: float = 0.0  # simulated seconds
    autopilot: bool = False  # it played, and not the person, so the attempt has no result of its own
    scored: bool = True
    score: float | None = None  # 0 to 1
    pass_mark: float | None = None
    passed: bool | None = None  # None if not scored or not decided
    competences: dict[str, str] = {}  # a verdict for each code
    critical_errors: tuple[str, ...] = ()


def by_autopilot(attempt: Attempt) -> Attempt:
    """Without the result, so that no history, proposal or export can take that for the person's."""
    title = f"{attempt.title} (played by the autopilot)"
    return msgspec.structs.replace(
        attempt, autopilot=True, title=title, scored=False, score=None, passed=None, competences={}, critical_errors=()
    )


class Details(msgspec.Struct, frozen=True, kw_only=True):
    """The bulky part of an attempt, which lists do without. Stored by name, so a field with a default can be added."""

    objectives: tuple[ObjectiveResult, ...] = ()
    comfort: str = ""  # the settings in force
    ship: str = ""
    summary: dict[str, object] = {}  # the drill's summary.json


class Kind(StrEnum):
    SIGNATURE = "signature"
    OVERRIDE = "override"
    ACTION = "action"  # a corrective one


class Amendment(msgspec.Struct, frozen=True, kw_only=True):
    id: str = msgspec.field(default_factory=new_id)
    attempt: str
    kind: Kind
    author: str | None  # an instructor's id; None once they are erased
    at: datetime = msgspec.field(default_factory=now)
    text: str = ""  # a signature's remark, an override's reason, or the action
    passed: bool | None = None  # these three are an override's; what it leaves out stands
    score: float | None = None
    competences: dict[str, str] = {}
    owner: str = ""  # these two are an action's
    due: date | None = None


class Standing(NamedTuple):
    """An attempt's result as amended."""

    passed: bool | None
    score: float | None
    competences: dict[str, str]
    override: Amendment | None  # the latest
    signature: Amendment | None  # the latest signature or override, for whoever overrides answers for the result


def standing(attempt: Attempt, amendments: Iterable[Amendment]) -> Standing:
    """`amendments` are this attempt's, oldest first."""
    result = Standing(attempt.passed, attempt.score, attempt.competences, None, None)
    for each in amendments:
        if each.kind == Kind.OVERRIDE:
            passed = result.passed if each.passed is None else each.passed
            score = result.score if each.score is None else each.score
            result = Standing(passed, score, result.competences | each.competences, each, each)
        elif each.kind == Kind.SIGNATURE:
            result = result._replace(signature=each)
    return result
