"""The duty of searching rooms: enter each, order out whoever is in it, and go on to the nearest that is left."""

import math
from enum import IntEnum

import numpy as np

from sim.behaviour.direction.hand import Hand
from sim.behaviour.direction.pointing import Bearings
from sim.behaviour.knowledge import Kind
from sim.behaviour.setting import Setting
from sim.clock import STEP
from sim.commands import GiveOrder
from sim.crowd.person import WAITING
from sim.crowd.waypoints import NONE
from sim.demeanour import Activity
from sim.kernel import Rows, record
from sim.scenario.roles import Sweep

_ROOM = record(space="i4", x="f8", y="f8", z="f8", state="u1")  # with the point from which it is searched
_STEP_IN = 1.0  # m
_AT_THE_POINT, _SPEAKING_DISTANCE = 0.3, 2.0  # m
CLIMB = 10  # m on the flat that a metre of height seems


class Searched(IntEnum):
    NOT_YET = 0
    CLAIMED = 1
    DONE = 2
    GIVEN_UP = 3  # locked, burning or out of reach


class Sweeping:
    def __init__(self, task: Sweep, setting: Setting, bearings: Bearings) -> None:
        self._stage, self._figures = setting.stage, setting.tuning["sweeps"]
        self.rooms = np.zeros(len(task.rooms), _ROOM)
        for room, space in zip(self.rooms, task.rooms, strict=True):
            room["space"], room["z"] = space, setting.scenario.layout.spaces[space].elevation
            if len(doorways := bearings.doorways(space)):
                room["x"], room["y"] = bearings.inside(space, doorways["opening"][0], _STEP_IN)
            else:
                room["state"] = Searched.GIVEN_UP.value

    def changing_arrays(self) -> tuple[Rows, ...]:
        return (self.rooms,)

    def carry_on(self, hand: Hand, tick: int) -> bool:
        if hand.notes["item"] != NONE:
            room = self.rooms[hand.notes["item"]]
            if (state := self._search(hand, int(room["space"]), tick)) == Searched.CLAIMED:
                return True
            room["state"] = state.value
        return bool(self._figures["on"]) and self._claim_nearest(hand, tick)

    def drop(self, hand: Hand) -> None:
        if (item := hand.notes["item"]) != NONE and self.rooms["state"][item] == Searched.CLAIMED.value:
            self.rooms["state"][item] = Searched.NOT_YET.value

    def _claim_nearest(self, hand: Hand, tick: int) -> bool:
        rooms, place = self.rooms, hand.place
        distances = np.hypot(rooms["x"] - place.x, rooms["y"] - place.y) + CLIMB * np.abs(rooms["z"] - place.z)
        left = np.flatnonzero(rooms["state"] == Searched.NOT_YET.value)
        if not len(left):
            return False
        hand.notes["item"], hand.notes["marked_at"] = left[distances[left].argmin()], math.nan
        room = rooms[hand.notes["item"]]
        room["state"] = Searched.CLAIMED.value
        hand.go(room["space"], (room["x"], room["y"]), _AT_THE_POINT, Activity.SEARCHING, tick)
        return True

    def _search(self, hand: Hand, space: int, tick: int) -> Searched:
        """`marked_at` is when the member came in. They walk up to anyone who stays put, and say it again."""
        time, people, worries = tick * STEP, self._stage.people, hand.worries
        if len(worries) and ((worries["kind"] == Kind.FLAMES.value) & (worries["space"] == space)).any():
            return Searched.GIVEN_UP
        if math.isnan(hand.notes["marked_at"]):
            if hand.person["space"] != space:
                return Searched.GIVEN_UP if hand.cannot_get_there(tick) else Searched.CLAIMED
            hand.notes["marked_at"] = time
        spent = time - hand.notes["marked_at"]
        inside = np.flatnonzero((people["space"] == space) & (people["state"] == WAITING))
        minds = self._stage.minds
        staying = inside[minds["start_at"][inside] > time + minds["reaction"][inside]]
        if not len(staying) or spent >= self._figures["longest_search"]:
            return Searched.DONE if spent >= self._figures["search_time"] else Searched.CLAIMED
        place = hand.place
        nearest = people[staying[np.hypot(people["x"][staying] - place.x, people["y"][staying] - place.y).argmin()]]
        hand.order(GiveOrder("evacuate", place, math.atan2(nearest["y"] - place.y, nearest["x"] - place.x)), tick)
        hand.go(space, (nearest["x"], nearest["y"]), _SPEAKING_DISTANCE, Activity.SEARCHING, tick)
        return Searched.CLAIMED
