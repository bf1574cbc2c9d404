"""What an instructor does that nothing aboard could: putting people and trainees in place, notes, and the vests."""

import dataclasses
import math
from collections.abc import Sequence

import msgspec
import numpy as np

from sim.avatar import Trainee
from sim.behaviour.behaviour import Behaviour
from sim.commands import Bookmark, Intervention, Message, MoveAvatar, PlaceAvatar, PlacePeople, StopVests
from sim.crowd.crowd import Crowd
from sim.crowd.person import ABSENT, MUSTERED
from sim.crowd.placement import standing_point
from sim.crowd.population import PERSON_TYPES
from sim.crowd.spares import free_places
from sim.crowd.traits import draw_traits
from sim.crowd.waypoints import NONE
from sim.kernel import Rows, record
from sim.scenario.model import Scenario
from sim.ship.walls import Place
from sim.snapshot import Avatar, Event, Note, PersonState

CAUGHT_UP = 1.0  # m from the new place within which a pose shows that the trainee's side knows of it
_PLACING = record(count="i4", awaited="?")


def note_of(command: Message | Bookmark, time: float) -> Note:
    if isinstance(command, Message):
        return Note(time, "message", command.text, command.avatar)
    return Note(time, "bookmark", command.note)


class Interventions:
    def __init__(
        self,
        scenario: Scenario,
        crowd: Crowd,
        trainees: Sequence[Trainee],
        behaviour: Behaviour | None,
        events: list[Event],
    ) -> None:
        """The scenario is that of the crowd, with its spares."""
        self._scenario, self._crowd, self._trainees, self._behaviour = scenario, crowd, trainees, behaviour
        self._events = events
        self.placings = np.zeros(len(trainees), _PLACING)
        self._vests_stopped = np.zeros(1, np.bool_)

    @property
    def vests_stopped(self) -> bool:
        return bool(self._vests_stopped[0])

    def changing_arrays(self) -> tuple[Rows, ...]:
        return self.placings, self._vests_stopped

    def apply(self, command: Intervention, time: float) -> None:
        match command:
            case PlacePeople():
                self._place_people(command, time)
            case PlaceAvatar() if command.avatar < len(self._trainees):  # a scenario may be run with none
                self._place_avatar(command)
            case Message() | Bookmark():
                self._events.append(note_of(command, time))
            case StopVests():
                self._vests_stopped[0] = command.stopped

    def admits(self, pose: MoveAvatar) -> bool:
        """Poses that were on their way when the body was put elsewhere must not take it back."""
        placing = self.placings[pose.avatar]
        if placing["awaited"]:
            place = self._trainees[pose.avatar].body.pose.place
            placing["awaited"] = pose.place.space != place.space or math.dist(pose.place[1:], place[1:]) > CAUGHT_UP
        return not placing["awaited"]

    def put(self, avatar: int, place: Place, heading: float | None = None) -> None:
        """Moves a body, and counts that among its placings so that the trainee's side follows."""
        trainee = self._trainees[avatar]
        pose = msgspec.structs.replace(trainee.body.pose, place=place, wish=(0.0, 0.0))
        trainee.body.pose = pose if heading is None else msgspec.structs.replace(pose, heading=heading)
        row = self._crowd.rows[trainee.index]  # at once, or the jump would count as a run and a climb
        row["space"], row["x"], row["y"], row["z"] = place
        self.placings[avatar] = self.placings["count"][avatar] + 1, True

    def show(self, avatars: Sequence[Avatar]) -> tuple[Avatar, ...]:
        counts = self.placings["count"].tolist()
        return tuple(
            dataclasses.replace(avatar, placings=count) if count else avatar
            for avatar, count in zip(avatars, counts, strict=True)
        )

    def _place_avatar(self, command: PlaceAvatar) -> None:
        trainee, layout = self._trainees[command.avatar], self._scenario.layout
        if trainee.state != PersonState.WALKING:
            return
        x, y = standing_point(layout, command.room, command.position)
        self.put(command.avatar, Place(command.room, float(x), float(y), layout.spaces[command.room].elevation))

    def _place_people(self, command: PlacePeople, time: float) -> None:
        """As many as there are spare rows and floor for."""
        crowd, layout = self._crowd, self._scenario.layout
        states = crowd.rows["state"]
        others = crowd.rows[(states <= MUSTERED) & ((states != ABSENT) | (crowd.rows["entry_time"] <= time))]
        around = standing_point(layout, command.room, command.position)
        places = free_places(layout, command.room, around, others)[: max(min(command.count, crowd.spare), 0)]
        if not len(places):
            return
        taken = crowd.take_spares(len(places))
        rows = crowd.rows[taken]
        party = dataclasses.replace(
            self._scenario.groups[-1],
            name=f"placed from {taken.start}",  # which gives each party random numbers of its own
            count=len(rows),
            profile=command.profile,
            entry_times=(time,) * len(rows),
        )
        draw_traits(rows, dataclasses.replace(self._scenario, groups=(party,)))
        rows["group"] = len(self._scenario.groups) - 1
        rows["space"], rows["z"] = command.room, layout.spaces[command.room].elevation
        rows["x"], rows["y"] = places.T
        if self._behaviour:
            self._suit_minds(self._behaviour.stage.minds[taken], rows)

    def _suit_minds(self, minds: Rows, rows: Rows) -> None:
        """They were drawn for people of another kind, in another place."""
        kinds = [PERSON_TYPES[kind] for kind in rows["person_type"].tolist()]
        minds["is_crew"] = minds["knows_all_doors"] = [kind.crew for kind in kinds]
        minds["needs_help"] = np.array([kind.needs_help for kind in kinds]) & self._scenario.tuning["assistance"]["on"]
        minds["familiar"] = NONE
