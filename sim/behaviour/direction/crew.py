"""Crew bots. Once they have responded they do their group's duties in turn, and then leave like anyone else.

A new kind of duty is a task in `sim.scenario.roles`, its keys in `sim.scenario.direction`, and its `Work` here.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.behaviour.direction.hand import HAND, Hand, Work
from sim.behaviour.direction.orders import Orders
from sim.behaviour.direction.pointing import Bearings
from sim.behaviour.direction.posts import Calling, Guiding
from sim.behaviour.direction.sweeping import Sweeping
from sim.behaviour.perception import LOOK_TICKS
from sim.behaviour.setting import Setting
from sim.clock import STEP
from sim.crowd.person import NO_GOAL, WALKING
from sim.crowd.waypoints import NONE
from sim.kernel import Rows
from sim.scenario.roles import Call, Guide, Sweep, Task

_WORK: dict[type[Task], Callable[[Any, Setting, Bearings], Work]] = {Sweep: Sweeping, Guide: Guiding, Call: Calling}
_TURNS = 2  # steps from one of a member's turns to the next
DUTY_LIMITS = ("extinction", "temperature", "radiant_kw", "water_depth")  # of what is felt, as the tuning names them


class Crew:
    def __init__(self, setting: Setting, orders: Orders, bearings: Bearings) -> None:
        self._setting, self._figures = setting, setting.tuning["duties"]
        people, duties = setting.stage.people, setting.scenario.duties if self._figures["on"] else ()
        self.works = tuple(_WORK[type(duty.task)](duty.task, setting, bearings) for duty in duties)
        self._lists: dict[int, list[Work]] = {}
        for duty, work in zip(duties, self.works, strict=True):
            self._lists.setdefault(duty.group, []).append(work)
        members = np.flatnonzero(np.isin(people["group"], list(self._lists)) & ~people["is_avatar"])
        self._notes = np.zeros(len(members), HAND)
        self._hands = [
            Hand(setting, orders, index, notes) for index, notes in zip(members.tolist(), self._notes, strict=True)
        ]
        people["bound_for"][members] = NO_GOAL  # or one who starts at a muster station would be counted in at once
        for hand in self._hands:
            self._turn_to(hand, 0)

    def changing_arrays(self) -> tuple[Rows, ...]:
        return self._notes, *(array for work in self.works for array in work.changing_arrays())

    def step(self, tick: int) -> None:
        for hand in self._hands[tick // LOOK_TICKS % _TURNS :: _TURNS]:
            if hand.notes["duty"] != NONE and hand.person["state"] >= WALKING:
                self._take_turn(hand, tick)

    def start_again(self, index: int) -> None:
        """The member in this row, if they have duties, goes back to the first."""
        for hand in self._hands:
            if hand.index == index:
                hand.person["bound_for"] = NO_GOAL
                self._turn_to(hand, 0)

    def _take_turn(self, hand: Hand, tick: int) -> None:
        works, notes = self._lists[int(hand.person["group"])], hand.notes
        work, felt = works[notes["duty"]], self._setting.stage.felt[hand.index]
        if math.isnan(notes["begun_at"]):
            notes["begun_at"] = tick * STEP
        if hand.person["state"] > WALKING or any(felt[name] > self._figures[name] for name in DUTY_LIMITS):
            work.drop(hand)
            self._turn_to(hand, len(works))
        elif tick * STEP > notes["begun_at"] + self._figures["longest"] or not work.carry_on(hand, tick):
            work.drop(hand)
            self._turn_to(hand, int(notes["duty"]) + 1)

    def _turn_to(self, hand: Hand, duty: int) -> None:
        notes = hand.notes
        notes["item"], notes["begun_at"], notes["marked_at"] = NONE, math.nan, math.nan
        if duty < len(self._lists[int(hand.person["group"])]):
            notes["duty"] = duty
            hand.stand_by()
        else:
            notes["duty"] = NONE
            hand.stand_down()
