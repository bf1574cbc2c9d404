"""Reads a scenario file, and the ship that it names."""

import dataclasses
import math
from pathlib import Path
from typing import Literal

import assets
from files.cache import Contents, cached
from files.errors import InputError
from files.locate import locate, locate_for
from files.sources import leaving_trail
from files.text import read_text
from files.toml import Table, read_toml
from sim.behaviour.tuning import read_tuning
from sim.chance import stream
from sim.effects import LIGHTINGS, read_effects
from sim.scenario.cameras import MOST_CAMERAS, read_cameras
from sim.scenario.direction import MOST_DIRECTORS, WalkAgainstFlow, read_director, read_duty
from sim.scenario.events import read_event
from sim.scenario.groups import read_groups
from sim.scenario.lesson import read_lesson
from sim.scenario.manning import TRAINEE_KEYS, man
from sim.scenario.model import NamedView, Scenario, TraineeStart, VideoUse
from sim.scenario.places import Places
from sim.scenario.security import read_security
from sim.ship.file import read_ship
from sim.ship.joinery import lay_out
from sim.ship.layout import Layout

FORMAT = 1
LARGEST_SEED = 2**53
_LONGEST_RUN = 86_400


def load_scenario(name: str, seed: int | None = None) -> Scenario:
    """The scenario at a path or with a shipped name, with another seed if one is given."""
    check_seed(seed)
    return read_scenario(locate(name, "scenario", assets.shipped("scenarios")), seed)


def check_seed(seed: int | None) -> None:
    if seed is not None and not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"the seed must be from 0 to {LARGEST_SEED:,}, not {seed}.")


def is_scenario(file: Table) -> bool:
    """Whether the file is meant as a scenario and not as a ship."""
    return "ship" in file or not ("deck" in file or "room" in file)


def read_scenario(path: Path, seed: int | None = None) -> Scenario:
    with leaving_trail() as trail:
        trail.located["scenario", path.name] = path
        scenario = _read_scenario(path, seed)
        if (ship := Path(scenario.layout.ship.source)) not in trail.texts:  # its layout came from the cache
            read_text(ship)
    return dataclasses.replace(scenario, sources=trail.sources())


def _read_scenario(path: Path, seed: int | None) -> Scenario:
    file = read_toml(path)
    if not file.keys():
        file.fail('is empty. A scenario begins with a line such as ship = "ferry", and a ship with [[deck]].')
    file.check_format(FORMAT)
    if not is_scenario(file):
        file.fail(f'is a ship, not a scenario. Write a scenario with ship = "{path.name}".')
    file.allow(
        "format", "name", "ship", "seed", "time_limit", "alarm", "behaviour", "door_flow_cap", "lesson", "objective",
        "effects", "tuning", "group", "event", "hazard", "trainee", "view", "director", "duty",
        "post", "casualty", "without_stairs", "camera", "security",
    )  # fmt: skip
    ship = _beside(path, file, "ship", "ships", ".toml")
    places = Places(cached(Contents(ship), _read_layout, ship))
    if lost := file.indices("without_stairs", places.stairs):
        places = Places(cached((Contents(ship), lost), _without_stairs, places.layout, lost))
    groups = read_groups(file.tables("group"), places, path.parent)
    own_seed = file.integer("seed", 1, high=LARGEST_SEED)
    seed = own_seed if seed is None else seed
    effects = read_effects(_beside(path, file, "effects", "effects", ".toml") if "effects" in file else None)
    events = [
        timed
        for number, table in enumerate(file.tables("event"))
        for timed in read_event(table, places, effects, stream(seed, "event", number))
    ]
    views = tuple(_view(table) for table in file.tables("view"))
    scenario = Scenario(
        name=file.text("name", path.stem),
        source=str(path),
        layout=places.layout,
        seed=seed,
        time_limit=file.number("time_limit", 3600, low=0.05, high=_LONGEST_RUN),
        alarm=_alarm(file),
        behaviour="plain" if file.choice("behaviour", ("plain", "full"), "full") == "plain" else "full",
        door_flow_cap=file.number("door_flow_cap", 1.33, low=0, high=100),
        effects=effects,
        tuning=read_tuning(_tuning_changes(path, file)),
        groups=tuple(groups),
        events=tuple(sorted(events, key=lambda event: event.at)),
        videos=tuple(_video(table, path, places) for table in file.tables("hazard", most=16)),
        trainee=_trainee(file.table("trainee"), places) if "trainee" in file else None,
        views=(*views, *read_cameras(file.tables("camera", most=MOST_CAMERAS), places, views)),
        directors=tuple(read_director(table, places) for table in file.tables("director", most=MOST_DIRECTORS)),
        duties=tuple(read_duty(table, places, groups) for table in file.tables("duty", most=1000)),
        security=read_security(file, effects),
    )
    if scenario.behaviour != "plain" and any(isinstance(duty.task, WalkAgainstFlow) for duty in scenario.duties):
        file.fail('the duty "counterflow" needs behaviour = "plain". Add that line, or make the duty a "sweep".')
    scenario = man(scenario, file, places)
    return dataclasses.replace(scenario, lesson=read_lesson(file, scenario, places))


def _read_layout(ship: Path) -> Layout:
    return lay_out(read_ship(ship))


def _without_stairs(layout: Layout, lost: tuple[int, ...]) -> Layout:
    stairs = tuple(stair for index, stair in enumerate(layout.ship.stairs) if index not in lost)
    return lay_out(dataclasses.replace(layout.ship, stairs=stairs))


def _beside(path: Path, table: Table, key: str, folder: str, suffix: str) -> Path:
    return locate_for(table, table.text(key), key, assets.shipped(folder, suffix), path.parent)


def _tuning_changes(path: Path, file: Table) -> list[Table]:
    """`tuning` names a file, or is a table of changes that may name one as its `base`."""
    if "tuning" not in file:
        return []
    if isinstance(file.raw("tuning"), str):
        return [read_toml(_beside(path, file, "tuning", "behaviour", ".toml"))]
    table = file.table("tuning")
    return [read_toml(_beside(path, table, "base", "behaviour", ".toml")), table] if "base" in table else [table]


def _alarm(file: Table) -> float | Literal["on-detection", "manual"]:
    if not file.is_word("alarm"):
        return file.number("alarm", 0, low=0)
    return "manual" if file.choice("alarm", ("on-detection", "manual")) == "manual" else "on-detection"


def _video(table: Table, path: Path, places: Places) -> VideoUse:
    table.allow("video", "start", "deck", "origin")
    origin = table.numbers("origin") if "origin" in table else None
    if origin is not None and len(origin) not in (2, 3):
        table.fail('"origin" must be [x, y] or [x, y, z].')
    video, start = _beside(path, table, "video", "hazards", ".mkv"), table.number("start", 0, low=-_LONGEST_RUN)
    return VideoUse(video, start, places.deck(table) if "deck" in table else None, origin)


def _trainee(table: Table, places: Places) -> TraineeStart | None:
    table.allow("deck", "position", "heading_deg", *TRAINEE_KEYS)
    if set(table.keys()) <= set(TRAINEE_KEYS):
        return None
    return TraineeStart(*places.position(table), math.radians(table.number("heading_deg", 0, low=-360, high=360)))


def _view(table: Table) -> NamedView:
    table.allow("name", "time", "eye", "look", "lighting")
    (x, y, z), (to_x, to_y, to_z) = table.numbers("eye", 3), table.numbers("look", 3)
    if (x, y, z) == (to_x, to_y, to_z):
        table.fail('"look" is the same point as "eye". Give the point that the eye looks at.')
    lighting = table.choice("lighting", LIGHTINGS) if "lighting" in table else None
    return NamedView(table.text("name"), table.number("time", 0, low=0), (x, y, z), (to_x, to_y, to_z), lighting)
