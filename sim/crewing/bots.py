"""What bots do at their posts, with the same tasks and the same reach as a trainee.

A guide does the duty of that name (`sim.behaviour.direction`). The others are walked from here.
"""

import math

import numpy as np

from sim.behaviour.direction.crew import DUTY_LIMITS
from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.setting import Setting
from sim.crewing.accounts import Accounts
from sim.crewing.casualties import Casualties
from sim.crewing.member import Doing, Member
from sim.crewing.searching import Searching
from sim.crewing.site import PERSON_REACH, Site
from sim.crowd.person import NO_GOAL, WALKING
from sim.crowd.placement import standing_point
from sim.demeanour import Activity
from sim.snapshot import Fire

_FROM_THE_FIRE = 3.0  # m
_AT_THE_POST = 1.0  # m


class Bots:
    def __init__(self, site: Site, setting: Setting, accounts: Accounts, casualties: Casualties, doing: Doing) -> None:
        self._site, self._accounts, self._casualties = site, accounts, casualties
        self._attempt, self._can = doing
        self._stage, self._figures = setting.stage, setting.tuning["duties"]
        self._wishes = setting.stage.wishes[:, Motive.DUTY.value]
        self._turns = {
            "search": Searching(site, setting.stage, doing).take_turn,
            "muster": self._muster,
            "fight-fire": self._fight_fire,
            "first-aid": self._give_first_aid,
        }

    def take_post(self, bot: Member) -> None:
        if bot.role.work in self._turns:
            self._stage.people["bound_for"][bot.index] = NO_GOAL
            wish(self._wishes, bot.index, Want.HOLD, Activity.IDLE)

    def take_turn(self, bot: Member) -> None:
        """Once a second."""
        if bot.role.work == "fight-fire" and bot.rooms and self._fires_of(bot):
            mind = self._stage.minds[bot.index]
            mind["start_at"] = min(mind["start_at"], self._site.time + mind["reaction"])
        if bot.notes.has_stood_down or self._stage.people["state"][bot.index] != WALKING:
            return
        if bot.role.work not in self._turns:
            at_work = self._wishes["want"][bot.index] != Want.NOTHING.value
        else:
            at_work = not self._must_leave(bot) and self._turns[bot.role.work](bot)
        if not at_work:
            self._wishes["want"][bot.index] = Want.NOTHING.value
            self._report(bot)
            bot.notes.has_stood_down = True

    def _report(self, bot: Member) -> None:
        if bot.role.work == "muster":
            self._attempt(bot, "count-heads", None, None)
        self._attempt(bot, "report", None, None)

    def _fires_of(self, bot: Member) -> list[Fire]:
        return [fire for fire in self._site.fires if fire.space in bot.rooms or not bot.rooms]

    def _must_leave(self, bot: Member) -> bool:
        mind, felt = self._stage.minds[bot.index], self._stage.felt[bot.index]
        limits = DUTY_LIMITS[1:] if bot.notes.equipment.get("breathing-apparatus") else DUTY_LIMITS
        late = self._site.time > mind["start_at"] + self._figures["longest"]
        cut_off = mind["cut_off"] and mind["motive"] == Motive.DUTY.value and bot.role.work != "search"
        return bool(late or cut_off or any(felt[name] > self._figures[name] for name in limits))

    def _go(self, bot: Member, space: int, x: float, y: float, reach: float) -> None:
        point = standing_point(self._site.layout, space, (x, y))
        wish(self._wishes, bot.index, Want.POINT, Activity.SEARCHING, space, point, reach)

    def _muster(self, bot: Member) -> bool:
        if bot.post is None or bot.post.station is None:
            return False
        people, (_, x, y) = self._site.people, self._site.where(bot)
        bare = np.flatnonzero(
            self._accounts.present(bot.post.station) & ~self._stage.minds["lifejacket"][: len(people)]
        )
        if len(bare) and self._can(bot, "hand-lifejacket"):
            nearest = int(bare[np.hypot(people["x"][bare] - x, people["y"][bare] - y).argmin()])
            if not self._attempt(bot, "hand-lifejacket", nearest, None):
                wish(self._wishes, bot.index, Want.PERSON, Activity.HELPING, nearest, reach=PERSON_REACH / 2)
            return True
        post = bot.post.place
        wish(self._wishes, bot.index, Want.POINT, Activity.GUIDING, post.space, (post.x, post.y), _AT_THE_POST)
        if not self._accounts.has_work_left(bot):
            return False
        heads = int(self._accounts.present(bot.post.station).sum())
        in_a_lull = not (self._site.passengers() & (people["state"] == WALKING)).any()
        if in_a_lull and heads != (bot.notes.counted or 0) and self._attempt(bot, "count-heads", None, None):
            self._attempt(bot, "report", None, None)
        return True

    def _fight_fire(self, bot: Member) -> bool:
        site, (space, x, y) = self._site, self._site.where(bot)
        fires = self._fires_of(bot)
        if fires and not site.alarm_sounds:
            self._attempt(bot, "raise-alarm", None, None)
        if not fires or site.time < bot.notes.busy_until:
            return bool(fires)
        fire = min(fires, key=lambda fire: math.dist(fire.position, (x, y, site.rows["z"][bot.index])))
        if fire.space == space and math.dist(fire.position[:2], (x, y)) <= _FROM_THE_FIRE + 0.5:
            wish(self._wishes, bot.index, Want.HOLD, Activity.IDLE)
            return self._attempt(bot, "extinguish", None, None)
        self._go(bot, fire.space, *fire.position[:2], _FROM_THE_FIRE)
        return self._can(bot, "extinguish")

    def _give_first_aid(self, bot: Member) -> bool:
        people, here = self._site.people, self._site.rows[["x", "y", "z"]][bot.index].tolist()
        if not self._can(bot, "triage"):
            return False
        if not (waiting := self._accounts.untagged(bot)):
            wish(self._wishes, bot.index, Want.HOLD, Activity.IDLE)
            return self._site.threat_remains()
        person = min(waiting, key=lambda index: math.dist(here, people[["x", "y", "z"]][index].tolist()))
        if person in bot.notes.examined or not self._attempt(bot, "examine", person, None):
            self._attempt(bot, "triage", person, self._casualties.signs(person).colour)
        wish(self._wishes, bot.index, Want.PERSON, Activity.HELPING, person, reach=PERSON_REACH / 2)
        return True
