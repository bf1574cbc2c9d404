"""What each person is doing when the scenario begins, and where they are shown while they sit or sleep."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.people.idling import IDLER, Pastime, pass_the_time
from sim.behaviour.people.seats import MATTRESS_HEIGHT, QUEUE_SPACING, queue_in, seats_in
from sim.behaviour.setting import Setting
from sim.clock import STEP
from sim.commands import SetNight
from sim.crowd.placement import standing_point
from sim.crowd.population import RESPONSES
from sim.crowd.waypoints import NONE
from sim.demeanour import Activity, Stance
from sim.kernel import Rows
from sim.scenario.model import Group
from sim.ship.walls import Place
from sim.snapshot import People

_Indices = NDArray[np.intp]

_SEATED_IN, _QUEUES_IN = ("cabin", "lounge", "restaurant"), ("lobby", "restaurant")
_BODY = 0.38  # m that must be free round a place for someone to be moved to it
_BY_THE_BERTH = 3.0  # m within which the body of someone on a berth stays where it is
_SEATS_TRIED = 8
_RISING = 0.6  # s in which someone is shown going from their seat to their body


class Pastimes:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._rules = setting, setting.tuning["pastimes"]
        people = setting.stage.people
        self._idlers = np.zeros(len(people), IDLER)
        self._idlers["x"], self._idlers["y"], self._idlers["rose_at"] = people["x"], people["y"], -np.inf
        self._shut = np.zeros(len(setting.stage.openings), np.bool_)
        if self._rules["on"]:
            self._begin()
        self._busy = np.array([self._idlers["pastime"].any()])
        self._seated = np.flatnonzero(self._idlers["rose_at"] > 0)
        if self._busy[0]:
            pass_the_time(setting.stage, self._idlers[:0], self._rules, self._shut, 0)

    def step(self, tick: int) -> None:
        if self._busy[0]:
            around = self._setting.surroundings
            if around.course.leans and around.chairs.have_moved:
                self._idlers["x"][self._seated] = np.inf  # as if pushed off
            self._busy[0] = pass_the_time(self._setting.stage, self._idlers, self._rules, self._shut, tick)

    def changing_arrays(self) -> tuple[Rows, ...]:
        return self._idlers, self._busy

    def send_strolling(self, index: int, to: Place, tick: int) -> None:
        """The person drops what they were doing, and walks there unless they have something more pressing to do."""
        idler, wishes = self._idlers[index], self._setting.stage.wishes[:, Motive.PASTIME.value]
        idler["pastime"], idler["rose_at"] = Pastime.STAND, min(idler["rose_at"], tick * STEP)
        wish(wishes, index, Want.POINT, Activity.STROLLING, to.space, (to.x, to.y), _BODY)
        wishes["pace"][index] = 1.0

    def show(self, people: People, tick: int) -> None:
        """Moves those who sit or sleep from the floor beside their furniture onto it."""
        idlers = self._idlers
        shares = np.minimum(1 - (tick * STEP - idlers["rose_at"][self._seated]) / _RISING, 1.0)
        rows, shares = self._seated[shares > 0], shares[shares > 0]
        for axis, field in enumerate(("seat_x", "seat_y")):
            people.position[rows, axis] += shares * (idlers[field][rows] - people.position[rows, axis])
        people.position[rows, 2] += MATTRESS_HEIGHT * (people.stance[rows] == Stance.LYING) * (shares == 1)
        people.heading[rows[shares == 1]] = idlers["heading"][rows[shares == 1]]

    def _begin(self) -> None:
        stage, pastimes = self._setting.stage, self._idlers["pastime"]
        pastimes[...], told = _choose(self._setting)
        spaces = np.where(stage.people["is_avatar"], NONE, stage.people["space"])
        order = np.argsort(spaces, kind="stable")
        for present in np.split(order, np.flatnonzero(np.diff(spaces[order])) + 1):
            for pastime in (Pastime.QUEUE, Pastime.SLEEP, Pastime.SIT):
                wanting = present[pastimes[present] == pastime]
                if len(wanting) and pastime == Pastime.QUEUE:
                    self._line_up(wanting, present, len(wanting) if told[wanting].any() else self._rules["queuers"])
                elif len(wanting):
                    self._seat(wanting, present, lying=pastime == Pastime.SLEEP)
        # Someone who is told to sleep does so on the floor, if they must.
        seatless = (self._idlers["rose_at"] < 0) & ((pastimes == Pastime.SIT) | ((pastimes == Pastime.SLEEP) & ~told))
        pastimes[seatless] = Pastime.STAND
        for pastime, stance, activity in (
            (Pastime.SIT, Stance.SITTING, Activity.IDLE),
            (Pastime.SLEEP, Stance.LYING, Activity.SLEEPING),
        ):
            rows, wishes = pastimes == pastime, stage.wishes[:, Motive.PASTIME]
            wishes["want"][rows], stage.people["is_low"][rows] = Want.HOLD, stance == Stance.LYING
            wishes["stance"][rows] = stage.minds["stance"][rows] = stance
            wishes["activity"][rows] = stage.minds["activity"][rows] = activity

    def _line_up(self, wanting: _Indices, present: _Indices, most: float) -> None:
        people, idlers = self._setting.stage.people, self._idlers
        space = self._setting.scenario.layout.spaces[people["space"][wanting[0]]]
        places = queue_in(space, min(int(most), len(wanting)))
        queuers = wanting[: len(places)]
        idlers["pastime"][wanting[len(places) :]] = Pastime.STAND
        for rank, index in enumerate(queuers.tolist()):
            self._move(index, present, places[rank]["x"], places[rank]["y"], places[rank]["heading"])
        if len(places):
            for field in ("x", "y", "heading"):
                idlers[field][queuers] = places[0][field]
            idlers["rank"][queuers], idlers["queuers"][queuers] = np.arange(len(places)), len(places)
            idlers["spacing"][queuers] = QUEUE_SPACING

    def _seat(self, wanting: _Indices, present: _Indices, *, lying: bool) -> None:
        """Each takes the nearest free seat, or that nearest to their parent's."""
        scenario, people, minds = self._setting.scenario, self._setting.stage.people, self._setting.stage.minds
        room = int(people["space"][wanting[0]])
        seats = seats_in(scenario.layout.spaces[room], lying=lying)
        parties = minds["party"][wanting]
        for index in wanting[np.lexsort((parties != wanting, -parties))].tolist():
            person, party = people[index], minds["party"][index]
            anchor = people[party] if party != NONE and people["space"][party] == room else person
            distances = np.hypot(seats["x"] - anchor["x"], seats["y"] - anchor["y"])
            for choice in np.argsort(distances, kind="stable")[:_SEATS_TRIED].tolist():
                seat, area = seats[choice], scenario.groups[person["group"]].area
                if area is not None and not shapely.intersects_xy(area, seat["x"], seat["y"]):
                    continue
                floor = seat["floor_x"], seat["floor_y"]
                if seat["is_berth"]:
                    near = math.hypot(seat["x"] - person["x"], seat["y"] - person["y"]) < _BY_THE_BERTH
                    floor = (person["x"], person["y"]) if near else standing_point(scenario.layout, room, floor)
                if self._move(index, present, *floor, seat["heading"]):
                    idler = self._idlers[index]
                    idler["seat_x"], idler["seat_y"], idler["heading"] = seat["x"], seat["y"], seat["heading"]
                    idler["x"], idler["y"], idler["rose_at"] = *floor, np.inf
                    seats = np.delete(seats, choice)
                    break

    def _move(self, index: int, present: _Indices, x: float, y: float, heading: float) -> bool:
        """Starts the person there instead, unless someone else stands too near."""
        people, person = self._setting.stage.people, self._setting.stage.people[index]
        near = np.hypot(people["x"][present] - x, people["y"][present] - y) < _BODY
        if (x, y) != (person["x"], person["y"]) and (near & (present != index)).any():
            return False
        person["x"], person["y"], person["facing_x"], person["facing_y"] = x, y, math.cos(heading), math.sin(heading)
        return True


def _choose(setting: Setting) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Each person's pastime, and whether the scenario gave it."""
    scenario, people, minds = setting.scenario, setting.stage.people, setting.stage.minds
    rules, draws = setting.tuning["pastimes"], setting.draw("pastime")
    kinds = np.array([space.kind for space in scenario.layout.spaces])[people["space"]]
    alone = minds["party"] == NONE
    queueing = rules["queueing_chance"] * (np.isin(kinds, _QUEUES_IN) & alone)
    sitting = queueing + rules["sitting_chance"] * np.isin(kinds, _SEATED_IN)
    strolling = sitting + (1 - sitting) * rules["strolling_chance"] * ((kinds != "cabin") & ~minds["needs_help"])
    usual = np.select(
        [draws < queueing, draws < sitting, draws < strolling], [Pastime.QUEUE, Pastime.SIT, Pastime.STROLL]
    )
    heads = np.where(alone, np.arange(len(people)), minds["party"])
    with_head = (heads != np.arange(len(people))) & (people["space"][heads] == people["space"])
    usual[with_head] = np.where(usual[heads] == Pastime.SIT, Pastime.SIT, Pastime.ACCOMPANY)[with_head]
    usual[minds["is_crew"]] = Pastime.STAND

    pastimes, told, first = np.zeros(len(people), np.uint8), np.zeros(len(people), np.bool_), 0
    night = any(event.at == 0 and event.command == SetNight(True) for event in scenario.events)
    for group in scenario.groups:
        rows, first = slice(first, first + group.count), first + group.count
        if group.private_life.pastime:
            pastimes[rows], told[rows] = Pastime[group.private_life.pastime.upper()], True
        elif not (group.positions or group.entry_times):
            pastimes[rows] = _of_group(group, usual[rows], kinds[rows] == "cabin", night)
    return pastimes, told


def _of_group(group: Group, usual: NDArray[np.intp], in_cabin: NDArray[np.bool_], night: bool) -> NDArray[np.intp]:
    if group.area is not None:  # which a stroll or a queue would lead out of
        usual = np.where(np.isin(usual, (Pastime.STROLL, Pastime.QUEUE)), Pastime.STAND, usual)
    return np.where(in_cabin & (night or group.response == RESPONSES["imo-night"]), Pastime.SLEEP, usual)
