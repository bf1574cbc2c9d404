"""What an instructor chooses before a drill, and the scenario file that it comes to."""

import itertools
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import assets
from files.errors import InputError
from files.locate import locate
from files.output import replacing, set_aside
from files.toml import Table, fold, format_toml, read_toml
from sim.scenario.file import FORMAT, read_scenario
from sim.scenario.manning import read_role
from sim.scenario.model import Scenario
from sim.scenario.posts import Role
from sim.ship.file import read_ship
from sim.ship.model import Ship
from vr_app.station.posting import Posting, can_be_posted

Document = dict[str, Any]

# Each is an event's keys, besides its time and place.
HAZARDS: dict[str, Document] = {
    "fire": {"do": "fire", "growth": "fast", "peak_kw": 800},
    "smoke": {"do": "smoke"},
    "gas": {"do": "gas"},
    "water": {"do": "flood", "rate": 0.01},
    "explosion": {"do": "explosion"},
    "blackout": {"do": "lighting", "state": "off"},
    "list": {"do": "list", "heel_deg": 12, "over": 60},
    "waves": {"do": "waves", "roll_deg": 5},
    "fog": {"do": "fog", "visibility": "heavy"},
}
PLACED_HAZARDS = ("fire", "smoke", "gas", "water", "explosion")
MIXES = ("imo-passenger", "six-types", "families", "young-adult")

_USUAL_CROWD = 200
_USUAL_TIME_LIMIT = 1800  # s
_BY_DAY, _BY_NIGHT = ("lounge", "restaurant", "lobby"), ("cabin",)  # the kinds of room that passengers are in
# A group with any of these keys is no part of the mere crowd.
_OWN_PART = ("positions", "entry_times", "parents", "manifest")
_OWN_PROFILES = ("imo-crew", "children", "needs-assistance")
_FEWEST_IN_A_CROWD = 5  # smaller groups are a lesson's cast


@dataclass
class Hazard:
    kind: str  # one of HAZARDS
    at: float = 0.0
    room: str | None = None  # None leaves the place to the seed


@dataclass
class Crew:
    role: str  # a path or a shipped name
    count: int = 1


@dataclass
class Choices:
    """What is None stays as the scenario has it."""

    scenario: str | None = None  # a path or a shipped name; None for a free drill on `ship`
    ship: str = "ferry"  # a path or a shipped name, as is `role`
    people: int | None = None  # in the crowd, which leaves out the crew and anyone with a part of their own
    mix: str | None = None  # one of MIXES
    night: bool | None = None
    role: str | None = None
    alarm: str | float | None = None
    seed: int | None = None
    hazards: list[Hazard] = field(default_factory=list)  # besides the scenario's own, as are the next two
    crew: list[Crew] = field(default_factory=list)  # bots
    casualties: int = 0


def compose(choices: Choices) -> Document:
    """The scenario, with every file that it names given in full, so that it can be saved anywhere."""
    document = _free_drill(choices) if choices.scenario is None else _opened(choices.scenario)
    crowd = _crowd(document)
    if choices.people is not None and crowd:
        for group, count in zip(crowd, _shared(choices.people, [_count(group) for group in crowd]), strict=True):
            group["count"] = count
    if choices.mix is not None:
        crowd = [group for group in crowd if fold(str(group.get("profile", MIXES[0]))) == MIXES[0]]
        for group in crowd:
            group["profile"] = choices.mix
    events = document.setdefault("event", [])
    if choices.night is not None:
        events[:] = [event for event in events if fold(str(event.get("do"))) not in ("day", "night")]
        events.append({"at": 0, "do": "night" if choices.night else "day"})
    events += map(_event, choices.hazards)
    if choices.role is not None:
        trainee = document.setdefault("trainee", {})
        trainee["role"] = _in_full(choices.role, "roles", Path())
        for key in ("post", "type"):  # which belonged to the other role
            trainee.pop(key, None)
    document |= {key: value for key in ("alarm", "seed") if (value := getattr(choices, key)) is not None}
    if choices.role or choices.casualties or any(crew.count for crew in choices.crew):
        document.pop("behaviour", None)  # crew can work only with passengers who have minds
        _man(document, choices)
    return document


def role_of(name: str) -> Role:
    return read_role(locate(name, "role", assets.shipped("roles")))


def crowd_size(document: Document) -> int:
    return sum(map(_count, _crowd(document)))


def ship_of(document: Document) -> Ship:
    return read_ship(locate(str(document["ship"]), "ship", assets.shipped("ships")))


def save(choices: Choices, path: Path) -> Path | None:
    """Writes nothing unless the scenario can be read. A file that was there is set aside, at the path returned."""
    text = format_toml(compose(choices))
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
        read_scenario(scratch)
        return None if path.is_file() and path.read_bytes() == scratch.read_bytes() else set_aside(path)


def _free_drill(choices: Choices) -> Document:
    document: Document = {"ship": _in_full(choices.ship, "ships", Path())}
    ship = ship_of(document)
    rooms = [room for room in ship.rooms if room.kind in (_BY_NIGHT if choices.night else _BY_DAY)] or list(ship.rooms)
    decks = [list(on_deck) for _, on_deck in itertools.groupby(sorted(rooms, key=lambda r: r.deck), lambda r: r.deck)]
    counts = _shared(_USUAL_CROWD, [sum(room.shape.area for room in on_deck) for on_deck in decks])
    groups = []
    for on_deck, count in zip(decks, counts, strict=True):
        deck = ship.decks[on_deck[0].deck].name
        group = {"name": f"passengers-{deck}", "deck": deck, "count": max(count, _FEWEST_IN_A_CROWD)}
        asleep = {"pastime": "sleep", "response": "imo-night"} if choices.night else {}
        groups.append(group | asleep | {"rooms": [room.name for room in on_deck]})
    smokes = any(hazard.kind in ("fire", "smoke") for hazard in choices.hazards)
    head = {"format": FORMAT, "name": f"Free drill: {ship.name}", **document, "time_limit": _USUAL_TIME_LIMIT}
    return head | {"alarm": "on-detection" if smokes else "manual", "group": groups}


def _opened(name: str) -> Document:
    path = locate(name, "scenario", assets.shipped("scenarios"))
    scenario = read_scenario(path)  # so that a fault is laid at the door of the file that has it
    document = _plain(read_toml(path))
    document["name"] = scenario.name
    for key in ("group", "event", "hazard", "duty", "post", "casualty"):
        if isinstance(document.get(key), dict):
            document[key] = [document[key]]
    tuning = document.get("tuning")
    named = [(document, "ship", "ships"), (document, "effects", "effects")]
    named.append((tuning, "base", "behaviour") if isinstance(tuning, dict) else (document, "tuning", "behaviour"))
    named += [(table, "role", "roles") for table in (document.get("trainee", {}), *document.get("post", []))]
    for table, key, folder in named:
        if key in table:
            table[key] = _in_full(str(table[key]).strip(), folder, path.parent)
    manifests = {source.name: source.path for source in scenario.sources if source.kind == "manifest"}
    for table in document.get("group", []):
        if "manifest" in table:
            table["manifest"] = str(manifests[str(table["manifest"]).strip()].resolve())
    for table, video in zip(document.get("hazard", []), scenario.videos, strict=True):
        table["video"] = _in_full(str(video.path), "hazards", Path(), ".mkv")
    return document


def _man(document: Document, choices: Choices) -> None:
    scenario = _without_lesson(document)
    posting, ship = Posting(scenario), scenario.layout.ship
    names = [name for each in choices.crew for name in [_in_full(each.role, "roles", Path())] * each.count]
    roles = {name: role_of(name) for name in dict.fromkeys(names)}
    trainee, posts = document.get("trainee", {}), document.setdefault("post", [])
    would_take_a_bots = trainee.get("role") in roles
    if scenario.post is None and (choices.role or would_take_a_bots) and can_be_posted(scenario.role, ship):
        posts.append({"role": trainee["role"]} | posting.for_trainee(scenario.role))
        trainee["post"] = posts[-1]["name"]
    found = posting.for_bots([roles[name] for name in names])
    posts += [{"role": name} | post for name, post in zip(names, found, strict=True)]
    document.setdefault("casualty", []).extend(posting.casualties(choices.casualties))


def _without_lesson(document: Document) -> Scenario:
    """Whose objectives may ask for a post that is yet to be found."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "drill.toml")
        text = format_toml({key: value for key, value in document.items() if key not in ("lesson", "objective")})
        path.write_text(text, encoding="utf-8")
        try:
            return read_scenario(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the drill")) from error


def _plain(table: Table) -> Document:
    """With every key in its one proper spelling."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return _plain(Table(value, table.where))
        return [plain(item) for item in value] if isinstance(value, list) else value

    return {key: plain(table.raw(key)) for key in table.keys()}  # noqa: SIM118 (a Table is no mapping)


def _in_full(name: str, folder: str, beside: Path, suffix: str = ".toml") -> str:
    shipped = assets.shipped(folder, suffix)
    path = locate(name, folder.removesuffix("s"), shipped, beside)
    return path.stem if path in shipped.values() else path.resolve().as_posix()


def _crowd(document: Document) -> list[Document]:
    return [
        group
        for group in document.get("group", [])
        if not any(key in group for key in _OWN_PART)
        and fold(str(group.get("profile"))) not in _OWN_PROFILES
        and _count(group) >= _FEWEST_IN_A_CROWD
    ]


def _count(group: Document) -> int:
    return int(float(group["count"]))


def _shared(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in proportion, which add up to the total."""
    edges = np.round(np.cumsum([0, *weights]) / sum(weights) * total)
    return [int(share) for share in np.diff(edges)]


def _event(hazard: Hazard) -> Document:
    event = {"at": hazard.at, **HAZARDS[hazard.kind]}
    if hazard.kind in PLACED_HAZARDS:
        event |= {"position": "random"} | ({"rooms": [hazard.room]} if hazard.room else {})
    return event
