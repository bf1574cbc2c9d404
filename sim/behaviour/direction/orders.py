"""The eight orders: what each makes those who obey it do, and when they are free again.

An order has a radius, a direction, chances of being noticed near and far, a compliance and a duration, as in the
AUGGMED platform (its section 2.2.2). A new order to move or to stay replaces the last.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.behaviour.direction.advice import Indices, advise, facts_of, rouse
from sim.behaviour.direction.earshot import LISTENER, VOICE, listen
from sim.behaviour.direction.pointing import Bearings
from sim.behaviour.direction.telling import tell_all
from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.setting import Setting
from sim.clock import STEP, tick_at
from sim.commands import GiveOrder
from sim.crowd.person import WAITING, WALKING
from sim.crowd.waypoints import ANY_GOAL, NONE
from sim.demeanour import Activity
from sim.kernel import Row, Rows, record
from sim.scenario.roles import Advice
from sim.snapshot import Order

# Times are in seconds. `way` is the opening that the person is being sent through, and `passed` the last such.
_OBEDIENCE = record(until="f8", down_until="f8", way="i4", passed="i4", passed_at="f8")
# `due` is the time until which `step` has someone to set free.
_TALLY = record(given="i8", due="f8")

_AT_THE_POINT = 0.3  # m
_AT_THE_WALL = 1.5  # m from the end of the floor, for those sent where there is no way out
_STEP_ASIDE = 0.1  # m
_ROOM_TO_FOLLOW = 0.35  # m more for each root of a follower's number, as a ring holds more the wider it is


class Response(NamedTuple):
    noticed: Indices
    obeyed: Indices


class _Given(NamedTuple):
    command: GiveOrder
    speaker: int  # a row of the crowd, or NONE
    time: float
    who: Indices  # obeys it
    until: NDArray[np.float64]  # for each of them


class Orders:
    def __init__(self, setting: Setting, bearings: Bearings) -> None:
        self._setting, self._bearings, self._figures = setting, bearings, setting.tuning["orders"]
        self._people, self._minds = setting.stage.people, setting.stage.minds
        self._wishes = setting.stage.wishes[:, Motive.ORDER.value]
        self._obedience, self._tally = np.zeros(len(self._people), _OBEDIENCE), np.zeros(1, _TALLY)
        self._obedience["way"] = self._obedience["passed"] = NONE
        self._tally["due"] = -np.inf
        self._listeners = np.zeros(len(self._people), LISTENER)
        self._effects: dict[str, Callable[[_Given], None]] = {
            "stop": self._stop,
            "go-on": self._go_on,
            "evacuate": self._evacuate,
            "get-down": self._get_down,
            "get-up": self._get_up,
            "make-way": self._make_way,
            "follow-me": self._follow,
            "go-that-way": self._go_that_way,
        }

    def compile(self) -> None:
        self._listen(np.zeros(1, VOICE)[0], np.ones(len(self._people), np.bool_))
        advise(self._setting, np.zeros(0, np.intp), Advice())

    def changing_arrays(self) -> tuple[Rows, ...]:
        return self._obedience, self._tally

    def give(self, command: GiveOrder, speaker: int, tick: int, skip: NDArray[np.bool_] | None = None) -> Response:
        """Those in `skip` are not addressed, and then an order that nobody notices is not worth an event.

        Crew on duty take orders from a trainee alone. Whoever is in distress notices, but cannot obey.
        """
        figures, wants = self.figures_of(command.order), self._setting.stage.wishes["want"]
        deaf = (wants[:, Motive.DUTY.value] != Want.NOTHING.value) & (command.avatar is None)
        if skip is not None:
            deaf |= skip
        if speaker != NONE:
            deaf[speaker] = True
        self._tally["given"] += 1
        listeners = self._listen(self._voice(command, figures), deaf) if figures["on"] else self._listeners[:0]
        noticed = listeners["person"].astype(np.intp)
        if skip is not None and not len(noticed):
            return Response(noticed, noticed)
        obeys = listeners["willing"] & (wants[noticed, Motive.DISTRESS.value] == Want.NOTHING.value)
        obeyed, time = noticed[obeys], tick * STEP
        if len(obeyed):
            least, most = figures["duration"] if command.duration is None else command.duration
            until = time + least + (most - least) * listeners["patience"][obeys]
            self._effects[command.order](_Given(command, speaker, time, obeyed, until))
            self._tally["due"] = max(self._tally["due"][0], until.max())
        self._setting.events.append(
            Order(time, command.order, command.place, command.avatar, len(noticed), len(obeyed))
        )
        return Response(noticed, obeyed)

    def keep_down(self, who: Indices, until: NDArray[np.float64]) -> None:
        """They get down and stay there of their own accord, until those times or the next order."""
        if len(who):
            obedience = self._obedience
            obedience["until"][who], obedience["down_until"][who], obedience["way"][who] = until, until, NONE
            self._minds["ordered_down"][who] = True
            wish(self._wishes, who, Want.HOLD, Activity.FROZEN)
            self._tally["due"] = max(self._tally["due"][0], until.max())

    def figures_of(self, order: str) -> Row:
        return self._setting.tuning[f"order_{order.replace('-', '_')}"]

    def step(self, tick: int) -> None:
        time, obedience, minds = tick * STEP, self._obedience, self._minds
        if time > self._tally["due"][0] + 1:
            return
        minds["ordered_down"] = time < obedience["down_until"]
        bound = np.flatnonzero(self._wishes["want"])
        if not len(bound):
            return
        wishes, people, ways = self._wishes[bound], self._people, obedience["way"][bound]
        through = (ways != NONE) & (people["space"][bound] == wishes["target"])
        for opening in sorted(set(ways[through].tolist())):
            self._send_on(bound[through & (ways == opening)], opening, tick)
        leaders = np.where(wishes["want"] == Want.PERSON.value, wishes["target"], bound)
        ended = people["state"][leaders] > WALKING
        led_out = ended & (people["goal"][leaders] != NONE)
        minds["assigned"][bound[led_out]] = people["goal"][leaders[led_out]]
        at_it = (minds["motive"][bound] == Motive.ORDER.value) & (minds["target"][bound] == wishes["target"])
        failed = at_it & minds["cut_off"][bound]
        self._wishes["want"][bound[through | ended | failed | (time >= obedience["until"][bound])]] = Want.NOTHING.value

    def _voice(self, command: GiveOrder, figures: Row) -> Row:
        voice = np.zeros(1, VOICE)[0]
        voice["space"], voice["x"], voice["y"], voice["z"] = command.place
        voice["heading"], voice["number"] = command.heading, self._tally["given"][0]
        voice["field_deg"] = figures["field_deg"]
        for key in ("radius", "near_chance", "far_chance"):
            voice[key] = figures[key] if getattr(command, key) is None else getattr(command, key)
        voice["compliance"] = figures["compliance_chance"] if command.compliance is None else command.compliance
        return voice

    def _listen(self, voice: Row, deaf: NDArray[np.bool_]) -> Rows:
        count = listen(self._setting.stage, voice, self._setting.tuning["hearing"], deaf, self._listeners)
        return self._listeners[:count]

    def _bind(self, given: _Given, way: int = NONE) -> None:
        self._obedience["until"][given.who], self._obedience["way"][given.who] = given.until, way

    def _stop(self, given: _Given) -> None:
        self._bind(given)
        wish(self._wishes, given.who, Want.HOLD, Activity.OBEYING)

    def _go_on(self, given: _Given) -> None:
        """It ends the last order, and whoever has turned back for something heads out without it."""
        self._bind(given)
        self._wishes["want"][given.who] = Want.NOTHING.value
        fetching = given.who[self._minds["motive"][given.who] == Motive.ERRAND.value]
        wish(self._wishes, fetching, Want.GOAL, Activity.ESCAPING, ANY_GOAL)

    def _evacuate(self, given: _Given) -> None:
        """Those who are following someone, or have been sent some way, are doing so already."""
        self._rouse(given)
        cowering = given.who[self._wishes["activity"][given.who] == Activity.FROZEN.value]
        self._obedience["down_until"][cowering] = 0.0
        led = (self._wishes["want"][given.who] >= Want.PERSON.value) | (self._obedience["way"][given.who] != NONE)
        self._go_on(_of(given, ~led | (self._wishes["want"][given.who] == Want.NOTHING.value)))

    def _get_down(self, given: _Given) -> None:
        self._obedience["down_until"][given.who], self._minds["ordered_down"][given.who] = given.until, True

    def _get_up(self, given: _Given) -> None:
        """From the floor, and from seats and berths."""
        self._obedience["down_until"][given.who], self._minds["ordered_down"][given.who] = 0.0, False
        resting = self._people["state"][given.who] == WAITING
        self._stop(_of(given, resting & (self._wishes["want"][given.who] == Want.NOTHING.value)))

    def _make_way(self, given: _Given) -> None:
        """Each steps out of the lane ahead of the speaker, to their own side of it, and waits there."""
        self._stop(given)
        place, half = given.command.place, self._figures["lane"] / 2
        left_x, left_y = -math.sin(given.command.heading), math.cos(given.command.heading)
        offsets = (self._people["x"][given.who] - place.x) * left_x + (self._people["y"][given.who] - place.y) * left_y
        in_lane = np.abs(offsets) < half
        for index, offset in zip(given.who[in_lane].tolist(), offsets[in_lane].tolist(), strict=True):
            (space, x, y), side = self._people[["space", "x", "y"]][index].tolist(), math.copysign(1, offset)
            point = self._bearings.advance(space, x, y, side * left_x, side * left_y, half - abs(offset) + _STEP_ASIDE)
            wish(self._wishes, index, Want.POINT, Activity.OBEYING, space, point, _STEP_ASIDE)

    def _follow(self, given: _Given) -> None:
        """A voice with no body gathers people where it is."""
        self._rouse(given)
        self._bind(given)
        place = given.command.place
        distances = np.hypot(self._people["x"][given.who] - place.x, self._people["y"][given.who] - place.y)
        reach = self._figures["following_distance"] + _ROOM_TO_FOLLOW * np.sqrt(distances.argsort().argsort())
        want, target = (Want.POINT, place.space) if given.speaker == NONE else (Want.PERSON, given.speaker)
        wish(self._wishes, given.who, want, Activity.FOLLOWING, target, (place.x, place.y), reach)

    def _go_that_way(self, given: _Given) -> None:
        """Nobody who has just gone that way comes back to do it again."""
        self._rouse(given)
        command, obedience = given.command, self._obedience
        way = self._bearings.way_meant(command.place, command.heading if command.pointing is None else command.pointing)
        if way.opening != NONE:
            lately = given.time < obedience["passed_at"][given.who] + self._figures["no_return"]
            given = _of(given, ~(lately & (obedience["passed"][given.who] == way.opening)))
        self._bind(given, way.opening)
        if way.goal != NONE:
            advise(self._setting, given.who, Advice(use=(way.goal,)))
            wish(self._wishes, given.who, Want.GOAL, Activity.OBEYING, way.goal)
        else:
            reach = _AT_THE_WALL if way.opening == NONE else _AT_THE_POINT
            wish(self._wishes, given.who, Want.POINT, Activity.OBEYING, way.space, (way.x, way.y), reach)

    def _send_on(self, who: Indices, opening: int, tick: int) -> None:
        """They find their own way from beyond the opening, and come back through it only to save a long detour."""
        self._obedience["passed"][who], self._obedience["passed_at"][who] = opening, tick * STEP
        facts = facts_of(self._setting, Advice(avoid_openings=(opening,)), tick + tick_at(self._figures["no_return"]))
        facts["cost"] = self._figures["no_return_detour"]
        tell_all(self._setting.stage, who, facts)

    def _rouse(self, given: _Given) -> None:
        delays = np.minimum(self._people["response"][given.who], self._minds["reaction"][given.who])
        rouse(self._setting, given.who, given.time + delays)


def _of(given: _Given, chosen: NDArray[np.bool_]) -> _Given:
    return given._replace(who=given.who[chosen], until=given.until[chosen])
