"""A bot's search of its rooms: feel the door, unlock it, go in, rouse whoever is there, and tag it."""

import math

import numpy as np

from sim.behaviour.direction.sweeping import CLIMB
from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.stage import Stage
from sim.crewing.member import Doing, Member
from sim.crewing.site import PERSON_REACH, Site
from sim.crowd.person import WAITING
from sim.crowd.placement import standing_point
from sim.demeanour import Activity
from sim.ship.model import DoorState, Point

_FROM_THE_DOOR, _AT_THE_POINT = 0.8, 0.3  # m


class Searching:
    def __init__(self, site: Site, stage: Stage, doing: Doing) -> None:
        self._site, self._minds, self._wishes = site, stage.minds, stage.wishes[:, Motive.DUTY.value]
        self._attempt = doing.attempt

    def take_turn(self, bot: Member) -> bool:
        """False once no room is left. One that is hot, or cannot be got into, stays untagged."""
        notes, mind = bot.notes, self._minds[bot.index]
        if notes.room is not None:
            cut_off = mind["cut_off"] and mind["motive"] == Motive.DUTY.value
            if not cut_off and notes.room not in self._site.tags.rooms and self._search(bot, notes.room):
                return True
            notes.tried.add(notes.room)
            wish(self._wishes, bot.index, Want.HOLD, Activity.SEARCHING)
        left = [room for room in bot.rooms if room not in notes.tried and room not in self._site.tags.rooms]
        notes.room = min(left, key=lambda room: self._distance(bot, room), default=None)
        return notes.room is not None

    def _distance(self, bot: Member, room: int) -> float:
        row, space = self._site.rows[bot.index], self._site.layout.spaces[room]
        x, y = space.edges[:, 0].mean(axis=0)
        return math.hypot(x - row["x"], y - row["y"]) + CLIMB * abs(space.elevation - float(row["z"]))

    def _search(self, bot: Member, room: int) -> bool:
        """Whether there is more to do here."""
        site = self._site
        if site.where(bot)[0] == room:
            return self._clear(bot, room)
        if not (doors := site.doors_of(room)):
            middle = site.layout.spaces[room].clear_floor.point_on_surface()
            self._go(bot, room, (middle.x, middle.y))
            return True
        door, opening = doors[0], site.layout.openings[doors[0]]
        if site.openings["state"][door] != DoorState.OPEN and door not in bot.notes.felt:
            outside = opening.left if opening.right == room else opening.right
            self._go(bot, outside, site.by_door(door, outside, _FROM_THE_DOOR))
            return not (self._attempt(bot, "feel-door", door, None) and site.is_hot(bot, door))
        if site.openings["state"][door] == DoorState.LOCKED:
            return self._attempt(bot, "unlock-door", door, None)
        self._go(bot, room, site.by_door(door, room, _FROM_THE_DOOR))
        return True

    def _clear(self, bot: Member, room: int) -> bool:
        site = self._site
        inside = np.flatnonzero(site.passengers() & (site.people["space"] == room) & (site.people["state"] == WAITING))
        for person in set(inside.tolist()) - bot.notes.examined:
            if person not in site.people_within_reach(bot):
                wish(self._wishes, bot.index, Want.PERSON, Activity.SEARCHING, person, reach=PERSON_REACH / 2)
                return True
            self._attempt(bot, "rouse", person, None)
            bot.notes.examined.add(person)
        self._attempt(bot, "tag-occupied" if site.is_occupied(room) else "tag-clear", room, None)
        return False

    def _go(self, bot: Member, space: int, point: Point) -> None:
        point = standing_point(self._site.layout, space, point)
        wish(self._wishes, bot.index, Want.POINT, Activity.SEARCHING, space, point, _AT_THE_POINT)
