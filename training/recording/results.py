"""The results that a recording holds, and the shape that the debrief needs them to have."""

import json
from typing import Annotated, Any, Literal

import msgspec

from sim.harm import CAUSES

_Figure = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]  # and so not NaN
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]


class Results(msgspec.Struct):
    summary: dict[str, Any]
    people: list[dict[str, Any]]
    final: bool  # or else those at the start
    whole: bool = False  # the world had finished


class _Fate(msgspec.Struct):
    outcome: Literal["evacuated", "dead", "remaining"]
    exit: str | None
    time: _Figure | None
    cause: str | None

    def __post_init__(self) -> None:
        if self.time is None and self.outcome != "remaining":
            raise ValueError("an outcome has no time")


class _Trainee(_Fate):
    health: _Figure


class _Person(_Fate):
    id: int
    group: str
    category: str


_DosedPerson = msgspec.defstruct("_DosedPerson", [(f"{cause}_dose", _Figure) for cause in CAUSES], bases=(_Person,))


class _Share(msgspec.Struct):
    count: _Count
    percent: _Figure | None


class _Outcomes(msgspec.Struct):
    evacuated: _Share
    injured: _Share
    dead: _Share
    remaining: _Share


class _Category(_Outcomes):
    count: _Count
    percent: _Figure | None


class _Goal(_Share):
    categories: dict[str, _Share]


class _Hazards(msgspec.Struct):
    dead: dict[str, _Share]
    injured: dict[str, _Share]


class _Hotspot(msgspec.Struct):
    name: str
    deck: str
    position: tuple[_Figure, _Figure]
    start: _Figure = msgspec.field(name="from")
    until: _Figure


class _Counterflow(_Hotspot):
    person_seconds: _Count


class _Bottleneck(_Counterflow):
    kind: str
    longest_queue: _Count


class _Congestion(_Hotspot):
    peak_density: _Figure
    seconds: _Count


class _Summary(msgspec.Struct):
    scenario: str
    seed: int
    simulated_time: _Figure
    alarm_time: _Figure | None
    evacuation_time: _Figure | None
    people: _Count
    evacuated: _Count
    dead: _Count
    remaining: _Count
    injured: _Count
    aboard_at_start: _Count
    entered: _Count
    exits: dict[str, _Count]
    causes: dict[str, dict[str, _Count]]
    outcomes: _Outcomes
    categories: dict[str, _Category]
    hazards: _Hazards
    exit_choice: dict[str, _Goal]
    peak_density: _Figure | None
    bottlenecks: list[_Bottleneck]
    congestion: list[_Congestion]
    counterflow: list[_Counterflow]
    trainee: _Trainee | msgspec.UnsetType = msgspec.UNSET
    other_trainees: tuple[_Trainee, ...] = ()
    detained: _Count = 0


def unpack_results(content: object, has_trainee: bool | None) -> Results:
    """`has_trainee` is None for a team drill, which nobody may have joined."""
    results = msgspec.convert(content, Results)
    if has_trainee not in (None, msgspec.convert(results.summary, _Summary).trainee is not msgspec.UNSET):
        raise ValueError("its results are of another number of trainees")
    for person in results.people:
        msgspec.convert(person, _DosedPerson)
    json.dumps(results.summary)  # the debrief passes on even the keys that it does not know
    return results
