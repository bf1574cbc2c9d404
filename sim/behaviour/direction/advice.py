"""Advice as facts that a mind can hold, and the announcements that spread it."""

import numpy as np
from numpy.typing import NDArray

from sim.behaviour.direction.telling import tell_all
from sim.behaviour.knowledge import FACT, FOR_EVER, Kind
from sim.behaviour.mind import Cue
from sim.behaviour.search import SHUNNED_COST
from sim.behaviour.setting import Setting
from sim.chance import stream
from sim.clock import STEP, tick_at
from sim.commands import Announce
from sim.crowd.person import WAITING, WALKING
from sim.kernel import Rows
from sim.scenario.roles import Advice

Indices = NDArray[np.intp]


def facts_of(setting: Setting, advice: Advice, until: int = FOR_EVER) -> Rows:
    """Openings and dangers are forgotten at the tick `until`."""
    parts = (
        (Kind.GOAL, advice.use, 0.0),
        (Kind.GOAL, advice.avoid, SHUNNED_COST),
        (Kind.SHUNNED, advice.avoid_openings, SHUNNED_COST),
        (Kind.WRECKAGE, advice.dangers, setting.tuning["directors"]["danger"]),
    )
    rows = [(kind, subject, cost) for kind, subjects, cost in parts for subject in subjects]
    facts = np.zeros(len(rows), FACT)
    for fact, (kind, subject, cost) in zip(facts, rows, strict=True):
        fact["kind"], fact["subject"], fact["cost"], fact["until"] = kind, subject, cost, until
        if kind == Kind.WRECKAGE:
            floor = setting.scenario.layout.spaces[subject].floor
            fact["west"], fact["south"], fact["east"], fact["north"] = floor.bounds
            fact["space"], fact["x"], fact["y"] = subject, floor.centroid.x, floor.centroid.y
    return facts


def advise(setting: Setting, hearers: Indices, advice: Advice, until: int = FOR_EVER) -> None:
    """Each hearer takes the nearest of the goals to use, unless they have been given one of them already."""
    stage, ways = setting.stage, setting.ways
    tell_all(stage, hearers, facts_of(setting, advice, until))
    if not advice.use:
        return
    hearers = hearers[~np.isin(stage.minds["assigned"][hearers], advice.use)]
    use, charts = np.array(advice.use), len(ways.charts) - 1
    for space in np.unique(stage.people["space"][hearers]).tolist():
        region, inside = ways.roadmap.regions[space], hearers[stage.people["space"][hearers] == space]
        if region["last"] > region["first"]:
            costs = ways.charts["cost"][1 + use % charts, region["first"] : region["last"]]
            nodes = ways.roadmap.nodes[region["first"] : region["last"]]
            x, y = stage.people["x"][inside, None], stage.people["y"][inside, None]
            nearest = np.hypot(nodes["x"] - x, nodes["y"] - y).argmin(axis=1)
            stage.minds["assigned"][inside] = use[costs[:, nearest].argmin(axis=0)]


def rouse(setting: Setting, hearers: Indices, start_at: NDArray[np.float64], cue: Cue = Cue.ORDER) -> None:
    """Has each set off at that time, unless they will sooner."""
    minds = setting.stage.minds
    sooner = (start_at < minds["start_at"][hearers]) & (setting.stage.people["state"][hearers] == WAITING)
    minds["cue"][hearers[sooner]], minds["start_at"][hearers[sooner]] = cue, start_at[sooner]


def announce(setting: Setting, command: Announce, tick: int) -> None:
    people, minds, tuning = setting.stage.people, setting.stage.minds, setting.tuning["announcements"]
    if not (tuning["on"] and setting.tuning["hearing"]["on"]):
        return
    hears = (people["state"] >= WAITING) & (people["state"] <= WALKING) & ~people["is_avatar"]
    if command.decks:
        hears &= np.isin([space.deck for space in setting.scenario.layout.spaces], command.decks)[people["space"]]
    if command.evacuate:
        rouse(setting, np.flatnonzero(hears), tick * STEP + people["response"][hears])
    draws = stream(setting.scenario.seed, "announcement", tick, command.text).random(len(people))
    heeds = np.flatnonzero(hears & (draws < tuning["heeding_chance"] * minds["cooperation"]))
    advice = Advice(command.use, command.avoid, command.avoid_openings)
    advise(setting, heeds, advice, tick + tick_at(tuning["memory"]))
