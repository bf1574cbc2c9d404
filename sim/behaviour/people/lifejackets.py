"""Who goes back to which cabin for a lifejacket, against the stream of those who are leaving."""

from functools import cache, partial

import numpy as np

from sim.behaviour.mind import Motive, Want
from sim.behaviour.people.errands import ERRAND, run_errands
from sim.behaviour.setting import Setting
from sim.crowd.placement import standing_point
from sim.crowd.population import PERSON_TYPES, RESPONSES
from sim.crowd.waypoints import NONE
from sim.demeanour import Activity
from sim.kernel import Rows
from sim.ship.layout import Layout
from sim.ship.model import Point

_AT_THE_LOCKER = 0.6  # m
_DECK_DETOUR = 8.0  # m of walking that a metre of height is reckoned as
_MINOR = np.array([kind.is_minor for kind in PERSON_TYPES])


class Lifejackets:
    def __init__(self, setting: Setting) -> None:
        self._stage = setting.stage
        self._errands = _plan_errands(setting) if setting.tuning["lifejackets"]["on"] else np.zeros(0, ERRAND)
        if len(self._errands):
            run_errands(self._stage, self._errands[:0])

    def step(self, tick: int) -> None:
        if len(self._errands):
            run_errands(self._stage, self._errands)

    def changing_arrays(self) -> tuple[Rows, ...]:
        return (self._errands,)


def _plan_errands(setting: Setting) -> Rows:
    """Gives each errand's wish at once, as it moves nobody before they set off."""
    people, minds, layout = setting.stage.people, setting.stage.minds, setting.scenario.layout
    rules = setting.tuning["lifejackets"]
    free = ~(minds["is_crew"] | minds["needs_help"] | _MINOR[people["person_type"]]) & (minds["party"] == NONE)
    draws, picks = setting.draw("fetches lifejacket"), setting.draw("cabin")
    donning, locker = setting.draw("donning", rules["donning"]), cache(partial(_locker, layout))
    middles = np.array([(*space.edges[:, 0].mean(axis=0), space.elevation) for space in layout.spaces])
    all_cabins = np.flatnonzero([room.kind == "cabin" for room in layout.ship.rooms])
    errands, first = [], 0
    for group in setting.scenario.groups:
        life, rows, first = group.private_life, np.arange(first, first + group.count), first + group.count
        cabins = np.array(life.cabins) if life.cabins else all_cabins
        at_hand = np.isin(people["space"][rows], cabins)
        if group.members:
            at_hand |= people["space"][rows] == [member.cabin for member in group.members]
        errands += [(index, False, True, 0.0, 0.0) for index in rows[at_hand].tolist()]
        if life.fetching is not None:
            fetching = draws[rows] < life.fetching
        elif group.positions or group.entry_times or group.response not in RESPONSES.values():
            continue  # whoever wrote these down means them to hold
        else:
            fetching = (draws[rows] < rules["fetching_chance"]) & (people["response"][rows] <= rules["latest"])
        for index in rows[fetching & free[rows] & ~at_hand].tolist():
            person, wish = people[index], setting.stage.wishes[index, Motive.ERRAND]
            dx, dy, dz = np.abs(middles[cabins] - (person["x"], person["y"], person["z"])).T
            walks = (dx + dy + _DECK_DETOUR * dz) / person["flat_speed"]
            theirs = cabins if life.fetching or life.cabins else cabins[walks <= rules["longest_walk"]]
            if group.members and (own := group.members[index - rows[0]].cabin) is not None:
                theirs = np.array([own])
            if len(theirs):
                cabin = int(theirs[int(picks[index] * len(theirs))])
                wish["want"], wish["activity"], wish["target"] = Want.POINT, Activity.FETCHING, cabin
                (wish["x"], wish["y"]), wish["reach"] = locker(cabin), _AT_THE_LOCKER
                errands.append((index, False, False, rules["longest_errand"], donning[index]))
    return np.array(errands, ERRAND)


def _locker(layout: Layout, room: int) -> Point:
    """Where one stands to put a lifejacket on."""
    middle = layout.spaces[room].clear_floor.point_on_surface()
    return standing_point(layout, room, (middle.x, middle.y))
