"""Tasks on the ship itself: the alarm, doors, fire, and the tags of a search."""

import math
from functools import partial

from sim.commands import Extinguish, SetDoor, SoundAlarm
from sim.crewing.member import Member, Outcome, Suggestion, Task, refusal
from sim.crewing.site import Site
from sim.crowd.waypoints import NONE
from sim.hazard.live.extinguishers import EMPTYING_TIME, THROW
from sim.ship.model import DoorState
from sim.snapshot import RoomTag


class RoomWork:
    def __init__(self, site: Site) -> None:
        self._site, doors = site, site.doors_within_reach
        self.tasks = {
            "raise-alarm": Task(lambda _: [NONE], self._suggest_alarm, self._raise_alarm),
            "extinguish": Task(lambda _: [NONE], self._suggest_extinguisher, self._extinguish),
            "feel-door": Task(doors, self._suggest_feeling, self._feel),
            "unlock-door": Task(doors, partial(self._suggest_door, "Unlock", DoorState.LOCKED, 4), self._unlock),
            "open-door": Task(doors, partial(self._suggest_door, "Open", DoorState.CLOSED, 4), self._open),
            "close-door": Task(doors, partial(self._suggest_door, "Close", DoorState.OPEN, 3), self._close),
            **{
                f"tag-{tag.name.lower()}": Task(self._rooms, partial(self._suggest_tag, tag), partial(self._tag, tag))
                for tag in (RoomTag.CLEAR, RoomTag.OCCUPIED)
            },
        }

    def _suggest_alarm(self, member: Member, _: int) -> Suggestion | None:
        if self._site.alarm_sounds:
            return None
        return Suggestion(9 if self._nearest_fire(member) < math.inf else 1, "Raise the alarm")

    def _raise_alarm(self, member: Member, _: int, answer: str | None) -> Outcome:
        text = "The bridge knows: the alarm is sounding" if self._site.alarm_sounds else "You have raised the alarm"
        self._site.apply(SoundAlarm())
        return Outcome(text)

    def _nearest_fire(self, member: Member) -> float:
        """The distance to the nearest in this room, or beyond an open door that is within reach."""
        site = self._site
        if not (fires := site.fires):
            return math.inf
        space, x, y = site.where(member)
        open_doors = [door for door in site.doors_within_reach(member) if site.openings["ajar"][door] > 0.5]
        seen = {space, *(site.beyond(member, door) for door in open_doors)}
        return min((math.dist((x, y), fire.position[:2]) for fire in fires if fire.space in seen), default=math.inf)

    def _suggest_extinguisher(self, member: Member, _: int) -> Suggestion | None:
        ready = self._site.time >= member.notes.busy_until and self._nearest_fire(member) <= THROW
        return Suggestion(8, "Use the extinguisher") if ready else None

    def _extinguish(self, member: Member, _: int, answer: str | None) -> Outcome:
        site, (space, x, y) = self._site, self._site.where(member)
        if site.time < member.notes.busy_until:
            return refusal("The extinguisher is not empty yet")
        member.notes.busy_until = site.time + EMPTYING_TIME
        site.apply(Extinguish(space, (x, y)))
        on_target = self._nearest_fire(member) <= THROW
        return Outcome(f"You empty an extinguisher{' at the fire' if on_target else ', but no fire is in its reach'}")

    def _door_to(self, member: Member, door: int) -> str:
        return f"the door to {self._site.layout.spaces[self._site.beyond(member, door)].name}"

    def _state(self, door: int) -> DoorState:
        return DoorState(self._site.openings["state"][door])

    def _suggest_feeling(self, member: Member, door: int) -> Suggestion | None:
        if self._state(door) == DoorState.OPEN:
            return None
        return Suggestion(1 if door in member.notes.felt else 5, f"Feel {self._door_to(member, door)}")

    def _feel(self, member: Member, door: int, answer: str | None) -> Outcome:
        member.notes.felt.add(door)
        heat = self._heat(member, door)
        return Outcome(f"The door is {heat}", truth=heat)

    def _heat(self, member: Member, door: int) -> str:
        return "hot" if self._site.is_hot(member, door) else "cool"

    def _suggest_door(self, verb: str, state: DoorState, urgency: int, member: Member, door: int) -> Suggestion | None:
        if self._state(door) != state:
            return None
        searched = self._site.beyond(member, door) in self._site.tags.rooms and state != DoorState.OPEN
        return Suggestion(1 if searched else urgency, f"{verb} {self._door_to(member, door)}")

    def _unlock(self, member: Member, door: int, answer: str | None) -> Outcome:
        if self._state(door) != DoorState.LOCKED:
            return refusal("The door is not locked")
        self._site.apply(SetDoor(door, DoorState.CLOSED))
        return Outcome("You unlock the door")

    def _open(self, member: Member, door: int, answer: str | None) -> Outcome:
        if self._state(door) == DoorState.LOCKED:
            return refusal("The door is locked")
        heat = self._heat(member, door)
        self._site.apply(SetDoor(door, DoorState.OPEN))
        return Outcome("You open a hot door" if heat == "hot" else "You open the door", truth=heat)

    def _close(self, member: Member, door: int, answer: str | None) -> Outcome:
        if self._state(door) == DoorState.LOCKED:
            return refusal("The door is shut and locked")
        if self._site.openings["wrecked"][door]:
            return refusal("The door is wrecked")
        self._site.apply(SetDoor(door, DoorState.CLOSED))
        return Outcome("You close the door")

    def _rooms(self, member: Member) -> list[int]:
        site = self._site
        spaces = [site.where(member)[0], *(site.beyond(member, door) for door in site.doors_within_reach(member))]
        return [space for space in dict.fromkeys(spaces) if 0 <= space < len(site.layout.ship.rooms)]

    def _suggest_tag(self, tag: RoomTag, member: Member, room: int) -> Suggestion | None:
        space, tags = self._site.layout.spaces[room], self._site.tags.rooms
        if not (space.kind == "cabin" or room in member.rooms) or tags.get(room) == tag:
            return None
        just_left = room in member.notes.entered and room != self._site.where(member)[0]
        return Suggestion(1 if room in tags else 6 if just_left else 3, f"Tag {space.name} {tag.name.lower()}")

    def _tag(self, tag: RoomTag, member: Member, room: int, answer: str | None) -> Outcome:
        site, claimed = self._site, tag.name.lower()
        site.tags.rooms[room] = tag
        truth = "occupied" if site.is_occupied(room) else "clear"
        return Outcome(f"{site.layout.spaces[room].name} is tagged {claimed}", claimed, truth)
